// The JSON Schema of each format, from its table.
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/script/codecs.hpp"
#include "formats/write/documents.hpp"

namespace flipbook::core {
namespace codec {
namespace {

using Object = Json::Object;

Json schema_of(const Shape& shape);

Json typed(const char* type, Object details = {}) {
  details.emplace(details.begin(), "type", type);
  return details;
}

Json any_of(Json::Array schemas) {
  return Object{{"anyOf", std::move(schemas)}};
}

Json with_property(std::string_view name, Json schema) {
  return Object{{"properties", Object{{std::string(name), std::move(schema)}}}};
}

Json matching(const std::string& pattern) {
  return typed("string", {{"pattern", pattern}});
}

Json in_range(const Shape& shape, const char* type = "number") {
  if (std::isinf(shape.max)) return typed(type);
  return typed(type, {{"minimum", shape.min}, {"maximum", shape.max}});
}

Json list_of(Json item, double least, double most) {
  if (most == 0) return typed("array", {{"items", std::move(item)}});
  return typed("array", {{"items", std::move(item)}, {"minItems", least}, {"maxItems", most}});
}

// The enum gives editors their completions; the pattern lets any letter case through.
Json one_of(std::span<const std::string> names) {
  std::string pattern;
  for (const std::string& name : names) {
    pattern += pattern.empty() ? "^(" : "|";
    for (const char c : to_lower(name)) {
      const bool letter = c >= 'a' && c <= 'z';
      pattern += letter ? fmt::format("[{}{:c}]", c, c - 'a' + 'A') : std::string(1, c);
    }
  }
  return any_of(
      {Object{{"enum", Json::Array(names.begin(), names.end())}}, matching(pattern + ")$")});
}

// Without the fields that are `shared` with another table, which states them.
Json record_schema(const Shape& shape, std::span<const FieldInfo> shared = {}) {
  Object properties;
  Json::Array needed;
  for (const FieldInfo& field : shape.fields) {
    if (std::ranges::count(shared, field.shape, &FieldInfo::shape) > 0) continue;
    Json& schema = properties.emplace_back(field.name, schema_of(*field.shape)).second;
    if (field.doc) schema.set("description", field.doc);
    if (field.presence == Presence::required) needed.emplace_back(field.name);
    if (field.presence != Presence::optional) continue;
    const Json initial = write(Value{shape, shape.make().get()}.field(field));
    if (!initial.is_null()) schema.set("default", initial);
  }
  Json schema = typed("object", {{"properties", std::move(properties)}});
  if (!needed.empty()) schema.set("required", std::move(needed));
  return schema;
}

// Each table applies where the tag has its name, and an open one everywhere.
Json tagged_schema(const Shape& shape) {
  const std::string_view tag = tag_of(shape.parts[0])->name;
  const Shape& last = shape.parts.back();
  Json::Array cases;
  for (std::size_t i = 0; i < shape.names.size(); ++i) {
    const Json then =
        last.open ? record_schema(shape.parts[i], last.fields) : schema_of(shape.parts[i]);
    cases.emplace_back(
        Object{{"if", with_property(tag, one_of({&shape.names[i], 1}))}, {"then", then}});
  }
  const Json always = last.open ? schema_of(last) : with_property(tag, one_of(shape.names));
  return typed("object", {{"required", Json::Array{tag}},
                          {"allOf", std::move(cases)},
                          {"properties", *always.find("properties")}});
}

Json schema_of(const Shape& shape) {
  Json::Array parts(shape.kind == Kind::tagged ? 0 : shape.parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = schema_of(shape.parts[i]);
  switch (shape.kind) {
    case Kind::boolean:
      return typed("boolean");
    case Kind::number:
    case Kind::milliseconds:
      return in_range(shape);
    case Kind::whole_number:
    case Kind::image_side:
      return in_range(shape, "integer");
    case Kind::text:
      return typed("string");
    case Kind::name:
      return typed("string", {{"minLength", 1}});
    case Kind::expression:
      return any_of({typed("string", {{"minLength", 1}, {"maxLength", max_expression_letters}}),
                     typed("boolean"), typed("number")});
    case Kind::color:
      return matching("^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$");
    case Kind::point:
      return list_of(in_range(shape), 2, 2);
    case Kind::choice:
    case Kind::tag:
      return one_of(shape.names);
    case Kind::rate:
      return any_of({in_range(shape), matching("^[0-9. ]+(/[0-9 ]+)?$")});
    case Kind::object:
      return typed("object");
    case Kind::time_point:
      return any_of({in_range(shape), matching("^[^+.-]+([+-] *[0-9.]+ *)?$")});
    case Kind::ease:
      return any_of({one_of(shape.names), list_of(in_range(shape), 4, 4)});
    case Kind::crop:
      return list_of(in_range(shape), 4, 4);
    case Kind::anchor:
      return any_of({one_of(shape.names), list_of(in_range(shape), 2, 2)});
    case Kind::loop:
      return any_of({typed("boolean"), one_of(shape.names)});
    case Kind::spot:
    case Kind::either:
      return any_of(parts);
    case Kind::spot_point:
      return list_of(in_range(shape), 2, 3);
    case Kind::version:
      return Object{{"const", format_version}};
    case Kind::optional:
      return parts[0];
    case Kind::list:
      if (shape.takes_one) return any_of({parts[0], list_of(parts[0], 0, 0)});
      return list_of(parts[0], shape.min, shape.max);
    case Kind::named:
      return typed("object", {{"additionalProperties", parts[0]}});
    case Kind::record:
      return record_schema(shape);
    case Kind::shorthand:
      return any_of({schema_of(*required_field(shape).shape), record_schema(shape)});
    case Kind::tagged:
      return tagged_schema(shape);
    case Kind::reference:
      break;
  }
  return Object{{"$ref", "#/definitions/" + shape.names[0]}};
}

Json document(const std::string& noun, const Shape& shape, const Object& more = {}) {
  Json schema =
      Object{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Flipbook " + noun}};
  const Json body = schema_of(shape);
  for (const Object* part : {body.object(), &more}) {
    for (const auto& [name, value] : *part) schema.set(name, value);
  }
  return schema;
}

}  // namespace
}  // namespace codec

Named<Json> all_schemas() {
  using namespace codec;
  // In a file that lists no types of the game's, any other type is a mistake.
  const Json built_in = with_property("type", one_of(step_type_names()));
  const Object steps{{"if", Object{{"required", Json::Array{"stepTypes"}}}},
                     {"else", with_property("steps", Object{{"items", built_in}})},
                     {"definitions", Object{{"step", schema_of(step_shape())}}}};
  const Object tracks{{"definitions", Object{{"track", schema_of(track_shape())},
                                             {"effect", schema_of(fx_shape())},
                                             {"transition", schema_of(transition_shape())}}}};
  const Shape versioned{.kind = Kind::record, .fields = {version(Presence::stated)}};
  const Object lids{{"patternProperties", Object{{"^x-", true}}},
                    {"additionalProperties", typed("string")}};
  return {{"project", document("project", project_shape())},
          {"clip", document("clip", clip_shape())},
          {"pack", document("pack", manifest_shape())},
          {"scene", document("scene", scene_shape(), tracks)},
          {"strings", document("strings", versioned, lids)},
          {"test", document("scene test", scene_test_shape())},
          {"cutscene", document("cutscene", cutscene_shape(), steps)},
          {"triggers", document("triggers", triggers_shape())}};
}

}  // namespace flipbook::core
