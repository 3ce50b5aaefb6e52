#include "tools/editor/lanes.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

Grip grip_on_ruler(const Workbench& bench, const Lanes& lanes, ImVec2 point) {
  const Named<Marker>& markers = bench.scene().markers;
  Grip found{Grip::Kind::playhead};
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const Time time = bench.timing()({markers[i].first});
    const bool is_above = found.kind != Grip::Kind::marker || time >= found.time;
    if (is_above && lanes.marker_tag(markers[i].first, time).Contains(point))
      found = {.kind = Grip::Kind::marker, .index = i, .time = time};
  }
  const Time end = bench.timing().duration;
  if (found.kind == Grip::Kind::playhead && lanes.marker_tag("end", end).Contains(point))
    return {.kind = Grip::Kind::scene_end, .time = end};
  return found;
}

Grip grip_on_lane(const Workbench& bench, const Lanes& lanes, std::size_t row, ImVec2 point) {
  const std::size_t index = lanes.rows[row];
  const Track& track = bench.scene().tracks[index];
  const bool has_cues = std::holds_alternative<CueTrack>(track);
  const std::vector<Time> times = editing::item_times(track, bench.timing());
  Grip item;
  float nearest = px(has_cues ? 10 : 7);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const ImVec2 off = point - lanes.item_centre(row, track, times[i]);
    if (std::abs(off.x) > nearest || std::abs(off.y) > px(has_cues ? 12 : 6)) continue;
    nearest = std::abs(off.x);
    item = {Grip::Kind::item, index, i, times[i]};
  }
  if (item.on_track()) return item;

  const editing::Span span = bench.timing().span(track);
  const ImRect bar = lanes.bar(row, span);
  const float inward = std::min(px(7), bar.GetWidth() / 3), outward = px(4);
  const auto between = [&](float left, float right) { return point.x >= left && point.x <= right; };
  if (!has_cues && between(bar.Min.x - outward, bar.Min.x + inward))
    return {Grip::Kind::start, index, 0, span.start};
  if (!has_cues && between(bar.Max.x - inward, bar.Max.x + outward))
    return {Grip::Kind::end, index, 0, span.end};
  return {between(bar.Min.x, bar.Max.x) ? Grip::Kind::bar : Grip::Kind::lane, index, 0, span.start};
}

}  // namespace

float Lanes::x_of(Time time) const {
  const double x = area.Min.x + (to_seconds(time) - first_second) * pixels_a_second;
  return static_cast<float>(
      std::round(std::clamp<double>(x, area.Min.x - px(400), area.Max.x + px(400))));
}

Time Lanes::time_across(float pixels) const {
  return from_ms(1000 * pixels / pixels_a_second);
}

Time Lanes::time_at(float x) const {
  return std::min(from_ms(1000 * first_second) + time_across(x - area.Min.x), max_scene_duration);
}

ImRect Lanes::lane(std::size_t row) const {
  const float top = area.Min.y - std::round(scroll) + row_height() * static_cast<float>(row);
  return {area.Min.x, top, area.Max.x, top + row_height()};
}

ImRect Lanes::bar(std::size_t row, editing::Span span) const {
  const float left = x_of(span.start);
  return {left, lane(row).Min.y + px(2), std::max(x_of(span.end), left + px(3)),
          lane(row).Max.y - px(3)};
}

ImVec2 Lanes::item_centre(std::size_t row, const Track& track, Time time) const {
  const bool has_cues = std::holds_alternative<CueTrack>(track);
  return {x_of(time), has_cues ? lane(row).GetCenter().y : lane(row).Max.y - px(9)};
}

std::size_t Lanes::nearest_row(float y) const {
  const float row = std::max((y - lane(0).Min.y) / row_height(), 0.0F);
  return std::min(static_cast<std::size_t>(row), rows.size() - 1);
}

ImRect Lanes::marker_tag(const std::string& name, Time time) const {
  const float x = x_of(time);
  return {x, ruler.Max.y - px(17), x + ui::width_of(name, ui::context().small) + px(10),
          ruler.Max.y - px(2)};
}

Grip grip_at(const Workbench& bench, const Lanes& lanes, ImVec2 point) {
  if (lanes.ruler.Contains(point)) return grip_on_ruler(bench, lanes, point);
  if (lanes.rows.empty() || point.y < lanes.area.Min.y) return {};
  const std::size_t row = lanes.nearest_row(point.y);
  if (point.y >= lanes.lane(row).Max.y) return {};
  if (lanes.headers.Contains(point)) return {Grip::Kind::header, lanes.rows[row]};
  return grip_on_lane(bench, lanes, row, point);
}

}  // namespace flipbook::core::editor
