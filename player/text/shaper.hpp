// Characters to glyphs. Lengths are stage pixels.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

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

  const std::set<char32_t>& missing() const { return missing_; }

 private:
  // Characters of one script and direction.
  struct Run {
    const Paragraph& paragraph;
    std::size_t begin;
    std::size_t end;
  };

  ShapedText shape_in_font(const Run& run, std::size_t font);
  void shape_with_fallback(const Run& run, std::size_t font, ShapedText& out);
  void shape_incomplete(const Run& cluster, ShapedText& out);

  const FontChain& chain_;
  const TextStyle& style_;
  std::string language_;
  std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer_;
  std::set<char32_t> missing_;
};

}  // namespace flipbook::core
