#include "formats/record.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core::codec {
namespace {

// What other tools, or our other kinds of track, call a field; the likelier meaning first.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"opacity", "alpha"},  {"alpha", "opacity"},
    {"rotation", "rot"},   {"angle", "rot"},
    {"time", "t"},         {"at", "t"},
    {"at", "in"},          {"start", "in"},
    {"start", "at"},       {"in", "at"},
    {"end", "out"},        {"fontSize", "size"},
    {"volume", "vol"},     {"easing", "ease"},
    {"type", "kind"},      {"kind", "type"},
    {"src", "image"},      {"file", "src"},
    {"color", "style"},    {"size", "style"},
    {"font", "style"},     {"children", "tracks"},
    {"layers", "tracks"},  {"effects", "fx"},
    {"fill", "color"},     {"cornerRadius", "radius"},
    {"color", "tint"},     {"scale", "zoom"},
    {"width", "maxWidth"}, {"height", "lineHeight"},
    {"width", "size"},     {"height", "size"},
    {"position", "x"},     {"background", "bg"},
    {"t", "in"},           {"if", "when"},
    {"condition", "when"}, {"emotion", "mood"},
};

bool has_field(const Shape& table, std::string_view name) {
  return std::ranges::find(table.fields, name, &FieldInfo::name) != table.fields.end();
}

std::string field_hint(std::string_view name, const Shape& table) {
  for (const auto& [written, meant] : other_names) {
    if (written != name || !has_field(table, meant)) continue;
    return fmt::format(
        fmt::runtime(meant == "style" ? "; it belongs under \"{}\"" : "; did you mean \"{}\"?"),
        meant);
  }
  if (name == "mask" && has_field(table, "blend"))
    return "; it belongs on a group that holds this track";
  if (name == "once" && has_field(table, "parallel")) return "; it belongs on a choice's option";
  // "fx" is no slip for "x", nor is a field of another kind of track a slip for one of this.
  bool may_be_slip = name.size() > 2;
  if (has_field(table, "keyframes") || has_field(table, "t")) {
    for (const Shape& kind : track_shape().parts) may_be_slip &= !has_field(kind, name);
  }
  std::vector<std::string> names(table.fields.size());
  std::ranges::transform(table.fields, names.begin(), &FieldInfo::name);
  std::string guess = may_be_slip ? did_you_mean(name, names) : "";
  if (guess.empty() && has_field(table, "preset")) return "; a param belongs under \"params\"";
  return guess;
}

// Whoever chose the table has checked it, so there is nothing to read.
std::shared_ptr<const Shape> constant(Shape shape) {
  shape.parse = [](const Json&, Value, Reader&) {};
  shape.same = [](void*, void*) { return true; };
  return std::make_shared<const Shape>(std::move(shape));
}

// Adds it to the `named` values, if it is one.
bool read_loose(const std::string& name, const Json& json, Value named) {
  const std::size_t index = named.state();
  named.set_state(index + 1);
  named.shape.key(named.address, index) = name;
  Diagnostics faults;
  Reader trial(nullptr, "", faults);
  named.part(index).read(json, trial);
  if (!faults.errors.empty()) named.set_state(index);
  return faults.errors.empty();
}

}  // namespace

FieldInfo member_at(std::ptrdiff_t offset, const char* name, const Shape& shape, const char* doc,
                    Presence presence) {
  return {name, std::make_shared<const Shape>(shape), doc, presence, offset};
}

FieldInfo version(Presence presence) {
  return {"version", constant({Kind::version}), "The version of the format.", presence};
}

FieldInfo tag(const char* field, const char* name, const char* doc, Presence presence) {
  return {field, constant({.kind = Kind::tag, .names = {name}}), doc, presence};
}

const FieldInfo* tag_of(const Shape& table) {
  const auto is_tag = [](const FieldInfo& field) { return field.shape->kind == Kind::tag; };
  const auto found = std::ranges::find_if(table.fields, is_tag);
  return found == table.fields.end() ? nullptr : &*found;
}

const FieldInfo& required_field(const Shape& table) {
  return *std::ranges::find(table.fields, Presence::required, &FieldInfo::presence);
}

void read_record(const Json& json, Value value, Reader& reader) {
  const Shape& shape = value.shape;
  shape.origin(value.address) = reader.origin(json);
  if (!json.object()) return reader.expected("an object", json);
  for (const auto& [name, item] : *json.object()) {
    const Reader::Step step(reader, name);
    const auto known = std::ranges::find(shape.fields, std::string_view(name), &FieldInfo::name);
    if (known != shape.fields.end()) {
      value.field(*known).read(item, reader);
    } else if (shape.open || name == "$schema" || name.starts_with("x-")) {
      continue;
    } else if (!shape.loose || !read_loose(name, item, value.field(*shape.loose))) {
      reader.warning(fmt::format("unknown field \"{}\"{}", name, field_hint(name, shape)));
    }
  }
  for (const FieldInfo& field : shape.fields) {
    if (field.presence == Presence::required && !json.find(field.name)) {
      reader.error(fmt::format("\"{}\" is missing", field.name));
    }
  }
}

void read_shorthand(const Json& json, Value value, Reader& reader) {
  if (json.object()) return read_record(json, value, reader);
  value.field(required_field(value.shape)).read(json, reader);
}

void choose_by_tag(Shape& shape, const char* noun) {
  for (const Shape& table : shape.parts) {
    if (const FieldInfo* field = tag_of(table)) shape.names.push_back(field->shape->names[0]);
  }
  const FieldInfo& first = *tag_of(shape.parts[0]);
  const std::size_t unstated = first.presence == Presence::optional ? 0 : shape.names.size();
  shape.parse = [=, field = first.name](const Json& json, Value value, Reader& reader) {
    const Json* name = json.find(field);
    std::size_t index = name ? find_name(*name, value.shape.names) : unstated;
    if (name && name->string() && value.shape.parts.back().open &&
        std::ranges::count(reader.own_tags, *name->string()) > 0)
      index = value.shape.names.size();
    if (index < value.shape.parts.size()) {
      value.set_state(index);
      return value.part().read(json, reader);
    }
    if (!json.object()) return reader.expected("an object", json);
    if (!name) return reader.error(fmt::format("\"{}\" is missing", field));
    const Reader::Step step(reader, field);
    read_name(*name, noun, value.shape.names, reader);
  };
}

bool check_version(const Json& json, Reader& reader) {
  const Json* stated = json.find("version");
  if (stated == nullptr) return true;
  const Reader::Step step(reader, "version");
  const double* version = stated->number();
  if (version && *version > format_version) {
    reader.error(fmt::format("version {} is newer than this Flipbook, which reads version {}",
                             *version, format_version),
                 ErrorCode::unsupported);
    return false;
  }
  if (!version || *version != format_version) reader.expected("the number 1", *stated);
  return true;
}

void check_file_name(const std::string& id, const char* noun, Reader& reader) {
  const std::string_view name = file_stem(reader.file());
  if (id.empty() || id == name || !reader.file().ends_with(".json")) return;
  const Reader::Step step(reader, "id");
  reader.warning(
      fmt::format(R"(the {} is found by its file's name, "{}", not by "{}")", noun, name, id));
}

}  // namespace flipbook::core::codec
