#include "player/picture/composer.hpp"

#include <tuple>

#include "player/picture/panels.hpp"
#include "player/picture/text_tiles.hpp"
#include "player/picture/transform.hpp"

namespace flipbook::core {
namespace {

// Adds the layers of one item to a picture.
struct ItemComposer {
  const DrawList& list;
  const FontSet& fonts;
  const Composer::FrameOf& frame_of;
  TextTiles& text;
  Panels& panels;
  Picture& picture;

  std::array<Vec2, 4> corners_of(const Placement& placement, Vec2 size) const {
    Transform transform(placement, size);
    if (list.pixel_art) transform.snap({1, 1});
    return transform.corners({0, 0, size.x, size.y});
  }

  void operator()(const SpriteItem& sprite) const {
    const Frame* frame = frame_of(sprite);
    if (!frame) return;
    auto [a, b, c, d] = corners_of(sprite.placement, sprite.size);
    if (sprite.flip_x) std::tie(a, b, c, d) = std::tuple(b, a, d, c);
    if (sprite.flip_y) std::tie(a, b, c, d) = std::tuple(d, c, b, a);
    const Size size = frame->image.size();
    picture.layers.emplace_back(Quad{.frame = frame,
                                     .corners = {a, b, c, d},
                                     .source = {0, 0, 1.0 * size.width, 1.0 * size.height},
                                     .alpha = sprite.placement.alpha,
                                     .filter = sprite.filter,
                                     .blend = sprite.look.blend,
                                     .effect = sprite.look.effect_count > 0
                                                   ? list.effects[sprite.look.first_effect]
                                                   : Effect()});
  }

  void operator()(const RectItem& rect) const {
    picture.layers.emplace_back(Quad{.corners = corners_of(rect.placement, rect.size),
                                     .color = rect.color,
                                     .alpha = rect.placement.alpha});
  }

  void operator()(const TextItem& item) const {
    text.add(item, fonts, frame_of, list.pixel_art, picture);
  }
  void operator()(const PanelItem& panel) const { panels.add(panel, list.pixel_art, picture); }
  void operator()(const Effect& effect) const { picture.layers.emplace_back(effect); }
  void operator()(const auto& /*group*/) const {}
};

}  // namespace

struct Composer::Parts {
  Picture picture;
  TextTiles text;
  Panels panels;
};

Composer::Composer() : parts_(std::make_unique<Parts>()) {}
Composer::~Composer() = default;

const Picture& Composer::compose(const DrawList& list, const FontSet& fonts,
                                 const FrameOf& frame_of, Size target, Grouping /*grouping*/) {
  auto& [picture, text, panels] = *parts_;
  text.begin_picture();
  panels.begin_picture();
  picture.stage = list.stage;
  picture.fit = fit_stage(list.stage, target, list.pixel_art);
  picture.background = list.background;
  picture.params = list.params;
  picture.layers.clear();
  if (picture.fit.size == Size{}) return picture;
  const ItemComposer composer{list, fonts, frame_of, text, panels, picture};
  for (const DrawItem& item : list.items) std::visit(composer, item);
  return picture;
}

std::size_t Composer::text_bytes() const {
  return parts_->text.bytes();
}

}  // namespace flipbook::core
