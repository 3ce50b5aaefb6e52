#include "player/text/clusters.hpp"

#include <algorithm>
#include <memory>
#include <span>

#include <hb.h>

namespace flipbook::core {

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

}  // namespace flipbook::core
