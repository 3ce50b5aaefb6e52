// Tracks that cannot be seen, and text that rests where the stage cuts it off.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "player/picture/transform.hpp"
#include "player/timeline/evaluate.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

constexpr Time shortest_rest = std::chrono::milliseconds(250);
constexpr double slack = 1;  // stage pixels, for smooth edges
constexpr int samples_a_stretch = 16;

// Whatever their alphas are.
bool same_spot(const Placement& a, const Placement& b) {
  const auto near = [](double x, double y) { return std::abs(x - y) < 1e-6; };
  return near(a.position.x, b.position.x) && near(a.position.y, b.position.y) &&
         near(a.anchor.x, b.anchor.x) && near(a.anchor.y, b.anchor.y) && near(a.scale, b.scale) &&
         near(a.rotation, b.rotation);
}

// The window's ends and the keyframes between them, in order; none when it is empty.
std::vector<Time> turning_points(const SceneView& view, std::size_t track, Window window) {
  const Time in = std::max(window.in, Time());
  const Time out = std::min(window.out_inclusive, view.timeline.duration);
  if (out < in) return {};
  std::set<Time> points{in, out};
  std::visit(
      [&](const auto& written) {
        if constexpr (requires { written.keyframes; }) {
          for (const auto& key : written.keyframes)
            points.insert(std::clamp(view.times(key.t), in, out));
        }
      },
      view.scene.tracks[track]);
  return {points.begin(), points.end()};
}

std::vector<Time> sample_times(const std::vector<Time>& points) {
  std::vector<Time> times = points;
  for (std::size_t i = 1; i < points.size(); ++i) {
    for (int k = 1; k < samples_a_stretch; ++k)
      times.push_back(points[i - 1] + (points[i] - points[i - 1]) * k / samples_a_stretch);
  }
  return times;
}

// All of the stage that `part` of a picture of `size` passes over, or more.
Box swept_box(const Motion& motion, const std::vector<Time>& times, const Box& part, Vec2 size) {
  Box swept;
  for (const Time time : times)
    swept.include(bounds_of(Transform(placement_at(motion, time), size).corners(part)));
  return swept;
}

struct VisibilityRules {
  Inspection& inspection;
  const SceneView& view;
  std::size_t track;

  void never_shows(std::string_view why) const {
    inspection.warning(view.place(track).fault(fmt::format("{}, so the track never shows", why)));
  }

  std::vector<Time> times_in(Window window) const {
    return sample_times(turning_points(view, track, window));
  }

  bool is_drawn(const Motion& motion, const std::vector<Time>& times) const {
    const auto drawn = [&](Time time) { return placement_at(motion, time).is_visible(); };
    if (times.empty() || std::ranges::any_of(times, drawn)) return !times.empty();
    const bool clear = std::ranges::all_of(times, [&](Time t) { return motion.alpha.at(t) <= 0; });
    never_shows(clear ? "its alpha is always 0" : "its scale is 0 whenever its alpha is not");
    return false;
  }

  void operator()(const SpriteLayer& layer) const {
    const auto times = times_in(layer.clock.window);
    if (!is_drawn(layer.motion, times) || layer.finish) return;  // an effect may reach in
    const Box whole{0, 0, layer.size.x, layer.size.y};
    if (!swept_box(layer.motion, times, whole, layer.size).overlaps(box_of(view.timeline.stage)))
      never_shows("it is always off the stage");
  }

  void operator()(const Visual& layer) const { is_drawn(layer.motion, times_in(layer.window)); }

  void operator()(const FxLayer& layer) const {
    const auto times = times_in(layer.window);
    const auto mixed_in = [&](Time time) { return layer.effect.opacity.at(time) > 0; };
    if (!times.empty() && std::ranges::none_of(times, mixed_in))
      never_shows("its opacity is always 0");
  }
};

