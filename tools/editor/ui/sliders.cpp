// Controls that are dragged along a groove.
#include <algorithm>
#include <cmath>

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {
namespace {

constexpr float knob_reach = 7;  // in points

ImRect groove_in(const ImRect& area) {
  const float middle = std::floor(area.GetCenter().y);
  return {area.Min.x + px(knob_reach), middle - px(2), area.Max.x - px(knob_reach), middle + px(2)};
}

float x_along(const ImRect& groove, double share) {
  return ImLerp(groove.Min.x, groove.Max.x, static_cast<float>(std::clamp(share, 0.0, 1.0)));
}

double share_at_mouse(const ImRect& groove) {
  return std::clamp<double>((ImGui::GetMousePos().x - groove.Min.x) / groove.GetWidth(), 0, 1);
}

void draw_groove(const ImRect& groove, float from, float to) {
  fill(groove, ImGui::GetColorU32(hue::hover), px(2));
  fill({from, groove.Min.y, to, groove.Max.y}, ImGui::GetColorU32(hue::accent), px(2));
}

void draw_knob(const ImRect& groove, float x) {
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  const bool disabled = ImGui::GetStyle().Alpha < 1;
  ImGui::GetWindowDrawList()->AddCircleFilled(
      {x, groove.GetCenter().y}, px(knob_reach - (lit ? 0 : 1)), disabled ? hue::faint : hue::text);
}

}  // namespace

bool slider(std::string_view name, double& value, const Range& range) {
  const double before = value, span = std::max(range.max - range.min, range.speed);
  const float whole = ImGui::CalcItemWidth();
  const float field = std::max(px(84), width_of(range.format) + px(6));
  ImGui::BeginGroup();
  press_area(std::string(name) + "/groove", {whole - field - px(6), ImGui::GetFrameHeight()});
  const ImRect groove = groove_in(last_item());
  if (ImGui::IsItemActive())
    value =
        std::min(range.min + std::round(share_at_mouse(groove) * span / range.speed) * range.speed,
                 range.max);
  const float x = x_along(groove, (value - range.min) / span);
  draw_groove(groove, groove.Min.x, x);
  draw_knob(groove, x);
  ImGui::SameLine(0, px(6));
  ImGui::SetNextItemWidth(field);
  if (range.max > range.min) number(name, value, range);
  ImGui::EndGroup();
  return value != before;
}

bool span_slider(std::string_view name, double& from, double& to, double whole, double least) {
  const std::pair before(from, to);
  press_area(name, {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
  const ImRect groove = groove_in(last_item());
  const double at = share_at_mouse(groove) * whole;
  bool& holds_start = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetItemID());
  if (ImGui::IsItemActivated()) holds_start = at < (from + to) / 2;
  if (ImGui::IsItemActive() && holds_start) from = std::max(std::min(at, to - least), 0.0);
  if (ImGui::IsItemActive() && !holds_start) to = std::min(std::max(at, from + least), whole);
  draw_groove(groove, x_along(groove, from / whole), x_along(groove, to / whole));
  for (const double end : {from, to}) draw_knob(groove, x_along(groove, end / whole));
  return std::pair(from, to) != before;
}

bool scroll_bar(std::string_view name, const ImRect& where, double& position, double seen,
                double whole) {
  if (whole <= seen * 1.001) return false;
  const int axis = where.GetWidth() > where.GetHeight() ? 0 : 1;
  const float length = where.GetSize()[axis];
  const float thumb = std::max(static_cast<float>(seen / whole) * length, px(24));
  const double per_pixel = (whole - seen) / std::max(length - thumb, 1.0F);
  ImGui::SetCursorScreenPos(where.Min);
  press_area(name, where.GetSize());
  const float mouse = ImGui::GetMousePos()[axis] - where.Min[axis];
  float& held_at = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetItemID());  // along the thumb
  if (ImGui::IsItemActivated()) {
    held_at = mouse - static_cast<float>(position / per_pixel);
    if (held_at < 0 || held_at > thumb) held_at = thumb / 2;
  }
  if (ImGui::IsItemActive())
    position = std::clamp((mouse - held_at) * per_pixel, 0.0, whole - seen);
  ImRect box = where;
  box.Min[axis] += static_cast<float>(position / per_pixel);
  box.Max[axis] = box.Min[axis] + thumb;
  fill({box.Min + px(2, 2), box.Max - px(2, 2)},
       ImGui::IsItemHovered() || ImGui::IsItemActive() ? hue::faint : hue::hover, px(4));
  return ImGui::IsItemActive();
}

}  // namespace flipbook::core::editor::ui
