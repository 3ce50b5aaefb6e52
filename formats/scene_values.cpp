// How the small values of a scene are read.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core::codec {
namespace {

std::optional<TimePoint> parse_marked_time(std::string_view text) {
  const std::size_t sign = text.find_first_of("+-");
  const std::string_view name = trim(text.substr(0, sign));
  if (!is_word(name)) return std::nullopt;
  if (sign == std::string_view::npos) return TimePoint{std::string(name)};
  const auto ms = parse_number(trim(text.substr(sign + 1)));
  if (!ms || *ms < 0 || *ms > to_ms(max_scene_duration)) return std::nullopt;
  return TimePoint{std::string(name), from_ms(text[sign] == '-' ? -*ms : *ms)};
}

}  // namespace

Codec<TimePoint> time_point() {
  const auto plain = milliseconds();
  return {{Kind::time_point, plain.min, plain.max},
          [=](const Json& json, TimePoint& value, Reader& reader) {
            if (json.number()) return plain.read(json, value.offset, reader);
            const auto point = json.string() ? parse_marked_time(*json.string()) : std::nullopt;
            if (!point) {
              return reader.expected(R"(milliseconds, or a marker as in "name" or "name+200")",
                                     json);
            }
            value = *point;
          }};
}

Codec<Ease> ease() {
  const Shape shape{Kind::ease, -1000, 1000, ease_names()};
  const auto numbers = list(number(shape.min, shape.max));
  return {shape, [=, eases = named_eases()](const Json& json, Ease& value, Reader& reader) {
            if (!json.array()) {
              if (auto i = read_name(json, "ease", shape.names, reader)) value = eases[*i];
              return;
            }
            std::vector<double> p;
            numbers.read(json, p, reader);
            if (p.size() != 4 || p[0] < 0 || p[0] > 1 || p[2] < 0 || p[2] > 1) {
              return reader.expected("[x1, y1, x2, y2] with x1 and x2 from 0 to 1", json);
            }
            value = {.curve = Ease::Curve::bezier, .bezier = {p[0], p[1], p[2], p[3]}};
          }};
}

Codec<Vec2> anchor() {
  const std::vector<std::string> names{"top-left",    "top",    "top-right",
                                       "left",        "center", "right",
                                       "bottom-left", "bottom", "bottom-right"};
  const auto pair = point(0, 1);
  return {{Kind::anchor, pair.min, pair.max, names},
          [=](const Json& json, Vec2& value, Reader& reader) {
            if (json.array()) return pair.read(json, value, reader);
            if (auto i = read_name(json, "anchor", names, reader)) value = anchor_point(*i);
          }};
}

Codec<double> coordinate() {
  return number(-max_coordinate, max_coordinate);
}

Codec<Crop> crop() {
  const auto shares = list(number(0, 1));
  return {{Kind::crop, 0, 1}, [=](const Json& json, Crop& value, Reader& reader) {
            if (json.items().size() != 4)
              return reader.expected("[left, top, right, bottom], each from 0 to 1", json);
            std::vector<double> sides;
            shares.read(json, sides, reader);
            value = {sides[0], sides[1], sides[2], sides[3]};
          }};
}

