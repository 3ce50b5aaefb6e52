// The pieces of the cutscene format that its source files share.
#pragma once

#include "formats/record.hpp"
#include "formats/script/cutscene.hpp"

namespace flipbook::core {
namespace codec {

Codec<std::string> label_text();  // any text but an empty one
Codec<Spot> spot();
Codec<Spot> spot_point();
Codec<Facing> facing();
Codec<double> pixels_a_second();
Codec<NumberOrName> number_or_name(const Codec<double>& number);
Codec<double> whole_number(int min, int max);
Codec<Time> step_duration();
Codec<RouteItem> route_item();

// Its schema refers to step_schema(), which the document holds under "definitions".
Codec<ScriptStep> script_step();
Json step_schema();

// The field that says which table reads an object.
FieldInfo tag_info(const char* field, const std::string& name, const char* doc);
// Applies each of `tables` where the field `tag` has the name at the same index.
Json tagged_schema(const char* tag, std::span<const std::string> names, const Json::Array& tables);

// Reads an object with the one of `tables` that its field `tag` names. `kind` keeps which.
template <class T, class Kind>
Codec<T> tagged(const char* tag, const char* noun, Kind T::* kind,
                const std::vector<std::string>& names, const std::vector<Codec<T>>& tables) {
  Json::Array schemas(tables.size());
  std::ranges::transform(tables, schemas.begin(), &Codec<T>::schema);
  Json schema = tagged_schema(tag, names, schemas);
  schema.set("properties", Json::Object{{tag, names_schema(names)}});
  return {
      [=](const Json& json, T& value, Reader& reader) {
        if (!json.object()) return reader.expected("an object", json);
        if (!json.find(tag)) return reader.error('"' + std::string(tag) + "\" is missing");
        const auto index = [&] {
          const Reader::Step step(reader, tag);
          return read_name(*json.find(tag), noun, names, reader);
        }();
        if (!index) return;
        value.*kind = static_cast<Kind>(*index);
        tables[*index].read(json, value, reader);
      },
      [=](const T& value) { return tables[static_cast<std::size_t>(value.*kind)].write(value); },
      schema};
}

}  // namespace codec

// The rules that span fields: labels, speeds, step types, and what may stand in a timeline.
void check_steps(const Cutscene& cutscene, std::span<const std::string> own_types, Reader& reader);
void check_lone_step(const ScriptStep& step, const Cutscene& cutscene,
                     std::span<const std::string> own_types, Reader& reader);

}  // namespace flipbook::core
