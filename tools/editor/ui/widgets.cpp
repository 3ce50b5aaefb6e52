// Text, buttons and lists.
#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {
namespace {

constexpr std::size_t longest_unsearched_list = 14;

void fill_last_item(ImU32 color) {
  fill(last_item(), ImGui::GetColorU32(color), px(4));
}

ImU32 value_ink() {
  return ImColor(ImGui::GetStyleColorVec4(ImGuiCol_Text));  // see Dimmed
}

ImU32 button_fill(const Button& how) {
  const bool hovered = how.enabled && ImGui::IsItemHovered();
  if (how.look == Button::Look::primary && how.enabled)
    return hovered ? rgb(0x5a97f5) : hue::accent;
  if (how.on || (hovered && ImGui::IsItemActive())) return faded(hue::accent, hovered ? 150 : 110);
  return hovered ? hue::hover : how.look == Button::Look::flat ? 0 : hue::raised;
}

}  // namespace

void fill(const ImRect& where, ImU32 color, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(where.Min, where.Max, color, rounding);
}

ImRect last_item() {
  return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

bool press_area(std::string_view name, ImVec2 size, bool marked) {
  ImGui::PushID(name.data(), name.data() + name.size());
  const bool pressed = ImGui::InvisibleButton("", ImMax(size, {1, 1}));
  ImGui::PopID();
  if (marked) mark(name);
  return pressed;
}

void text(std::string_view words, ImU32 color, ImFont* font) {
  ImGui::PushFont(font ? font : ImGui::GetFont());
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  context().meet_letters(words);
  const std::string ended(words);
  ImGui::TextUnformatted(ended.c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void paragraph(std::string_view words, ImU32 color, ImFont* font) {
  ImGui::PushTextWrapPos(0);
  text(words, color, font);
  ImGui::PopTextWrapPos();
}

void notice(Icon icon, std::string_view words, ImU32 color, ImFont* font) {
  const float line = (font ? font : ImGui::GetFont())->FontSize;
  draw_icon(icon, ImGui::GetCursorScreenPos() + ImVec2(px(7), line / 2), color, 14);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(20));
  paragraph(words, color, font);
}

void show_tip(std::string_view words) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(340));
  text(words, hue::text, context().small);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void tip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  GImGui->HoveredIdTimer < 0.5F ? redraw_soon(0.25) : show_tip(words);
}

float width_of(std::string_view words, ImFont* font) {
  if (font == nullptr) font = ImGui::GetFont();
  if (words.empty()) return 0;
  return std::ceil(
      font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, words.data(), words.data() + words.size()).x);
}

void draw_text(const ImRect& room, std::string_view words, ImU32 color, ImFont* font) {
  if (font == nullptr) font = ImGui::GetFont();
  words = words.substr(0, words.find('\n'));
  if (words.empty() || room.GetWidth() <= 0) return;
  context().meet_letters(words);
  color = ImGui::GetColorU32(color);  // which fades it in a disabled group
  const char* end = nullptr;
  const auto reach = [&](float most) {
    return font
        ->CalcTextSizeA(font->FontSize, most, 0, words.data(), words.data() + words.size(), &end)
        .x;
  };
  const ImVec2 at = ImFloor({room.Min.x, room.GetCenter().y - font->FontSize / 2});
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  reach(room.GetWidth() + 1);
  if (end != words.data() + words.size()) {
    const float kept = reach(room.GetWidth() - width_of("…", font));
    if (end == words.data()) return;
    canvas.AddText(font, font->FontSize, at + ImVec2(kept, 0), color, "…");
  }
  canvas.AddText(font, font->FontSize, at, color,
                 std::string(words.substr(0, end - words.data())).c_str());
}

void draw_centred(const ImRect& room, std::string_view words, ImU32 color, ImFont* font) {
  const float margin = std::max((room.GetWidth() - width_of(words, font)) / 2, 0.0F);
  draw_text({room.Min + ImVec2(margin, 0), room.Max}, words, color, font);
}

float width_of(std::string_view name, const Button& how) {
  if (!how.labelled) return std::max(how.width, px(27));
  return std::max(how.width, width_of(name) + px(how.icon ? 36 : 20));
}

