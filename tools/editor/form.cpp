#include "tools/editor/form.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flipbook::core::editor {
namespace {

using ui::px;

// The nine named anchors, as dots.
void draw_anchor_grid(const ImRect& box, Vec2 anchor) {
  for (const double v : {0.0, 0.5, 1.0}) {
    for (const double u : {0.0, 0.5, 1.0}) {
      const ImVec2 at =
          ImFloor(box.GetCenter()) +
          ImVec2(static_cast<float>(2 * u - 1), static_cast<float>(2 * v - 1)) * px(5);
      const bool is_it = anchor == Vec2{u, v};
      const ImVec2 reach = is_it ? px(2, 2) : px(1, 1);
      ImGui::GetWindowDrawList()->AddRectFilled(at - reach, at + reach,
                                                is_it ? ui::hue::bright : ui::hue::faint);
    }
  }
}

}  // namespace

bool Form::section(std::string_view title) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImHashStr(title.data(), title.size());
  ImGui::Dummy(px(0, 2));
  if (ui::press_area(title, {ImGui::GetContentRegionAvail().x, px(24)}))
    storage.SetBool(id, !storage.GetBool(id, true));
  ui::mark(title);
  const bool open = storage.GetBool(id, true);
  const ImRect box = ui::last_item();
  const ImU32 ink = ImGui::IsItemHovered() ? ui::hue::bright : ui::hue::text;
  ImGui::GetWindowDrawList()->AddRectFilled(box.Min - px(0, 1), box.GetTR(), ui::hue::line);
  ui::draw_icon(open ? ui::Icon::down : ui::Icon::right,
                {box.Max.x - px(11), box.GetCenter().y + px(2)}, ui::hue::faint, 14);
  ui::draw_text({box.Min + px(0, 4), box.Max}, title, ink, ui::context().bold);
  return open;
}

std::string Form::place_of(std::string_view field) const {
  return fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", field);
}

void Form::findings(std::string_view field) {
  const std::string place = place_of(field);
  for (int count = 0; const Finding& finding : bench.findings) {
    // The fields inside this one have rows of their own.
    if (finding.place != place && !finding.place.starts_with(place + '[')) continue;
    shown_.insert(finding.place);
    ui::notice(ui::Icon::alert, finding.message, finding.color(), ui::context().small);
    ui::mark(fmt::format("{}/findings[{}]", field, count++));
  }
}

bool Form::row(const Row& row) {
  bool edited = false;
  {
    const ui::Scope scope(row.field);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x, height = ImGui::GetFrameHeight();
    const float label_width = std::floor(std::max(px(96), width * 0.3F));
    ui::press_area("label", {label_width - (row.reset ? px(20) : px(4)), height});
    ui::draw_text(ui::last_item(), row.label, ui::hue::dim);
    if (ImGui::IsItemHovered()) {
      const std::string help = row.help.empty()
                                   ? editing::field_help(bench.scene(), place_of(row.field))
                                   : std::string(row.help);
      ui::tip(fmt::format("{}\n{}", row.field, help));
    }
    if (row.reset) {
      ImGui::SameLine(0, 0);
      edited = ui::small_button(ui::Icon::close, "reset", "Take this field out", ui::hue::faint);
      if (edited) row.reset();
    }
    ImGui::SameLine();
    ImGui::SetCursorScreenPos(corner + ImVec2(label_width, 0));
    ImGui::PushItemWidth(width - label_width - (row.aside ? px(22) : 0));
    edited |= row.control();
    ImGui::PopItemWidth();
    if (row.aside) {
      ImGui::SameLine(0, px(3));
      edited |= row.aside();
    }
  }
  findings(row.field);
  if (edited) changed = row.label;
  return edited;
}

bool Form::flag(std::string_view field, std::string_view label, bool& value) {
  return row({field, label, [&] { return ui::check("", value); }});
}

bool Form::number(std::string_view field, std::string_view label, double& value,
                  const ui::Range& range) {
  return row({field, label, [&] { return ui::number("", value, range); }});
}

bool Form::length(std::string_view field, std::string_view label, Time& value) {
  return row({field, label, [&] { return length_control(value); }});
}

