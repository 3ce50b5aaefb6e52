// flipbook.h: drawing, with OpenGL or as quads for the game's own renderer.
#include <bit>

#include "player/api/c_boundary.hpp"
#include "player/picture/layers.hpp"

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

flipbook_status compose_as(Grouping grouping, flipbook_player* player, Size size,
                           const flipbook_picture** out) {
  if (out) *out = nullptr;
  return guard(player, [&](Engine& engine) -> Status {
    if (!out || size.width == 0 || size.height == 0)
      return usage_error("composing needs a size and a place for the result");
    if (Status fits = check_target_size(size.width, size.height); !fits) return fits;
    *out = player->picture.set(engine.picture(size, grouping), engine.reduced_flashing);
    return {};
  });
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
  return &effects_.emplace_back(flipbook_effect{
      sizeof(flipbook_effect), effect.preset->name.c_str(), effect.preset->source.c_str(),
      effect.time.count(), effect.opacity, declared.size(), param_pointers_.data() + first,
      calm_ ? 1.0 : 0.0, effect.scale});
}

flipbook_layer PictureView::view_of(const Quad& quad, const Picture& picture) {
  flipbook_layer layer{.size = sizeof layer,
                       .kind = FLIPBOOK_LAYER_QUAD,
                       .effect = add_effect(quad.effect, picture),
                       .blend = static_cast<flipbook_blend>(quad.blend),
                       .nearest = quad.filter == Filter::nearest,
                       .hard_edges = !quad.smooth_edges};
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
  return layer;
}

std::span<const flipbook_layer* const> PictureView::add_layers(std::span<const Layer> layers,
                                                               const Picture& picture) {
  // This list's pointers lie together, before those of the groups in it.
  const std::size_t first = layer_pointers_.size();
  for (std::size_t at = 0; at < layers.size(); at += length_of(layers[at]))
    layer_pointers_.push_back(nullptr);
  std::size_t next = first;
  for (std::size_t at = 0; at < layers.size(); at += length_of(layers[at])) {
    flipbook_layer layer{sizeof layer, FLIPBOOK_LAYER_EFFECT};
    if (const auto* quad = std::get_if<Quad>(&layers[at])) {
      layer = view_of(*quad, picture);
    } else if (const auto* effect = std::get_if<Effect>(&layers[at])) {
      layer.effect = add_effect(*effect, picture);
    } else if (const auto* group = std::get_if<Group>(&layers[at])) {
      layer = view_of({.corners = group->corners,
                       .source = {0, 0, 1, 1},
                       .color = group->color,
                       .alpha = group->alpha,
                       .blend = group->blend},
                      picture);
      layer.kind = FLIPBOOK_LAYER_GROUP;
      layer.effect_count = group->effects.size();
      layer.effects = effect_pointers_.data() + effect_pointers_.size();
      for (const Effect& each : group->effects)
        effect_pointers_.push_back(add_effect(each, picture));
      const auto held = layers.subspan(at + 1, length_of(layers[at]) - 1);
      const auto children = add_layers(held.first(group->layer_count), picture);
      const auto mask = add_layers(held.last(group->mask_count), picture);
      layer.child_count = children.size();
      layer.children = children.data();
      layer.mask_count = mask.size();
      layer.mask = mask.data();
    }
    layer_pointers_[next++] = &layers_.emplace_back(layer);
  }
  return {layer_pointers_.data() + first, next - first};
}

const flipbook_picture* PictureView::set(const Picture& picture, bool calm) {
  calm_ = calm;
  // Reserved first, because the structs point at one another. An effect may be on many quads.
  std::size_t effects = 0, params = 0;
  for (const Layer& layer : picture.layers) {
    for (const Effect& effect : effects_in(layer)) {
      ++effects;
      params += effect.preset->params.size();
    }
  }
  const auto restart = [](auto& items, std::size_t most) {
    items.clear();
    items.reserve(std::bit_ceil(most));
  };
  restart(layers_, picture.layers.size());
  restart(layer_pointers_, picture.layers.size());
  restart(images_, picture.layers.size());
  restart(effects_, effects);
  restart(effect_pointers_, effects);
  restart(params_, params);
  restart(param_pointers_, params);
  const auto layers = add_layers(picture.layers, picture);
  view_ = {sizeof view_,  picture.stage.width,    picture.stage.height,    picture.fit.x,
           picture.fit.y, picture.fit.size.width, picture.fit.size.height, {},
           layers.size(), layers.data()};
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
  return compose_as(Grouping::flat, player, {width, height}, out);
}

flipbook_status flipbook_compose_groups(flipbook_player* player, int32_t width, int32_t height,
                                        const flipbook_picture** out) {
  return compose_as(Grouping::exact, player, {width, height}, out);
}
