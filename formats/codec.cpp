#include "formats/codec.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core {

Reader::Step::Step(Reader& reader, std::string_view field)
    : place_(reader.place_), length_(place_.size()) {
  place_.append(place_.empty() ? "" : ".").append(field);
}

Reader::Step::Step(Reader& reader, std::size_t index)
    : place_(reader.place_), length_(place_.size()) {
  place_ += fmt::format("[{}]", index);
}

void Reader::error(std::string message, ErrorCode code) {
  ++error_count_;
  diagnostics_.errors.push_back({code, file_, place_, std::move(message)});
}

void Reader::warning(std::string message) {
  diagnostics_.warnings.push_back({ErrorCode::invalid, file_, place_, std::move(message)});
}

void Reader::expected(std::string_view what, const Json& found) {
  constexpr std::size_t longest_quote = 60;
  std::string shown = format_json_line(found);
  if (shown.size() > longest_quote) {
    shown = found.array() ? "a list" : found.object() ? "an object" : "a long text";
  }
  error(fmt::format("expected {}, found {}", what, shown));
}

std::string Reader::suggest(std::string_view name, std::span<const std::string> candidates) const {
  constexpr std::size_t most_suggestions = 100;
  return error_count_ < most_suggestions ? did_you_mean(name, candidates) : "";
}

namespace codec {
namespace {

Codec<std::string> name(auto rule) {
  auto codec = checked(text(), rule);
  codec.kind = Kind::name;
  return codec;
}

bool is_written_as(Kind kind, const Json& json) {
  if (json.boolean()) return kind == Kind::boolean;
  if (json.number()) return kind == Kind::number;
  if (json.string()) return kind == Kind::text || kind == Kind::name || kind == Kind::color;
  return json.array() ? kind == Kind::point : json.object() && kind == Kind::record;
}

}  // namespace

Codec<bool> boolean() {
  return {{Kind::boolean}, [](const Json& json, bool& value, Reader& reader) {
            if (!json.boolean()) return reader.expected("true or false", json);
            value = *json.boolean();
          }};
}

Codec<double> number(double min, double max) {
  return {{Kind::number, min, max}, [=](const Json& json, double& value, Reader& reader) {
            if (!json.number()) return reader.expected("a number", json);
            if (*json.number() < min || *json.number() > max) {
              return reader.expected(fmt::format("a number from {} to {}", min, max), json);
            }
            value = *json.number();
          }};
}

Codec<int> image_side() {
  return {{Kind::image_side, 1, max_image_side}, [](const Json& json, int& value, Reader& reader) {
            const double* side = json.number();
            if (!side || *side < 1 || *side != std::floor(*side)) {
              return reader.expected("a whole number of pixels, 1 or more", json);
            }
            if (*side > max_image_side) {
              return reader.error(
                  fmt::format("{} is past the limit of {} pixels a side", *side, max_image_side),
                  ErrorCode::limit);
            }
            value = static_cast<int>(*side);
          }};
}

Codec<Time> milliseconds() {
  const double max = to_ms(max_scene_duration);
  return {{Kind::milliseconds, 0, max}, [=](const Json& json, Time& value, Reader& reader) {
            const double* ms = json.number();
            if (!ms || *ms < 0) return reader.expected("a number of milliseconds, 0 or more", json);
            if (*ms > max) {
              return reader.error(fmt::format("{} ms is past the limit of 24 hours", *ms),
                                  ErrorCode::limit);
            }
            value = from_ms(*ms);
          }};
}

Codec<std::string> text() {
  return {{Kind::text}, [](const Json& json, std::string& value, Reader& reader) {
            if (!json.string()) return reader.expected("a text in quotes", json);
            value = *json.string();
          }};
}

Codec<std::string> label_text() {
  return name([](const std::string& value, Reader& reader) {
    if (value.empty()) reader.error("a name cannot be empty");
  });
}

Codec<std::string> id() {
  return name([](const std::string& value, Reader& reader) {
    if (const Status valid = check_id(value); !valid) reader.error(valid.error().message);
  });
}

Codec<std::string> path() {
  return name([](std::string& value, Reader& reader) {
    const auto clean = project_path("", value);
    if (!clean) return reader.error(clean.error().message);
    value = *clean;
  });
}

Codec<Color> color() {
  return {{Kind::color}, [](const Json& json, Color& value, Reader& reader) {
            const auto parsed = json.string() ? parse_color(*json.string()) : std::nullopt;
            if (!parsed)
              return reader.expected(R"(a colour: "#rgb", "#rrggbb" or "#rrggbbaa")", json);
            value = *parsed;
          }};
}

Codec<Vec2> point(double min, double max) {
  const auto numbers = list(number(min, max));
  return {{Kind::point, min, max}, [=](const Json& json, Vec2& value, Reader& reader) {
            if (!json.array() || json.array()->size() != 2) {
              return reader.expected("a list of two numbers", json);
            }
            std::vector<double> pair;
            numbers.read(json, pair, reader);
            value = {pair[0], pair[1]};
          }};
}

std::size_t find_name(const Json& json, std::span<const std::string> names) {
  const auto is_it = [&](const std::string& name) {
    return json.string() && equal_ignoring_case(*json.string(), name);
  };
  return std::ranges::find_if(names, is_it) - names.begin();
}

std::optional<std::size_t> read_name(const Json& json, std::string_view noun,
                                     std::span<const std::string> names, Reader& reader) {
  if (const std::size_t index = find_name(json, names); index < names.size()) return index;
  std::string advice = json.string() ? reader.suggest(*json.string(), names) : "";
  if (advice.empty()) advice = fmt::format("; use one of {}", fmt::join(names, ", "));
  reader.error(fmt::format("unknown {} {}{}", noun, format_json_line(json), advice));
  return std::nullopt;
}

void read_optional(const Json& json, Value value, Reader& reader) {
  value.set_state(1);
  value.part().read(json, reader);
}

void read_list(const Json& json, Value value, Reader& reader) {
  if (!json.array() && value.shape.takes_one) return read_optional(json, value, reader);
  if (!json.array()) return reader.expected("a list", json);
  value.set_state(json.array()->size());
  for (std::size_t i = 0; const Json& item : *json.array()) {
    const Reader::Step step(reader, i);
    value.part(i++).read(item, reader);
  }
}

void read_named(const Json& json, Value value, Reader& reader) {
  if (!json.object()) return reader.expected("an object", json);
  value.set_state(json.object()->size());
  for (std::size_t i = 0; const auto& [key, item] : *json.object()) {
    const Reader::Step step(reader, key);
    value.shape.key(value.address, i) = key;
    value.part(i++).read(item, reader);
  }
}

void read_either(const Json& json, Value value, Reader& reader) {
  std::size_t index = value.shape.parts.size() - 1;
  while (index > 0 && !is_written_as(value.shape.parts[index].kind, json)) --index;
  value.set_state(index);
  value.part().read(json, reader);
}

}  // namespace codec
}  // namespace flipbook::core
