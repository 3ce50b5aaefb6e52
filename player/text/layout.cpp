#include "player/text/layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "player/text/font.hpp"
#include "player/text/shaper.hpp"
#include "player/text/syllables.hpp"

namespace flipbook::core {
namespace {

constexpr double default_width_share = 0.9;
constexpr double tab_stop_ems = 2;
constexpr double width_tolerance = 1e-6;  // so that a line of exactly max_width fits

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
  Typesetter(const FontChain& chain, const FontMetrics& metrics, const TextStyle& style,
             const std::string& language, double max_width)
      : metrics_(metrics), style_(style), shaper_(chain, style, language), max_width_(max_width) {
    hyphen_width_ = shaper_.shape(split_paragraphs("-", language)[0], 0, 1).clusters[0].advance;
  }

  void add_lines(Paragraph& paragraph, std::vector<TextLine>& lines) {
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
      needs_word_marks_ |= count < rest.size() && !paragraph.break_after[end - 1] &&
                           is_unspaced_script(paragraph.text[end - 1]);
      // Shaped again, because kerning and ligatures do not reach across a line's end.
      lines.push_back(set_line(paragraph, shaper_.shape(paragraph, rest[0].begin, end)));
    }
  }

  void add_findings(TextLayout& layout) const {
    layout.missing.assign(shaper_.missing().begin(), shaper_.missing().end());
    layout.font_faults = shaper_.faults();
    layout.needs_word_marks = needs_word_marks_;
  }

 private:
  // Of a cluster that starts `pen` into its line.
  double advance_of(const Paragraph& paragraph, const Cluster& cluster, double pen) const {
    if (paragraph.text[cluster.begin] != '\t') return cluster.advance;
    const double stop = tab_stop_ems * style_.size;
    return (std::floor(pen / stop + width_tolerance) + 1) * stop - pen;
  }

  // How many of `clusters` go on one line: up to the last break that fits or, in a word longer
  // than the line, as many whole letters or syllables as fit. At least one.
  std::size_t count_fitting(const Paragraph& paragraph, std::span<const Cluster> clusters) const {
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
          paragraph.text[cluster.end - 1] == soft_hyphen && pen + hyphen_width_ > max_width_;
      if (paragraph.break_after[cluster.end - 1] && !hyphen_overflows) last_break = i + 1;
      if (paragraph.split_after[cluster.end - 1]) last_split = i + 1;
    }
    return clusters.size();
  }

  TextLine set_line(const Paragraph& paragraph, ShapedText shaped) {
    std::vector<Cluster>& clusters = shaped.clusters;
    while (!clusters.empty() && hangs(paragraph.text[clusters.back().begin])) clusters.pop_back();
    if (clusters.empty()) return {};
    double pen = 0;
    for (Cluster& cluster : clusters) {
      cluster.advance = advance_of(paragraph, cluster, pen);
      pen += cluster.advance + cluster.spacing;
    }
    reorder_visually(clusters, paragraph);

    TextLine line;
    pen = -clusters.front().spacing / 2;
    for (const Cluster& cluster : clusters) {
      for (std::size_t i = 0; i < cluster.glyph_count; ++i) {
        PlacedGlyph& glyph = line.glyphs.emplace_back(shaped.glyphs[cluster.first_glyph + i]);
        glyph.at.x += pen + cluster.spacing / 2;
        line.ink.include(shaper_.ink_of(glyph));
      }
      pen += cluster.advance + cluster.spacing;
    }
    line.width = std::max(0.0, pen - clusters.back().spacing / 2);
    add_rules(line);
    return line;
  }

  void add_rules(TextLine& line) const {
    const auto add = [&](double top) {
      line.rules.push_back(
          {0, top * style_.size, line.width, (top + metrics_.rule_thickness) * style_.size});
      line.ink.include(line.rules.back());
    };
    if (style_.underline) add(metrics_.underline_top);
    if (style_.strike) add(metrics_.strike_top);
  }

  const FontMetrics& metrics_;
  const TextStyle& style_;
  Shaper shaper_;
  double max_width_;
  double hyphen_width_ = 0;
  bool needs_word_marks_ = false;
};

void place_lines(const TextStyle& style, const FontMetrics& metrics, TextLayout& layout) {
  const double pitch = style.line_height * style.size;
  const double first_baseline = (pitch - (metrics.ascent + metrics.descent) * style.size) / 2;
  const double share = left_share(style.align);
  for (const TextLine& line : layout.lines) layout.size.x = std::max(layout.size.x, line.width);
  layout.size.y = pitch * static_cast<double>(layout.lines.size());
  for (std::size_t i = 0; i < layout.lines.size(); ++i) {
    TextLine& line = layout.lines[i];
    line.left = (layout.size.x - line.width) * share;
    line.baseline = first_baseline + pitch * static_cast<double>(i);
  }
}

}  // namespace

TextPosition position_after(std::string_view opening) {
  const std::vector<Paragraph> so_far = split_paragraphs(opening, "");
  if (so_far.empty()) return {0, 0};
  return {static_cast<std::uint32_t>(so_far.size() - 1),
          static_cast<std::uint32_t>(so_far.back().text.size())};
}

TextLayout lay_out_text(std::string_view text, std::string_view language, const TextStyle& style,
                        const FontSet& fonts, Size stage, TextRuns /*runs*/) {
  TextLayout layout{.chain = fonts.chain_for(style)};
  const std::string tag(language);
  const Font& first_font = *layout.chain.fonts[0];
  const FontMetrics metrics = first_font.metrics(first_font.cut_for(style));
  Typesetter typesetter(layout.chain, metrics, style, tag,
                        style.max_width.value_or(default_width_share * stage.width));
  for (std::uint32_t index = 0; Paragraph& paragraph : split_paragraphs(text, tag)) {
    const std::size_t first = layout.lines.size();
    typesetter.add_lines(paragraph, layout.lines);
    for (TextLine& line : std::span(layout.lines).subspan(first)) line.paragraph = index;
    if (index++ == 0) layout.leftward = paragraph.leftward;
  }
  typesetter.add_findings(layout);
  place_lines(style, metrics, layout);
  return layout;
}

}  // namespace flipbook::core