// Where the track stands still and can be seen for long enough to be read, and from when.
std::vector<std::pair<Time, Placement>> rests_of(const Motion& motion,
                                                 const std::vector<Time>& points,
                                                 bool stays_at_end) {
  std::vector<std::pair<Time, Placement>> rests;
  for (std::size_t first = 0, last = 0; first < points.size(); first = ++last) {
    const Placement spot = placement_at(motion, points[first]);
    bool seen = spot.alpha > 0;
    Time until = points[first];
    for (; last + 1 < points.size(); ++last) {
      const Placement midway = placement_at(motion, (points[last] + points[last + 1]) / 2);
      if (!same_spot(spot, midway)) break;
      seen = seen || midway.alpha > 0;
      until = points[last + 1];
      if (!same_spot(spot, placement_at(motion, until))) break;  // a jump
    }
    const bool to_end = last + 1 == points.size();
    if (seen &&
        (until - points[first] >= shortest_rest || (to_end && (stays_at_end || first == 0))))
      rests.emplace_back(points[first], spot);
  }
  return rests;
}

}  // namespace

void check_visibility(Inspection& inspection, const SceneView& view) {
  std::set<std::size_t> resolved;
  for (const TimelineLayer& layer : view.timeline.layers) {
    std::visit(VisibilityRules{inspection, view, layer.track}, layer.content);
    resolved.insert(layer.track);
  }
  const auto sprites = index_sprites(view.scene);
  for (std::size_t i = 0; i < view.scene.tracks.size(); ++i) {
    const auto* text = std::get_if<TextTrack>(&view.scene.tracks[i]);
    if (!text || resolved.contains(i)) continue;
    const auto sprite = sprites.find(text->captions);
    if (sprite == sprites.end() ||
        !resolved.contains(std::ranges::find(view.scene.tracks, text->captions, track_id) -
                           view.scene.tracks.begin()))
      continue;
    inspection.warning(
        (view.place(i) / "captions")
            .fault(fmt::format(R"(the clip of "{}" has no captions, so the track never shows)",
                               text->captions)));
  }
}

TextFit fit_of(const SceneView& view, const TimelineLayer& layer) {
  const auto& text = std::get<TextLayer>(layer.content);
  const Timeline& timeline = view.timeline;
  const std::vector<Time> points = turning_points(view, layer.track, text.window);
  const bool stays = timeline.end_mode == EndMode::hold && !timeline.loop_from && !points.empty() &&
                     points.back() == timeline.duration;
  // A track that only fades has one spot, however many keyframes.
  std::vector<Time> times = sample_times(points);
  const auto spot_at = std::bind_front(placement_at, std::cref(text.motion));
  times.erase(std::ranges::unique(times, same_spot, spot_at).begin(), times.end());
  return [&text, points, times = std::move(times), stage = box_of(view.timeline.stage),
          rests = rests_of(text.motion, points, stays)](const Box& ink, Vec2 size) -> std::string {
    const Box swept = swept_box(text.motion, times, ink, size);
    if (swept.empty()) return "";
    if (!swept.overlaps(stage)) return "is always off the stage";
    for (const auto& [time, spot] : rests) {
      const Box box = bounds_of(Transform(spot, size).corners(ink));
      if (!box.overlaps(stage.grown(-slack))) continue;  // it waits in the wings
      // Credits are taller than the stage, and rest with only one end on it.
      const double height = box.bottom - box.top;
      const bool rolls = height > stage.bottom && swept.bottom - swept.top > height + slack;
      const std::array<std::pair<double, const char*>, 4> edges{
          {{-box.left, "left"},
           {box.right - stage.right, "right"},
           {rolls ? 0 : -box.top, "top"},
           {rolls ? 0 : box.bottom - stage.bottom, "bottom"}}};
      const auto [over, edge] = std::ranges::max(edges, {}, &std::pair<double, const char*>::first);
      if (over <= slack) continue;
      return fmt::format("runs {:.0f} pixels off the {} of the stage{}", over, edge,
                         time > points[0] ? fmt::format(" from {} ms", format_ms(time)) : "");
    }
    return "";
  };
}

}  // namespace flipbook::core
