#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/json.hpp"

namespace flipbook::core {

enum class Align { center, left, right };

// Lengths are stage pixels at scale 1.
struct TextShadow {
  double x = 2;
  double y = 2;
  double blur = 0;  // as CSS text-shadow: twice the Gaussian's standard deviation
  Color color = black;
  Origin origin;

  bool operator==(const TextShadow&) const = default;
};

inline constexpr double regular_weight = 400;
inline constexpr double bold_weight = 700;

struct TextStyle {
  std::string font;  // a project path; empty for the built-in font
  double size = 48;  // of the em
  Color color = white;
  Align align = Align::center;  // of the lines within the block, which is as wide as the widest
  bool bold = false;
  std::optional<double> weight;  // as in CSS; it overrides `bold`
  bool italic = false;
  bool underline = false;
  bool strike = false;
  double outline_width = 0;
  Color outline_color = black;
  std::optional<TextShadow> shadow;
  double line_height = 1.2;  // times size
  double letter_spacing = 0;
  std::optional<double> max_width;  // else 90% of the stage
  Origin origin;

  double wanted_weight() const { return weight.value_or(bold ? bold_weight : regular_weight); }
  double wrap_width(Size stage) const { return max_width.value_or(0.9 * stage.width); }
  bool operator==(const TextStyle&) const = default;
};

// A stretch of a plain text, and how it differs from the text's style.
struct TextRun {
  std::size_t begin = 0;  // bytes
  std::size_t end = 0;
  bool bold = false;
  bool italic = false;
  bool underline = false;
  std::optional<Color> color;
  std::optional<double> size;
  std::string font;                   // a path in Timeline::fonts
  std::optional<std::uint32_t> icon;  // a still among the sequences; the run's text is one U+FFFC
  Size icon_size;                     // its pixels

  bool operator==(const TextRun&) const = default;
};

// In order, and not overlapping. Like a string_view, it owns nothing and compares by content.
struct TextRuns : std::span<const TextRun> {
  using std::span<const TextRun>::span;
  TextRuns() = default;
  TextRuns(std::span<const TextRun> runs) : std::span<const TextRun>(runs) {}

  bool operator==(const TextRuns& other) const { return std::ranges::equal(*this, other); }
};

}  // namespace flipbook::core
