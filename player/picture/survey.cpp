#include "player/picture/survey.hpp"

#include <algorithm>
#include <cmath>

#include "player/picture/layers.hpp"

namespace flipbook::core {
namespace {

using Type = Transition::Type;

bool is_under_way(const Passage& passage) {
  return passage.shown != 1;
}

Vec2 unit_step(Transition::Direction direction) {
  constexpr Vec2 steps[] = {{1, 0}, {-1, 0}, {0, -1}, {0, 1}};
  return steps[static_cast<std::size_t>(direction)];
}

}  // namespace

void Survey::take(const DrawList& list, const TextTiles::FrameOf& frame_of, const Measure& measure,
                  Vec2 zoom, Grouping grouping) {
  list_ = &list;
  frame_of_ = &frame_of;
  measure_ = &measure;
  zoom_ = zoom;
  grouping_ = grouping;
  surveyed_.assign(list.items.size(), {});
  fading_.clear();
  std::size_t at = 0;
  add_siblings(at, {{}, box_of(list.stage)}, nullptr);
  keep_crossfades_level(list, surveyed_, fading_);
}

Box Survey::add_siblings(std::size_t& at, const Region& stage, const Region* wanted_in) {
  const std::size_t holder = at - 1;  // at the top, that wraps round to no_holder
  Box extent;
  while (at < surveyed_.size()) {
    const DrawItem& item = list_->items[at];
    if (std::holds_alternative<MaskStart>(item) || std::holds_alternative<GroupEnd>(item)) break;
    Surveyed& track = surveyed_[at];
    add_item(at, stage, wanted_in);
    track.end = at;
    track.holder = holder;
    if (!wanted_in) continue;
    if (const auto* effect = std::get_if<Effect>(&item)) {
      extent = grown_on_stage(extent, wanted_in->map, spill_of({effect, 1}, list_->params));
    } else if (!track.extent.empty()) {
      extent.include(wanted_in->bounds_of(moved({track.area.map, track.extent}, track.slide)));
    }
  }
  return extent;
}

void Survey::add_item(std::size_t& at, const Region& stage, bool is_wanted) {
  const DrawItem& item = list_->items[at];
  Surveyed& track = surveyed_[at++];
  const auto note = [&](const Placement& placement, const Look& look, Vec2 size) {
    track = {&placement, &look, nullptr, 0, look.coming, look.going};
    if (mixes(look.coming) || mixes(look.going)) fading_.push_back({at - 1, stage});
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
  const Region& frame = group.area = {group.placement->to_stage(size), {0, 0, size.x, size.y}};
  const Region* wanted_in = is_wanted ? &frame : nullptr;
  group.extent = add_siblings(at, is_stage ? frame : stage, wanted_in);
  if (is_stage) group.extent = common_part(group.extent, frame.box);
  if (at < surveyed_.size() && std::holds_alternative<MaskStart>(list_->items[at])) {
    group.mask = at++;
    group.extent = common_part(group.extent, add_siblings(at, stage, wanted_in));
    surveyed_[group.mask].end = at;
  }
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

}  // namespace flipbook::core
