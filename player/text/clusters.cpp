#include "player/text/clusters.hpp"

#include <algorithm>
#include <memory>
#include <span>

#include <hb.h>

#include "player/text/paragraph.hpp"

namespace flipbook::core {
namespace {

// The viramas and their kin that bind two consonants into one shape. Tamil's leaves them apart.
constexpr std::u16string_view linkers =
    u"\u094d\u09cd\u0a4d\u0acd\u0b4d\u0c4d\u0ccd\u0d4d\u1039\u17d2\u1a60\u1b44\u1bab\ua9c0";

// Whether `next` is of one letter with `before`, though HarfBuzz starts a cluster with it.
bool continues_letter(std::span<const std::uint32_t> before, std::uint32_t next) {
  const bool has_joiner = before.size() > 1 && before.back() == 0x200d;
  const std::uint32_t last = before[before.size() - (has_joiner ? 2 : 1)];
  if (next < 0x900) return last == '\r' && next == '\n';
  hb_unicode_funcs_t* unicode = hb_unicode_funcs_get_default();
  if (hb_unicode_script(unicode, last) != hb_unicode_script(unicode, next)) return false;
  const bool is_vowel_am = next == 0xe33 || next == 0xeb3;  // of Thai and Lao
  const bool is_later_jamo =
      (next >= 0x1160 && next <= 0x11ff) || (next >= 0xd7b0 && next <= 0xd7ff);
  const bool links =
      std::ranges::count(linkers, last) > 0 || (has_joiner && last == 0xdca);  // Sinhala
  return is_vowel_am || is_later_jamo ||
         (links &&
          hb_unicode_general_category(unicode, next) == HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER);
}

}  // namespace

// Shaped with a font that has no glyphs, so that the count is the same in every font.
std::vector<std::uint32_t> cluster_ends(std::string_view utf8) {
  if (utf8.empty()) return {};
  const std::unique_ptr<hb_face_t, void (*)(hb_face_t*)> face(
      hb_face_create(hb_blob_get_empty(), 0), hb_face_destroy);
  const std::unique_ptr<hb_font_t, void (*)(hb_font_t*)> font(hb_font_create(face.get()),
                                                              hb_font_destroy);
  const std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer(hb_buffer_create(),
                                                                    hb_buffer_destroy);
  hb_buffer_add_utf8(buffer.get(), utf8.data(), static_cast<int>(utf8.size()), 0, -1);
  hb_buffer_set_direction(buffer.get(), HB_DIRECTION_LTR);
  hb_shape(font.get(), buffer.get(), nullptr, 0);

  unsigned count = 0;
  const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
  std::vector<std::uint32_t> ends;
  for (const hb_glyph_info_t& glyph : std::span(glyphs, count)) {
    if (glyph.cluster > (ends.empty() ? 0 : ends.back())) ends.push_back(glyph.cluster);
  }
  ends.push_back(static_cast<std::uint32_t>(utf8.size()));
  return ends;
}

std::vector<std::uint32_t> letter_ends(std::string_view utf8) {
  std::vector<std::uint32_t> bytes;
  const std::vector<std::uint32_t> text = decode_utf8(utf8, &bytes);
  std::vector<std::uint32_t> ends = cluster_ends(utf8);
  std::erase_if(ends, [&](std::uint32_t end) {
    const std::size_t next = std::ranges::lower_bound(bytes, end) - bytes.begin();
    return next < text.size() && continues_letter(std::span(text).first(next), text[next]);
  });
  return ends;
}

}  // namespace flipbook::core
