#include "player/picture/crossfades.hpp"

#include <algorithm>
#include <numbers>

namespace flipbook::core {
namespace {

constexpr std::size_t most_fades_compared = 32;  // over each one, so that the time stays linear

double radius_of(const DrawItem& item) {
  const auto* rect = std::get_if<RectItem>(&item);
  return rect ? std::min({rect->radius, rect->size.x / 2, rect->size.y / 2}) : 0;
}

bool is_solid(const RectItem& rect) {
  const auto is_opaque = [](Color color) { return color.a == 255; };
  return !rect.gradient || std::ranges::all_of(rect.gradient->colors, is_opaque);
}

// A paint program may leave a few pixels short of opaque, so a grid of them is asked.
bool looks_solid(const Image& image) {
  constexpr int steps = 32, least_alpha = 250;
  if (image.opaque || image.size().empty()) return image.opaque;
  const auto [width, height] = image.size();
  for (int i = 0; i < steps * steps; ++i) {
    const int x = (2 * (i % steps) + 1) * width / (2 * steps);
    const int y = (2 * (i / steps) + 1) * height / (2 * steps);
    if (image.row(y)[4 * x + 3] < least_alpha) return false;
  }
  return true;
}

double share_shown(const Surveyed& track) {
  const auto share = [](const Passage& one) { return mixes(one) ? one.shown : one.fade(); };
  return share(track.coming) * share(track.going);
}

// Finds the least alpha that items have over a lower picture, were it not for what `mixes`.
struct Cover {
  const DrawList& list;
  std::span<const Surveyed> items;
  double under_radius = 0;

  // Of an item that may lie in other groups than the `lower` one.
  double over(std::size_t upper, std::size_t lower, const Region& under) const {
    const auto stands_still = [&](std::size_t holder) {
      return items[holder].look && items[holder].slide == Vec2();
    };
    for (std::size_t at = items[lower].holder; at != no_holder && items[at].end <= upper;
         at = items[at].holder) {
      if (!stands_still(at)) return 0;
    }
    double alpha = of_item(upper, under);
    for (std::size_t at = items[upper].holder; at != no_holder && at >= lower;
         at = items[at].holder) {
      if (at == lower || !stands_still(at)) return 0;
      alpha *= of_finish(at, under) * share_shown(items[at]);
    }
    return alpha;
  }

  double of_item(std::size_t at, Region under) const {
    const Surveyed& track = items[at];
    if (!track.look) return 0;
    under = moved(under, track.slide * -1);
    const double finish = of_finish(at, under);
    if (finish == 0) return 0;
    if (track.frame) return looks_solid(track.frame->image) ? finish : 0;
    if (const auto* rect = std::get_if<RectItem>(&list.items[at]))
      return is_solid(*rect) ? finish * rect->color.a / 255 : 0;
    return finish * of_siblings(at + 1, track.mask > 0 ? track.mask : track.end - 1, under);
  }

  double of_siblings(std::size_t at, std::size_t end, const Region& under) const {
    double alpha = 0;
    for (; at < end; at = items[at].end)
      alpha += (1 - alpha) * of_item(at, under) * share_shown(items[at]);
    return alpha;
  }

  // What its edges, mask, tint and alpha leave of an opaque picture.
  double of_finish(std::size_t at, const Region& under) const {
    const Surveyed& track = items[at];
    if (track.look->blend != Blend::normal) return 0;
    const DrawItem& item = list.items[at];
    const auto* group = std::get_if<GroupItem>(&item);
    Box solid = common_part(track.unwiped, uncropped(track.area.box, track.look->crop));
    if (!group || group->is_stage) solid = common_part(solid, track.area.box);
    constexpr double corner_depth = 1 - std::numbers::sqrt2 / 2;  // in radii
    solid = solid.grown(-corner_depth * std::max(radius_of(item) - under_radius, 0.0));
    const Region cover{track.area.map, grown_on_stage(solid, track.area.map, 1)};
    if (solid.empty() || !is_whole(share_within(under.corners(), cover).value_or(Box()))) return 0;
    const double mask =
        track.mask > 0 ? of_siblings(track.mask + 1, items[track.mask].end, under) : 1;
    return mask * track.placement->alpha * track.look->tint.a / 255;
  }
};

}  // namespace

// From the top down, so that each upper picture has its final share.
void keep_crossfades_level(const DrawList& list, std::span<Surveyed> items,
                           std::span<const Fading> fading) {
  for (std::size_t i = fading.size(); i-- > 0;) {
    const auto& [at, stage] = fading[i];
    Surveyed& lower = items[at];
    const Region own = moved({lower.area.map, lower.seen}, lower.slide);
    const Region on_stage{stage.map, common_part(stage.box, stage.bounds_of(own))};
    const Cover cover{list, items, radius_of(list.items[at])};
    const auto above = fading.subspan(i + 1, std::min(fading.size() - i - 1, most_fades_compared));
    for (const bool is_going : {false, true}) {
      Passage& passage = is_going ? lower.going : lower.coming;
      double hidden = 0;
      for (const Fading& upper : above) {
        const Passage& other = is_going ? items[upper.item].coming : items[upper.item].going;
        if (!mixes(passage) || !mixes(other) || other.type != passage.type) continue;
        for (const Region& under : {own, on_stage})
          hidden = std::max(hidden, cover.over(upper.item, at, under) * other.shown);
      }
      if (hidden > 0) passage.shown = std::min(1.0, passage.shown / (1 - hidden) + 1e-9);
    }
  }
}

}  // namespace flipbook::core
