#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/base/file_source.hpp"
#include "formats/text_style.hpp"
#include "player/text/glyph.hpp"

struct hb_font_t;

namespace flipbook::core {

class GlyphReader;

// From this weight on, a font with no weight axis gives its bold.
inline constexpr double lightest_bold_weight = 600;

// In ems, with y down from the baseline.
struct FontMetrics {
  double ascent = 0;  // negative
  double descent = 0;
  double capital_top = 0;
  double underline_top = 0;
  double strike_top = 0;
  double rule_thickness = 0;
};

using ShapingFont = std::unique_ptr<hb_font_t, void (*)(hb_font_t*)>;

// One font file. Threads may share it.
class Font {
 public:
  static Result<std::shared_ptr<const Font>> open(Bytes file, const std::string& path);
  // For a file that is known to be sound, and that outlives the font.
  explicit Font(std::span<const std::uint8_t> file);
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font();

  std::span<const std::uint8_t> file() const { return file_; }
  const std::string& path() const { return path_; }  // empty for a built-in one
  std::uint64_t hash() const { return hash_; }
  double units_per_em() const { return units_per_em_; }

  bool has(char32_t character) const;
  bool has_color() const;
  std::string_view unread_colors() const;  // their format, if it has such
  bool has_pictures() const { return has_color() || !unread_colors().empty(); }
  // Its digits and signs are only there to make keycaps, and its space is as wide as an emoji.
  bool is_for_emoji() const { return is_for_emoji_; }

  FontCut cut_for(const TextStyle& style) const;
  ShapingFont shaper(const FontCut& cut) const;  // measures in font units
  FontMetrics metrics(const FontCut& cut) const;
  // Glyph 0, which stands for a missing one, always has ink. An error's message is a predicate.
  Result<Glyph> glyph(std::uint32_t id, const FontCut& cut) const;

 private:
  struct WeightAxis {
    double lightest;
    double heaviest;
  };

  Bytes owned_;
  std::span<const std::uint8_t> file_;
  std::string path_;
  std::uint64_t hash_;
  std::unique_ptr<GlyphReader> reader_;
  ShapingFont default_shaper_;
  double units_per_em_;
  std::optional<WeightAxis> axis_;
  bool bold_;
  bool italic_;
  bool is_for_emoji_;
};

}  // namespace flipbook::core
