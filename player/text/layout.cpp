#include "player/text/layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "player/text/breaks.hpp"
#include "player/text/clusters.hpp"
#include "player/text/font.hpp"
#include "player/text/shaper.hpp"
#include "player/text/syllables.hpp"

namespace flipbook::core {
namespace {

constexpr double tab_stop_ems = 2;
constexpr double width_tolerance = 1e-6;      // so that a line of exactly max_width fits
constexpr std::size_t longest_ligature = 16;  // characters; a longer cluster is revealed at once

// Spaces take no room at the end of a line.
bool hangs(std::uint32_t c) {
  return c == ' ' || c == '\t' || c == 0x3000 || (c >= 0x2000 && c <= 0x200b && c != 0x2007);
}

// Rule L2 of the Unicode bidirectional algorithm.
void reorder_visually(std::vector<Cluster>& clusters, const Paragraph& paragraph) {
  const auto level_of = [&](const Cluster& cluster) { return +paragraph.levels[cluster.begin]; };
  int highest = 0;
  for (const Cluster& cluster : clusters) highest = std::max(highest, level_of(cluster));
  for (int level = highest; level > 0; --level) {
    const auto inside = [&](const Cluster& cluster) { return level_of(cluster) >= level; };
    for (auto first = clusters.begin(); first != clusters.end();) {
      first = std::find_if(first, clusters.end(), inside);
      const auto last = std::find_if_not(first, clusters.end(), inside);
      std::reverse(first, last);
      first = last;
    }
  }
}

// Turns paragraphs into lines, which are not yet placed in the block.
class Typesetter {
 public:
  Typesetter(Shaper& shaper, const TextStyle& style, TextRuns runs, double max_width,
             TextLayout& layout)
      : shaper_(shaper), style_(style), runs_(runs), max_width_(max_width), layout_(layout) {}

  void add_lines(Paragraph& paragraph, std::string_view language) {
    if (!runs_.empty()) mark_runs(paragraph, language);
    std::vector<TextLine>& lines = layout_.lines;
    const ShapedText whole = shaper_.shape(paragraph, 0, paragraph.text.size());
    std::span<const Cluster> rest = whole.clusters;
    std::size_t count = count_fitting(paragraph, rest);
    if (count == rest.size()) {
      lines.push_back(set_line(paragraph, whole));
      return;
    }
    for (; count > 0; rest = rest.subspan(count), count = count_fitting(paragraph, rest)) {
      const std::size_t end = rest[count - 1].end;
      if (count < rest.size() && paragraph.text[end - 1] == soft_hyphen) {
        paragraph.text[end - 1] = '-';
      }
      layout_.needs_word_marks |= count < rest.size() && !paragraph.break_after[end - 1] &&
                                  is_unspaced_script(paragraph.text[end - 1]);
      // Shaped again, because kerning and ligatures do not reach across a line's end.
      lines.push_back(set_line(paragraph, shaper_.shape(paragraph, rest[0].begin, end)));
    }
  }

 private:
  // The stretch of a line over which one letter, or a part of one, has its rules.
  struct Slot {
    double left;
    double right;
    std::uint32_t byte;
    const RunLook* look;
  };

  // As Paragraph::looks has it.
  std::uint32_t look_at(std::size_t byte) const {
    const auto run = std::ranges::upper_bound(runs_, byte, {}, &TextRun::end);
    if (run == runs_.end() || run->begin > byte) return 0;
    return static_cast<std::uint32_t>(run - runs_.begin() + 1);
  }

  // A letter takes the run of its first visible character.
  void mark_runs(Paragraph& paragraph, std::string_view language) const {
    std::vector<std::uint32_t> spelt = paragraph.text;  // an icon wraps as a word does
    bool within_letter = false;
    for (std::size_t i = 0; i < spelt.size(); ++i) {
      within_letter &= !std::ranges::binary_search(layout_.letter_ends, paragraph.bytes[i]);
      paragraph.looks[i] = within_letter ? paragraph.looks[i - 1] : look_at(paragraph.bytes[i]);
      within_letter |= !is_invisible(paragraph.text[i]);
      if (shaper_.is_icon(paragraph, i)) spelt[i] = 'a';
    }
    if (spelt == paragraph.text) return;
    paragraph.break_after =
        find_breaks({.text = spelt, .presentations = paragraph.presentations}, language);
  }

  double hyphen_width(std::uint32_t look) {
    hyphen_.looks[0] = look;
    return shaper_.shape(hyphen_, 0, 1).clusters[0].advance;
  }

