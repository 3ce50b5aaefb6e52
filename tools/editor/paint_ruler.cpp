// The ruler, its markers, and the playhead.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "tools/editor/lanes.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

struct Ticks {
  std::int64_t ms;  // between labels
  int parts;
};

Ticks ticks_for(double pixels_a_second) {
  constexpr auto choices = std::to_array<Ticks>({{10, 2},
                                                 {20, 2},
                                                 {50, 5},
                                                 {100, 5},
                                                 {200, 4},
                                                 {500, 5},
                                                 {1000, 5},
                                                 {2000, 4},
                                                 {5000, 5},
                                                 {10'000, 5},
                                                 {30'000, 6},
                                                 {60'000, 6},
                                                 {300'000, 5},
                                                 {900'000, 3},
                                                 {3'600'000, 4},
                                                 {14'400'000, 4}});
  const auto is_roomy = [&](Ticks ticks) {
    return static_cast<double>(ticks.ms) * pixels_a_second / 1000 >= px(64);
  };
  return *std::find_if(choices.begin(), choices.end() - 1, is_roomy);
}

std::string tick_label(std::int64_t ms) {
  const double seconds = static_cast<double>(ms % 60'000) / 1000;
  if (ms < 60'000) return fmt::format("{:g}s", seconds);
  return fmt::format("{}:{}{:g}", ms / 60'000, seconds < 10 ? "0" : "", seconds);
}

void paint_ticks(const Lanes& lanes) {
  const Ticks ticks = ticks_for(lanes.pixels_a_second);
  const Time step = Time(std::chrono::milliseconds(ticks.ms)) / ticks.parts;
  const float top = lanes.ruler.Min.y;
  const std::int64_t first =
      std::max<std::int64_t>(lanes.time_at(lanes.ruler.Min.x) / step - ticks.parts, 0);
  for (std::int64_t i = first; lanes.x_of(i * step) < lanes.ruler.Max.x; ++i) {
    const float x = lanes.x_of(i * step);
    const bool labelled = i % ticks.parts == 0;
    ui::fill({x, top, x + px(1), top + px(labelled ? 16 : 3)},
             labelled ? ui::hue::faint : ui::hue::hover);
    if (!labelled) continue;
    ui::draw_text({x + px(5), top + px(3), x + px(80), top + px(18)},
                  tick_label(i / ticks.parts * ticks.ms), ui::hue::dim, ui::context().small);
  }
}

void paint_tag(const Lanes& lanes, const std::string& name, Time time, ImU32 color, bool lit) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImRect tag = lanes.marker_tag(name, time);
  canvas.AddRectFilled(tag.Min, tag.Max, lit ? color : ui::mixed(ui::hue::panel, color, 0.22F),
                       px(4), ImDrawFlags_RoundCornersRight);
  ui::fill({tag.Min, {tag.Min.x + px(1), lanes.ruler.Max.y}}, color);
  ui::fill({tag.Min.x, lanes.ruler.Max.y, tag.Min.x + px(1), lanes.area.Max.y},
           ui::faded(color, lit ? 190 : 60));
  ui::draw_text({tag.Min + px(5, 0), tag.Max}, name, lit ? ui::hue::gutter : color,
                ui::context().small);
  ui::mark("marker/" + name, tag);
}

}  // namespace

void paint_ruler(const Workbench& bench, const Lanes& lanes, const Grip& lit) {
  ImGui::PushClipRect(lanes.ruler.Min, lanes.area.Max, true);
  ui::mark("ruler", {lanes.ruler.Min, {lanes.ruler.Max.x, lanes.ruler.Min.y + px(18)}});
  paint_ticks(lanes);
  paint_tag(lanes, "end", bench.timing().duration, ui::hue::dim, lit.kind == Grip::Kind::scene_end);
  // Left to right, so that each covers only the tail of the one before.
  const Named<Marker>& markers = bench.scene().markers;
  std::multimap<Time, std::size_t> in_order;
  for (std::size_t i = 0; i < markers.size(); ++i)
    in_order.emplace(bench.timing()({markers[i].first}), i);
  for (const auto& [time, i] : in_order) {
    paint_tag(lanes, markers[i].first, time, ui::hue::marker,
              bench.selection.marker == i || (lit.kind == Grip::Kind::marker && lit.index == i));
  }
  ImGui::PopClipRect();
}

void paint_playhead(const Workbench& bench, const Lanes& lanes) {
  ImGui::PushClipRect(lanes.ruler.Min, lanes.area.Max, true);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float x = lanes.x_of(bench.transport.playhead()), top = lanes.ruler.Min.y;
  ui::fill({x, top, x + px(1), lanes.area.Max.y}, ui::hue::playhead);
  const ImVec2 tip(x + px(1) / 2, top);
  const std::array head{tip + px(-6, 0), tip + px(6, 0), tip + px(6, 7), tip + px(0, 13),
                        tip + px(-6, 7)};
  canvas.AddConvexPolyFilled(head.data(), head.size(), ui::hue::playhead);
  ImGui::PopClipRect();
}

}  // namespace flipbook::core::editor
