// The rows of the Properties panel: a label, a control, and whatever `check` finds in that field.
#pragma once

#include "formats/base/limits.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// Its controls change a copy of what is selected; `changed` then says that the copy is to be kept.
class Form {
 public:
  using Shown = std::set<std::string>;  // the places of the findings that have found their row

  Form(Workbench& workbench, std::string place, Shown& shown)
      : bench(workbench), place_(std::move(place)), shown_(shown) {}

  static bool section(std::string_view title);  // whether it is open

  // `field` is as the file names it, from the form's own place: "style.size". `control` returns
  // whether it changed the value. With a `reset`, the row has a button that takes the field out.
  struct Row {
    std::string_view field;
    std::string_view label;
    std::function<bool()> control;
    std::function<void()> reset;
    std::function<bool()> aside;  // a small control at the right
    std::string_view help;        // else the schema's
  };
  bool row(const Row& row);
  void findings(std::string_view field);

  bool flag(std::string_view field, std::string_view label, bool& value);
  bool number(std::string_view field, std::string_view label, double& value,
              const ui::Range& range);
  bool length(std::string_view field, std::string_view label, Time& value);
  bool color(std::string_view field, std::string_view label, Color& value);
  bool name(std::string_view field, std::string_view label, std::string& value, ui::Names names,
            const char* none = nullptr);
  bool time(std::string_view field, std::string_view label, TimePoint& value);

  // One that may be left out shows what then applies, dimmed.
  template <class T, class Control>
  bool optional(std::string_view field, std::string_view label, std::optional<T>& value,
                T otherwise, const Control& control) {
    const auto edit = [&] {
      const ui::Dimmed dimmed(!value);
      T edited = value.value_or(otherwise);
      return control(edited) && (value = edited, true);
    };
    return row(
        {field, label, edit, value ? std::function<void()>([&] { value.reset(); }) : nullptr});
  }

  template <class Enum>
  bool choice(std::string_view field, std::string_view label, Enum& value,
              std::initializer_list<const char*> names) {
    return row({field, label, [&] { return choice_control(value, names); }});
  }
  template <class Enum>
  static bool choice_control(Enum& value, std::initializer_list<const char*> names) {
    int index = static_cast<int>(value);
    return ui::segments("", index, names) && (value = static_cast<Enum>(index), true);
  }

  static bool length_control(Time& value);
  static bool pair_control(Vec2& value, const ui::Range& range);
  static bool anchor_control(Vec2& value);
  bool time_control(TimePoint& value) const;  // in milliseconds, or from a marker

  Workbench& bench;
  std::string changed;  // the label of the row

 private:
  std::string place_of(std::string_view field) const;

  std::string place_;
  Shown& shown_;
};

inline constexpr ui::Range coordinates{-max_coordinate, max_coordinate, 1, "%.2f"};
inline constexpr ui::Range shares{0, 1, 0.005};

// Each fills the form with all the fields of one thing, and makes its edits.
void scene_form(Form& form);
void marker_form(Form& form, std::size_t index);
void track_form(Form& form, std::size_t track);
void item_form(Form& form, std::size_t track, std::size_t item);

// Parts that the forms share.
ui::Range param_range(const PresetParam& param);
void ease_rows(Form& form, Ease& ease);
void draw_ease(const Ease& ease, const ImRect& box, ImU32 color);

struct Channel {
  const char* name;
  const char* label;
  ui::Range range;
  std::optional<double> Keyframe::* key;
  Curve Motion::* curve;
};
inline constexpr Channel motion_channels[] = {
    {"x", "X", coordinates, &Keyframe::x, &Motion::x},
    {"y", "Y", coordinates, &Keyframe::y, &Motion::y},
    {"scale", "Scale", {-10'000, 10'000, 0.005}, &Keyframe::scale, &Motion::scale},
    {"rot",
     "Rotation",
     {-max_coordinate, max_coordinate, 0.5, "%.2f°"},
     &Keyframe::rot,
     &Motion::rot},
    {"alpha", "Alpha", shares, &Keyframe::alpha, &Motion::alpha}};

}  // namespace flipbook::core::editor
