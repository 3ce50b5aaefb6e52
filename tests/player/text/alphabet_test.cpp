// Whole alphabets of real fonts, against pictures that FreeType has no part in: HarfBuzz reads the
// outlines, and stb_truetype fills them.
#include <numbers>

#include <hb.h>
#include <stb_truetype.h>

#include "player/text/font.hpp"
#include "tests/player/text/specimen.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {
namespace {

using namespace core;

constexpr double letter_size = 40;
constexpr int reference_em = 8000;  // stb_truetype's points are 16-bit

class ReferenceFont {
 public:
  ReferenceFont(std::string file, float weight) : file_(std::move(file)) {
    hb_blob_t* blob = hb_blob_create(file_.data(), static_cast<unsigned>(file_.size()),
                                     HB_MEMORY_MODE_READONLY, nullptr, nullptr);
    hb_face_t* face = hb_face_create(blob, 0);
    font_.reset(hb_font_create(face));
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    hb_font_set_scale(font_.get(), reference_em, reference_em);
    const hb_variation_t variation{HB_TAG('w', 'g', 'h', 't'), weight};
    hb_font_set_variations(font_.get(), &variation, 1);

    hb_draw_funcs_set_move_to_func(
        pen_.get(),
        [](auto*, void* path, auto*, float x, float y, void*) { add(path, STBTT_vmove, {x, y}); },
        nullptr, nullptr);
    hb_draw_funcs_set_line_to_func(
        pen_.get(),
        [](auto*, void* path, auto*, float x, float y, void*) { add(path, STBTT_vline, {x, y}); },
        nullptr, nullptr);
    hb_draw_funcs_set_cubic_to_func(
        pen_.get(),
        [](auto*, void* path, auto*, float ax, float ay, float bx, float by, float x, float y,
           void*) { add(path, STBTT_vcubic, {x, y}, {ax, ay}, {bx, by}); },
        nullptr, nullptr);
  }

  // Those of `wanted`, pairs of a first and a last, that it has.
  std::u32string letters(std::u32string_view wanted) const {
    std::u32string found;
    for (std::size_t i = 0; i < wanted.size(); i += 2) {
      for (char32_t c = wanted[i]; c <= wanted[i + 1]; ++c) {
        if (glyph_of(c) != 0 && c != 0xad) found += c;
      }
    }
    return found;
  }

  double advance(char32_t c) const {
    return hb_font_get_glyph_h_advance(font_.get(), glyph_of(c)) * letter_size / reference_em;
  }

  // The coverage of the specimen's first line, in the same pixels as its image.
  std::vector<std::uint8_t> draw(const Specimen& specimen, double slant = 0) const {
    Path path{.slant = slant};
    for (const PlacedGlyph& glyph : specimen.glyphs()) {
      path.origin = Vec2{glyph.at.x, -glyph.at.y} * (reference_em / letter_size);
#if HB_VERSION_ATLEAST(7, 0, 0)
      hb_font_draw_glyph(font_.get(), glyph.id, pen_.get(), &path);
#else
      hb_font_get_glyph_shape(font_.get(), glyph.id, pen_.get(), &path);
#endif
    }
    const auto [width, height] = specimen.image.size();
    std::vector<std::uint8_t> pixels(std::size_t{1} * width * height);
    stbtt__bitmap bitmap{width, height, width, pixels.data()};
    const auto scale = static_cast<float>(letter_size / reference_em);
    stbtt_Rasterize(&bitmap, 0.01F, path.points.data(), static_cast<int>(path.points.size()), scale,
                    scale, 0, static_cast<float>(specimen.layout->lines[0].baseline), specimen.left,
                    specimen.top, 1, nullptr);
    return pixels;
  }

 private:
  struct Path {
    std::vector<stbtt_vertex> points;
    double slant = 0;
    Vec2 origin;
  };

  static void add(void* user, unsigned char type, Vec2 to, Vec2 a = {}, Vec2 b = {}) {
    Path& path = *static_cast<Path*>(user);
    const auto x = [&](Vec2 p) {
      return static_cast<short>(std::lround(path.origin.x + p.x + path.slant * p.y));
    };
    const auto y = [&](Vec2 p) { return static_cast<short>(std::lround(path.origin.y + p.y)); };
    path.points.push_back({x(to), y(to), x(a), y(a), x(b), y(b), type, 0});
  }

  hb_codepoint_t glyph_of(char32_t c) const {
    hb_codepoint_t glyph = 0;
    hb_font_get_nominal_glyph(font_.get(), c, &glyph);
    return glyph;
  }