bool Form::color(std::string_view field, std::string_view label, Color& value) {
  return row({field, label, [&] { return ui::color("", value); }});
}

bool Form::name(std::string_view field, std::string_view label, std::string& value, ui::Names names,
                const char* none) {
  return row({field, label, [&] { return ui::choose("", value, names, none); }});
}

bool Form::time(std::string_view field, std::string_view label, TimePoint& value) {
  return row({field, label, [&] { return time_control(value); }});
}

bool Form::length_control(Time& value) {
  double ms = to_ms(value);
  if (!ui::number("", ms, {0, to_ms(max_scene_duration), 5, "%.2f ms"})) return false;
  value = from_ms(ms);
  return true;
}

bool Form::pair_control(Vec2& value, const ui::Range& range) {
  ImGui::PushItemWidth(std::floor((ImGui::CalcItemWidth() - px(4)) / 2));
  bool edited = ui::number("0", value.x, range);
  ImGui::SameLine(0, px(4));
  edited |= ui::number("1", value.y, range);
  ImGui::PopItemWidth();
  return edited;
}

bool Form::anchor_control(Vec2& value) {
  const Vec2 before = value;
  const float whole = ImGui::CalcItemWidth();
  if (ui::button("named", {.tip = "A corner, a side or the centre", .labelled = false}))
    ImGui::OpenPopup("anchors");
  draw_anchor_grid(ui::last_item(), value);
  if (ui::begin_popup("anchors", 0)) {
    constexpr std::array names{"top-left", "top",         "top-right", "left",        "center",
                               "right",    "bottom-left", "bottom",    "bottom-right"};
    for (int i = 0; const char* name : names) {
      const auto [down, across] = std::div(i++, 3);
      const Vec2 point{across / 2.0, down / 2.0};
      if (across > 0) ImGui::SameLine(0, px(4));
      if (!ui::button(name, {.on = point == value, .width = px(104)})) continue;
      value = point;
      ImGui::CloseCurrentPopup();
    }
    ui::end_list();
  }
  ImGui::SameLine(0, px(4));
  ImGui::PushItemWidth(whole - px(31));
  pair_control(value, shares);
  ImGui::PopItemWidth();
  return value != before;
}

bool Form::time_control(TimePoint& value) const {
  const TimePoint before = value;
  const float whole = ImGui::CalcItemWidth(), list_width = std::floor(whole * 0.47F);
  ImGui::PushItemWidth(list_width);
  const bool plain = value.marker.empty();
  if (ui::begin_list("marker", plain ? "start" : value.marker,
                     plain ? ui::hue::dim : ui::hue::marker)) {
    // The moment stays where it is, and only the way of writing it changes.
    const auto offer = [&](const std::string& marker, std::string_view name) {
      const bool is_named = !marker.empty() && marker != "end";
      if (ui::list_item(name, marker == before.marker,
                        is_named         ? ui::Icon::flag
                        : marker.empty() ? ui::Icon::to_start
                                         : ui::Icon::to_end,
                        ui::clock_text(bench.timing()({marker}))))
        value = bench.timing().retimed({marker}, bench.timing()(before));
    };
    offer("", "start");
    for (const auto& [name, marker] : bench.scene().markers) offer(name, name);
    offer("end", "end");
    ui::end_list();
  }
  ImGui::PopItemWidth();
  ImGui::SameLine(0, px(4));
  ImGui::PushItemWidth(whole - list_width - px(4));
  const double most = to_ms(max_scene_duration);
  if (double ms = to_ms(value.offset);
      ui::number("", ms, {plain ? 0 : -most, most, 5, plain || ms < 0 ? "%.2f ms" : "+%.2f ms"}))
    value.offset = from_ms(ms);
  ImGui::PopItemWidth();
  return value != before;
}

// A preset states no limits, so the size of its usual value sets the pace of a drag.
ui::Range param_range(const PresetParam& param) {
  const double usual = std::max(std::abs(param.initial[0]), std::abs(param.initial[1]));
  return {-max_coordinate, max_coordinate, usual > 2 ? 0.1 : 0.005};
}

}  // namespace flipbook::core::editor
