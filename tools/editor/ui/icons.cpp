// Icons are drawn, so that they are sharp at any scale.
#include <charconv>

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {
namespace {

// On a grid of 16 by 16. A letter starts a shape, and its numbers follow: F fills a convex polygon
// (clockwise), P outlines one, L is an open line, O a ring (x y radius), D a dot (likewise), and
// A an arc (x y radius, then its ends in twelfths of a turn).
std::string_view shapes_of(Icon icon) {
  switch (icon) {
    case Icon::none:
    case Icon::blank:
      return "";
    case Icon::add:
      return "L8 3 8 13 L3 8 13 8";
    case Icon::minus:
      return "L3 8 13 8";
    case Icon::close:
      return "L4.5 4.5 11.5 11.5 L11.5 4.5 4.5 11.5";
    case Icon::down:
      return "L4.5 6.5 8 10 11.5 6.5";
    case Icon::right:
      return "L6.5 4.5 10 8 6.5 11.5";
    case Icon::undo:
      return "L6 2.5 2.5 6 6 9.5 L2.5 6 10 6 A10 9.5 3.5 -3 3 L10 13 6 13";
    case Icon::redo:
      return "L10 2.5 13.5 6 10 9.5 L13.5 6 6 6 A6 9.5 3.5 3 9 L6 13 10 13";
    case Icon::save:
      return "P2.5 2.5 11 2.5 13.5 5 13.5 13.5 2.5 13.5 F5 2.5 10 2.5 10 6 5 6 D8 10 1.8";
    case Icon::page:
      return "P3.5 2 9.5 2 12.5 5 12.5 14 3.5 14 L8 6.5 8 11.5 L5.5 9 10.5 9";
    case Icon::film:
      return "P1.5 3 14.5 3 14.5 13 1.5 13 L4.5 3 4.5 13 L11.5 3 11.5 13 L1.5 8 4.5 8 L11.5 8 14.5 "
             "8";
    case Icon::drop:
      return "L4.3 7.6 8 1.8 11.7 7.6 A8 9.8 4.3 -1 7";
    case Icon::sweep:
      return "L13.5 2 9 7.5 P6.5 6 11 9.5 8 14.5 2 10.5 L7 10 5 12.5";
    case Icon::output:
      return "L2.5 9 2.5 13.5 13.5 13.5 13.5 9 L8 10.5 8 2.5 L4.8 5.5 8 2.3 11.2 5.5";
    case Icon::play:
      return "F4 2 14 8 4 14";
    case Icon::pause:
      return "F3.5 3 7 3 7 13 3.5 13 F9 3 12.5 3 12.5 13 9 13";
    case Icon::stop:
      return "F3.5 3.5 12.5 3.5 12.5 12.5 3.5 12.5";
    case Icon::to_start:
      return "F3 3 5 3 5 13 3 13 F13 3 13 13 5.5 8";
    case Icon::to_end:
      return "F11 3 13 3 13 13 11 13 F3 3 10.5 8 3 13";
    case Icon::back:
      return "F9 4 9 12 3 8 F11 4 13 4 13 12 11 12";
    case Icon::forward:
      return "F7 4 13 8 7 12 F3 4 5 4 5 12 3 12";
    case Icon::rewind:
      return "F8 3.5 8 12.5 1 8 F15 3.5 15 12.5 8 8";
    case Icon::loop:
      return "A8 8 5 0.7 10.6 F14 2 14 7 9 7";
    case Icon::pointer:
      return "F4 1.5 13 9.5 4 13 L8.5 10 11 14.5";
    case Icon::scissors:
      return "O4.5 12 2.1 O11.5 12 2.1 L5.7 10.3 11.5 1.5 L10.3 10.3 4.5 1.5";
    case Icon::magnet:
      return "A8 8.5 5.5 0 6 A8 8.5 2 0 6 L2.5 8.5 2.5 2.5 6 2.5 6 8.5 L10 8.5 10 2.5 13.5 2.5 "
             "13.5 8.5 L2.5 5.5 6 5.5 L10 5.5 13.5 5.5";
    case Icon::fit:
      return "L2.5 6 2.5 3 6 3 L10 3 13.5 3 13.5 6 L13.5 10 13.5 13 10 13 L6 13 2.5 13 2.5 10";
    case Icon::copy:
      return "P5.5 5.5 13.5 5.5 13.5 13.5 5.5 13.5 L2.5 10.5 2.5 2.5 10.5 2.5";
    case Icon::bin:
      return "L2.5 4.5 13.5 4.5 L4 4.5 4.8 13.5 11.2 13.5 12 4.5 L6 4.5 6 2.2 10 2.2 10 4.5";
    case Icon::flag:
      return "L4 2 4 14.5 F4 2 13.5 5.5 4 9";
    case Icon::key:
      return "F8 2.5 13.5 8 8 13.5 2.5 8";
    case Icon::key_off:
      return "P8 3.5 12.5 8 8 12.5 3.5 8";
    case Icon::grip:
      return "D6 4 1.2 D10 4 1.2 D6 8 1.2 D10 8 1.2 D6 12 1.2 D10 12 1.2";
    case Icon::picture:
      return "P2 3 14 3 14 13 2 13 F3 12.5 6.5 7 10.5 12.5 D10.8 6.3 1.4";
    case Icon::letter:
      return "L3 5 3 3 13 3 13 5 L8 3 8 13 L5.5 13 10.5 13";
    case Icon::spark:
      return "F8 1 10 8 8 15 6 8 F1 8 8 6 15 8 8 10";
    case Icon::note:
      return "L6 12 6 3.8 13 2.5 13 10.5 D4.3 12 2.3 D11.3 10.5 2.3";
    case Icon::bolt:
      return "F9.5 1 8.5 9 3 9 F7.5 7 13 7 6.5 15";
    case Icon::muted:
      return "F1.5 6 5 6 5 10 1.5 10 F8.5 2.5 8.5 13.5 3 8 L10.5 6 14.5 10 L14.5 6 10.5 10";
    case Icon::alert:
      return "P8 2.5 14.3 13.5 1.7 13.5 L8 6.3 8 9.8 D8 11.5 0.9";
    case Icon::tick:
      return "L3 8.5 6.5 12 13 4.5";
    case Icon::sheet:
      return "P3.5 2 9.5 2 12.5 5 12.5 14 3.5 14";
    case Icon::up:
      return "L8 13 8 3.5 L4 7.5 8 3.5 12 7.5";
    case Icon::cross:
      return "L1.5 4 5 4 11 12 14.5 12 L1.5 12 5 12 11 4 14.5 4";
    case Icon::folder:
      return "P1.5 3.5 6 3.5 7.5 5.5 14.5 5.5 14.5 13 1.5 13";
  }
  return "";
}

}  // namespace

void draw_icon(Icon icon, ImVec2 centre, ImU32 color, float size) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float unit = px(size) / 16, stroke = std::max(1.3F * unit, 1.1F);
  color = ImGui::GetColorU32(color);
  const std::string_view shapes = shapes_of(icon);
  const char* const end = shapes.data() + shapes.size();
  std::vector<float> numbers;
  for (const char* at = shapes.data(); at != end;) {
    const char kind = *at++;
    for (numbers.clear(); at != end && *at < 'A'; at += at == end ? 0 : 1)
      at = std::from_chars(at, end, numbers.emplace_back()).ptr;
    const auto point = [&](std::size_t i) {
      return ImFloor(centre) + ImVec2(numbers[i] - 8, numbers[i + 1] - 8) * unit;
    };
    if (kind == 'A') {
      canvas.PathArcTo(point(0), numbers[2] * unit, numbers[3] * IM_PI / 6, numbers[4] * IM_PI / 6,
                       16);
    } else if (kind == 'O' || kind == 'D') {
      canvas.PathArcTo(point(0), numbers[2] * unit, 0, IM_PI * 11 / 6, 11);
    } else {
      for (std::size_t i = 0; i < numbers.size(); i += 2) canvas.PathLineTo(point(i));
    }
    if (kind == 'F' || kind == 'D') {
      canvas.PathFillConvex(color);
    } else {
      canvas.PathStroke(color, kind == 'P' || kind == 'O' ? ImDrawFlags_Closed : 0, stroke);
    }
  }
}

}  // namespace flipbook::core::editor::ui
