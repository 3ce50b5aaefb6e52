#include "player/picture/composer.hpp"

#include <cmath>
#include <tuple>

#include "player/picture/dissolves.hpp"
#include "player/picture/finisher.hpp"
#include "player/picture/flattener.hpp"
#include "player/picture/panels.hpp"
#include "player/picture/rects.hpp"
#include "player/picture/survey.hpp"

namespace flipbook::core {
namespace {

// Moves the sides of an upright box onto a grid of `cells` to a stage pixel.
Box on_grid(const Box& box, const Affine& map, Vec2 cells) {
  if (!is_upright(map)) return box;
  const auto side = [&](double at, Vec2 step) {
    const auto axis = std::abs(step.x) > std::abs(step.y) ? &Vec2::x : &Vec2::y;
    const double on_stage = map.origin.*axis + at * step.*axis;
    return std::isinf(at) ? at : (snapped(on_stage, cells.*axis) - map.origin.*axis) / step.*axis;
  };
  return {side(box.left, map.x), side(box.top, map.y), side(box.right, map.x),
          side(box.bottom, map.y)};
}

}  // namespace

struct Composer::Parts {
  Picture picture;
  TextTiles text;
  Panels panels;
  Rects rects;
  Dissolves dissolves;
  Survey survey;
  Finisher finisher{picture};
  Flattener flattener;

  // Those of the picture in hand.
  const DrawList* list = nullptr;
  const FontSet* fonts = nullptr;
  const FrameOf* frame_of = nullptr;
  Vec2 grid;  // the pixels that edges snap to, for each one of the stage

  // Stops at the end of their group, or at its mask. `slide` is how far their groups have slid.
  std::size_t add_siblings(std::size_t at, Vec2 slide) {
    for (; at < list->items.size(); at = survey[at].end) {
      const DrawItem& item = list->items[at];
      if (survey[at].look) {
        add_track(at, slide + survey[at].slide);
      } else if (const auto* panel = std::get_if<PanelItem>(&item)) {
        panels.add(*panel, list->pixel_art, picture);
      } else if (const auto* effect = std::get_if<Effect>(&item)) {
        picture.layers.emplace_back(*effect);
      } else {
        break;
      }
    }
    return at;
  }

  void add_track(std::size_t at, Vec2 slide) {
    const DrawItem& item = list->items[at];
    const Surveyed& track = survey[at];
    const std::size_t first = picture.layers.size();
    const auto effects =
        std::span(list->effects).subspan(track.look->first_effect, track.look->effect_count);
    Placement placement = *track.placement;
    placement.frame.origin = placement.frame.origin + slide;
    const auto place = [&](Vec2 size) {
      Transform transform(placement, size);
      if (list->pixel_art) transform.snap({1, 1});
      return Region{transform.to_stage(), {0, 0, size.x, size.y}};
    };

    Region area;
    const auto* group = std::get_if<GroupItem>(&item);
    if (group) {
      area = place(group->size);
      add_group(at, area, effects, slide);
    } else if (const auto* sprite = std::get_if<SpriteItem>(&item)) {
      area = place(sprite->size);
      if (track.frame) add_sprite(*sprite, *track.frame, area, effects);
    } else if (const auto* rect = std::get_if<RectItem>(&item)) {
      area = place(rect->size);
      rects.add(*rect, area.map, list->pixel_art, picture);
      finisher.filter(first, effects, area.corners());
    } else {
      TextItem slid = std::get<TextItem>(item);
      slid.placement.frame = placement.frame;
      slid.carried = slid.carried | Carried{slide.x != 0, slide.y != 0};
      area = add_text(slid, effects);
    }

    cut(first, track, area);
    finisher.coat(first, {track.look->tint, track.alpha(), track.look->blend}, !group);
  }

  void add_sprite(const SpriteItem& sprite, const Frame& frame, const Region& area,
                  std::span<const Effect> effects) {
    auto [a, b, c, d] = area.corners();
    if (sprite.flip_x) std::tie(a, b, c, d) = std::tuple(b, a, d, c);
    if (sprite.flip_y) std::tie(a, b, c, d) = std::tuple(d, c, b, a);
    const Size size = frame.image.size();
    picture.layers.emplace_back(Quad{.frame = &frame,
                                     .corners = {a, b, c, d},
                                     .source = {0, 0, 1.0 * size.width, 1.0 * size.height},
                                     .filter = sprite.filter,
                                     .effect = effects.size() == 1 ? effects[0] : Effect()});
    if (effects.size() > 1) finisher.filter(picture.layers.size() - 1, effects, {a, b, c, d});
  }

