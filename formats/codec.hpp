// One description of a format gives its reader, its writer and its JSON Schema.
//
// A Codec says how a value maps to JSON. Small ones combine into lists and, in record.hpp, objects.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/json.hpp"
#include "formats/base/time.hpp"
#include "formats/project.hpp"

namespace flipbook::core {

// Knows where in a file reading has got to, and reports faults there.
class Reader {
 public:
  Reader(std::shared_ptr<const Json> root, std::string file, Diagnostics& diagnostics)
      : root_(std::move(root)), file_(std::move(file)), diagnostics_(diagnostics) {}

  // Steps into a field or an item for as long as it lives.
  class Step {
   public:
    Step(Reader& reader, std::string_view field);
    Step(Reader& reader, std::size_t index);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { place_.resize(length_); }

   private:
    std::string& place_;
    std::size_t length_;
  };

  void error(std::string message, ErrorCode code = ErrorCode::invalid);
  void warning(std::string message);
  void expected(std::string_view what, const Json& found);
  // did_you_mean, until so much is wrong that comparing would take quadratic time.
  std::string suggest(std::string_view name, std::span<const std::string> candidates) const;

  std::size_t error_count() const { return error_count_; }
  const std::string& file() const { return file_; }
  Origin origin(const Json& part) const { return {{root_, &part}}; }

 private:
  std::shared_ptr<const Json> root_;
  std::string file_;
  std::string place_;
  Diagnostics& diagnostics_;
  std::size_t error_count_ = 0;
};

template <class T>
struct Codec {
  std::function<void(const Json&, T&, Reader&)> read;  // after a fault, T keeps a harmless value
  std::function<Json(const T&)> write;                 // null leaves the field out
  Json schema;
};

namespace codec {

Codec<bool> boolean();
Codec<double> number(double min, double max);
Codec<int> image_side();
Codec<Time> milliseconds();  // 0 to the longest scene
Codec<std::string> text();
Codec<std::string> id();
Codec<std::string> path();  // read as a clean path from the project's root
Codec<Color> color();
Codec<Vec2> point(double min, double max);

// The index of `json` among `names`, ignoring letter case. `noun` is for the error.
std::optional<std::size_t> read_name(const Json& json, std::string_view noun,
                                     std::span<const std::string> names, Reader& reader);
Json names_schema(std::span<const std::string> names);
Json type_schema(const char* type, Json::Object details = {});
Json any_of(Json::Array schemas);

// `names` are in the order of the enumerators.
template <class Enum>
Codec<Enum> choice(std::string_view noun, const std::vector<std::string>& names) {
  return {[=](const Json& json, Enum& value, Reader& reader) {
            if (auto index = read_name(json, noun, names, reader))
              value = static_cast<Enum>(*index);
          },
          [=](const Enum& value) { return Json(names[static_cast<std::size_t>(value)]); },
          names_schema(names)};
}

template <class T>
Codec<std::optional<T>> optional(const Codec<T>& inner) {
  return {[read = inner.read](const Json& json, std::optional<T>& value, Reader& reader) {
            read(json, value.emplace(), reader);
          },
          [write = inner.write](const std::optional<T>& value) {
            return value ? write(*value) : Json();
          },
          inner.schema};
}

template <class T>
Codec<std::vector<T>> list(const Codec<T>& item) {
  return {[read = item.read](const Json& json, std::vector<T>& values, Reader& reader) {
            if (!json.array()) return reader.expected("a list", json);
            values.resize(json.array()->size());
            for (std::size_t i = 0; i < values.size(); ++i) {
              const Reader::Step step(reader, i);
              read((*json.array())[i], values[i], reader);
            }
          },
          [write = item.write](const std::vector<T>& values) {
            Json::Array items(values.size());
            std::ranges::transform(values, items.begin(), write);
            return Json(std::move(items));
          },
          type_schema("array", {{"items", item.schema}})};
}

// An object whose field names are the user's own.
template <class T>
Codec<Named<T>> named(const Codec<T>& item) {
  return {[read = item.read](const Json& json, Named<T>& values, Reader& reader) {
            if (!json.object()) return reader.expected("an object", json);
            for (const auto& [name, value] : *json.object()) {
              const Reader::Step step(reader, name);
              read(value, values.emplace_back(name, T()).second, reader);
            }
          },
          [write = item.write](const Named<T>& values) {
            Json::Object fields;
            for (const auto& [name, value] : values) fields.emplace_back(name, write(value));
            return Json(std::move(fields));
          },
          type_schema("object", {{"additionalProperties", item.schema}})};
}

// Adds a rule, which is asked only about values that were read without a fault.
template <class T, class Rule>
Codec<T> checked(Codec<T> inner, Rule rule) {
  inner.read = [read = inner.read, rule](const Json& json, T& value, Reader& reader) {
    const std::size_t before = reader.error_count();
    read(json, value, reader);
    if (reader.error_count() == before) rule(value, reader);
  };
  return inner;
}

}  // namespace codec
}  // namespace flipbook::core
