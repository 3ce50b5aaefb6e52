#include <cmath>

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {
namespace {

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(hue::text, {ImGuiCol_Text, ImGuiCol_CheckMark});
  set(hue::faint,
      {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(0, {ImGuiCol_WindowBg, ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  set(rgb(0x272b33), {ImGuiCol_PopupBg});
  set(hue::well, {ImGuiCol_FrameBg});
  set(hue::gutter, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(hue::raised, {ImGuiCol_Button});
  set(hue::line, {ImGuiCol_Separator});
  set(hue::hover,
      {ImGuiCol_Border, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
  set(faded(hue::accent, 110), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(hue::accent, {ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram});
}

}  // namespace

Context::Context(float ui_scale) : scale(ui_scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = this;
  io.ConfigDragClickToInputText = true;

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {8, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 4};
  style.FrameRounding = 4;
  style.PopupRounding = 6;
  style.ScrollbarSize = 11;
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(scale);
  set_colors(style);
}

ImU32 mixed(ImU32 from, ImU32 to, float share) {
  return ImColor(ImLerp(ImColor(from).Value, ImColor(to).Value, share));
}

Context& context() {
  return *static_cast<Context*>(ImGui::GetIO().UserData);
}

float px(float points) {
  return std::round(points * context().scale);
}

void redraw_soon(double seconds) {
  context().redraw_within = std::min(context().redraw_within, seconds);
}

Scope::Scope(std::string_view name) : length_(context().scope.size()) {
  context().scope.append(name).push_back('/');
  ImGui::PushID(name.data(), name.data() + name.size());
}

Scope::~Scope() {
  ImGui::PopID();
  context().scope.resize(length_);
}

void mark(std::string_view name) {
  mark(name, last_item());
}

void mark(std::string_view name, const ImRect& where) {
  if (!context().controls || !ImGui::GetCurrentWindow()->ClipRect.Overlaps(where)) return;
  std::string path = context().scope + std::string(name);
  if (path.ends_with('/')) path.pop_back();
  ImRect& shown = (*context().controls)[path] = where;
  shown.ClipWithFull(ImGui::GetCurrentWindow()->ClipRect);
}

}  // namespace flipbook::core::editor::ui