  Region add_text(TextItem item, std::span<const Effect> effects) {
    const std::size_t first = picture.layers.size();
    item.placement.alpha = 1;
    const auto block = text.add(item, *fonts, *frame_of, list->pixel_art, picture);
    if (!block) return {};
    const Region area{block->to_stage, {0, 0, block->size.x, block->size.y}};
    Region inked = area;
    inked.box.include(block->ink);
    finisher.filter(first, effects, inked.corners());
    return area;
  }

  // A text's box and ink are known only from its tiles, which are about to be needed anyway.
  std::optional<TextBlock> measure(const TextItem& item) {
    const auto block = text.add(item, *fonts, *frame_of, list->pixel_art, picture);
    picture.layers.clear();
    return block;
  }

  void add_group(std::size_t at, const Region& area, std::span<const Effect> effects, Vec2 slide) {
    const bool is_stage = std::get<GroupItem>(list->items[at]).is_stage;
    const std::size_t first = picture.layers.size();
    at = add_siblings(at + 1, slide);
    finisher.enclose(first, area.corners(), is_stage);
    if (is_stage) {
      finisher.clip(
          first, {area.map, list->pixel_art ? on_grid(area.box, area.map, grid) : area.box}, true);
    }
    finisher.filter(first, effects, area.corners());
    if (at == list->items.size() || !std::holds_alternative<MaskStart>(list->items[at])) return;
    const std::size_t mask_first = picture.layers.size();
    add_siblings(at + 1, slide);
    finisher.mask(first, mask_first);
  }

  // By its crop, and by the transitions that cut.
  void cut(std::size_t first, const Surveyed& track, const Region& area) {
    if (track.look->crop != Crop()) {
      const Box kept = uncropped(area.box, track.look->crop);
      finisher.clip(first, {area.map, list->pixel_art ? on_grid(kept, area.map, grid) : kept});
    }
    for (const Passage* passage : {&track.coming, &track.going}) {
      if (passage->shown >= 1) continue;
      const std::size_t mask_first = picture.layers.size();
      if (passage->type == Transition::Type::wipe) {
        // Between pixels, so that what goes and what comes leave no seam.
        finisher.clip(first, {area.map, on_grid(track.unwiped, area.map, grid)});
      } else if (passage->type == Transition::Type::iris) {
        add_iris({area.map, track.seen}, passage->shown);
        finisher.mask(first, mask_first);
      } else if (passage->type == Transition::Type::dissolve) {
        picture.layers.emplace_back(dissolves.mask(passage->shown, passage == &track.going,
                                                   picture.stage, list->pixel_art));
        finisher.mask(first, mask_first);
      }
    }
  }

  // When it is wide open, it passes just outside the corners of `over`.
  void add_iris(const Region& over, double shown) {
    const auto [a, b, c, d] = over.corners();
    const Vec2 centre = (a + c) / 2, one = c - a, other = d - b;
    double width =
        shown * (std::max(std::hypot(one.x, one.y), std::hypot(other.x, other.y)) + 1 / grid.y);
    Vec2 corner = centre - Vec2{width, width} / 2;
    if (list->pixel_art) {
      corner = {snapped(corner.x, 1), snapped(corner.y, 1)};
      width = 2 * (snapped(centre.x, 2) - corner.x);
    }
    if (width > 0)
      rects.add({{width, width}, {}, white, nullptr, width}, {.origin = corner}, list->pixel_art,
                picture);
  }
};

Composer::Composer() : parts_(std::make_unique<Parts>()) {}
Composer::~Composer() = default;

const Picture& Composer::compose(const DrawList& list, const FontSet& fonts,
                                 const FrameOf& frame_of, Size target, Grouping grouping) {
  Parts& parts = *parts_;
  parts.text.begin_picture();
  parts.panels.begin_picture();
  parts.rects.begin_picture();
  parts.dissolves.begin_picture();
  Picture& picture = parts.picture;
  picture.stage = list.stage;
  picture.fit = fit_stage(list.stage, target, list.pixel_art);
  picture.background = list.background;
  picture.params = list.params;
  picture.layers.clear();
  if (picture.fit.size == Size{}) return picture;

  parts.list = &list;
  parts.fonts = &fonts;
  parts.frame_of = &frame_of;
  parts.grid = list.pixel_art ? Vec2{1, 1} : as_vec2(picture.fit.size) / as_vec2(list.stage);
  const auto measure = [&parts](const TextItem& item) { return parts.measure(item); };
  parts.survey.take(list, frame_of, measure, parts.grid, grouping);
  parts.add_siblings(0, {});
  if (grouping == Grouping::flat) parts.flattener.flatten(picture);
  return picture;
}

std::size_t Composer::text_bytes() const {
  return parts_->text.bytes();
}

}  // namespace flipbook::core
