#include "player/text/glyph_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <freetype/ftcolor.h>
#include <freetype/ftmm.h>
#include <freetype/ftoutln.h>
#include <freetype/tttables.h>
#include <freetype/tttags.h>

#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

constexpr int outline_precision = 64;  // outlines are worked on in 64ths of a font unit
constexpr FT_UInt text_color_index = 0xffff;

// The first two 16-bit fields of a table, if the font has it.
std::optional<std::array<int, 2>> table_start(FT_Face face, FT_ULong tag) {
  std::array<FT_Byte, 4> bytes{};
  FT_ULong length = bytes.size();
  if (FT_Load_Sfnt_Table(face, tag, 0, bytes.data(), &length) != 0) return std::nullopt;
  return std::array{bytes[0] << 8 | bytes[1], bytes[2] << 8 | bytes[3]};
}

// Receives an outline from FreeType.
struct OutlineBuilder {
  double scale;
  double slant;
  double lift;  // in the outline's units
  Outline outline;

  Vec2 point(const FT_Vector* at) const {
    const double y = static_cast<double>(at->y) + lift;
    return Vec2{static_cast<double>(at->x) + slant * y, -y} * scale;
  }

  static OutlineBuilder& of(void* user) { return *static_cast<OutlineBuilder*>(user); }
  static int move(const FT_Vector* to, void* user) {
    of(user).outline.emplace_back();
    return line(to, user);
  }
  static int line(const FT_Vector* to, void* user) {
    of(user).outline.back().push_back(OutlineCurve::line_to(of(user).point(to)));
    return 0;
  }
  static int conic(const FT_Vector* control, const FT_Vector* to, void* user) {
    auto& contour = of(user).outline.back();
    const Vec2 pull = of(user).point(control) * (2.0 / 3);
    const Vec2 end = of(user).point(to);
    contour.push_back({contour.back().end * (1.0 / 3) + pull, end * (1.0 / 3) + pull, end});
    return 0;
  }
  static int cubic(const FT_Vector* b, const FT_Vector* c, const FT_Vector* to, void* user) {
    OutlineBuilder& self = of(user);
    self.outline.back().push_back({self.point(b), self.point(c), self.point(to)});
    return 0;
  }
};

Box control_box(const Outline& outline) {
  Box whole;
  for (const auto& contour : outline) {
    std::vector<Vec2> points;
    for (const OutlineCurve& curve : contour)
      points.insert(points.end(), {curve.first_control, curve.second_control, curve.end});
    whole.include(bounds_of(points));
  }
  return whole;
}

}  // namespace

GlyphReader::GlyphReader(std::span<const std::uint8_t> file)
    : face_(open_face(library_.get(), file)) {
  FT_Face face = face_.get();
  if (!face) return;
  is_variable_ = FT_HAS_MULTIPLE_MASTERS(face);
  if (const auto colr = table_start(face, TTAG_COLR)) {
    const auto [version, layered_glyphs] = *colr;
    has_layers_ = layered_glyphs > 0;
    if (version > 0) unread_colors_ = "COLR v1";
  } else if (table_start(face, FT_MAKE_TAG('S', 'V', 'G', ' '))) {
    unread_colors_ = "SVG";
  }
  if (table_start(face, TTAG_CBLC) || table_start(face, TTAG_sbix)) {
    strikes_.resize(face->num_fixed_sizes);
    std::iota(strikes_.begin(), strikes_.end(), 0);
    stable_sort_by(strikes_, [&](int strike) { return -face->available_sizes[strike].y_ppem; });
  }
}

Status GlyphReader::check() const {
  FT_Face face = face_.get();
  if (!face || !FT_IS_SFNT(face))
    return Error{.message = "this is not a TrueType or OpenType font, or it is damaged"};
  if (FT_IS_SCALABLE(face) || !strikes_.empty()) return {};
  return unsupported_error(
      "the font has no outlines: it holds only one-colour bitmaps, or it is cut short");
}

Result<Glyph> GlyphReader::read(std::uint32_t id, const FontCut& cut) {
  const std::scoped_lock lock(mutex_);
  Glyph glyph;
  FT_Error error = face_ ? FT_Err_Ok : FT_Err_Invalid_Face_Handle;
  if (!error && cut.weight) error = set_weight(*cut.weight);
  if (!error && has_layers_) error = add_color_layers(id, cut, glyph);
  if (!error && !glyph.colored) error = add_bitmap(id, cut, glyph);
  if (!error && !glyph.colored && FT_IS_SCALABLE(face_)) error = add_outline(id, cut, {}, glyph);
  if (error) return Error{.message = fmt::format("is damaged (FreeType's error {:#04x})", error)};
  return glyph;
}

