// Tracks that cannot be seen, and text that rests where the stage cuts it off.
#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/core.h>

#include "player/timeline/evaluate.hpp"
#include "player/timeline/look.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

constexpr Time shortest_rest = std::chrono::milliseconds(250);
constexpr double slack = 1;  // stage pixels, for smooth edges
constexpr int samples_a_stretch = 16;
constexpr const char* no_alpha = "its alpha is always 0";
// Tracks times the keyframes of their groups and the camera. Past it, they are taken to be seen.
constexpr std::size_t most_carried_keys = 400'000;

bool is_near(Vec2 a, Vec2 b) {
  return std::abs(a.x - b.x) < 1e-6 && std::abs(a.y - b.y) < 1e-6;
}

bool same_frame(const Affine& a, const Affine& b) {
  return is_near(a.x, b.x) && is_near(a.y, b.y) && is_near(a.origin, b.origin);
}

// Whatever their alphas are.
bool same_spot(const Placement& a, const Placement& b) {
  return is_near(a.position, b.position) && is_near(a.anchor, b.anchor) &&
         is_near({a.scale, a.rotation}, {b.scale, b.rotation}) && is_near(a.stretch, b.stretch) &&
         same_frame(a.frame, b.frame);
}

// Of `part` of a picture of `size`.
Box box_on_stage(const Placement& spot, const Box& part, Vec2 size) {
  const Affine map = spot.to_stage(size);
  return bounds_of(std::array{map({part.left, part.top}), map({part.right, part.top}),
                              map({part.right, part.bottom}), map({part.left, part.bottom})});
}

std::vector<Time> sample_times(const std::vector<Time>& points) {
  std::vector<Time> times = points;
  for (std::size_t i = 1; i < points.size(); ++i) {
    for (int k = 1; k < samples_a_stretch; ++k)
      times.push_back(points[i - 1] + (points[i] - points[i - 1]) * k / samples_a_stretch);
  }
  return times;
}

// The way that one track goes over the stage, as its groups and the camera carry it.
class Route {
 public:
  Route(const SceneView& view, const PlacedTrack& placed, Window during = all_time)
      : view_(view),
        placed_(placed),
        window_(placed.open.within(during).within({Time(), view.timeline.duration})) {}

  // The window's ends and its own keyframes between them, in order; none when it is empty.
  std::vector<Time> own_points() const {
    if (window_.out_inclusive < window_.in) return {};
    std::vector<Time> points{window_.in, window_.out_inclusive};
    std::ranges::copy(inside(placed_.key_times), std::back_inserter(points));
    return in_order(std::move(points));
  }

  // With the keyframes of what carries it. None when those are too many to follow.
  std::vector<Time> points() const {
    std::vector<Time> points = own_points();
    if (points.empty()) return {};
    const std::size_t most = points.size() + most_carried_keys / view_.tracks.size();
    const auto take = [&](const std::vector<Time>& keys) {
      const std::span<const Time> more = inside(keys);
      if (points.size() + more.size() > most) return false;
      points.insert(points.end(), more.begin(), more.end());
      return true;
    };
    if (visual(placed_).parallax != 0 && !take(view_.camera_times)) return {};
    for (const PlacedTrack* group = placed_.group; group; group = group->group) {
      if (!take(group->key_times)) return {};
    }
    return in_order(std::move(points));
  }

  // Its alpha takes in that of its groups.
  Placement at(Time time) const {
    Placement spot = placement_at(visual(placed_).motion, time);
    for (const PlacedTrack* group = placed_.group; group; group = group->group) {
      const Placement outer = placement_at(visual(*group).motion, time);
      spot.frame = outer.to_frame(as_vec2(view_.timeline.stage)) * spot.frame;
      spot.alpha *= outer.alpha;
    }
    spot.frame = view_at(view_.timeline, time, visual(placed_).parallax) * spot.frame;
    return spot;
  }

  // Whether an effect or a transition may show it where its placing does not put it.
  bool may_stray() const {
    return any_on_the_way([](const PlacedTrack& each) {
      const VisualTrack& track = *as_visual(each.track);
      const auto moves = [](const std::optional<Transition>& passage) {
        return passage && (passage->type == Transition::Type::slide ||
                           passage->type == Transition::Type::zoom);
      };
      return !track.fx.empty() || moves(track.transition_in) || moves(track.transition_out);
    });
  }

