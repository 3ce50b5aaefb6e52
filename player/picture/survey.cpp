#include "player/picture/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "player/picture/layers.hpp"

namespace flipbook::core {
namespace {

using Type = Transition::Type;

constexpr std::size_t most_fades_compared = 32;  // over each one, so that the time stays linear

bool is_under_way(const Passage& passage) {
  return passage.shown != 1;
}

// Whether two pictures that swap by it would let the background through.
bool mixes(const Passage& passage) {
  return passage.shown < 1 && (passage.type == Type::fade || passage.type == Type::dissolve ||
                               passage.type == Type::iris);
}

// `by` is in stage pixels; `box` is in the coordinates of `map`.
Box grown_on_stage(const Box& box, const Affine& map, double by) {
  if (box.empty() || by == 0) return box;
  const Vec2 own = Vec2{by, by} / density_of(map);
  return {box.left - own.x, box.top - own.y, box.right + own.x, box.bottom + own.y};
}

Region moved(Region region, Vec2 by) {
  region.map.origin = region.map.origin + by;
  return region;
}

Vec2 unit_step(Transition::Direction direction) {
  constexpr Vec2 steps[] = {{1, 0}, {-1, 0}, {0, -1}, {0, 1}};
  return steps[static_cast<std::size_t>(direction)];
}

double radius_of(const DrawItem& item) {
  const auto* rect = std::get_if<RectItem>(&item);
  return rect ? std::min({rect->radius, rect->size.x / 2, rect->size.y / 2}) : 0;
}

bool is_solid(const RectItem& rect) {
  const auto is_opaque = [](Color color) { return color.a == 255; };
  return !rect.gradient || std::ranges::all_of(rect.gradient->colors, is_opaque);
}

}  // namespace

Box uncropped(const Box& area, const Crop& crop) {
  const auto side = [](double from, double to, double share, double open) {
    return share > 0 ? from + (to - from) * share : open;
  };
  return {side(area.left, area.right, crop.left, -open_side),
          side(area.top, area.bottom, crop.top, -open_side),
          side(area.right, area.left, crop.right, open_side),
          side(area.bottom, area.top, crop.bottom, open_side)};
}

void Survey::take(const DrawList& list, const TextTiles::FrameOf& frame_of, const Measure& measure,
                  Vec2 zoom, Grouping grouping) {
  list_ = &list;
  frame_of_ = &frame_of;
  measure_ = &measure;
  zoom_ = zoom;
  grouping_ = grouping;
  surveyed_.assign(list.items.size(), {});
  std::size_t at = 0;
  add_siblings(at, {{}, box_of(list.stage)}, nullptr);
}

Box Survey::add_siblings(std::size_t& at, const Region& stage, const Region* wanted_in) {
  const std::size_t first = at;
  Box extent;
  while (at < surveyed_.size()) {
    const DrawItem& item = list_->items[at];
    if (std::holds_alternative<MaskStart>(item) || std::holds_alternative<GroupEnd>(item)) break;
    Surveyed& track = surveyed_[at];
    add_item(at, stage, wanted_in);
    track.end = at;
    if (!wanted_in) continue;
    if (const auto* effect = std::get_if<Effect>(&item)) {
      extent = grown_on_stage(extent, wanted_in->map, spill_of({effect, 1}, list_->params));
    } else if (!track.extent.empty()) {
      extent.include(wanted_in->bounds_of(moved({track.area.map, track.extent}, track.slide)));
    }
  }
  keep_crossfades_level(first, at, stage);
  return extent;
}

void Survey::add_item(std::size_t& at, const Region& stage, bool is_wanted) {
  const DrawItem& item = list_->items[at];
  Surveyed& track = surveyed_[at++];
  const auto note = [&](const Placement& placement, const Look& look, Vec2 size) {
    track = {&placement, &look, nullptr, 0, look.coming, look.going};
    is_wanted = is_wanted || is_under_way(look.coming) || is_under_way(look.going);
    if (is_wanted) track.area = {placement.to_stage(size), {0, 0, size.x, size.y}};
    track.extent = track.area.box;
  };
  if (const auto* sprite = std::get_if<SpriteItem>(&item)) {
    note(sprite->placement, sprite->look, sprite->size);
    track.frame = (*frame_of_)(*sprite);
  } else if (const auto* rect = std::get_if<RectItem>(&item)) {
    note(rect->placement, rect->look, rect->size);
  } else if (const auto* text = std::get_if<TextItem>(&item)) {
    note(text->placement, text->look, {});
    if (const auto block = is_wanted ? (*measure_)(*text) : std::nullopt) {
      track.area = {block->to_stage, {0, 0, block->size.x, block->size.y}};
      track.extent = block->ink;
    }
  } else if (const auto* group = std::get_if<GroupItem>(&item)) {
    note(group->placement, group->look, group->size);
    add_held(at, track, group->is_stage, stage, is_wanted);
  }
  if (!track.look || !is_wanted) return;

  const auto effects =
      std::span(list_->effects).subspan(track.look->first_effect, track.look->effect_count);
  track.extent =
      common_part(grown_on_stage(track.extent, track.area.map, spill_of(effects, list_->params)),
                  uncropped(track.area.box, track.look->crop));
  track.seen = common_part(track.extent, track.area.bounds_of(stage));
  if (track.seen.empty()) track.seen = track.extent;
  for (Passage* passage : {&track.coming, &track.going}) {
    if (passage->type == Type::dissolve && grouping_ == Grouping::flat) passage->type = Type::fade;
    if (is_under_way(*passage) && !track.extent.empty())
      add_wipe_or_slide(track, *passage, passage == &track.going, stage);
  }
}

void Survey::add_held(std::size_t& at, Surveyed& group, bool is_stage, const Region& stage,
                      bool is_wanted) {
  const Vec2 size = std::get<GroupItem>(list_->items[at - 1]).size;
  const Region frame{group.placement->to_stage(size), {0, 0, size.x, size.y}};
  const Region* wanted_in = is_wanted ? &frame : nullptr;
  group.extent = add_siblings(at, is_stage ? frame : stage, wanted_in);
  if (is_stage) group.extent = common_part(group.extent, frame.box);
  if (at < surveyed_.size() && std::holds_alternative<MaskStart>(list_->items[at]))
    group.extent = common_part(group.extent, add_siblings(++at, stage, wanted_in));
  at = std::min(at + 1, surveyed_.size());
}

void Survey::add_wipe_or_slide(Surveyed& track, const Passage& passage, bool is_going,
                               const Region& stage) const {
  // From the side at which it is hidden, to the side at which it shows.
  const Vec2 way = unit_step(passage.direction) * (is_going ? 1 : -1);
  const double hidden = 1 - passage.shown;
  if (passage.type == Type::wipe && hidden > 0) {
    // Along whichever of its own axes lies nearest to that.
    const Affine& map = track.area.map;
    const Vec2 wanted = stage.map.along(way);
    const auto agreement = [&](Vec2 axis) {
      return (axis.x * wanted.x + axis.y * wanted.y) / std::hypot(axis.x, axis.y);
    };
    const double across = agreement(map.x), down = agreement(map.y);
    const bool is_across = std::abs(across) >= std::abs(down);
    const bool hides_start = (is_across ? across : down) > 0;
    Crop crop;
    (is_across ? (hides_start ? crop.left : crop.right) : (hides_start ? crop.top : crop.bottom)) =
        hidden;
    track.unwiped = common_part(track.unwiped, uncropped(track.seen, crop));
  } else if (passage.type == Type::slide) {
    const Box from = stage.bounds_of({track.area.map, track.extent});
    const Box& to = stage.box;
    const Vec2 away{way.x > 0 ? to.right - from.left : from.right - to.left,
                    way.y > 0 ? to.bottom - from.top : from.bottom - to.top};
    const bool is_across = way.x != 0;
    Vec2 slide = stage.map.along(way * (std::max(is_across ? away.x : away.y, 0.0) * hidden));
    // Two full pictures that push one another must meet between pixels, or the seam would show.
    const Box covered = from.grown(0.5);
    if (is_across ? covered.left < to.left && covered.right > to.right
                  : covered.top < to.top && covered.bottom > to.bottom)
      slide = Vec2{snapped(slide.x, zoom_.x), snapped(slide.y, zoom_.y)};
    track.slide = track.slide + slide;
  }
}

// An upper picture at `u` lets `1 - u` of the lower through, so for the lower to count for its own
// share, that share is divided by as much. Under its complement, the lower is whole.
void Survey::keep_crossfades_level(std::size_t first, std::size_t end, const Region& stage) {
  fading_.clear();
  for (std::size_t at = first; at < end; at = surveyed_[at].end) {
    if (mixes(surveyed_[at].coming) || mixes(surveyed_[at].going)) fading_.push_back(at);
  }
  for (std::size_t i = 0; i < fading_.size(); ++i) {
    Surveyed& lower = surveyed_[fading_[i]];
    const Region own = moved({lower.area.map, lower.seen}, lower.slide);
    const Region on_stage{stage.map, common_part(stage.box, stage.bounds_of(own))};
    const double radius = radius_of(list_->items[fading_[i]]);
    for (const bool is_going : {false, true}) {
      Passage& passage = is_going ? lower.going : lower.coming;
      double hidden = 0;
      for (std::size_t j = i + 1; j < std::min(fading_.size(), i + 1 + most_fades_compared); ++j) {
        const Surveyed& upper = surveyed_[fading_[j]];
        const Passage& other = is_going ? upper.coming : upper.going;
        if (!mixes(passage) || !mixes(other) || other.type != passage.type) continue;
        const double opacity = std::max(opacity_over(fading_[j], own, radius),
                                        opacity_over(fading_[j], on_stage, radius));
        hidden = std::max(hidden, opacity * other.shown);
      }
      if (hidden > 0) passage.shown = std::min(1.0, passage.shown / (1 - hidden) + 1e-9);
    }
  }
}

// The least alpha that an item has over `under`, were it not for what `mixes`.
double Survey::opacity_over(std::size_t at, Region under, double under_radius) const {
  const Surveyed& track = surveyed_[at];
  if (!track.look || track.look->blend != Blend::normal) return 0;
  under = moved(under, track.slide * -1);
  const DrawItem& item = list_->items[at];
  const auto* group = std::get_if<GroupItem>(&item);
  Box solid = common_part(track.unwiped, uncropped(track.area.box, track.look->crop));
  if (!group || group->is_stage) solid = common_part(solid, track.area.box);
  constexpr double corner_depth = 1 - std::numbers::sqrt2 / 2;  // in radii
  solid = solid.grown(-corner_depth * std::max(radius_of(item) - under_radius, 0.0));
  const Region cover{track.area.map, grown_on_stage(solid, track.area.map, 1)};
  if (!is_whole(share_within(under.corners(), cover).value_or(Box()))) return 0;

  double opacity = track.frame && track.frame->image.opaque ? 1 : 0;
  if (const auto* rect = std::get_if<RectItem>(&item); rect && is_solid(*rect))
    opacity = rect->color.a / 255.0;
  for (std::size_t held = at + 1; held + 1 < track.end; held = surveyed_[held].end) {
    if (std::holds_alternative<MaskStart>(list_->items[held])) return 0;
    double own = opacity_over(held, under, under_radius);
    for (const Passage& passage : {surveyed_[held].coming, surveyed_[held].going})
      own *= mixes(passage) ? passage.shown : passage.fade();
    opacity += (1 - opacity) * own;
  }
  return opacity * track.placement->alpha * track.look->tint.a / 255;
}

}  // namespace flipbook::core
