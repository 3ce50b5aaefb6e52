// The rows of the Properties panel: a label, a control, and whatever `check` finds in that field.
#pragma once

#include <algorithm>

#include "formats/shape.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// Its controls change a copy of what is selected; `changed` then says that the copy is to be kept.
// A field's name, range and help come from the format's table, where its address finds it.
class Form {
 public:
  using Shown = std::set<std::string>;  // the places of the findings that have found their row

  Form(Workbench& workbench, std::string place) : bench(workbench), place_(std::move(place)) {}

  void describe(codec::Value record);  // the copy; again when it gains or loses a record

  // Whether it is open. If not, the rows that follow draw nothing.
  bool section(std::string_view title, bool applies = true);

  // `field` is as the file names it, from the form's own place: "style.size". `control` returns
  // whether it changed the value. With a `reset`, the row has a button that takes the field out.
  struct Row {
    std::string_view field;
    std::string_view label;
    std::function<bool()> control;
    std::function<void()> reset;
    std::function<bool()> aside;  // a small control at the right
    std::string_view help;        // else the table's
  };
  bool row(const Row& row);
  void findings(std::string_view field);

  // The row that suits the field's shape. One that is left out shows what then applies, dimmed.
  bool field(auto& value) { return plain_row(entry(&value)); }
  template <class T>
  bool optional(std::optional<T>& value, T otherwise) {
    return plain_row(entry(&value), [&] { value = otherwise; });
  }
  void fields(auto&... values) { (field(values), ...); }
  void omit(auto&... values) { (placed_.insert(entry(&values).name), ...); }
  void other_fields();  // each plain one that has had no row, and is not omitted

  struct Entry {
    std::string name, label;
    const char* doc;
    codec::Value value;
    ui::Range range;
    const char* unset;  // shown in place of a number that is left out
  };
  const Entry& entry(const void* address) const;

  bool name(std::string& value, ui::Names names, const char* none = nullptr);
  bool condition(Expression& when);  // one with a mistake is refused
  bool has_unfinished_condition() const;
  void begin_condition();
  template <class Enum>
  bool choice(std::string_view field, std::string_view label, Enum& value,
              std::initializer_list<const char*> names) {
    int index = static_cast<int>(value);
    return row({field, label, [&] { return ui::segments("", index, names); }}) &&
           (value = static_cast<Enum>(index), true);
  }

  // Those that the preset lacks can only be taken out.
  void stray_params(const std::string& prefix, const Preset& preset, auto& params) {
    std::erase_if(params, [&](const auto& named) {
      if (std::ranges::count(preset.params, named.first, &PresetParam::name) > 0) return false;
      return row({prefix + named.first, named.first, [] { return ui::button("Remove"); }});
    });
  }

  static bool length_control(Time& value);
  static bool pair_control(Vec2& value, const ui::Range& range);
  static bool value_control(editing::KeyValue& value, const ui::Range& range);
  static bool anchor_control(const codec::Shape& shape, Vec2& value);
  bool time_control(TimePoint& value) const;  // in milliseconds, or from a marker

  Workbench& bench;
  std::string changed;  // the label of the row
  Shown shown;

 private:
  void add_entries(codec::Value record, const std::string& prefix);
  bool plain_row(const Entry& known, const std::function<void()>& fill = {});
  bool control(codec::Value value, const ui::Range& range) const;

  std::string place_;
  std::vector<Entry> entries_;
  std::set<std::string, std::less<>> placed_;
  bool open_ = true;
};

// Each fills the form with all the fields of one thing, and makes its edits.
void scene_form(Form& form, Scene scene);  // given without its tracks
void marker_form(Form& form, std::size_t index);
void track_form(Form& form, std::size_t track);
void item_form(Form& form, std::size_t track, std::size_t item);

// Parts that the forms share.
double placed_at(const Workbench& bench, std::size_t track, const KeyedNumber& axis, Time time);
ui::Range param_range(const PresetParam& param);
// What the param is without keyframes: as `params` give it, else as its preset does.
editing::KeyValue param_value(const PresetParam& param, const Named<ParamValue>& params);
void ease_rows(Form& form, Ease& ease);
void draw_ease(const Ease& ease, const ImRect& box, ImU32 color);

}  // namespace flipbook::core::editor
