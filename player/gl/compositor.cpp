#include "player/gl/compositor.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "player/gl/step_painter.hpp"

namespace flipbook::core {
namespace {

constexpr int draws_before_surfaces_go = 240;
constexpr Size rehearsal_size{3, 3};  // Mesa compiles other code for a power of two

// A browser reports progress only between its tasks, which a game's loop need never leave.
constexpr int max_polls = 240;

// `x` and `y` count from the target's top left.
Canvas part_of_target(const RenderTarget& target, int x, int y, Size size) {
  return {.framebuffer = target.framebuffer,
          .x = target.x + x,
          .y = target.y + target.size.height - y - size.height,
          .size = size,
          .top_row_first = false,
          .is_target = true};
}

}  // namespace

void Compositor::warm_up() {
  if (is_webgl) {
    // A browser compiles in another process, so there it costs nothing to ask for all of them.
    quads_.start_compiling();
    for (const auto* shader : {"gaussian.glsl", "reduce.glsl", "group.glsl"})
      device_.program(shader);
    device_.program("group.glsl", masked);
    return;
  }
  constexpr Size size = rehearsal_size;
  Frame frame{.image = Image(size)};
  std::ranges::fill(frame.image.bytes(), 0xff);
  frame.image.opaque = true;
  TextureCache textures(device_);
  Surface surface(device_.gl, size, Surface::Depth::bits8);
  device_.begin();
  // A shader that fails here is reported by the first real draw.
  std::ignore = QuadPainter(device_, textures)
                    .paint({.frame = &frame, .source = {0, 0, size.width, size.height}},
                           {.area = as_vec2(size)}, canvas_on(surface, size));
  device_.gl.counters = {};
}

bool Compositor::is_compiling(const Preset& preset) {
  if (effects_.start_compiling(preset)) {
    compiled_.place();
    polls_ = 0;
  }
  return ++polls_ <= max_polls && (!compiled_.is_passed() || effects_.is_compiling(preset));
}

// Drivers finish compiling at the first draw, for the target's format and the blend. So this draws
// it once, just outside the target.
void Compositor::prepare(const EffectUse& use, GLuint framebuffer) {
  prepared_.emplace(use.preset->hash, use.blend, use.in_group);
  if (!effects_.compile(*use.preset)) return;
  std::vector<Uniform> params;
  for (const PresetParam& param : use.preset->params) params.push_back(param.initial);
  constexpr Size size = rehearsal_size;
  const Surface input(device_.gl, size, Surface::Depth::bits8);
  SurfacePool::Loan sheet;
  if (use.in_group) {
    sheet = pool_.borrow(size, Surface::Depth::bits16);
    framebuffer = sheet->framebuffer();
  }
  device_.begin();
  std::ignore = effects_.paint({.effect = {use.preset.get()},
                                .params = params,
                                .patch = {.area = as_vec2(size)},
                                .input = {input.texture()},
                                .blend = use.blend},
                               {framebuffer, -size.width, -size.height, size});
  if (is_webgl) compiled_.place();
}

Status Compositor::draw(const Picture& picture, const RenderTarget& target) {
  picture_ = &picture;
  calm_ = target.reduced_flashing;
  errors_ = {};
  device_.begin();
  textures_.begin(picture);
  effects_.begin();
  pool_.begin();
  if (draws_without_effects_ < draws_before_surfaces_go) {
    ++draws_without_effects_;
  } else {
    surfaces_ = {};
  }

  if (picture.stage.empty() || picture.fit.size.empty()) {
    return quads_.fill(part_of_target(target, 0, 0, target.size), picture.background);
  }
  plan_steps(picture, device_.gl, effects_, steps_, errors_);
  const auto hiding = last_that_hides(steps_, {{}, as_vec2(picture.fit.size)});
  background_hidden_ = hiding.has_value();
  steps_.erase(steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(hiding.value_or(0)));
  const Canvas stage = part_of_target(target, picture.fit.x, picture.fit.y, picture.fit.size);
  paint_bars(target, stage);
  paint_stage(stage);
  return errors_.status;
}

Status Compositor::draw_as_linear(const Picture& picture, const RenderTarget& target) {
  const Size size = target.size;
  if (Status fits = check_surface_size(device_.gl, size); !fits) return fits;
  device_.begin();
  if (staging_.size() != size) staging_ = Surface(device_.gl, size, Surface::Depth::bits8);
  device_.clear(canvas_on(staging_, size), {});
  Status drawn = draw(picture, {staging_.framebuffer(), 0, 0, size, target.reduced_flashing});

  const Result<Program*> program = device_.use("quad.glsl", "#define TO_LINEAR\n");
  if (!program) return program.error();
  const Patch patch{.area = as_vec2(size)};
  device_.bind({staging_.texture(), {Vec2{1, 1} / patch.area}, Filter::nearest}, **program);
  // Both have the bottom row first, so nothing is turned over.
  device_.draw(**program, {target.framebuffer, target.x, target.y, size}, patch, patch.whole(),
               Blend::normal);
  return drawn;
}

std::uint64_t Compositor::texture_bytes() const {
  return textures_.bytes() + pool_.bytes() + surfaces_[0].bytes() + surfaces_[1].bytes() +
         staging_.bytes();
}

void Compositor::paint_bars(const RenderTarget& target, const Canvas& stage) {
  const int left = picture_->fit.x;
  const int top = picture_->fit.y;
  const int right = left + stage.size.width;
  const int bottom = top + stage.size.height;
  const auto [width, height] = target.size;
  for (const Canvas& bar :
       {part_of_target(target, 0, 0, {width, top}),
        part_of_target(target, 0, bottom, {width, height - bottom}),
        part_of_target(target, 0, top, {left, stage.size.height}),
        part_of_target(target, right, top, {width - right, stage.size.height})}) {
    errors_.note(quads_.fill(bar, {0, 0, 0, picture_->background.a}));
  }
}

void Compositor::paint_stage(const Canvas& stage) {
  const Color background = picture_->background;
  const bool solid = background.a == 255;
  int remaining = 0;  // full-screen effects
  for (std::size_t i = 0; i < steps_.size(); i += steps_[i].length())
    remaining += steps_[i].is_filter() ? 1 : 0;
  std::span<const Step> steps = steps_;

  const Surface* frame = lone_frame();
  Canvas canvas = stage;
  if (frame) {
    steps = steps.subspan(1);
  } else if (remaining > 0) {
    canvas = next_surface(solid);
    if (!background_hidden_) device_.clear(canvas, premultiplied(background));
  } else if (!background_hidden_) {
    errors_.note(quads_.fill(canvas, background));
  }
  canvas.opaque = solid || background_hidden_;

  StepPainter painter{device_, quads_, effects_, pool_, *picture_, calm_, errors_};
  for (; !steps.empty(); steps = steps.subspan(steps.front().length())) {
    const Step& step = steps.front();
    if (!step.is_filter()) {
      painter.paint(steps, canvas);
      continue;
    }
    const UvMap whole{{1 / step.patch.area.x, 1 / step.patch.area.y}};
    const Surface* input = frame ? std::exchange(frame, nullptr) : surfaces_.data();
    EffectJob job{*step.effect, picture_->params, calm_, step.patch, {input->texture(), whole}};
    canvas = --remaining > 0 ? next_surface(solid) : stage;
    // A preset may cut holes, and an opaque scene must not show the game through them.
    canvas.opaque = solid;
    if (solid) {
      job.backdrop = premultiplied(background);
    } else if (remaining == 0) {
      job.blend = Blend::normal;
    }
    errors_.note(effects_.paint(job, canvas));
  }
}

// A clip that fills the stage pixel for pixel is already the input of the effect over it.
const Surface* Compositor::lone_frame() {
  if (!background_hidden_ || steps_.size() < 2 || !steps_[1].is_filter()) return nullptr;
  const Quad& quad = *steps_[0].quad;
  const Patch& patch = steps_[0].patch;
  const bool fills_exactly = quad.frame && quad.frame->image.size() == picture_->fit.size &&
                             is_one_to_one(quad, patch) &&
                             patch.x_axis.x > std::abs(patch.x_axis.y) && patch.y_axis.y > 0 &&
                             quad.source[0] == 0 && quad.source[1] == 0;
  if (!fills_exactly || quad.color != white) return nullptr;
  return &textures_.original(*quad.frame);
}

Canvas Compositor::next_surface(bool opaque) {
  const Size size = picture_->fit.size;
  const auto adds = [](const Step& step) { return outer_blends(step).adds; };
  const auto depth =
      opaque ? Surface::Depth::bits8 : depth_for(device_.gl, std::ranges::any_of(steps_, adds));
  draws_without_effects_ = 0;
  std::swap(surfaces_[0], surfaces_[1]);
  if (surfaces_[0].size() != size || surfaces_[0].depth() != depth) {
    surfaces_[0] = Surface(device_.gl, size, depth);
  }
  return canvas_on(surfaces_[0], size);
}

}  // namespace flipbook::core