Codec<Gradient> gradient() {
  using T = Gradient;
  auto colors = list(color());
  colors.min = 2;
  colors.max = 64;
  auto fields = shorthand<T>({
      {"colors", &T::colors, colors, "From its start to its end.", Presence::required},
      {"stops", &T::stops, list(number(0, 1)), "Where each colour is; else at even steps."},
      {"type", &T::type, choice<T::Type>("gradient", {"linear", "radial"}),
       "radial runs from the centre to the edges."},
      {"angle", &T::angle, coordinate(), "The way it runs, as in CSS: 180 is down, 90 right."},
  });
  fields.parse = [](const Json& json, Value value, Reader& reader) {
    if (!json.string()) return read_shorthand(json, value, reader);
    reader.expected(R"(["#000", "#fff"] or {"colors": ["#000", "#fff"], "angle": 90})", json);
  };
  return checked(fields, [most = colors.max](const T& value, Reader& reader) {
    if (value.colors.size() < 2 || static_cast<double>(value.colors.size()) > most)
      return reader.error(fmt::format("a gradient takes 2 to {} colours", most));
    if (value.stops.empty()) return;
    const Reader::Step step(reader, "stops");
    if (value.stops.size() != value.colors.size() || !std::ranges::is_sorted(value.stops))
      reader.error("give one stop for each colour, in rising order");
  });
}

const Shape& transition_shape() {
  using T = Transition;
  static const auto instance = shorthand<T>({
      {"type", &T::type,
       choice<T::Type>("transition", {"fade", "wipe", "slide", "iris", "dissolve", "zoom"}),
       "What it does.", Presence::required},
      {"duration", &T::duration, milliseconds(), "From the track's in, or up to its out."},
      {"direction", &T::direction,
       choice<T::Direction>("direction", {"right", "left", "up", "down"}),
       "The way that a wipe or a slide moves."},
      {"ease", &T::ease, ease(), "Shapes its progress."},
  });
  return instance;
}

Codec<Camera> camera() {
  using K = CameraKeyframe;
  const auto zoom = number(0.01, 100);
  const auto keyframe = record<K>({
      {"t", &K::t, time_point(), "In the scene's time.", Presence::required},
      {"x", &K::x, optional(coordinate()), "Stage pixels from the left."},
      {"y", &K::y, optional(coordinate()), "Stage pixels from the top."},
      {"zoom", &K::zoom, optional(zoom), "2 shows things twice as large."},
      {"rot", &K::rot, optional(coordinate()), "Degrees that the camera turns clockwise."},
      {"ease", &K::ease, ease(), "Shapes the segments that leave this keyframe."},
  });
  return record<Camera>({
      {"x", &Camera::x, optional(coordinate()), "Of the point at the stage's centre."},
      {"y", &Camera::y, optional(coordinate()), "Of the point at the stage's centre."},
      {"zoom", &Camera::zoom, zoom, "2 shows things twice as large."},
      {"rot", &Camera::rot, coordinate(), "Degrees that the camera turns clockwise."},
      {"keyframes", &Camera::keyframes, list(keyframe), "In any order."},
  });
}

Codec<FlagValue> flag_value() {
  auto flag = either(boolean(), number(-HUGE_VAL, HUGE_VAL), text());
  flag.parse = [](const Json& json, Value value, Reader& reader) {
    if (json.boolean() || json.number() || json.string()) return read_either(json, value, reader);
    reader.expected("true, false, a number or a text", json);
  };
  return flag;
}

// A bare true or 5 is taken for the expression that is spelt so.
Codec<Expression> expression() {
  return {{Kind::expression}, [](const Json& json, Expression& value, Reader& reader) {
            if (!json.string() && !json.boolean() && !json.number())
              return reader.expected(R"(an expression in quotes, such as "gold >= 10")", json);
            const Status parsed = assign(
                value, parse_expression(json.string() ? json.text() : format_json_line(json)));
            if (!parsed) reader.error(parsed.error().message, parsed.error().code);
          }};
}

Codec<std::string> token_text(bool in_scene) {
  return checked(text(), [=](const std::string& written, Reader& reader) {
    const auto token = parse_token(written);
    if (!token) return reader.error(token.error().message);
    const std::string verb = to_lower(token->verb);
    if (in_scene && (verb == "wait" || verb == "waitfor")) {
      return reader.error(
          fmt::format("{} cannot be used in a scene; space its cues on the timeline", token->verb));
    }
    if (const auto action = interpret(*token); !action) reader.error(action.error().message);
  });
}

Codec<TextStyle> text_style() {
  const auto offset = number(-1000, 1000);
  const auto shadow = record<TextShadow>({
      {"x", &TextShadow::x, offset, "Pixels to the right."},
      {"y", &TextShadow::y, offset, "Pixels down."},
      {"blur", &TextShadow::blur, number(0, 250), "Softness in pixels, as in CSS."},
      {"color", &TextShadow::color, color(), "The shadow's colour."},
  });
  return record<TextStyle>({
      {"font", &TextStyle::font, path(), "A font file; else DejaVu Sans."},
      {"size", &TextStyle::size, number(1, 4096), "The font's size in pixels."},
      {"color", &TextStyle::color, color(), "The letters' colour."},
      {"align", &TextStyle::align, choice<Align>("alignment", {"center", "left", "right"}),
       "How lines sit within the block."},
      {"bold", &TextStyle::bold, boolean(), "Bold letters."},
      {"weight", &TextStyle::weight, optional(number(1, 1000)),
       "How heavy the letters are, as in CSS; else 400, or 700 when bold."},
      {"italic", &TextStyle::italic, boolean(), "Slanted letters."},
      {"underline", &TextStyle::underline, boolean(), "A line under the text."},
      {"strike", &TextStyle::strike, boolean(), "A line through the text."},
      {"outlineWidth", &TextStyle::outline_width, number(0, 250), "Pixels around each letter."},
      {"outlineColor", &TextStyle::outline_color, color(), "The outline's colour."},
      {"shadow", &TextStyle::shadow, optional(shadow), "A drop shadow."},
      {"lineHeight", &TextStyle::line_height, number(0.1, 10), "From line to line, times size."},
      {"letterSpacing", &TextStyle::letter_spacing, offset, "Extra pixels between letters."},
      {"maxWidth", &TextStyle::max_width, optional(number(1, max_coordinate)),
       "Where lines wrap, in pixels; else 90% of the stage."},
  });
}

}  // namespace flipbook::core::codec