  // Whether its author shows only a part of it, as of a ticker.
  bool is_cut() const {
    return any_on_the_way([](const PlacedTrack& each) {
      const auto* group = std::get_if<GroupTrack>(&each.track);
      return as_visual(each.track)->crop != Crop() || (group && !group->mask.empty());
    });
  }

 private:
  static const Visual& visual(const PlacedTrack& placed) { return *placed.layer->visual(); }

  static std::vector<Time> in_order(std::vector<Time> points) {
    std::ranges::sort(points);
    points.erase(std::ranges::unique(points).begin(), points.end());
    return points;
  }

  std::span<const Time> inside(const std::vector<Time>& keys) const {
    return {std::ranges::lower_bound(keys, window_.in),
            std::ranges::upper_bound(keys, window_.out_inclusive)};
  }

  bool any_on_the_way(bool (*test)(const PlacedTrack&)) const {
    for (const PlacedTrack* each = &placed_; each; each = each->group) {
      if (test(*each)) return true;
    }
    return false;
  }

  const SceneView& view_;
  const PlacedTrack& placed_;
  Window window_;
};

// Null when it is drawn at `time`.
const char* what_hides(const TimelineLayer& layer, Time time) {
  if (const auto* fx = std::get_if<FxLayer>(&layer.content))
    return fx->effect.opacity.at(time) > 0 ? nullptr : "its opacity is always 0";
  const Visual& visual = *layer.visual();
  const Placement spot = placement_at(visual.motion, time);
  if (spot.alpha <= 0) return no_alpha;
  if (!spot.is_visible()) return "its scale is 0 whenever its alpha is not";
  if (const auto* text = std::get_if<TextLayer>(&layer.content); text && text->reveal.at(time) <= 0)
    return "its reveal is 0 whenever it could be seen";
  if (!visual.finish) return nullptr;
  const auto side = [&](std::size_t i) { return visual.finish->crop[i].at(time); };
  if (side(0) + side(2) >= 1 || side(1) + side(3) >= 1) return "its crop hides all of it";
  return color_at(visual.finish->tint, time).a == 0 ? "its tint is transparent" : nullptr;
}

// Nothing for text, which has a rule of its own, and for what has no edges.
std::optional<Vec2> size_at(const PlacedTrack& placed, Time time) {
  if (const auto* sprite = placed.layer_as<SpriteLayer>()) return sprite->size;
  if (const auto* nest = placed.layer_as<SceneLayer>()) return nest->size;
  if (const auto* rect = placed.layer_as<RectLayer>())
    return Vec2{rect->width.at(time), rect->height.at(time)};
  return std::nullopt;
}

// Null when it may show, and when a rule for its times or for its group says why it does not.
const char* why_unseen(const SceneView& view, const PlacedTrack& placed) {
  const Route route(view, placed);
  const char* why = nullptr;
  for (const Time time : sample_times(route.own_points())) {
    const char* hider = what_hides(*placed.layer, time);
    if (!why || hider != no_alpha) why = hider;  // alpha is the reason only if there is no other
    if (!hider) break;
  }
  if (why || !size_at(placed, {}) || route.may_stray()) return why;

  const std::vector<Time> times = sample_times(route.points());
  Box swept;
  bool has_size = times.empty();
  for (const Time time : times) {
    const Vec2 size = *size_at(placed, time);
    has_size = has_size || (size.x > 0 && size.y > 0);
    swept.include(box_on_stage(route.at(time), {0, 0, size.x, size.y}, size));
    if (swept.overlaps(box_of(view.timeline.stage))) return nullptr;
  }
  if (!has_size) return "its size is always 0";
  return swept.empty() ? nullptr : "it is always off the stage";
}

// Where the track stands still and can be seen for long enough to be read, and from when.
std::vector<std::pair<Time, Placement>> rests_of(const Route& route,
                                                 const std::vector<Time>& points,
                                                 bool stays_at_end) {
  std::vector<std::pair<Time, Placement>> rests;
  for (std::size_t first = 0, last = 0; first < points.size(); first = ++last) {
    const Placement spot = route.at(points[first]);
    bool seen = spot.alpha > 0;
    Time until = points[first];
    for (; last + 1 < points.size(); ++last) {
      const Placement midway = route.at((points[last] + points[last + 1]) / 2);
      if (!same_spot(spot, midway)) break;
      seen = seen || midway.alpha > 0;
      until = points[last + 1];
      if (!same_spot(spot, route.at(until))) break;  // a jump
    }
    const bool to_end = last + 1 == points.size();
    if (seen &&
        (until - points[first] >= shortest_rest || (to_end && (stays_at_end || first == 0))))
      rests.emplace_back(points[first], spot);
  }
  return rests;
}