  // Of a cluster that starts `pen` into its line.
  double advance_of(const Paragraph& paragraph, const Cluster& cluster, double pen) const {
    if (paragraph.text[cluster.begin] != '\t') return cluster.advance;
    const double stop = tab_stop_ems * style_.size;
    return (std::floor(pen / stop + width_tolerance) + 1) * stop - pen;
  }

  // How many of `clusters` go on one line: up to the last break that fits or, in a word longer
  // than the line, as many whole letters or syllables as fit. At least one.
  std::size_t count_fitting(const Paragraph& paragraph, std::span<const Cluster> clusters) {
    std::size_t last_break = 0;
    std::size_t last_split = 0;
    double pen = 0;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
      const Cluster& cluster = clusters[i];
      const double right = pen + advance_of(paragraph, cluster, pen);
      const bool takes_room = cluster.advance != 0 && !hangs(paragraph.text[cluster.begin]);
      if (takes_room && right > max_width_ + width_tolerance) {
        if (last_break > 0) return last_break;
        if (last_split > 0) return last_split;
      }
      pen = right + cluster.spacing;
      const bool hyphen_overflows =
          paragraph.text[cluster.end - 1] == soft_hyphen &&
          pen + hyphen_width(paragraph.looks[cluster.end - 1]) > max_width_;
      if (paragraph.break_after[cluster.end - 1] && !hyphen_overflows) last_break = i + 1;
      if (paragraph.split_after[cluster.end - 1]) last_split = i + 1;
    }
    return clusters.size();
  }

  TextLine set_line(const Paragraph& paragraph, ShapedText shaped) {
    std::vector<Cluster>& clusters = shaped.clusters;
    while (!clusters.empty() && hangs(paragraph.text[clusters.back().begin])) clusters.pop_back();
    if (clusters.empty()) return {.size = shaper_.look(look_at(paragraph.first_byte)).size};
    double pen = 0;
    for (Cluster& cluster : clusters) {
      cluster.advance = advance_of(paragraph, cluster, pen);
      pen += cluster.advance + cluster.spacing;
    }
    reorder_visually(clusters, paragraph);

    TextLine line;
    slots_.clear();
    pen = -clusters.front().spacing / 2;
    for (const Cluster& cluster : clusters) {
      const double left = pen + cluster.spacing / 2;
      const RunLook& look = shaper_.look(paragraph.looks[cluster.begin]);
      line.size = std::max(line.size, look.size);
      if (look.icon && shaper_.is_icon(paragraph, cluster.begin)) {
        line.icons.push_back(
            {look.icon_box.moved({left, 0}), paragraph.bytes[cluster.begin], *look.icon});
        line.ink.include(line.icons.back().box);
      }
      const std::size_t first_glyph = line.glyphs.size();
      add_glyphs(shaped, cluster, left, line.glyphs, line.ink);
      find_letters(paragraph, cluster);
      if (letters_.size() > 1) {
        for (PlacedGlyph& glyph : std::span(line.glyphs).subspan(first_glyph))
          glyph.byte = paragraph.bytes[letters_.back()];
        add_stand_ins(paragraph, cluster, left, line);
      }
      const double right = pen + (cluster.advance + cluster.spacing);
      add_slots(paragraph, pen, right);
      pen = right;
    }
    line.width = std::max(0.0, pen - clusters.back().spacing / 2);
    add_rules(line);
    return line;
  }

  void add_glyphs(const ShapedText& shaped, const Cluster& cluster, double left,
                  std::vector<PlacedGlyph>& glyphs, Box& ink) {
    for (std::size_t i = 0; i < cluster.glyph_count; ++i) {
      PlacedGlyph& glyph = glyphs.emplace_back(shaped.glyphs[cluster.first_glyph + i]);
      glyph.at.x += left;
      ink.include(shaper_.ink_of(glyph));
    }
  }

  // Only a ligature has more than one.
  void find_letters(const Paragraph& paragraph, const Cluster& cluster) {
    letters_.assign(1, cluster.begin);
    if (cluster.end - cluster.begin > longest_ligature) return;
    for (std::size_t i = cluster.begin + 1; i < cluster.end; ++i) {
      if (std::ranges::binary_search(layout_.letter_ends, paragraph.bytes[i]))
        letters_.push_back(i);
    }
  }