bool button(std::string_view name, const Button& how) {
  const bool pressed =
      press_area(name, {width_of(name, how), ImGui::GetFrameHeight()}, /*marked=*/how.enabled);
  fill_last_item(button_fill(how));
  const ImU32 ink = how.enabled ? how.color : hue::faint;
  ImRect room = last_item();
  const float icon_width = how.icon ? px(21) : 0;
  if (how.labelled) room.Min.x = room.GetCenter().x - (width_of(name) + icon_width) / 2;
  draw_icon(how.icon, {how.labelled ? room.Min.x + px(8) : room.GetCenter().x, room.GetCenter().y},
            how.icon_color.value_or(ink));
  room.Min.x += icon_width;
  if (how.labelled) draw_text(room, name, ink);
  tip(how.tip);
  return pressed && how.enabled;
}

bool tool(std::string_view name, Button how) {
  how.look = Button::Look::flat;
  const bool pressed = button(name, how);
  ImGui::SameLine(0, px(2));
  return pressed;
}

bool tool(Icon icon, std::string_view name, std::string_view tip, bool on, bool enabled) {
  return tool(name, {.icon = icon, .tip = tip, .labelled = false, .on = on, .enabled = enabled});
}

bool small_button(Icon icon, std::string_view name, std::string_view hint, ImU32 color) {
  const bool pressed = press_area(name, {px(19), ImGui::GetFrameHeight()});
  if (ImGui::IsItemHovered()) fill_last_item(hue::hover);
  draw_icon(icon, last_item().GetCenter(), color, 14);
  tip(hint);
  return pressed;
}

