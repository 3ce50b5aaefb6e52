#include "player/gl/effect_painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "player/picture/layers.hpp"

namespace flipbook::core {
namespace {

// Every save of a shader under live reload makes a new program.
constexpr std::size_t max_kept_programs = 256;

// A blur runs on a grid so coarse that its radius is this many texels, whatever the target's size.
constexpr double blur_sigma_texels = 2;
constexpr double blur_reach = 3;  // in radii
constexpr double max_gather_taps = 16;

double blur_radius(const EffectJob& job) {
  const std::optional<std::size_t> index = job.effect.preset->blur_param;
  const double value = index ? std::abs(job.params[job.effect.first_param + *index][0]) : 0;
  return std::isnan(value) ? 0 : std::min<double>(value, max_image_side);
}

// Along each side of a cell. A filtered read averages two pixels, but only from between them.
double gather_taps(double pixels_a_cell) {
  if (pixels_a_cell < 1.001) return 1;
  return std::clamp(std::ceil(pixels_a_cell / 2 - 0.001), 2.0, max_gather_taps);
}

// Keeps filtered reads off the texels that lie past `used`.
void set_blur_bounds(Program& program, Size used, Size surface) {
  const Vec2 size = as_vec2(surface);
  const Vec2 half{0.5, 0.5};
  program.set("fb_bounds", half / size, (as_vec2(used) - half) / size);
}

void set_gaussian(Program& program, double sigma) {
  const auto at = [&](int texel) {
    return static_cast<float>(std::exp(-0.5 * texel * texel / std::max(sigma * sigma, 0.01)));
  };
  Uniform weights{1};
  Uniform offsets{};
  float total = 1;
  for (int pair = 1; pair < 4; ++pair) {
    weights[pair] = at(2 * pair - 1) + at(2 * pair);
    offsets[pair] = static_cast<float>(2 * pair - 1) + at(2 * pair) / (weights[pair] + 1e-20F);
    total += 2 * weights[pair];
  }
  for (float& weight : weights) weight /= total;
  program.set("fb_weights", weights);
  program.set("fb_offsets", offsets);
}

// From stage pixels to those of the scene that the effect is in.
void use_own_pixels(EffectJob& job) {
  const double scale = job.effect.scale;
  const auto own = [&](const Extent& extent) {
    return Extent{extent.min / scale, extent.max / scale};
  };
  const Patch& patch = job.patch;
  job.patch = {patch.area / scale, patch.origin, patch.x_axis * scale, patch.y_axis * scale};
  job.input.uv.scale = job.input.uv.scale * scale;
  job.input.skew = job.input.skew * scale;
  job.readable = own(job.readable);
  if (job.part) job.part = own(*job.part);
}

}  // namespace

bool EffectPainter::start_compiling(const Preset& preset) {
  if (programs_.contains(preset.hash)) return false;
  std::string defines;
  if (preset.blur_param) defines += "#define FB_BLURS\n";
  if (spills(preset)) defines += "#define FB_SPILLS\n";
  if (preset.has_before_blur) defines += "#define FB_BEFORE_BLUR\n";
  Programs started{Program(device_.gl, "effect.glsl", defines, &preset)};
  if (preset.blur_param) {
    started.gather.emplace(device_.gl, "effect.glsl", defines + "#define FB_GATHER\n", &preset);
  }
  programs_.emplace(preset.hash, std::move(started));
  return true;
}

bool EffectPainter::is_compiling(const Preset& preset) const {
  const auto& [effect, gather] = programs_.at(preset.hash);
  return effect.is_compiling() || (gather && gather->is_compiling());
}

Status EffectPainter::compile(const Preset& preset) {
  start_compiling(preset);
  auto& [effect, gather] = programs_.at(preset.hash);
  Status finished = effect.finish(&preset);
  if (finished && gather) finished = gather->finish(&preset);
  if (finished) return {};
  return of_file(preset.file, finished.error());  // two files may hold the same source
}

void EffectPainter::begin() {
  if (programs_.size() > max_kept_programs) programs_.clear();
}

Status EffectPainter::paint(EffectJob job, const Canvas& canvas) {
  const Preset& preset = *job.effect.preset;
  Programs& programs = programs_.at(preset.hash);
  use_own_pixels(job);
  const double radius = blur_radius(job);
  const bool is_cut = job.edges == Edges::cut;
  const double spill =
      job.part || is_cut ? 0 : spill_of({&job.effect, 1}, job.params) / job.effect.scale;
  const Vec2 density = job.patch.density();
  const Extent shown = job.part.value_or(job.patch.whole())
                           .grown({spill + 1 / density.x, spill + 1 / density.y})
                           .within(job.patch.visible(canvas.size));
  if (shown.empty()) return {};

  Program& program = programs.effect;
  if (programs.gather) {
    const BlurGrid grid = plan_blur(job, radius, shown);
    const Result<SurfacePool::Loan> result = blur(job, *programs.gather, grid);
    if (!result) return result.error();
    const Surface& blurred = **result;
    program.use();
    const UvMap uv = map_to_texels(grid.region, {{}, as_vec2(grid.size)}, as_vec2(blurred.size()));
    program.set("fb_blurred_map", uv.scale, uv.offset);
    set_blur_bounds(program, grid.size, blurred.size());
    device_.gl.Uniform1i(program.location("fb_blurred"), 1);
    device_.bind_second(blurred.texture());
  }
  use(program, job);
  program.set("fb_mix", {std::min(job.effect.opacity, 1.0), job.edges == Edges::faded ? 1.0 : 0.0},
              {is_cut ? 1.0 : 0.0, 0});
  device_.draw(program, canvas, job.patch, shown, job.blend);
  return {};
}

EffectPainter::BlurGrid EffectPainter::plan_blur(const EffectJob& job, double radius,
                                                 const Extent& shown) const {
  const Vec2 density = job.patch.density();
  const Vec2 reach{blur_reach * radius, blur_reach * radius};
  const bool repeats = job.edges == Edges::repeated || job.edges == Edges::cut;
  const Extent needed = repeats ? shown.grown(reach).within(job.patch.whole()) : shown.grown(reach);
  const double most_texels = device_.gl.max_texture_side - 2;
  const double coarsest = std::max(
      {radius / blur_sigma_texels, needed.size().x / most_texels, needed.size().y / most_texels});
  const Vec2 cell{std::max(coarsest, 1 / density.x), std::max(coarsest, 1 / density.y)};

  // The grid is fixed to the area, so that a moving sprite's blur holds still.
  const Vec2 first{std::floor(needed.min.x / cell.x + 1e-6),
                   std::floor(needed.min.y / cell.y + 1e-6)};
  const Vec2 end{std::max(std::ceil(needed.max.x / cell.x - 1e-6), first.x + 1),
                 std::max(std::ceil(needed.max.y / cell.y - 1e-6), first.y + 1)};
  return {{first * cell, end * cell},
          {static_cast<int>(end.x - first.x), static_cast<int>(end.y - first.y)},
          radius / cell.x};
}

Result<SurfacePool::Loan> EffectPainter::blur(const EffectJob& job, Program& gather,
                                              const BlurGrid& grid) {
  // Sixteen bits keep a faint glow from banding, and a translucent one true to its colour.
  const auto borrow = [&] { return pool_.borrow(grid.size, Surface::Depth::bits16); };
  const std::array surfaces{borrow(), borrow()};
  const Size room = surfaces[0]->size();
  const Vec2 cell = grid.region.size() / as_vec2(grid.size);
  const double pixels_a_cell = cell.x * job.patch.density().x;
  use(gather, job);
  gather.set("fb_cell", cell, {});
  gather.set("fb_mix", {1, job.edges == Edges::faded ? 1.0 : 0.0}, {0, gather_taps(pixels_a_cell)});
  device_.draw(gather, canvas_on(*surfaces[0], grid.size), Patch::filling(grid.region, grid.size),
               grid.region);

  const Result<Program*> gaussian = device_.use("gaussian.glsl");
  if (!gaussian) return gaussian.error();
  // Gathering into the grid and stretching it back add a quarter of a texel of variance.
  const double resampling = std::clamp(pixels_a_cell - 1, 0.0, 1.0) / 4;
  set_gaussian(**gaussian, std::sqrt(std::max(grid.sigma * grid.sigma - resampling, 0.0)));
  set_blur_bounds(**gaussian, grid.size, room);
  const Patch patch{.area = as_vec2(grid.size)};
  const Vec2 texel{1.0 / room.width, 1.0 / room.height};
  for (const int from : {0, 1}) {
    (*gaussian)->set("fb_step", from == 0 ? Vec2{texel.x, 0} : Vec2{0, texel.y}, {});
    device_.bind({surfaces[from]->texture(), {texel}}, **gaussian);
    device_.draw(**gaussian, canvas_on(*surfaces[1 - from], grid.size), patch, patch.whole());
  }
  return surfaces[0];
}

void EffectPainter::use(Program& program, const EffectJob& job) const {
  program.use();
  device_.bind(job.input, program);
  const auto& params = job.effect.preset->params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    const Uniform& value = job.params[job.effect.first_param + i];
    if (params[i].type == PresetParam::Type::number) program.set(params[i].name, value[0]);
    if (params[i].type == PresetParam::Type::point)
      program.set(params[i].name, Vec2{value[0], value[1]});
    if (params[i].type == PresetParam::Type::color) program.set(params[i].name, value);
  }
  const double seconds = to_seconds(job.effect.time);
  const Vec2 density = job.patch.density();
  program.set("area", job.patch.area);
  program.set("pixel_size", 1 / density.y);
  program.set("time", seconds);
  program.set("calm", job.calm ? 1.0 : 0.0);
  program.set("on_sprite", job.on_sprite ? 1.0 : 0.0);
  program.set("fb_clock", {std::floor(seconds), seconds - std::floor(seconds)}, {});
  program.set("fb_edges", job.patch.area, density);
  program.set("fb_uv_skew", job.input.skew);
  program.set("fb_readable", job.readable.min, job.readable.max);
  program.set("fb_tint", job.tint);
  program.set("fb_backdrop", job.backdrop);
}

}  // namespace flipbook::core
