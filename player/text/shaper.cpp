#include "player/text/shaper.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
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

constexpr std::array<hb_feature_t, 2> no_ligatures{
    {{HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
     {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END}}};

// Joiners, direction marks and variation selectors need no glyph.
bool is_invisible(std::uint32_t c) {
  return hb_unicode_general_category(hb_unicode_funcs_get_default(), c) ==
             HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
         (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef);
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

// Clusters come out left to right, with no `end`.
ShapedText read_buffer(hb_buffer_t* buffer, std::uint32_t font, double scale) {
  unsigned count = 0;
  const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer, nullptr);
  ShapedText text;
  for (unsigned i = 0; i < count; ++i) {
    if (i == 0 || infos[i].cluster != infos[i - 1].cluster) {
      text.clusters.push_back({.begin = infos[i].cluster, .first_glyph = i});
    }
    Cluster& cluster = text.clusters.back();
    const Vec2 at{cluster.advance + positions[i].x_offset * scale, -positions[i].y_offset * scale};
    text.glyphs.push_back({infos[i].codepoint, font, infos[i].cluster, at});
    cluster.advance += positions[i].x_advance * scale;
    ++cluster.glyph_count;
  }
  return text;
}

}  // namespace

Shaper::Shaper(const FontChain& chain, const TextStyle& style, std::string language)
    : style_(style),
      language_(language.empty() ? "und" : std::move(language)),
      buffer_(hb_buffer_create(), hb_buffer_destroy) {
  for (const auto& font : chain.fonts) {
    const FontCut cut = font->cut_for(style);
    faces_.push_back({*font, cut, font->shaper(cut)});
  }
}

ShapedText Shaper::shape(const Paragraph& paragraph, std::size_t begin, std::size_t end) {
  const auto kind = [&paragraph](std::size_t i) {
    return std::tuple(paragraph.scripts[i], paragraph.levels[i], paragraph.presentations[i],
                      paragraph.text[i] == '\t');
  };
  ShapedText out;
  while (begin < end) {
    std::size_t next = begin + 1;
    if (paragraph.text[begin] == '\t') {  // the line gives it its width
      out.clusters.push_back({.begin = begin, .end = next});
    } else {
      while (next < end && kind(next) == kind(begin)) ++next;
      shape_with_fallback({paragraph, begin, next}, fonts_for(paragraph.presentations[begin]), out);
    }
    begin = next;
  }
  return out;
}

Box Shaper::ink_of(const PlacedGlyph& glyph) {
  return facts_of(glyph).box.scaled(style_.size).moved(glyph.at);
}

Shaper::GlyphFacts& Shaper::facts_of(const PlacedGlyph& glyph) {
  Face& face = faces_[glyph.font];
  const auto [found, is_new] = face.glyphs.try_emplace(glyph.id);
  if (is_new) {
    const Result<Glyph> read = face.font.glyph(glyph.id, face.cut);
    found->second =
        read ? GlyphFacts{read->box, read->colored} : GlyphFacts{.fault = read.error().message};
  }
  return found->second;
}

// Whether the glyphs that a font gave for a cluster would show it. A fault of the font is noted.
bool Shaper::can_show(const Run& cluster, std::span<const PlacedGlyph> glyphs) {
  const Font& font = faces_[glyphs[0].font].font;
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

// Places in the chain, in the order in which to try them.
std::vector<std::uint32_t> Shaper::fonts_for(Presentation presentation) const {
  std::vector<std::uint32_t> order(faces_.size());
  std::iota(order.begin(), order.end(), 0);
  if (presentation == Presentation::plain) return order;
  std::ranges::stable_partition(order, [&](std::uint32_t i) {
    return faces_[i].font.has_color() == (presentation == Presentation::emoji);
  });
  return order;
}

// A cluster that the font cannot show gets its missing glyph.
ShapedText Shaper::shape_in_font(const Run& run, std::uint32_t font) {
  const std::vector<std::uint32_t>& text = run.paragraph.text;
  const auto script = static_cast<hb_script_t>(run.paragraph.scripts[run.begin]);
  const bool leftward = run.paragraph.levels[run.begin] % 2 != 0;
  const bool joined = std::ranges::count(joined_scripts, script) > 0;
  const bool spread = style_.letter_spacing != 0 && !joined &&
                      run.paragraph.presentations[run.begin] != Presentation::emoji;
  const Face& face = faces_[font];

  hb_buffer_t* buffer = buffer_.get();
  hb_buffer_clear_contents(buffer);
  hb_buffer_add_codepoints(buffer, text.data(), static_cast<int>(text.size()),
                           static_cast<unsigned>(run.begin), static_cast<int>(run.end - run.begin));
  hb_buffer_set_direction(buffer, leftward ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
  hb_buffer_set_script(buffer, script);
  hb_buffer_set_language(buffer, hb_language_from_string(language_.c_str(), -1));
  hb_shape(face.shaper.get(), buffer, no_ligatures.data(),
           spread ? unsigned{no_ligatures.size()} : 0);

  ShapedText shaped = read_buffer(buffer, font, style_.size / face.font.units_per_em());
  if (leftward) std::ranges::reverse(shaped.clusters);
  for (std::size_t i = 0; i < shaped.clusters.size(); ++i) {
    Cluster& cluster = shaped.clusters[i];
    cluster.end = i + 1 < shaped.clusters.size() ? shaped.clusters[i + 1].begin : run.end;
    const auto glyphs = std::span(shaped.glyphs).subspan(cluster.first_glyph, cluster.glyph_count);
    if (!can_show({run.paragraph, cluster.begin, cluster.end}, glyphs)) {
      for (PlacedGlyph& glyph : glyphs) glyph.id = 0;
    }
    if (cluster.advance == 0) continue;
    if (!facts_of(glyphs[0]).colored) cluster.advance += face.cut.thickening * style_.size;
    if (!joined || text[cluster.begin] == ' ') cluster.spacing = style_.letter_spacing;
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
  const std::vector<std::uint32_t> fonts =
      fonts_for(cluster.paragraph.presentations[cluster.begin]);
  const auto found = std::ranges::find_if(fonts, [&](std::uint32_t font) {
    if (!faces_[font].font.has(text[0])) return false;
    const ShapedText first =
        shape_in_font({cluster.paragraph, cluster.begin, cluster.begin + 1}, font);
    return first.clusters.empty() || is_complete(first, first.clusters[0]);
  });
  const std::uint32_t font = found == fonts.end() ? 0 : *found;
  if (found == fonts.end() && !is_invisible(text[0])) missing_.insert(text[0]);
  for (const std::uint32_t c : text) {
    if (!faces_[font].font.has(c) && !is_invisible(c)) missing_.insert(c);
  }
  const ShapedText shaped = shape_in_font(cluster, font);
  for (const Cluster& part : shaped.clusters) append_cluster(shaped, part, out);
}

}  // namespace flipbook::core
