#include "formats/record.hpp"

#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"

namespace flipbook::core::codec {
namespace {

// What other tools, or our other kinds of track, call a field; the likelier meaning first.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"opacity", "alpha"}, {"alpha", "opacity"}, {"rotation", "rot"}, {"angle", "rot"},
    {"time", "t"},        {"at", "t"},          {"at", "in"},        {"start", "in"},
    {"start", "at"},      {"in", "at"},         {"end", "out"},      {"fontSize", "size"},
    {"volume", "vol"},    {"easing", "ease"},   {"type", "kind"},    {"kind", "type"},
    {"src", "image"},     {"file", "src"},      {"color", "style"},  {"size", "style"},
    {"font", "style"}};

std::string field_hint(std::string_view name, std::span<const FieldInfo> fields) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &FieldInfo::name);
  for (const auto& [written, meant] : other_names) {
    if (written != name || std::ranges::find(names, meant) == names.end()) continue;
    return fmt::format(
        fmt::runtime(meant == "style" ? "; it belongs under \"{}\"" : "; did you mean \"{}\"?"),
        meant);
  }
  return name.size() > 2 ? did_you_mean(name, names) : "";  // "fx" is no slip for "x"
}

}  // namespace

void read_fields(const Json& json, std::span<const FieldInfo> fields, Reader& reader,
                 const std::function<void(std::size_t, const Json&)>& read,
                 const std::function<bool(const std::string&, const Json&)>& claim) {
  if (!json.object()) return reader.expected("an object", json);
  for (const auto& [name, value] : *json.object()) {
    const Reader::Step step(reader, name);
    const auto known = std::ranges::find(fields, name, &FieldInfo::name);
    if (known != fields.end()) {
      read(known - fields.begin(), value);
    } else if (name != "$schema" && !name.starts_with("x-") && !claim(name, value)) {
      reader.warning(fmt::format("unknown field \"{}\"{}", name, field_hint(name, fields)));
    }
  }
  for (const FieldInfo& field : fields) {
    if (field.presence == Presence::required && !json.find(field.name)) {
      reader.error(fmt::format("\"{}\" is missing", field.name));
    }
  }
}

Json fields_schema(std::span<const FieldInfo> fields) {
  Json::Object properties;
  Json::Array required;
  for (const FieldInfo& field : fields) {
    properties.emplace_back(field.name, field.schema);
    if (field.presence == Presence::required) required.emplace_back(field.name);
  }
  Json schema = type_schema("object", {{"properties", std::move(properties)}});
  if (!required.empty()) schema.set("required", std::move(required));
  return schema;
}

FieldInfo version_info(Presence presence) {
  return {"version", presence,
          Json::Object{{"const", format_version}, {"description", "The version of the format."}}};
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

Json document_schema(const char* title, const Json& body) {
  Json::Object schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.insert(schema.end(), body.object()->begin(), body.object()->end());
  return schema;
}

}  // namespace flipbook::core::codec
