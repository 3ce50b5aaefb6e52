#include "formats/codec.hpp"

#include <cmath>

#include <fmt/core.h>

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

template <class T>
Json as_json(const T& value) {
  return value;
}

Codec<std::string> nonempty_text(Codec<std::string> inner) {
  inner.write = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  inner.schema.set("minLength", 1);
  return inner;
}

}  // namespace

Json type_schema(const char* type, Json::Object details) {
  details.emplace(details.begin(), "type", type);
  return details;
}

Json any_of(Json::Array schemas) {
  return Json::Object{{"anyOf", std::move(schemas)}};
}

Codec<bool> boolean() {
  return {[](const Json& json, bool& value, Reader& reader) {
            if (!json.boolean()) return reader.expected("true or false", json);
            value = *json.boolean();
          },
          as_json<bool>, type_schema("boolean")};
}

Codec<double> number(double min, double max) {
  return {[=](const Json& json, double& value, Reader& reader) {
            if (!json.number()) return reader.expected("a number", json);
            if (*json.number() < min || *json.number() > max) {
              return reader.expected(fmt::format("a number from {} to {}", min, max), json);
            }
            value = *json.number();
          },
          as_json<double>, type_schema("number", {{"minimum", min}, {"maximum", max}})};
}

Codec<int> image_side() {
  return {[](const Json& json, int& value, Reader& reader) {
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
          },
          as_json<int>, type_schema("integer", {{"minimum", 1}, {"maximum", max_image_side}})};
}

Codec<Time> milliseconds() {
  return {[](const Json& json, Time& value, Reader& reader) {
            const double* ms = json.number();
            if (!ms || *ms < 0) return reader.expected("a number of milliseconds, 0 or more", json);
            if (*ms > to_ms(max_scene_duration)) {
              return reader.error(fmt::format("{} ms is past the limit of 24 hours", *ms),
                                  ErrorCode::limit);
            }
            value = from_ms(*ms);
          },
          [](const Time& value) {
            // Three decimals where they give the same flick back; every digit otherwise.
            const double brief = std::round(to_ms(value) * 1000) / 1000;
            return Json(from_ms(brief) == value ? brief : to_ms(value));
          },
          type_schema("number", {{"minimum", 0}, {"maximum", to_ms(max_scene_duration)}})};
}

Codec<std::string> text() {
  return {[](const Json& json, std::string& value, Reader& reader) {
            if (!json.string()) return reader.expected("a text in quotes", json);
            value = *json.string();
          },
          as_json<std::string>, type_schema("string")};
}

Codec<std::string> id() {
  return nonempty_text(checked(text(), [](const std::string& value, Reader& reader) {
    if (const Status valid = check_id(value); !valid) reader.error(valid.error().message);
  }));
}

Codec<std::string> path() {
  return nonempty_text(checked(text(), [](std::string& value, Reader& reader) {
    const auto clean = project_path("", value);
    if (!clean) return reader.error(clean.error().message);
    value = *clean;
  }));
}

Codec<Color> color() {
  return {
      [](const Json& json, Color& value, Reader& reader) {
        const auto parsed = json.string() ? parse_color(*json.string()) : std::nullopt;
        if (!parsed) return reader.expected(R"(a colour: "#rgb", "#rrggbb" or "#rrggbbaa")", json);
        value = *parsed;
      },
      [](const Color& value) { return Json(format_color(value)); },
      type_schema("string", {{"pattern", "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}})};
}

Codec<Vec2> point(double min, double max) {
  const auto numbers = list(number(min, max));
  Json schema = numbers.schema;
  schema.set("minItems", 2);
  schema.set("maxItems", 2);
  return {[read = numbers.read](const Json& json, Vec2& value, Reader& reader) {
            if (!json.array() || json.array()->size() != 2) {
              return reader.expected("a list of two numbers", json);
            }
            std::vector<double> pair;
            read(json, pair, reader);
            value = {pair[0], pair[1]};
          },
          [](const Vec2& value) { return Json(Json::Array{value.x, value.y}); }, schema};
}

std::optional<std::size_t> read_name(const Json& json, std::string_view noun,
                                     std::span<const std::string> names, Reader& reader) {
  const std::string* name = json.string();
  for (std::size_t i = 0; name && i < names.size(); ++i) {
    if (equal_ignoring_case(*name, names[i])) return i;
  }
  std::string advice = name ? reader.suggest(*name, names) : "";
  if (advice.empty()) {
    for (const std::string& valid : names)
      advice += (advice.empty() ? "; use one of " : ", ") + valid;
  }
  reader.error(fmt::format("unknown {} {}{}", noun, format_json_line(json), advice));
  return std::nullopt;
}

// The enum gives editors their completions; the pattern lets any letter case through.
Json names_schema(std::span<const std::string> names) {
  std::string pattern;
  for (const std::string& name : names) {
    pattern += pattern.empty() ? "^(" : "|";
    for (const char c : to_lower(name)) {
      const bool letter = c >= 'a' && c <= 'z';
      pattern += letter ? fmt::format("[{}{:c}]", c, c - 'a' + 'A') : std::string(1, c);
    }
  }
  return any_of({Json::Object{{"enum", Json::Array(names.begin(), names.end())}},
                 type_schema("string", {{"pattern", pattern + ")$"}})});
}

}  // namespace codec
}  // namespace flipbook::core
