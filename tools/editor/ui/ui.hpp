// The editor's look, and the small controls that every panel is made of.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "formats/base/color.hpp"
#include "formats/base/time.hpp"
#include "tools/editor/ui/icons.hpp"

namespace flipbook::core {
class Font;
}

namespace flipbook::core::editor::ui {

constexpr ImU32 rgb(ImU32 hex, ImU32 alpha = 255) {
  return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}
constexpr ImU32 faded(ImU32 color, ImU32 alpha) {
  return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

ImU32 mixed(ImU32 from, ImU32 to, float share);

namespace hue {
inline constexpr ImU32 gutter = rgb(0x0d0e11), well = rgb(0x15171b), panel = rgb(0x1f2228),
                       raised = rgb(0x2c3038), hover = rgb(0x3a3f4a), line = rgb(0x33373f),
                       text = rgb(0xe4e7ec), dim = rgb(0x9aa1ad), faint = rgb(0x737b89),
                       accent = rgb(0x3d82f0), bright = rgb(0x7fb2ff), playhead = rgb(0xff5d5d),
                       key = rgb(0xffd166), marker = rgb(0x6fd6c4), good = rgb(0x6ccf8e),
                       warning = rgb(0xf5b041), error = rgb(0xff7070);
}

void draw_icon(Icon icon, ImVec2 centre, ImU32 color, float size = 16);

// What the controls share. It hangs from Dear ImGui's context, and must outlive that one's frames.
class Context {
 public:
  using Fonts = std::vector<std::shared_ptr<const Font>>;

  explicit Context(float ui_scale);  // sets the style

  void set_fallback_fonts(Fonts fonts);  // for the letters that the built-in font lacks
  void meet_letters(std::string_view words);
  void refresh_fonts();  // before each frame

  float scale;
  ImFont* bold = nullptr;
  ImFont* small = nullptr;
  double redraw_within = 0;  // seconds; see redraw_soon
  bool skip_frame = false;   // its layout is not ready to be seen

  bool new_pictures = false;  // a texture has changed

  std::string scope;
  std::optional<std::map<std::string, ImRect>> controls;  // of this frame, when they are wanted

  std::string filter;  // of the list that is open
  struct Typing {
    ImGuiID field = 0;
    std::string text;
    std::vector<std::string> shielded;
  };
  std::vector<Typing> typing;  // the field that has the keyboard, and the one that has just lost it

 private:
  Fonts fallbacks_;
  std::set<ImWchar> letters_;  // beyond those that the atlas starts with
  bool fonts_stale_ = true;
};

Context& context();
float px(float points);  // in whole pixels
inline ImVec2 px(float x, float y) {
  return {px(x), px(y)};
}

// With no input, the window is drawn again only when a panel asks.
void redraw_soon(double seconds = 0.05);

// Controls are known to Dear ImGui, and in --ui-map, by paths such as "properties/fadeIn".
class Scope {
 public:
  explicit Scope(std::string_view name);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

 private:
  std::size_t length_;
};
void mark(std::string_view name);  // the last control; an empty name is the scope's own
void mark(std::string_view name, const ImRect& where);

// While one lives, controls write their values faintly.
class Dimmed {
 public:
  explicit Dimmed(bool on) { ImGui::PushStyleColor(ImGuiCol_Text, on ? hue::faint : hue::text); }
  Dimmed(const Dimmed&) = delete;
  Dimmed& operator=(const Dimmed&) = delete;
  ~Dimmed() { ImGui::PopStyleColor(); }
};

void fill(const ImRect& where, ImU32 color, float rounding = 0);

ImRect last_item();
bool press_area(std::string_view name, ImVec2 size, bool marked = true);  // it draws nothing

// These take text as it is: neither % nor ## means anything in it.
void text(std::string_view words, ImU32 color = hue::text, ImFont* font = nullptr);
void paragraph(std::string_view words, ImU32 color = hue::dim, ImFont* font = nullptr);
void notice(Icon icon, std::string_view words, ImU32 color, ImFont* font = nullptr);
void tip(std::string_view words);  // for the last control
void show_tip(std::string_view words);
float width_of(std::string_view words, ImFont* font = nullptr);
// Centred between the top and bottom of `room`, and cut short with an ellipsis at its right.
void draw_text(const ImRect& room, std::string_view words, ImU32 color, ImFont* font = nullptr);

void draw_centred(const ImRect& room, std::string_view words, ImU32 color, ImFont* font = nullptr);

struct Button {
  enum class Look { flat, plain, primary };

  Icon icon = Icon::none;
  std::string_view tip;
  Look look = Look::plain;
  bool labelled = true;
  bool on = false;
  bool enabled = true;
  float width = 0;  // at least
  ImU32 color = hue::text;
  std::optional<ImU32> icon_color;
};
float width_of(std::string_view name, const Button& how);
bool button(std::string_view name, const Button& how = {});
bool tool(std::string_view name, Button how);  // flat, and the row goes on after it
bool tool(Icon icon, std::string_view name, std::string_view tip, bool on = false,
          bool enabled = true);
bool small_button(Icon icon, std::string_view name, std::string_view hint, ImU32 color);
void divider();  // between groups in a row of tools

// A sunken area that scrolls.
void begin_well(const std::string& name, ImVec2 size);
void end_well();

// One that ImGui::OpenPopup has opened, under the last control or, where there is no room, over it.
// One with a `height` is never cut. It ends with `end_list`.
bool begin_popup(const char* name, float least_width, float height = 0);

using Names = std::span<const std::string>;

// Those below are as wide as ImGui::CalcItemWidth, and return whether they changed the value.
bool value_button(std::string_view name, std::string_view shown, ImU32 color = hue::text);
bool begin_list(std::string_view name, std::string_view shown, ImU32 color = hue::text,
                float height = 0);
void end_list();
bool list_item(std::string_view name, bool selected = false, Icon icon = Icon::none,
               std::string_view aside = {});
// Searchable when long.
std::optional<std::size_t> list_items(Names names, std::string_view selected,
                                      const std::function<Icon(std::size_t)>& icon_of = {});
// `none` names the empty value, and null forbids it.
bool choose(std::string_view name, std::string& value, Names names, const char* none = nullptr);
bool segments(std::string_view name, int& index, std::span<const char* const> labels);
bool check(std::string_view name, bool& value, std::string_view label = {});
bool color(std::string_view name, Color& value);

struct Range {
  double min = 0;
  double max = 1;
  double speed = 0.005;  // for a pixel of dragging
  const char* format = "%.3f";
};
bool number(std::string_view name, double& value, const Range& range);  // dragged, or typed
bool slider(std::string_view name, double& value, const Range& range);  // in steps of its `speed`
bool span_slider(std::string_view name, double& from, double& to, double whole, double least);
bool scroll_bar(std::string_view name, const ImRect& where, double& position, double seen,
                double whole);

enum class Typed { when_done, at_once, as_lines };
bool text_field(std::string_view name, std::string& value, Typed mode, const char* hint = "");

bool was_entered();  // whether Enter has just ended the last text field

std::string clock_text(Time time);  // "1:02.500"

}  // namespace flipbook::core::editor::ui
