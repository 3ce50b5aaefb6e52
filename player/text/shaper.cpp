#include "player/text/shaper.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include <hb.h>

namespace flipbook::core {
namespace {

// Their letters connect, by a stroke or by a bar along the top.
constexpr std::array joined_scripts{
    HB_SCRIPT_ARABIC,   HB_SCRIPT_SYRIAC,     HB_SCRIPT_NKO,      HB_SCRIPT_MANDAIC,
    HB_SCRIPT_ADLAM,    HB_SCRIPT_MONGOLIAN,  HB_SCRIPT_PHAGS_PA, HB_SCRIPT_HANIFI_ROHINGYA,
    HB_SCRIPT_GURMUKHI, HB_SCRIPT_DEVANAGARI, HB_SCRIPT_BENGALI};

constexpr double icon_bearing = 0.05;  // ems at each side, as a letter has

// Turns off the optional ligatures that would hold any of these characters.
void forbid_ligatures(unsigned begin, unsigned end, std::vector<hb_feature_t>& features) {
  features.push_back({HB_TAG('l', 'i', 'g', 'a'), 0, begin, end});
  features.push_back({HB_TAG('c', 'l', 'i', 'g'), 0, begin, end});
}

bool is_space(std::uint32_t c) {
  return hb_unicode_general_category(hb_unicode_funcs_get_default(), c) ==
         HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR;
}

std::span<const PlacedGlyph> glyphs_of(const ShapedText& text, const Cluster& cluster) {
  return std::span(text.glyphs).subspan(cluster.first_glyph, cluster.glyph_count);
}

bool is_complete(const ShapedText& text, const Cluster& cluster) {
  return std::ranges::none_of(glyphs_of(text, cluster), [](auto& glyph) { return glyph.id == 0; });
}

void append_cluster(const ShapedText& from, Cluster cluster, ShapedText& to) {
  const auto glyphs = glyphs_of(from, cluster);
  cluster.first_glyph = to.glyphs.size();
  to.clusters.push_back(cluster);
  to.glyphs.insert(to.glyphs.end(), glyphs.begin(), glyphs.end());
}

}  // namespace

bool is_invisible(std::uint32_t c) {
  return hb_unicode_general_category(hb_unicode_funcs_get_default(), c) ==
             HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
         (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef);
}

Shaper::Shaper(const FontSet& fonts, const TextStyle& style, TextRuns runs, std::string language)
    : style_(style),
      language_(language.empty() ? "und" : std::move(language)),
      buffer_(hb_buffer_create(), hb_buffer_destroy) {
  add_look(fonts, {});
  metrics_ = faces_[0].font->metrics(faces_[0].cut);
  for (const TextRun& run : runs) add_look(fonts, run);
}

void Shaper::add_look(const FontSet& fonts, const TextRun& run) {
  TextStyle style = style_of(run, style_);
  if (!fonts.own().contains(style.font)) style.font = style_.font;  // not loaded
  RunLook& look = looks_.emplace_back(RunLook{
      .size = style.size, .color = run.color, .underline = style.underline, .icon = run.icon});
  for (const auto& font : fonts.chain_for(style).fonts) {
    const FontCut cut = font->cut_for(style);
    std::uint32_t index = 0;
    while (index < faces_.size() && (faces_[index].font != font || faces_[index].cut != cut))
      ++index;
    if (index == faces_.size()) faces_.push_back({{font, cut}, font->shaper(cut)});
    look.fonts.push_back(index);
  }
  // An em tall, and level with the capitals.
  const double aspect =
      run.icon_size.empty() ? 1 : 1.0 * run.icon_size.width / run.icon_size.height;
  look.icon_box =
      Box{0, -0.5, aspect, 0.5}.moved({icon_bearing, metrics_.capital_top / 2}).scaled(look.size);
}

// Colours and underlines do not cut a run, so that letters kern and join across their edges.
ShapedText Shaper::shape(const Paragraph& paragraph, std::size_t begin, std::size_t end) {
  const auto is_set_apart = [&](std::size_t i) {
    return paragraph.text[i] == '\t' || is_icon(paragraph, i);
  };
  const auto are_alike = [&](std::size_t a, std::size_t b) {
    const RunLook& first = looks_[paragraph.looks[a]];
    const RunLook& second = looks_[paragraph.looks[b]];
    return paragraph.scripts[a] == paragraph.scripts[b] &&
           paragraph.levels[a] == paragraph.levels[b] &&
           paragraph.presentations[a] == paragraph.presentations[b] &&
           (&first == &second || (first.size == second.size && first.fonts == second.fonts));
  };
  ShapedText out;
  while (begin < end) {
    std::size_t next = begin + 1;
    if (is_icon(paragraph, begin)) {
      const Box& box = looks_[paragraph.looks[begin]].icon_box;
      out.clusters.push_back({.begin = begin,
                              .end = next,
                              .advance = box.left + box.right,
                              .spacing = style_.letter_spacing});
    } else if (paragraph.text[begin] == '\t') {  // the line gives it its width
      out.clusters.push_back({.begin = begin, .end = next});
    } else {
      while (next < end && !is_set_apart(next) && are_alike(begin, next)) ++next;
      const Run run{paragraph, begin, next};
      shape_with_fallback(run, fonts_for(run), out);
    }
    begin = next;
  }
  return out;
}

void Shaper::add_findings(TextLayout& layout) const {
  layout.fonts.assign(faces_.begin(), faces_.end());
  layout.missing.assign(missing_.begin(), missing_.end());
  layout.font_faults = faults_;
}

Box Shaper::ink_of(const PlacedGlyph& glyph) {
  return facts_of(glyph).box.scaled(glyph.size).moved(glyph.at);
}

Shaper::GlyphFacts& Shaper::facts_of(const PlacedGlyph& glyph) {
  Face& face = faces_[glyph.font];
  const auto [found, is_new] = face.glyphs.try_emplace(glyph.id);
  if (is_new) {
    const Result<Glyph> read = face.font->glyph(glyph.id, face.cut);
    found->second =
        read ? GlyphFacts{read->box, read->colored} : GlyphFacts{.fault = read.error().message};
  }
  return found->second;
}

// Whether the glyphs that a font gave for a cluster would show it. A fault of the font is noted.
bool Shaper::can_show(const Run& cluster, std::span<const PlacedGlyph> glyphs) {
  const Font& font = *faces_[glyphs[0].font].font;
  const std::uint32_t first = cluster.paragraph.text[cluster.begin];
  const bool is_emoji = cluster.paragraph.presentations[cluster.begin] == Presentation::emoji;
  const bool is_keycap_or_space =
      std::u32string_view(U" #*0123456789").find(first) != std::u32string_view::npos;
  if (font.is_for_emoji() && is_keycap_or_space && !is_emoji) return false;

  const auto report = [&](const PlacedGlyph& glyph, std::string_view fault) {
    if (std::exchange(facts_of(glyph).reported, true)) return;
    faults_.push_back(
        {.file = font.path(), .message = fmt::format("its glyph for U+{:04X} {}", first, fault)});
  };
  bool has_ink = false;
  for (const PlacedGlyph& glyph : glyphs) {
    const GlyphFacts& facts = facts_of(glyph);
    has_ink |= !facts.box.empty();
    if (facts.fault.empty()) continue;
    report(glyph, facts.fault);
    return false;
  }
  // A blank is meant in a plain font. In a colour font it is the stand-in for a picture.
  if (has_ink || !font.has_pictures() || is_space(first) || is_invisible(first)) return true;
  if (font.has_color() && !font.unread_colors().empty())  // else the whole font has a warning
    report(glyphs[0], fmt::format("is in {}, which cannot be drawn", font.unread_colors()));
  return false;
}

// In the order in which to try them.
std::vector<std::uint32_t> Shaper::fonts_for(const Run& run) const {
  std::vector<std::uint32_t> order = looks_[run.paragraph.looks[run.begin]].fonts;
  const Presentation presentation = run.paragraph.presentations[run.begin];
  if (presentation == Presentation::plain) return order;
  std::ranges::stable_partition(order, [&](std::uint32_t i) {
    return faces_[i].font->has_color() == (presentation == Presentation::emoji);
  });
  return order;
}

ShapedText Shaper::run_harfbuzz(const Run& run, std::uint32_t font,
                                std::span<const hb_feature_t> features) {
  const Paragraph& paragraph = run.paragraph;
  const bool leftward = paragraph.levels[run.begin] % 2 != 0;
  hb_buffer_t* buffer = buffer_.get();
  hb_buffer_clear_contents(buffer);
  // It is shown the whole paragraph, so that letters join to those beyond the run.
  hb_buffer_add_codepoints(buffer, paragraph.text.data(), static_cast<int>(paragraph.text.size()),
                           static_cast<unsigned>(run.begin), static_cast<int>(run.end - run.begin));
  hb_buffer_set_direction(buffer, leftward ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_buffer_set_script(buffer, static_cast<hb_script_t>(paragraph.scripts[run.begin]));
  hb_buffer_set_language(buffer, hb_language_from_string(language_.c_str(), -1));
  hb_shape(faces_[font].shaper.get(), buffer, features.data(),
           static_cast<unsigned>(features.size()));

  unsigned count = 0;
  const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer, nullptr);
  ShapedText text;
  for (unsigned i = 0; i < count; ++i) {
    const std::uint32_t first = infos[i].cluster;
    if (i == 0 || first != infos[i - 1].cluster)
      text.clusters.push_back({.begin = first, .first_glyph = i});
    Cluster& cluster = text.clusters.back();
    const RunLook& look = looks_[paragraph.looks[first]];
    const double scale = look.size / faces_[font].font->units_per_em();
    text.glyphs.push_back(
        {.id = infos[i].codepoint,
         .font = font,
         .byte = paragraph.bytes[first],
         .at = {cluster.advance + positions[i].x_offset * scale, -positions[i].y_offset * scale},
         .size = look.size,
         .color = look.color});
    cluster.advance += positions[i].x_advance * scale;
    ++cluster.glyph_count;
  }
  if (leftward) std::ranges::reverse(text.clusters);
  for (std::size_t i = 0; i < text.clusters.size(); ++i)
    text.clusters[i].end = i + 1 < text.clusters.size() ? text.clusters[i + 1].begin : run.end;
  return text;
}

// A cluster that the font cannot show gets its missing glyph.
ShapedText Shaper::shape_in_font(const Run& run, std::uint32_t font) {
  const Paragraph& paragraph = run.paragraph;
  const auto script = static_cast<hb_script_t>(paragraph.scripts[run.begin]);
  const bool joined = std::ranges::count(joined_scripts, script) > 0;
  const bool may_part = !joined && paragraph.presentations[run.begin] != Presentation::emoji;
  std::vector<hb_feature_t> features;
  if (may_part && style_.letter_spacing != 0)
    forbid_ligatures(HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END, features);
  ShapedText shaped = run_harfbuzz(run, font, features);

  if (may_part && features.empty()) {  // a ligature has one colour, so it gives way to two
    for (const Cluster& cluster : shaped.clusters) {
      for (auto i = static_cast<unsigned>(cluster.begin + 1); i < cluster.end; ++i) {
        if (paragraph.looks[i] != paragraph.looks[i - 1]) forbid_ligatures(i, i + 1, features);
      }
    }
    if (!features.empty()) shaped = run_harfbuzz(run, font, features);
  }

  for (Cluster& cluster : shaped.clusters) {
    const auto glyphs = std::span(shaped.glyphs).subspan(cluster.first_glyph, cluster.glyph_count);
    if (!can_show({paragraph, cluster.begin, cluster.end}, glyphs)) {
      for (PlacedGlyph& glyph : glyphs) glyph.id = 0;
    }
    if (cluster.advance == 0) continue;
    if (!facts_of(glyphs[0]).colored)
      cluster.advance += faces_[font].cut.thickening * glyphs[0].size;
    if (!joined || paragraph.text[cluster.begin] == ' ') cluster.spacing = style_.letter_spacing;
  }
  return shaped;
}

void Shaper::shape_with_fallback(const Run& run, std::span<const std::uint32_t> fonts,
                                 ShapedText& out) {
  const ShapedText shaped = shape_in_font(run, fonts[0]);
  const std::vector<Cluster>& clusters = shaped.clusters;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    const std::size_t begin = clusters[i].begin;
    if (is_complete(shaped, clusters[i])) {
      append_cluster(shaped, clusters[i], out);
    } else if (fonts.size() == 1) {
      shape_incomplete({run.paragraph, begin, clusters[i].end}, out);
    } else {
      while (i + 1 < clusters.size() && !is_complete(shaped, clusters[i + 1])) ++i;
      shape_with_fallback({run.paragraph, begin, clusters[i].end}, fonts.subspan(1), out);
    }
  }
}

// No font has the whole cluster, so it takes one that has at least its first character.
void Shaper::shape_incomplete(const Run& cluster, ShapedText& out) {
  const auto text = std::span(cluster.paragraph.text).first(cluster.end).subspan(cluster.begin);
  const std::vector<std::uint32_t> fonts = fonts_for(cluster);
  const auto found = std::ranges::find_if(fonts, [&](std::uint32_t font) {
    if (!faces_[font].font->has(text[0])) return false;
    const ShapedText first =
        shape_in_font({cluster.paragraph, cluster.begin, cluster.begin + 1}, font);
    return first.clusters.empty() || is_complete(first, first.clusters[0]);
  });
  const std::uint32_t font =
      found == fonts.end() ? looks_[cluster.paragraph.looks[cluster.begin]].fonts[0] : *found;
  if (found == fonts.end() && !is_invisible(text[0])) missing_.insert(text[0]);
  for (const std::uint32_t c : text) {
    if (!faces_[font].font->has(c) && !is_invisible(c)) missing_.insert(c);
  }
  const ShapedText shaped = shape_in_font(cluster, font);
  for (const Cluster& part : shaped.clusters) append_cluster(shaped, part, out);
}

}  // namespace flipbook::core
