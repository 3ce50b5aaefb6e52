#include <charconv>

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {

void draw_icon(Icon icon, ImVec2 centre, ImU32 color, float size) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float unit = px(size) / 16, stroke = std::max(1.3F * unit, 1.1F);
  color = ImGui::GetColorU32(color);
  const std::string_view shapes = icon ? icon.shapes : "";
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
