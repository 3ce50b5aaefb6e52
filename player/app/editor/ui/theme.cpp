#include <cmath>

#include <imgui_freetype.h>

#include "formats/embedded.hpp"
#include "player/app/editor/ui/ui.hpp"

namespace flipbook::core {
std::span<const EmbeddedFile> built_in_fonts();  // regular, then bold
}

namespace flipbook::core::editor::ui {
namespace {

ImFont* add_font(const EmbeddedFile& file, float size) {
  // Latin to Arabic, more Latin, punctuation and signs, and the replacement character.
  static constexpr ImWchar ranges[] = {0x20,   0x6ff,  0x1e00, 0x1eff, 0x2010,
                                       0x22ff, 0xfffd, 0xfffd, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(file.bytes.data()),
                                                    static_cast<int>(file.bytes.size()), px(size),
                                                    &config, ranges);
}

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(hue::text, {ImGuiCol_Text, ImGuiCol_CheckMark});
  set(hue::faint,
      {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(0, {ImGuiCol_WindowBg, ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg,
          ImGuiCol_TableHeaderBg});
  set(rgb(0x272b33), {ImGuiCol_PopupBg});
  set(hue::well, {ImGuiCol_FrameBg});
  set(hue::gutter, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(hue::raised, {ImGuiCol_Button});
  set(hue::line, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(hue::hover,
      {ImGuiCol_Border, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
  set(faded(hue::accent, 110), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(hue::accent, {ImGuiCol_ButtonActive, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                    ImGuiCol_PlotHistogram});
  set(rgb(0xffffff, 6), {ImGuiCol_TableRowBgAlt});
}

}  // namespace

Context::Context(float ui_scale) : scale(ui_scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = this;
  io.ConfigDragClickToInputText = true;
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  add_font(built_in_fonts()[0], 15);
  bold = add_font(built_in_fonts()[1], 15);
  small = add_font(built_in_fonts()[0], 13);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {8, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 4};
  style.CellPadding = {8, 4};
  style.FrameRounding = style.GrabRounding = 4;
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
  mark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void mark(std::string_view name, const ImRect& where) {
  if (!context().controls || !ImGui::GetCurrentWindow()->ClipRect.Overlaps(where)) return;
  std::string path = context().scope + std::string(name);
  if (path.ends_with('/')) path.pop_back();
  ImRect& shown = (*context().controls)[path] = where;
  shown.ClipWithFull(ImGui::GetCurrentWindow()->ClipRect);
}

}  // namespace flipbook::core::editor::ui
