#include "tools/editor/form.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace flipbook::core::editor {
namespace {

using codec::Kind, codec::as, ui::px;

// How a field is shown, where its name and its shape do not say enough.
struct Look {
  std::string_view field;
  const char* label = nullptr;
  double speed = 0.005;  // for a pixel of dragging
  const char* format = "%.3f";
  const char* unset = nullptr;
};
constexpr Look looks[] = {
    {"bg", "Background"},
    {"endMode", "At the end"},
    {"t", "Time"},
    {"x", nullptr, 1, "%.2f"},
    {"y", nullptr, 1, "%.2f"},
    {"z", nullptr, 0.05, "%.2f", "above all"},
    {"rot", "Rotation", 0.5, "%.2f°"},
    {"color", "Colour"},
    {"radius", nullptr, 0.5, "%.1f px"},
    {"crop", nullptr, 0.005, "%.2f"},
    {"duckUnderVoice", "Under voice"},
    {"camera.x", nullptr, 1, "%.2f"},
    {"camera.y", nullptr, 1, "%.2f"},
    {"camera.rot", "Rotation", 0.5, "%.2f°"},
    {"speed", nullptr, 0.01, "%.3f×"},
    {"size", nullptr, 1, "%.1f"},
    {"src", "Sound"},
    {"vol", "Volume"},
    {"lid", "String id"},
    {"captions", "Captions of"},
    {"style.size", nullptr, 0.5, "%.1f px"},
    {"style.color", "Colour"},
    {"style.weight", nullptr, 2, "%.0f"},
    {"style.lineHeight", nullptr, 0.005, "%.3f×"},
    {"style.letterSpacing", "Spacing", 0.1, "%.2f px"},
    {"style.maxWidth", "Wrap at", 1, "%.1f px"},
    {"style.outlineWidth", "Outline", 0.1, "%.2f px"},
    {"style.outlineColor", "  Colour"},
    {"style.shadow.x", "  X", 0.1, "%.2f px"},
    {"style.shadow.y", "  Y", 0.1, "%.2f px"},
    {"style.shadow.blur", "  Blur", 0.1, "%.2f px"},
    {"style.shadow.color", "  Colour"},
};

// "fadeIn" is "Fade in", and "flipX" is "Flip X".
std::string label_of(std::string_view name) {
  std::string label(1, static_cast<char>(std::toupper(name[0])));
  for (std::size_t i = 1; i < name.size(); ++i) {
    if (std::isupper(name[i])) label += ' ';
    label += i + 1 < name.size() ? static_cast<char>(std::tolower(name[i])) : name[i];
  }
  return label;
}

// A few stand side by side, and more go in a list.
bool choice_control(codec::Value value) {
  const std::vector<std::string>& names = value.shape.names;
  int index = static_cast<int>(value.state());
  if (std::string name = names[index]; names.size() > 3) {
    if (!ui::choose("", name, names)) return false;
    index = static_cast<int>(std::ranges::find(names, name) - names.begin());
  } else {
    std::array<std::string, 3> labels;
    std::ranges::transform(names, labels.begin(), label_of);
    const std::array shown{labels[0].c_str(), labels[1].c_str(), labels[2].c_str()};
    if (!ui::segments("", index, {shown.data(), names.size()})) return false;
  }
  value.set_state(index);
  return true;
}

// Side by side, in the room of one.
bool numbers_control(std::initializer_list<double*> numbers, const ui::Range& range) {
  const auto count = static_cast<float>(numbers.size());
  ImGui::PushItemWidth(std::floor((ImGui::CalcItemWidth() - px(4) * (count - 1)) / count));
  bool edited = false;
  for (int i = 0; double* number : numbers) {
    if (i > 0) ImGui::SameLine(0, px(4));
    edited |= ui::number(std::to_string(i++), *number, range);
  }
  ImGui::PopItemWidth();
  return edited;
}

bool crop_control(Crop& crop, const ui::Range& range) {
  return numbers_control({&crop.left, &crop.top, &crop.right, &crop.bottom}, range);
}

// The nine named anchors, as dots.
void draw_anchor_grid(const ImRect& box, Vec2 anchor) {
  for (const double v : {0.0, 0.5, 1.0}) {
    for (const double u : {0.0, 0.5, 1.0}) {
      const ImVec2 at =
          ImFloor(box.GetCenter()) +
          ImVec2(static_cast<float>(2 * u - 1), static_cast<float>(2 * v - 1)) * px(5);
      const bool is_it = anchor == Vec2{u, v};
      const ImVec2 reach = is_it ? px(2, 2) : px(1, 1);
      ui::fill({at - reach, at + reach}, is_it ? ui::hue::bright : ui::hue::faint);
    }
  }
}

}  // namespace

void Form::describe(codec::Value record) {
  entries_.clear();
  add_entries(record, "");
}

