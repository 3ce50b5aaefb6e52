// flipbook.h: drawing, with OpenGL or as quads for the game's own renderer.
#include "player/api/c_boundary.hpp"

struct flipbook_renderer {
  std::unique_ptr<flipbook::core::GlRenderer> gl;
};

namespace flipbook::core {
namespace {

Status check_target_size(int width, int height) {
  if (width < 0 || height < 0) return usage_error("a size cannot be negative");
  if (width <= max_image_side && height <= max_image_side) return {};
  return limit_error("the size is past the limit of 16,384 pixels a side");
}

}  // namespace

void set_rgba(float (&rgba)[4], Color color, double alpha) {
  rgba[0] = static_cast<float>(color.r) / 255;
  rgba[1] = static_cast<float>(color.g) / 255;
  rgba[2] = static_cast<float>(color.b) / 255;
  rgba[3] = static_cast<float>(color.a * alpha / 255);
}

const flipbook_effect* PictureView::add_effect(const Effect& effect, const Picture& picture) {
  if (!effect.preset) return nullptr;
  const std::vector<PresetParam>& declared = effect.preset->params;
  const std::size_t first = param_pointers_.size();
  for (std::size_t i = 0; i < declared.size(); ++i) {
    flipbook_param& param =
        params_.emplace_back(flipbook_param{sizeof param, declared[i].name.c_str()});
    std::ranges::copy(picture.params[effect.first_param + i], param.value);
    param_pointers_.push_back(&param);
  }
  return &effects_.emplace_back(
      flipbook_effect{sizeof(flipbook_effect), effect.preset->name.c_str(),
                      effect.preset->source.c_str(), effect.time.count(), effect.opacity,
                      declared.size(), param_pointers_.data() + first, calm_ ? 1.0 : 0.0});
}

void PictureView::add_quad(const Quad& quad, const Picture& picture) {
  flipbook_layer layer{.size = sizeof layer,
                       .kind = FLIPBOOK_LAYER_QUAD,
                       .effect = add_effect(quad.effect, picture),
                       .blend = static_cast<flipbook_blend>(quad.blend),
                       .nearest = quad.filter == Filter::nearest};
  Size pixels{1, 1};
  if (quad.frame) {
    const Image& image = quad.frame->image;
    pixels = image.size();
    layer.image =
        &images_.emplace_back(flipbook_image{sizeof(flipbook_image), quad.frame->id, pixels.width,
                                             pixels.height, image.bytes().data(), image.opaque});
  }
  set_rgba(layer.color, quad.color, quad.alpha);
  const auto [left, top, right, bottom] = quad.source;
  const std::array<Vec2, 4> source{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
  const StageFit& fit = picture.fit;
  for (std::size_t i = 0; i < 4; ++i) {
    layer.corners[i] = {
        static_cast<float>(fit.x + quad.corners[i].x * fit.size.width / picture.stage.width),
        static_cast<float>(fit.y + quad.corners[i].y * fit.size.height / picture.stage.height),
        static_cast<float>(source[i].x / pixels.width),
        static_cast<float>(source[i].y / pixels.height)};
  }
  layers_.push_back(layer);
}

const flipbook_picture* PictureView::set(const Picture& picture, bool calm) {
  calm_ = calm;
  // Reserved first, because the structs point at one another.
  const auto restart = [](auto& items, std::size_t most) {
    items.clear();
    items.reserve(most);
  };
  const std::size_t count = picture.layers.size();
  restart(layers_, count);
  restart(layer_pointers_, count);
  restart(images_, count);
  restart(effects_, count);
  restart(params_, picture.params.size());
  restart(param_pointers_, picture.params.size());
  for (const Layer& layer : picture.layers) {
    if (const auto* quad = std::get_if<Quad>(&layer)) {
      add_quad(*quad, picture);
    } else {
      layers_.push_back({sizeof(flipbook_layer), FLIPBOOK_LAYER_EFFECT,
                         add_effect(std::get<Effect>(layer), picture)});
    }
    layer_pointers_.push_back(&layers_.back());
  }
  view_ = {sizeof view_,  picture.stage.width,    picture.stage.height,    picture.fit.x,
           picture.fit.y, picture.fit.size.width, picture.fit.size.height, {},
           count,         layer_pointers_.data()};
  set_rgba(view_.background, picture.background, 1);
  return &view_;
}

}  // namespace flipbook::core

using namespace flipbook::core;

flipbook_status flipbook_renderer_create(flipbook_gl_loader loader, void* user,
                                         flipbook_renderer** out) {
  if (out) *out = nullptr;
  if (!(loader || is_webgl) || !out) return FLIPBOOK_ERROR_USAGE;
  try {
    auto made = GlRenderer::create([&](const char* name) { return loader(user, name); });
    if (!made) return status_of(made.error().code);
    *out = new flipbook_renderer{std::move(*made)};
    return FLIPBOOK_OK;
  } catch (const std::exception&) {
    return FLIPBOOK_ERROR_LIMIT;
  }
}

void flipbook_renderer_destroy(flipbook_renderer* renderer) {
  delete renderer;
}

void flipbook_renderer_abandon(flipbook_renderer* renderer) {
  if (renderer) renderer->gl->abandon();
  delete renderer;
}

flipbook_status flipbook_draw(flipbook_renderer* renderer, flipbook_player* player,
                              const flipbook_viewport* viewport) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto to = viewport ? copy_in(viewport) : std::nullopt;
    if (!renderer || !to)
      return usage_error("drawing needs a renderer, and a viewport with its size set");
    if (Status size = check_target_size(to->width, to->height); !size) return size;
    if (to->width == 0 || to->height == 0) return {};  // as a minimised window reports
    return engine.draw(
        *renderer->gl,
        {to->framebuffer, to->x, to->y, {to->width, to->height}, engine.reduced_flashing});
  });
}

flipbook_status flipbook_compose(flipbook_player* player, int32_t width, int32_t height,
                                 const flipbook_picture** out) {
  if (out) *out = nullptr;
  return guard(player, [&](Engine& engine) -> Status {
    if (!out || width == 0 || height == 0)
      return usage_error("composing needs a size and a place for the result");
    if (Status size = check_target_size(width, height); !size) return size;
    *out = player->picture.set(engine.picture({width, height}), engine.reduced_flashing);
    return {};
  });
}
