#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "formats/file_source.hpp"
#include "formats/text_style.hpp"

struct hb_font_t;

namespace flipbook::core {

// In ems, with y down from the baseline.
struct FontMetrics {
  double ascent = 0;  // negative
  double descent = 0;
  double underline_top = 0;
  double strike_top = 0;
  double rule_thickness = 0;
};

// What is done to a font's outlines to give a style that the file lacks.
struct Synthesis {
  double weight = 0;  // ems added to each stem, and to each advance
  double slant = 0;   // x for each unit of height
};

// One font file. Immutable, so threads may share it.
class Font {
 public:
  static Result<std::shared_ptr<const Font>> open(Bytes file, const std::string& path);
  // For a file that is known to be sound, and that outlives the font.
  explicit Font(std::span<const std::uint8_t> file);
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font();

  std::span<const std::uint8_t> file() const { return file_; }
  std::uint64_t hash() const { return hash_; }
  hb_font_t* shaper() const { return shaper_; }  // measures in font units
  double units_per_em() const { return units_per_em_; }
  const FontMetrics& metrics() const { return metrics_; }

  bool has(char32_t character) const;
  Synthesis synthesis_for(const TextStyle& style) const;

 private:
  Bytes owned_;
  std::span<const std::uint8_t> file_;
  std::uint64_t hash_;
  hb_font_t* shaper_;
  double units_per_em_;
  FontMetrics metrics_;
  bool bold_;
  bool italic_;
};

}  // namespace flipbook::core