  // While "ffi" is revealed, "f" and then "ff" take its place.
  void add_stand_ins(const Paragraph& paragraph, const Cluster& ligature, double left,
                     TextLine& line) {
    const bool leftward = paragraph.levels[ligature.begin] % 2 != 0;
    for (std::size_t count = 1; count < letters_.size(); ++count) {
      const ShapedText opening = shaper_.shape(paragraph, ligature.begin, letters_[count]);
      const std::size_t first = line.stand_ins.size();
      double taken = 0;
      for (const Cluster& cluster : opening.clusters) {
        const double from_left = leftward ? ligature.advance - taken - cluster.advance : taken;
        add_glyphs(opening, cluster, left + from_left, line.stand_ins, line.ink);
        taken += cluster.advance;
      }
      for (PlacedGlyph& glyph : std::span(line.stand_ins).subspan(first)) {
        glyph.byte = paragraph.bytes[letters_[count - 1]];
        glyph.gives_way_at = paragraph.bytes[letters_[count]];
      }
    }
  }

  // A cluster's letters share its room evenly.
  void add_slots(const Paragraph& paragraph, double left, double right) {
    const std::size_t count = letters_.size();
    const bool leftward = paragraph.levels[letters_[0]] % 2 != 0;
    const double share = (right - left) / static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t letter = letters_[leftward ? count - 1 - i : i];
      const double end = i + 1 < count ? left + share : right;
      slots_.push_back(
          {left, end, paragraph.bytes[letter], &shaper_.look(paragraph.looks[letter])});
      left = end;
    }
  }

  void add_rules(TextLine& line) {
    slots_.front().left = 0;
    slots_.back().right = line.width;
    const FontMetrics& metrics = shaper_.metrics();
    const auto add = [&](const Slot& slot, double top, double size) {
      const Box box{slot.left, top * size, slot.right, (top + metrics.rule_thickness) * size};
      line.rules.push_back({box, slot.byte, slot.look->color});
      line.ink.include(box);
    };
    // An underline runs straight on under letters of any size.
    for (auto first = slots_.begin(); first != slots_.end();) {
      double size = 0;
      auto last = first;
      for (; last != slots_.end() && last->look->underline; ++last)
        size = std::max(size, last->look->size);
      if (first == last) ++first;
      for (; first < last; ++first) add(*first, metrics.underline_top, size);
    }
    if (!style_.strike) return;
    for (const Slot& slot : slots_) add(slot, metrics.strike_top, slot.look->size);
  }

  Shaper& shaper_;
  const TextStyle& style_;
  TextRuns runs_;
  double max_width_;
  TextLayout& layout_;
  Paragraph hyphen_ = split_paragraphs("-", "")[0];
  std::vector<std::size_t> letters_;  // the characters that start them, in the cluster being set
  std::vector<Slot> slots_;           // of the line being set, left to right
};

void place_lines(const TextStyle& style, const FontMetrics& metrics, TextLayout& layout) {
  for (const TextLine& line : layout.lines) layout.size.x = std::max(layout.size.x, line.width);
  // Lines of one size are counted and not summed, so that no error builds up down a long roll.
  double top = 0;
  double count = 0;
  const TextLine* above = nullptr;
  for (TextLine& line : layout.lines) {
    if (above && line.size != above->size) {
      top = layout.size.y;
      count = 0;
    }
    const double pitch = style.line_height * line.size;
    line.left = (layout.size.x - line.width) * left_share(style.align);
    line.baseline =
        top + (pitch - (metrics.ascent + metrics.descent) * line.size) / 2 + pitch * count;
    if (above) line.baseline = std::max(line.baseline, above->baseline);  // for a tiny line height
    layout.size.y = top + pitch * ++count;
    layout.largest_em = std::max(layout.largest_em, line.size);
    above = &line;
  }
}

}  // namespace

std::size_t bytes_revealed(const TextLayout& layout, double share) {
  // The small lead keeps 0.29 of 100 at 29.
  const double letters =
      std::clamp(share, 0.0, 1.0) * static_cast<double>(layout.letter_ends.size());
  const auto count = static_cast<std::size_t>(letters + 1e-6);
  return count == 0 ? 0 : layout.letter_ends[count - 1];
}

TextLayout lay_out_text(std::string_view text, std::string_view language, const TextStyle& style,
                        const FontSet& fonts, Size stage, TextRuns runs) {
  TextLayout layout{.letter_ends = letter_ends(text)};
  const std::string tag(language);
  Shaper shaper(fonts, style, runs, tag);
  Typesetter typesetter(shaper, style, runs, style.wrap_width(stage), layout);
  for (Paragraph& paragraph : split_paragraphs(text, tag)) {
    if (layout.lines.empty()) layout.leftward = paragraph.leftward;
    typesetter.add_lines(paragraph, tag);
  }
  shaper.add_findings(layout);
  place_lines(style, shaper.metrics(), layout);
  return layout;
}

}  // namespace flipbook::core