void begin_well(const std::string& name, ImVec2 size) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, hue::well);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(4));
  ImGui::BeginChild(name.c_str(), size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

void end_well() {
  ImGui::EndChild();
}

void divider() {
  const ImVec2 at = ImGui::GetCursorScreenPos() + px(5, 3);
  fill({at, at + ImVec2(px(1), ImGui::GetFrameHeight() - px(6))}, hue::hover);
  ImGui::Dummy({px(13), 1});
  ImGui::SameLine(0, 0);
}

bool begin_popup(const char* name, float least_width, float height) {
  if (!ImGui::IsPopupOpen(name)) return false;
  const ImRect box = last_item();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float above = box.Min.y - px(8), below = screen.y - box.Max.y - px(8);
  const bool upward = below < px(300) && above > below && height == 0;
  const bool leftward = screen.x - box.Min.x < px(340);
  const float top = box.Max.y + px(2) - std::max(height - below, 0.0F);
  ImGui::SetNextWindowPos(
      {leftward ? box.Max.x : box.Min.x, upward ? box.Min.y - px(2) : std::max(top, 0.0F)},
      ImGuiCond_Always, {leftward ? 1.0F : 0.0F, upward ? 1.0F : 0.0F});
  ImGui::SetNextWindowSizeConstraints({least_width, 0},
                                      {screen.x, upward ? above : std::max(below, height)});
  return ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
}

bool value_button(std::string_view name, std::string_view shown, ImU32 color) {
  const bool pressed = press_area(name, {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
  const ImRect box = last_item(), room(box.Min + px(7, 0), box.Max - px(19, 0));
  fill_last_item(ImGui::IsItemHovered() ? hue::hover : hue::raised);
  draw_text(room, shown, color == hue::text ? value_ink() : color);
  draw_icon(Icon::down, {box.Max.x - px(11), box.GetCenter().y}, hue::dim, 14);
  if (width_of(shown) > room.GetWidth()) tip(shown);
  return pressed;
}

bool begin_list(std::string_view name, std::string_view shown, ImU32 color, float height) {
  const std::string popup = "list " + std::string(name);
  if (value_button(name, shown, color)) ImGui::OpenPopup(popup.c_str());
  return begin_popup(popup.c_str(), last_item().GetWidth(), height);
}

void end_list() {
  ImGui::EndPopup();
}

bool list_item(std::string_view name, bool selected, Icon icon, std::string_view aside) {
  const float indent = px(icon ? 28 : 7);
  const float aside_width = aside.empty() ? 0 : width_of(aside, context().small) + px(20);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float across = ImGui::GetContentRegionAvail().x;
  // A popup grows to what its items ask for, and they then all take its width.
  ImGui::ItemSize(ImVec2(std::min(indent + width_of(name) + aside_width + px(7), px(420)), px(19)));
  const ImRect box(at - px(0, 2), at + ImVec2(across, px(21)));
  const ImGuiID id = ImGui::GetID((std::string(name) + std::string(aside)).c_str());
  if (!ImGui::ItemAdd(box, id)) return false;
  mark(name);
  bool hovered = false;
  const bool pressed = ImGui::ButtonBehavior(box, id, &hovered, nullptr);
  fill_last_item(selected ? faded(hue::accent, 110) : hovered ? hue::hover : 0);
  draw_icon(icon, {box.Min.x + px(14), box.GetCenter().y}, hue::dim, 15);
  draw_text({box.Min + ImVec2(indent, 0), box.Max - ImVec2(aside_width, 0)}, name, hue::text);
  draw_text({{box.Max.x - aside_width + px(13), box.Min.y}, box.Max}, aside, hue::dim,
            context().small);
  if (pressed && (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup) != 0)
    ImGui::CloseCurrentPopup();
  return pressed;
}

std::optional<std::size_t> list_items(Names names, std::string_view selected,
                                      const std::function<Icon(std::size_t)>& icon_of) {
  const bool searched = names.size() > longest_unsearched_list;
  bool entered = false;
  if (searched) {
    if (ImGui::IsWindowAppearing()) {
      context().filter.clear();
      ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(std::max(px(150), ImGui::GetContentRegionAvail().x));
    text_field("search", context().filter, Typed::at_once, "Search");
    entered = was_entered();
  }
  const std::string wanted = searched ? to_lower(context().filter) : "";
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (to_lower(names[i]).find(wanted) == std::string::npos) continue;
    if (list_item(names[i], names[i] == selected, icon_of ? icon_of(i) : Icon()) ||
        (entered && !chosen))
      chosen = i;
  }
  if (chosen) ImGui::CloseCurrentPopup();
  return chosen;
}

bool choose(std::string_view name, std::string& value, Names names, const char* none) {
  const bool unset = value.empty();
  const char* shown = !unset ? value.c_str() : none ? none : "Choose…";
  if (!begin_list(name, shown, unset ? hue::dim : hue::text)) return false;
  const std::string before = value;
  if (none && list_item(none, unset)) value.clear();
  if (const auto chosen = list_items(names, before)) value = names[*chosen];
  if (names.empty()) text("The project has none yet", hue::faint);
  end_list();
  return value != before;
}

bool segments(std::string_view name, int& index, std::span<const char* const> labels) {
  const int before = index;
  const float whole = ImGui::CalcItemWidth();
  float spare = whole;
  for (const char* label : labels) spare -= width_of(label);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  fill({at, at + ImVec2(whole, ImGui::GetFrameHeight())}, hue::well, px(4));
  ImGui::PushID(name.data(), name.data() + name.size());
  for (int i = 0; const char* label : labels) {
    if (i > 0) ImGui::SameLine(0, 0);
    const float margin = spare / static_cast<float>(labels.size());
    const float left = at.x + whole - ImGui::GetCursorScreenPos().x;
    if (press_area(label,
                   {i + 1 == std::ssize(labels) ? left : std::floor(width_of(label) + margin),
                    ImGui::GetFrameHeight()}))
      index = i;
    fill_last_item(i == before && value_ink() == hue::text ? hue::hover
                   : i == before || ImGui::IsItemHovered() ? hue::raised
                                                           : 0);
    draw_text({last_item().Min + ImVec2(margin / 2, 0), last_item().Max}, label,
              i++ == before && value_ink() == hue::text ? hue::text : hue::dim);
  }
  ImGui::PopID();
  return index != before;
}

bool check(std::string_view name, bool& value, std::string_view label) {
  const float height = ImGui::GetFrameHeight();
  const bool pressed = press_area(name, {px(24) + width_of(label), height});
  value = value != pressed;
  const ImRect area = last_item();
  const ImVec2 centre = ImFloor({area.Min.x + px(8), area.GetCenter().y});
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  fill({centre - px(8, 8), centre + px(8, 8)}, ImGui::GetColorU32(value ? hue::accent : hue::well),
       px(4));
  if (!value)
    canvas.AddRect(centre - px(8, 8), centre + px(8, 8),
                   ImGui::IsItemHovered() ? hue::dim : hue::hover, px(4));
  if (value) draw_icon(Icon::tick, centre, hue::text, 14);
  draw_text({area.Min + px(24, 0), area.Max}, label, hue::text);
  return pressed;
}

std::string clock_text(Time time) {
  const std::int64_t ms = std::llround(std::abs(to_ms(time)));
  return fmt::format("{}{}:{:02}.{:03}", time.count() < 0 ? "-" : "", ms / 60'000, ms / 1000 % 60,
                     ms % 1000);
}

}  // namespace flipbook::core::editor::ui