// How far it reaches past the stage, and at which edge.
std::pair<double, const char*> overhang(const Box& box, const Box& stage, bool rolls) {
  const std::array<std::pair<double, const char*>, 4> edges{
      {{-box.left, "left"},
       {box.right - stage.right, "right"},
       {rolls ? 0 : -box.top, "top"},
       {rolls ? 0 : box.bottom - stage.bottom, "bottom"}}};
  return std::ranges::max(edges, {}, &std::pair<double, const char*>::first);
}

void check_captions_show(Inspection& inspection, const SceneView& view) {
  std::set<std::string_view> playing;  // the ids of the sprites whose clips were found
  for (const PlacedTrack& placed : view.tracks) {
    if (placed.layer_as<SpriteLayer>()) playing.insert(track_id(placed.track));
  }
  for (const PlacedTrack& placed : view.tracks) {
    const auto* text = std::get_if<TextTrack>(&placed.track);
    if (!text || placed.layer || text->captions.empty() || !playing.contains(text->captions))
      continue;
    inspection.warning(
        (placed.place / "captions")
            .fault(fmt::format(R"(the clip of "{}" has no captions, so the track never shows)",
                               text->captions)));
  }
}

// 0 and 1 ask for nothing that a scene without a camera does not give.
void check_parallax(Inspection& inspection, const SceneView& view) {
  const auto parts = std::ranges::find_if(view.tracks, [](const PlacedTrack& placed) {
    const VisualTrack* track = as_visual(placed.track);
    return track && track->parallax && *track->parallax != 0 && *track->parallax != 1;
  });
  if (view.scene.camera || parts == view.tracks.end()) return;
  inspection.warning(
      (parts->place / "parallax").fault(R"(parallax has no effect in a scene with no "camera")"));
}

}  // namespace

void check_visibility(Inspection& inspection, const SceneView& view) {
  for (const PlacedTrack& placed : view.tracks) {
    if (const char* why = placed.layer ? why_unseen(view, placed) : nullptr)
      inspection.warning(placed.place.fault(fmt::format("{}, so the track never shows", why)));
  }
  check_captions_show(inspection, view);
  check_parallax(inspection, view);
}

TextFit fit_of(const SceneView& view, const PlacedTrack& placed, Window during) {
  const Timeline& timeline = view.timeline;
  const Route route(view, placed, during);
  const std::vector<Time> points = route.points();
  if (points.empty()) return [](const Box&, Vec2) { return std::string(); };
  const bool stays = timeline.end_mode == EndMode::hold && !timeline.loop_from &&
                     points.back() == timeline.duration;
  // A track that only fades has one spot, however many keyframes.
  std::vector<Placement> spots;
  bool is_carried = false;
  for (const Time time : sample_times(points)) {
    const Placement spot = route.at(time);
    if (spots.empty() || !same_spot(spot, spots.back())) spots.push_back(spot);
    is_carried = is_carried || !same_frame(spot.frame, spots[0].frame);
  }
  auto rests = rests_of(route, points, stays);
  if (route.is_cut()) rests.clear();
  return [spots = std::move(spots), rests = std::move(rests), is_carried, start = points[0],
          may_stray = route.may_stray(),
          stage = box_of(timeline.stage)](const Box& ink, Vec2 size) -> std::string {
    Box swept;
    for (const Placement& spot : spots) {
      const Box box = box_on_stage(spot, ink, size);
      // A sign in a panorama is cut off now and then, and read as it comes by.
      if (is_carried && !box.empty() && overhang(box, stage, false).first <= slack) return "";
      swept.include(box);
    }
    if (swept.empty()) return "";
    if (!swept.overlaps(stage)) return may_stray ? "" : "is always off the stage";
    for (const auto& [time, spot] : rests) {
      const Box box = box_on_stage(spot, ink, size);
      if (!box.overlaps(stage.grown(-slack))) continue;  // it waits in the wings
      // Credits are taller than the stage, and rest with only one end on it.
      const double height = box.bottom - box.top;
      const bool rolls = height > stage.bottom && swept.bottom - swept.top > height + slack;
      const auto [over, edge] = overhang(box, stage, rolls);
      if (over <= slack) continue;
      return fmt::format("runs {:.0f} pixels off the {} of the stage{}", over, edge,
                         time > start ? fmt::format(" from {} ms", format_ms(time)) : "");
    }
    return "";
  };
}

}  // namespace flipbook::core
