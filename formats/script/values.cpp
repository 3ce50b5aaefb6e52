// How the small values of a cutscene are written.
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core::codec {

Codec<std::string> label_text() {
  auto name = checked(text(), [](const std::string& value, Reader& reader) {
    if (value.empty()) reader.error("a name cannot be empty");
  });
  name.write = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  name.schema.set("minLength", 1);
  return name;
}

Codec<Spot> spot_point() {
  const auto numbers = list(number(-max_coordinate, max_coordinate));
  Json schema = numbers.schema;
  schema.set("minItems", 2);
  schema.set("maxItems", 3);
  return {[read = numbers.read](const Json& json, Spot& value, Reader& reader) {
            if (!json.array() || json.array()->size() < 2 || json.array()->size() > 3) {
              return reader.expected("[x, y] or [x, y, z]", json);
            }
            std::vector<double> axes;
            read(json, axes, reader);
            value.point = {axes[0], axes[1]};
            if (axes.size() == 3) value.z = axes[2];
          },
          [](const Spot& value) {
            Json::Array axes{value.point.x, value.point.y};
            if (value.z) axes.emplace_back(*value.z);
            return Json(std::move(axes));
          },
          schema};
}

Codec<Spot> spot() {
  const auto plain = spot_point();
  const auto name = label_text();
  return {[=](const Json& json, Spot& value, Reader& reader) {
            if (json.array()) return plain.read(json, value, reader);
            if (json.string()) return name.read(json, value.name, reader);
            reader.expected("[x, y], or the name of a mark or an actor", json);
          },
          [=](const Spot& value) { return value.name.empty() ? plain.write(value) : value.name; },
          any_of({plain.schema, name.schema})};
}

Codec<Facing> facing() {
  return choice<Facing>("direction", {facing_names.begin(), facing_names.end()});
}

Codec<double> pixels_a_second() {
  return number(0.01, max_coordinate);
}

Codec<NumberOrName> number_or_name(const Codec<double>& number) {
  const auto name = label_text();
  return {[=](const Json& json, NumberOrName& value, Reader& reader) {
            if (json.string()) return name.read(json, value.emplace<std::string>(), reader);
            number.read(json, value.emplace<double>(), reader);
          },
          [](const NumberOrName& value) {
            return std::visit([](const auto& plain) { return Json(plain); }, value);
          },
          any_of({number.schema, name.schema})};
}

Codec<double> whole_number(int min, int max) {
  auto whole = checked(number(min, max), [](double value, Reader& reader) {
    if (value != std::floor(value)) reader.expected("a whole number", value);
  });
  whole.schema.set("type", "integer");
  return whole;
}

Codec<Time> step_duration() {
  return checked(milliseconds(), [](Time value, Reader& reader) {
    if (value == Time::zero() || value >= std::chrono::milliseconds(17)) return;
    reader.warning(fmt::format("{0} ms is less than a frame; for {0} seconds, write {1}",
                               format_ms(value), format_ms(value * 1000)));
  });
}

FieldInfo tag_info(const char* field, const std::string& name, const char* doc) {
  Json schema = names_schema({&name, 1});
  schema.set("description", doc);
  return {field, Presence::required, schema};
}

Json tagged_schema(const char* tag, std::span<const std::string> names, const Json::Array& tables) {
  Json::Array cases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Json matches = Json::Object{{tag, names_schema(names.subspan(i, 1))}};
    cases.emplace_back(
        Json::Object{{"if", Json::Object{{"properties", matches}}}, {"then", tables[i]}});
  }
  return type_schema("object", {{"required", Json::Array{tag}}, {"allOf", std::move(cases)}});
}

Codec<RouteItem> route_item() {
  using T = RouteItem;
  const Field<T> direction{"direction", &T::direction, facing(), "Which way.", Presence::required};
  std::vector<std::string> names;
  std::vector<Codec<T>> tables;
  const auto add = [&](const char* name, const char* doc, std::vector<Field<T>> fields) {
    fields.insert(fields.begin(), {tag_info("type", names.emplace_back(name), doc), name});
    tables.push_back(record<T>(std::move(fields)));
  };
  add("move", "Walks in a straight line.",
      {direction, {"steps", &T::steps, number(0, 100'000), "How many tiles."}});
  add("turn", "Faces another way.", {direction});
  add("wait", "Stands still.",
      {{"duration", &T::duration, step_duration(), "In milliseconds.", Presence::required}});
  add("speed", "Sets the pace of the moves that follow.",
      {{"speed", &T::speed, number_or_name(pixels_a_second()), "A name, or pixels a second.",
        Presence::required}});
  add("animate", "Plays an animation until the next move.",
      {{"animation", &T::animation, label_text(), "Its name.", Presence::required}});
  add("transparent", "Sets the actor's opacity.",
      {{"on", &T::on, boolean(), "False makes it opaque again."},
       {"opacity", &T::opacity, number(0, 1), "While it is on."}});
  return tagged("type", "route item", &T::type, names, tables);
}

}  // namespace flipbook::core::codec
