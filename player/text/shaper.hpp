// Characters to glyphs. Lengths are stage pixels.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "player/text/font.hpp"
#include "player/text/layout.hpp"
#include "player/text/paragraph.hpp"

struct hb_buffer_t;
struct hb_feature_t;

namespace flipbook::core {

// The least that can be set apart: a letter with its marks, a ligature, a joined emoji.
struct Cluster {
  std::size_t begin = 0;  // its characters
  std::size_t end = 0;
  std::size_t first_glyph = 0;
  std::size_t glyph_count = 0;
  double advance = 0;
  double spacing = 0;  // letter spacing, half on each side; 0 where letters are joined
};

struct ShapedText {
  std::vector<Cluster> clusters;    // in reading order
  std::vector<PlacedGlyph> glyphs;  // each placed from its cluster's left edge
};

inline constexpr std::uint32_t icon_character = 0xfffc;

// Joiners, direction marks and variation selectors need no glyph.
bool is_invisible(std::uint32_t c);

// What a text's style and one of its runs come to.
struct RunLook {
  std::vector<std::uint32_t> fonts;  // to try in order; in TextLayout::fonts
  double size = 0;
  std::optional<Color> color;
  bool underline = false;
  std::optional<std::uint32_t> icon;
  Box icon_box;  // from its cluster's left edge and the baseline
};

class Shaper {
 public:
  Shaper(const FontSet& fonts, const TextStyle& style, TextRuns runs, std::string language);

  // Each cluster takes the first font that can show all of it.
  ShapedText shape(const Paragraph& paragraph, std::size_t begin, std::size_t end);

  Box ink_of(const PlacedGlyph& glyph);

  const RunLook& look(std::size_t index) const { return looks_[index]; }  // see Paragraph::looks
  bool is_icon(const Paragraph& paragraph, std::size_t at) const {
    return paragraph.text[at] == icon_character && looks_[paragraph.looks[at]].icon;
  }
  const FontMetrics& metrics() const { return metrics_; }  // of the style's own font

  // Its fonts, and what was wrong with them.
  void add_findings(TextLayout& layout) const;

 private:
  // Characters of one script, direction, presentation, size and font.
  struct Run {
    const Paragraph& paragraph;
    std::size_t begin;
    std::size_t end;
  };

  struct GlyphFacts {
    Box box;
    bool colored = false;
    std::string fault;  // why it cannot be read
    bool reported = false;
  };

  struct Face : CutFont {
    ShapingFont shaper;
    std::unordered_map<std::uint32_t, GlyphFacts> glyphs;
  };

  void add_look(const FontSet& fonts, const TextRun& run);
  GlyphFacts& facts_of(const PlacedGlyph& glyph);
  bool can_show(const Run& cluster, std::span<const PlacedGlyph> glyphs);
  std::vector<std::uint32_t> fonts_for(const Run& run) const;
  ShapedText run_harfbuzz(const Run& run, std::uint32_t font,
                          std::span<const hb_feature_t> features);
  ShapedText shape_in_font(const Run& run, std::uint32_t font);
  void shape_with_fallback(const Run& run, std::span<const std::uint32_t> fonts, ShapedText& out);
  void shape_incomplete(const Run& cluster, ShapedText& out);

  std::vector<Face> faces_;
  std::vector<RunLook> looks_;
  FontMetrics metrics_;
  const TextStyle& style_;
  std::string language_;
  std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer_;
  std::set<char32_t> missing_;
  std::vector<Error> faults_;
};

}  // namespace flipbook::core
