// Characters to glyphs. Lengths are stage pixels.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "player/text/font.hpp"
#include "player/text/layout.hpp"
#include "player/text/paragraph.hpp"

struct hb_buffer_t;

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

class Shaper {
 public:
  Shaper(const FontChain& chain, const TextStyle& style, std::string language);

  // Each cluster takes the first font that can show all of it.
  ShapedText shape(const Paragraph& paragraph, std::size_t begin, std::size_t end);

  Box ink_of(const PlacedGlyph& glyph);

  const std::set<char32_t>& missing() const { return missing_; }
  const std::vector<Error>& faults() const { return faults_; }

 private:
  // Characters of one script, direction and presentation.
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

  // A font of the chain, as the style has it.
  struct Face {
    const Font& font;
    FontCut cut;
    ShapingFont shaper;
    std::unordered_map<std::uint32_t, GlyphFacts> glyphs;
  };

  GlyphFacts& facts_of(const PlacedGlyph& glyph);
  bool can_show(const Run& cluster, std::span<const PlacedGlyph> glyphs);
  std::vector<std::uint32_t> fonts_for(Presentation presentation) const;
  ShapedText shape_in_font(const Run& run, std::uint32_t font);
  void shape_with_fallback(const Run& run, std::span<const std::uint32_t> fonts, ShapedText& out);
  void shape_incomplete(const Run& cluster, ShapedText& out);

  std::vector<Face> faces_;
  const TextStyle& style_;
  std::string language_;
  std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer_;
  std::set<char32_t> missing_;
  std::vector<Error> faults_;
};

}  // namespace flipbook::core