void Form::add_entries(codec::Value record, const std::string& prefix) {
  for (const codec::FieldInfo& field : record.shape.fields) {
    if (!field.offset) continue;
    const codec::Value value = record.field(field);
    const std::string name = prefix + std::string(field.name);
    const codec::Shape& inner = value.shape.inner();
    const Look* listed = std::ranges::find(looks, name, &Look::field);
    const Look look = listed == std::end(looks) ? Look() : *listed;
    entries_.push_back({name,
                        look.label ? look.label : label_of(field.name),
                        field.doc,
                        value,
                        {inner.min, inner.max, look.speed, look.format},
                        look.unset});
    if (value.shape.kind == Kind::record) {
      add_entries(value, name + '.');
    } else if (inner.kind == Kind::record && value.state() > 0) {
      add_entries(value.part(), name + '.');
    }
  }
}

// A record shares its address with its first field, which comes later.
const Form::Entry& Form::entry(const void* address) const {
  return *std::find_if(entries_.rbegin(), entries_.rend(),
                       [&](const Entry& each) { return each.value.address == address; });
}

bool Form::section(std::string_view title, bool applies) {
  if (!applies) return open_ = false;
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImHashStr(title.data(), title.size());
  ImGui::Dummy(px(0, 2));
  if (ui::press_area(title, {ImGui::GetContentRegionAvail().x, px(24)}))
    storage.SetBool(id, !storage.GetBool(id, true));
  open_ = storage.GetBool(id, true);
  const ImRect box = ui::last_item();
  const ImU32 ink = ImGui::IsItemHovered() ? ui::hue::bright : ui::hue::text;
  ui::fill({box.Min - px(0, 1), box.GetTR()}, ui::hue::line);
  ui::draw_icon(open_ ? ui::Icon::down : ui::Icon::right,
                {box.Max.x - px(11), box.GetCenter().y + px(2)}, ui::hue::faint, 14);
  ui::draw_text({box.Min + px(0, 4), box.Max}, title, ink, ui::context().bold);
  return open_;
}

void Form::findings(std::string_view field) {
  const std::string place = fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", field);
  for (int count = 0; const Finding& finding : bench.findings) {
    // The fields inside this one have rows of their own.
    if (finding.place != place && !finding.place.starts_with(place + '[')) continue;
    shown.insert(finding.place);
    ui::notice(ui::Icon::alert, finding.message, finding.color(), ui::context().small);
    ui::mark(fmt::format("{}/findings[{}]", field, count++));
  }
}

