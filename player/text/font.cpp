#include "player/text/font.hpp"

#include <string_view>

#include <hb-ot.h>
#include <hb.h>

#include "player/text/freetype.hpp"
#include "player/text/hash.hpp"

namespace flipbook::core {
namespace {

constexpr double synthetic_weight = 1.0 / 24;
constexpr double synthetic_slant = 0.2;
constexpr float lightest_bold_weight = 600;

std::string_view as_chars(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

hb_font_t* make_shaper(std::string_view file) {
  hb_blob_t* blob = hb_blob_create(file.data(), static_cast<unsigned>(file.size()),
                                   HB_MEMORY_MODE_READONLY, nullptr, nullptr);
  hb_face_t* face = hb_face_create(blob, 0);
  hb_font_t* font = hb_font_create(face);
  hb_face_destroy(face);
  hb_blob_destroy(blob);
  hb_font_make_immutable(font);
  return font;
}

FontMetrics read_metrics(hb_font_t* font, double units_per_em) {
  // Small hobby fonts often leave these at zero.
  const auto read = [&](hb_ot_metrics_tag_t tag, double usual) {
    hb_position_t value = 0;
    hb_ot_metrics_get_position(font, tag, &value);
    return value == 0 ? usual : value / units_per_em;
  };
  hb_font_extents_t extents{};
  hb_font_get_h_extents(font, &extents);
  return {.ascent = -extents.ascender / units_per_em,
          .descent = -extents.descender / units_per_em,
          .underline_top = std::max(-read(HB_OT_METRICS_TAG_UNDERLINE_OFFSET, 0), 0.08),
          .strike_top = -read(HB_OT_METRICS_TAG_STRIKEOUT_OFFSET, 0.3),
          .rule_thickness = read(HB_OT_METRICS_TAG_UNDERLINE_SIZE, 0.05)};
}

}  // namespace

Result<std::shared_ptr<const Font>> Font::open(Bytes file, const std::string& path) {
  if (as_chars(file).starts_with("wOF")) {
    return Error{ErrorCode::unsupported, path, "",
                 "this is a WOFF web font; use the TrueType or OpenType file instead"};
  }
  const FreeTypeLibrary library = open_freetype();
  FreeTypeFace face = open_face(library.get(), file);
  if (!face || !FT_IS_SFNT(face)) {
    return Error{ErrorCode::invalid, path, "",
                 "this is not a TrueType or OpenType font, or it is damaged"};
  }
  if (!FT_IS_SCALABLE(face)) {
    return Error{ErrorCode::unsupported, path, "",
                 "the font has no outlines: it holds only bitmaps, or it is cut short"};
  }
  face.reset();
  auto font = std::make_shared<Font>(std::span(file));
  font->owned_ = std::move(file);  // the bytes stay where they are
  return std::shared_ptr<const Font>(std::move(font));
}

Font::Font(std::span<const std::uint8_t> file)
    : file_(file),
      hash_(hash_of(as_chars(file))),
      shaper_(make_shaper(as_chars(file))),
      units_per_em_(hb_face_get_upem(hb_font_get_face(shaper_))),
      metrics_(read_metrics(shaper_, units_per_em_)),
      bold_(hb_style_get_value(shaper_, HB_STYLE_TAG_WEIGHT) >= lightest_bold_weight),
      italic_(hb_style_get_value(shaper_, HB_STYLE_TAG_ITALIC) != 0) {}

Font::~Font() {
  hb_font_destroy(shaper_);
}

bool Font::has(char32_t character) const {
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(shaper_, character, &glyph);
}

Synthesis Font::synthesis_for(const TextStyle& style) const {
  return {style.bold && !bold_ ? synthetic_weight : 0,
          style.italic && !italic_ ? synthetic_slant : 0};
}

}  // namespace flipbook::core