FT_Error GlyphReader::set_weight(double weight) {
  if (weight == weight_) return FT_Err_Ok;
  FT_MM_Var* variations = nullptr;
  if (const FT_Error error = FT_Get_MM_Var(face_.get(), &variations)) return error;
  std::vector<FT_Fixed> position;
  for (const FT_Var_Axis& axis : std::span(variations->axis, variations->num_axis)) {
    const bool is_weight = axis.tag == FT_MAKE_TAG('w', 'g', 'h', 't');
    position.push_back(is_weight ? std::lround(weight * 0x10000) : axis.def);
  }
  FT_Done_MM_Var(library_.get(), variations);
  const FT_Error error = FT_Set_Var_Design_Coordinates(
      face_.get(), static_cast<FT_UInt>(position.size()), position.data());
  weight_ = error ? std::nullopt : std::optional(weight);
  return error;
}

FT_Error GlyphReader::add_outline(std::uint32_t id, const FontCut& cut, std::optional<Color> color,
                                  Glyph& glyph) {
  if (const FT_Error error = FT_Load_Glyph(face_.get(), id, FT_LOAD_NO_SCALE)) return error;
  FT_Outline& outline = face_->glyph->outline;
  const FT_Matrix finer{outline_precision << 16, 0, 0, outline_precision << 16};
  FT_Outline_Transform(&outline, &finer);
  const double units_per_em = outline_precision * face_->units_per_EM;
  const double thickening = cut.thickening * units_per_em;
  // It refuses only an outline with no direction, which is then left as it is.
  const bool thickened =
      thickening > 0 && FT_Outline_Embolden(&outline, std::lround(thickening)) == 0;

  // Emboldening grows upwards only, which would lift joining strokes off their line.
  OutlineBuilder builder{1 / units_per_em, cut.slant, thickened ? -thickening / 2 : 0};
  const FT_Outline_Funcs receivers{OutlineBuilder::move, OutlineBuilder::line,
                                   OutlineBuilder::conic, OutlineBuilder::cubic};
  if (const FT_Error error = FT_Outline_Decompose(&outline, &receivers, &builder)) return error;
  glyph.box.include(control_box(builder.outline));
  glyph.layers.push_back({std::move(builder.outline), color});
  return FT_Err_Ok;
}

FT_Error GlyphReader::add_color_layers(std::uint32_t id, const FontCut& cut, Glyph& glyph) {
  FT_LayerIterator layers{};
  FT_UInt layer = 0;
  FT_UInt index = 0;
  while (FT_Get_Color_Glyph_Layer(face_.get(), id, &layer, &index, &layers)) {
    std::optional<Color> color;
    if (index != text_color_index) {
      FT_Color* palette = nullptr;
      if (const FT_Error error = FT_Palette_Select(face_.get(), 0, &palette)) return error;
      color = {palette[index].red, palette[index].green, palette[index].blue, palette[index].alpha};
    }
    // Thickened layers would cover each other.
    if (const FT_Error error = add_outline(layer, {.slant = cut.slant}, color, glyph)) return error;
    glyph.colored = true;
  }
  // A layer that names no real glyph or colour ends the list early.
  return glyph.layers.size() == layers.num_layers ? FT_Err_Ok : FT_Err_Invalid_Table;
}

FT_Error GlyphReader::add_bitmap(std::uint32_t id, const FontCut& cut, Glyph& glyph) {
  for (const int strike : strikes_) {
    if (const FT_Error error = FT_Select_Size(face_.get(), strike)) return error;
    const FT_Error error = FT_Load_Glyph(face_.get(), id, FT_LOAD_COLOR);
    if (error == FT_Err_Missing_Bitmap) continue;
    if (error) return error;
    const FT_GlyphSlotRec& slot = *face_->glyph;
    if (slot.format != FT_GLYPH_FORMAT_BITMAP || slot.bitmap.pixel_mode != FT_PIXEL_MODE_BGRA)
      continue;

    const Size size{static_cast<int>(slot.bitmap.width), static_cast<int>(slot.bitmap.rows)};
    const double per_em = std::max<int>(face_->size->metrics.y_ppem, 1);
    GlyphBitmap bitmap{
        size, {}, per_em, {slot.bitmap_left / per_em, -slot.bitmap_top / per_em}, cut.slant};
    const std::size_t row_bytes = std::size_t{4} * size.width;
    bitmap.bytes.resize(row_bytes * size.height);
    for (std::ptrdiff_t y = 0; y < size.height; ++y) {
      std::copy_n(slot.bitmap.buffer + y * slot.bitmap.pitch, row_bytes,
                  bitmap.bytes.data() + y * row_bytes);
    }
    // Enlarging spreads each pixel by half its width.
    glyph.box = box_of(size).grown(0.5).scaled(1 / per_em).moved(bitmap.corner);
    glyph.box.left -= cut.slant * glyph.box.bottom;
    glyph.box.right -= cut.slant * glyph.box.top;
    glyph.bitmap = std::move(bitmap);
    glyph.colored = true;
    break;
  }
  return FT_Err_Ok;
}

}  // namespace flipbook::core
