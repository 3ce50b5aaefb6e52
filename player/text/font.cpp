#include "player/text/font.hpp"

#include <algorithm>

#include <hb-ot.h>
#include <hb.h>

#include "player/text/emoji.hpp"
#include "player/text/glyph_reader.hpp"
#include "player/text/hash.hpp"

namespace flipbook::core {
namespace {

constexpr double synthetic_weight = 1.0 / 24;
constexpr double synthetic_slant = 0.2;

ShapingFont make_shaper(std::string_view file) {
  hb_blob_t* blob = hb_blob_create(file.data(), static_cast<unsigned>(file.size()),
                                   HB_MEMORY_MODE_READONLY, nullptr, nullptr);
  hb_face_t* face = hb_face_create(blob, 0);
  hb_font_t* font = hb_font_create(face);
  hb_face_destroy(face);
  hb_blob_destroy(blob);
  hb_font_make_immutable(font);
  return {font, hb_font_destroy};
}

bool has_table(hb_face_t* face, const char* tag) {
  hb_blob_t* table = hb_face_reference_table(face, hb_tag_from_string(tag, -1));
  const bool found = hb_blob_get_length(table) > 0;
  hb_blob_destroy(table);
  return found;
}

Glyph empty_box_glyph() {
  const auto contour = [](std::initializer_list<Vec2> corners) {
    std::vector<OutlineCurve> sides;
    for (const Vec2 corner : corners) sides.push_back(OutlineCurve::line_to(corner));
    return sides;
  };
  const Outline outline{contour({{0.05, -0.7}, {0.45, -0.7}, {0.45, 0}, {0.05, 0}}),
                        contour({{0.1, -0.65}, {0.1, -0.05}, {0.4, -0.05}, {0.4, -0.65}})};
  return {.layers = {{outline}}, .box = {0.05, -0.7, 0.45, 0}};
}

}  // namespace

Result<std::shared_ptr<const Font>> Font::open(Bytes file, const std::string& path) {
  if (as_letters(file).starts_with("wOF")) {
    return Error{ErrorCode::unsupported, path, "",
                 "this is a WOFF web font; use the TrueType or OpenType file instead"};
  }
  auto font = std::make_shared<Font>(std::span(file));
  font->owned_ = std::move(file);  // the bytes stay where they are
  font->path_ = path;
  if (const Status usable = font->reader_->check(); !usable) return of_file(path, usable.error());
  return std::shared_ptr<const Font>(std::move(font));
}

Font::Font(std::span<const std::uint8_t> file)
    : file_(file),
      hash_(hash_of(as_letters(file))),
      reader_(std::make_unique<GlyphReader>(file)),
      default_shaper_(make_shaper(as_letters(file))),
      units_per_em_(hb_face_get_upem(hb_font_get_face(default_shaper_.get()))),
      bold_(hb_style_get_value(default_shaper_.get(), HB_STYLE_TAG_WEIGHT) >= lightest_bold_weight),
      italic_(hb_style_get_value(default_shaper_.get(), HB_STYLE_TAG_ITALIC) != 0),
      is_for_emoji_(has_pictures() && (has(keycap) || has(U'😀')) && !has('a')) {
  hb_ot_var_axis_info_t axis{};
  if (reader_->is_variable() && hb_ot_var_find_axis_info(hb_font_get_face(default_shaper_.get()),
                                                         HB_OT_TAG_VAR_AXIS_WEIGHT, &axis))
    axis_ = {axis.min_value, axis.max_value};
}

Font::~Font() = default;

bool Font::has(char32_t character) const {
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(default_shaper_.get(), character, &glyph);
}

bool Font::has_color() const {
  return reader_->has_color();
}

std::string_view Font::unread_colors() const {
  return reader_->unread_colors();
}

FontCut Font::cut_for(const TextStyle& style) const {
  const double wanted = style.wanted_weight();
  const bool has_own_bold = axis_ ? axis_->heaviest > regular_weight : bold_;
  FontCut cut{.thickening = wanted >= lightest_bold_weight && !has_own_bold ? synthetic_weight : 0,
              .slant = style.italic && !italic_ ? synthetic_slant : 0};
  if (axis_) cut.weight = std::clamp(wanted, axis_->lightest, axis_->heaviest);
  return cut;
}

ShapingFont Font::shaper(const FontCut& cut) const {
  if (!cut.weight) return {hb_font_reference(default_shaper_.get()), hb_font_destroy};
  // With no table that varies advances, HarfBuzz 6 gives 0 for each. A sub-font asks its parent.
  hb_face_t* face = hb_font_get_face(default_shaper_.get());
  const bool advances_vary = has_table(face, "HVAR") || has_table(face, "gvar");
  ShapingFont font(
      advances_vary ? hb_font_create(face) : hb_font_create_sub_font(default_shaper_.get()),
      hb_font_destroy);
  const hb_variation_t weight{HB_OT_TAG_VAR_AXIS_WEIGHT, static_cast<float>(*cut.weight)};
  hb_font_set_variations(font.get(), &weight, 1);
  return font;
}

FontMetrics Font::metrics(const FontCut& cut) const {
  const ShapingFont font = shaper(cut);
  // Small hobby fonts often leave these at zero.
  const auto read = [&](hb_ot_metrics_tag_t tag, double usual) {
    hb_position_t value = 0;
    hb_ot_metrics_get_position(font.get(), tag, &value);
    return value == 0 ? usual : value / units_per_em_;
  };
  hb_font_extents_t extents{};
  hb_font_get_h_extents(font.get(), &extents);
  return {.ascent = -extents.ascender / units_per_em_,
          .descent = -extents.descender / units_per_em_,
          .capital_top = -read(HB_OT_METRICS_TAG_CAP_HEIGHT, 0.72),
          .underline_top = std::max(-read(HB_OT_METRICS_TAG_UNDERLINE_OFFSET, 0), 0.08),
          .strike_top = -read(HB_OT_METRICS_TAG_STRIKEOUT_OFFSET, 0.3),
          .rule_thickness = read(HB_OT_METRICS_TAG_UNDERLINE_SIZE, 0.05)};
}

Result<Glyph> Font::glyph(std::uint32_t id, const FontCut& cut) const {
  Result<Glyph> read = reader_->read(id, cut);
  if (id == 0 && (!read || read->box.empty())) return empty_box_glyph();
  return read;
}

}  // namespace flipbook::core