  std::string file_;
  ShapingFont font_{nullptr, hb_font_destroy};
  std::unique_ptr<hb_draw_funcs_t, void (*)(hb_draw_funcs_t*)> pen_{hb_draw_funcs_create(),
                                                                    hb_draw_funcs_destroy};
};

// The largest difference in a pixel's coverage, of 255.
int worst_difference(const Specimen& specimen, const std::vector<std::uint8_t>& reference) {
  const std::uint8_t* ours = specimen.image.bytes().data();
  int worst = 0;
  for (std::size_t i = 0; i < reference.size(); ++i)
    worst = std::max(worst, std::abs(ours[4 * i + 3] - reference[i]));
  return worst;
}

// Whether every pixel within `radius` of the letter is opaque.
bool is_surrounded(const Specimen& specimen, const std::vector<std::uint8_t>& letter, int radius) {
  const int width = specimen.image.size().width;
  for (int i = 0; i < std::ssize(letter); ++i) {
    if (letter[i] < 128) continue;
    const int x = specimen.left + i % width;
    const int y = specimen.top + i / width;
    for (const int step : {1 - radius, radius - 1}) {
      if (specimen.at(x + step, y).a < 128 || specimen.at(x, y + step).a < 128) return false;
    }
  }
  return true;
}

constexpr int tolerance = 24;  // FreeType gives whole font units, and we round to 64ths of a pixel
constexpr std::u32string_view alphabets = U"!~¡ſΆώЀџ";
const std::string cantarell = "opentype/cantarell/Cantarell-Regular.otf";
const std::string variable_inter = "truetype/inter-vf/Inter.var.ttf";

}  // namespace

TEST_CASE("every letter of a real font is drawn as another rasteriser draws it") {
  const auto [path, weight] = GENERATE(table<std::string, float>({
      {cantarell, 400},
      {"opentype/cantarell/Cantarell-Thin.otf", 400},
      {"opentype/inter/Inter-BlackItalic.otf", 400},
      {"truetype/noto/NotoSerif-Regular.ttf", 400},
      {"truetype/dejavu/DejaVuSans.ttf", 400},
      {variable_inter, 100},
      {variable_inter, 400},
      {variable_inter, 650},
      {variable_inter, 900},
  }));
  CAPTURE(path, weight);
  const ReferenceFont reference(system_font(path), weight);
  const FontSet fonts = fonts_with(system_font(path));
  const std::u32string letters = reference.letters(alphabets);
  CHECK(letters.size() > 400);
  std::string misdrawn, misspaced;
  for (const char32_t c : letters) {
    const std::string letter = utf8_of({&c, 1});
    const Specimen ours(letter, {.font = "font", .size = letter_size, .weight = weight}, fonts);
    if (ours.area() < 0.5 || worst_difference(ours, reference.draw(ours)) > tolerance)
      misdrawn += letter;
    if (std::abs(ours.layout->size.x - reference.advance(c)) > 0.02) misspaced += letter;
  }
  CHECK(misdrawn == "");
  CHECK(misspaced == "");
}

TEST_CASE("every letter takes an outline, a shadow, a slant and a made bold") {
  const std::string path = GENERATE(std::string(cantarell), "truetype/dejavu/DejaVuSans.ttf");
  CAPTURE(path);
  const ReferenceFont reference(system_font(path), 400);
  const FontSet fonts = fonts_with(system_font(path));
  std::string bad_outline, bad_shadow, bad_slant, bad_bold;
  for (const char32_t c : reference.letters(alphabets)) {
    const std::string letter = utf8_of({&c, 1});
    const auto styled = [&](TextStyle style) {
      style.font = "font";
      style.size = letter_size;
      return Specimen(letter, style, fonts);
    };
    const Specimen outlined = styled({.outline_width = 3});
    if (!is_surrounded(outlined, reference.draw(outlined), 3)) bad_outline += letter;
    const Specimen shadow = styled({.color = transparent, .shadow = TextShadow{0, 0}});
    if (worst_difference(shadow, reference.draw(shadow)) > tolerance) bad_shadow += letter;
    const Specimen slanted = styled({.italic = true});
    if (worst_difference(slanted, reference.draw(slanted, 0.2)) > tolerance) bad_slant += letter;
    const double gain = styled({.bold = true}).area() / shadow.area();
    if (!(gain > 1.2 && gain < 2.6)) bad_bold += letter;
  }
  CHECK(bad_outline == "");
  CHECK(bad_shadow == "");
  CHECK(bad_slant == "");
  CHECK(bad_bold == "");
}

TEST_CASE("a round letter of a CFF2 font has its area, and its outline both edges") {
  const FontSet fonts = fonts_with(font_file(thin_cff2_font()));
  const auto ring = [](double outer, double inner) {
    return Approx(std::numbers::pi * (outer * outer - inner * inner)).epsilon(0.005);
  };
  CHECK(Specimen("o", {.font = "font", .size = 200}, fonts).area() == ring(60, 40));
  CHECK(Specimen("o", {.font = "font", .size = 200, .outline_width = 5}, fonts).area() ==
        ring(65, 35));
}

}  // namespace flipbook::test