bool Form::row(const Row& row) {
  placed_.emplace(row.field);
  if (!open_) return false;
  bool edited = false;
  {
    const ui::Scope scope(row.field);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x, height = ImGui::GetFrameHeight();
    const float label_width = std::floor(std::max(px(96), width * 0.3F));
    ui::press_area("label", {label_width - (row.reset ? px(20) : px(4)), height}, /*marked=*/false);
    ui::draw_text(ui::last_item(), row.label, ui::hue::dim);
    if (ImGui::IsItemHovered()) {
      const auto known = std::ranges::find(entries_, row.field, &Entry::name);
      const bool has_doc = row.help.empty() && known != entries_.end();
      ui::tip(fmt::format("{}\n{}", row.field, has_doc ? known->doc : row.help));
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

bool Form::control(codec::Value value, const ui::Range& range) const {
  void* at = value.address;
  switch (value.shape.kind) {
    case Kind::boolean:
      return ui::check("", as<bool>(at));
    case Kind::number:
      return ui::number("", as<double>(at), range);
    case Kind::image_side: {
      double pixels = as<int>(at);
      return ui::number("", pixels, {range.min, range.max, 1, "%.0f px"}) &&
             (as<int>(at) = static_cast<int>(pixels), true);
    }
    case Kind::milliseconds:
      return length_control(as<Time>(at));
    case Kind::text:
    case Kind::name:
      return ui::text_field("", as<std::string>(at), ui::Typed::when_done);
    case Kind::color:
      return ui::color("", as<Color>(at));
    case Kind::point:
      return pair_control(as<Vec2>(at), range);
    case Kind::crop:
      return crop_control(as<Crop>(at), range);
    case Kind::choice:
      return choice_control(value);
    case Kind::time_point:
      return time_control(as<TimePoint>(at));
    case Kind::anchor:
      return anchor_control(value.shape, as<Vec2>(at));
    default:
      return false;
  }
}

bool Form::plain_row(const Entry& known, const std::function<void()>& fill) {
  const codec::Value value = known.value;
  Row plain{known.name, known.label, [&] { return control(value, known.range); }};
  if (value.shape.kind != Kind::optional) return row(plain);
  if (value.state() > 0) plain.reset = [&] { value.set_state(0); };
  plain.control = [&] {
    const bool given = value.state() > 0;
    const ui::Dimmed dimmed(!given);
    if (!given) fill ? fill() : value.set_state(1);
    ui::Range range = known.range;
    if (!given && known.unset) range.format = known.unset;
    const bool edited = control(value.part(), range);
    if (!given && !edited) value.set_state(0);
    return edited;
  };
  return row(plain);
}

void Form::other_fields() {
  for (bool first = true; const Entry& known : entries_) {
    if (placed_.contains(known.name) || !codec::is_plain(known.value.shape.inner().kind)) continue;
    if (std::exchange(first, false)) section("Other");
    plain_row(known);
  }
}

bool Form::name(std::string& value, ui::Names names, const char* none) {
  const Entry& known = entry(&value);
  return row({known.name, known.label, [&] { return ui::choose("", value, names, none); }});
}

bool Form::has_unfinished_condition() const {
  return bench.unfinished.scene == bench.resolved()->scene && bench.unfinished.place == place_;
}

void Form::begin_condition() {
  bench.unfinished = {bench.resolved()->scene, place_};
}

bool Form::condition(Expression& when) {
  const Entry& known = entry(&when);
  Workbench::UnfinishedCondition& unfinished = bench.unfinished;
  const auto type = [&] {
    std::string text = has_unfinished_condition() ? unfinished.text : when.source;
    if (!ui::text_field("", text, ui::Typed::when_done, "always")) return false;
    const bool is_blank = text.find_first_not_of(' ') == std::string::npos;
    const Status read = assign(when, is_blank ? Expression() : parse_expression(text));
    unfinished = {};
    if (read) return true;
    unfinished = {bench.resolved()->scene, place_, text, read.error().message};
    bench.refuse(unfinished.mistake);
    return false;
  };
  const bool edited = row({known.name, known.label, type});
  if (open_ && has_unfinished_condition() && !unfinished.mistake.empty()) {
    ui::notice(ui::Icon::alert, unfinished.mistake, ui::hue::error, ui::context().small);
    ui::mark(known.name + "/mistake");
  }
  return edited;
}

bool Form::length_control(Time& value) {
  double ms = to_ms(value);
  if (!ui::number("", ms, {0, to_ms(max_scene_duration), 5, "%.2f ms"})) return false;
  value = from_ms(ms);
  return true;
}

bool Form::pair_control(Vec2& value, const ui::Range& range) {
  return numbers_control({&value.x, &value.y}, range);
}

bool Form::value_control(editing::KeyValue& value, const ui::Range& range) {
  if (auto* color = std::get_if<Color>(&value)) return ui::color("", *color);
  if (auto* point = std::get_if<Vec2>(&value)) return pair_control(*point, range);
  if (auto* crop = std::get_if<Crop>(&value)) return crop_control(*crop, range);
  return ui::number("", std::get<double>(value), range);
}

bool Form::anchor_control(const codec::Shape& shape, Vec2& value) {
  const Vec2 before = value;
  const float whole = ImGui::CalcItemWidth();
  if (ui::button("named", {.tip = "A corner, a side or the centre", .labelled = false}))
    ImGui::OpenPopup("anchors");
  draw_anchor_grid(ui::last_item(), value);
  if (ui::begin_popup("anchors", 0)) {
    for (std::size_t i = 0; const std::string& name : shape.names) {
      const Vec2 point = anchor_point(i++);
      if (point.x > 0) ImGui::SameLine(0, px(4));
      if (!ui::button(name, {.on = point == value, .width = px(104)})) continue;
      value = point;
      ImGui::CloseCurrentPopup();
    }
    ui::end_list();
  }
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(whole - px(31));
  pair_control(value, {shape.min, shape.max});
  return value != before;
}

bool Form::time_control(TimePoint& value) const {
  const TimePoint before = value;
  const float whole = ImGui::CalcItemWidth(), list_width = std::floor(whole * 0.47F);
  ImGui::SetNextItemWidth(list_width);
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
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(whole - list_width - px(4));
  const double most = to_ms(max_scene_duration);
  if (double ms = to_ms(value.offset);
      ui::number("", ms, {plain ? 0 : -most, most, 5, plain || ms < 0 ? "%.2f ms" : "+%.2f ms"}))
    value.offset = from_ms(ms);
  return value != before;
}

// Only x and y may be left out of a track, and it takes the resolver to say where that puts it.
double placed_at(const Workbench& bench, std::size_t track, const KeyedNumber& axis, Time time) {
  const Motion* motion = bench.resolved()->motion(track);
  return motion ? (axis.in_keyframe == &Keyframe::x ? motion->x : motion->y).at(time) : 0;
}

// A preset states no limits, so the size of its usual value sets the pace of a drag.
ui::Range param_range(const PresetParam& param) {
  const double usual = std::max(std::abs(param.initial[0]), std::abs(param.initial[1]));
  return {-max_coordinate, max_coordinate, usual > 2 ? 0.1 : 0.005};
}

editing::KeyValue param_value(const PresetParam& param, const Named<ParamValue>& params) {
  const auto [x, y, z, w] = param.initial;
  const auto byte = [](float part) { return static_cast<std::uint8_t>(IM_F32_TO_INT8_SAT(part)); };
  ParamValue value = editing::rounded(x);
  if (param.type == PresetParam::Type::color) value = Color{byte(x), byte(y), byte(z), byte(w)};
  if (param.type == PresetParam::Type::point)
    value = Vec2{editing::rounded(x), editing::rounded(y)};
  for (const auto& [name, given] : params) {
    if (name == param.name && given.index() == value.index()) value = given;
  }
  return editing::as_key_value(value);
}

}  // namespace flipbook::core::editor
