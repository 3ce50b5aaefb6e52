// Text set in given fonts, and painted whole.
#pragma once

#include <algorithm>
#include <cmath>

#include "player/text/raster.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

inline std::string system_font(const std::string& path) {
  return read_text("/usr/share/fonts/" + path);
}

inline std::string utf8_of(std::u32string_view text) {
  std::string out;
  for (const char32_t c : text) {
    const int more = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    out += static_cast<char>((more == 0 ? 0 : 0xff80 >> more) | c >> 6 * more);
    for (int i = more; i-- > 0;) out += static_cast<char>(0x80 | (c >> 6 * i & 63));
  }
  return out;
}

// A style names the file as "font".
inline core::Result<std::shared_ptr<const core::FontSet>> try_font(const std::string& file,
                                                                   bool as_fallback = false) {
  MemoryFiles files;
  files.put("font", file);
  const std::vector<std::string> paths{"font"};
  return load_fonts(files, paths, std::span(paths).first(as_fallback ? 1 : 0));
}

inline core::FontSet fonts_with(const std::string& file, bool as_fallback = false) {
  const auto fonts = try_font(file, as_fallback);
  REQUIRE_OK(fonts);
  return **fonts;
}

struct Specimen {
  std::shared_ptr<const core::TextLayout> layout;
  int left = 0;  // of the image, from the block's top left
  int top = 0;
  core::Image image;  // with a margin around the ink

  Specimen(std::string_view text, const core::TextStyle& style, const core::FontSet& fonts,
           core::ShownBytes shown = {}, core::TextRuns runs = {})
      : layout(std::make_shared<core::TextLayout>(
            lay_out_text(text, "en", style, fonts, {1'000'000, 1000}, runs))) {
    core::TextRaster raster(layout, style, {1, 1}, false);
    const core::Box box = raster.ink().grown(2);
    left = static_cast<int>(box.left);
    top = static_cast<int>(box.top);
    image.resize({static_cast<int>(box.right) - left, static_cast<int>(box.bottom) - top});
    if (!raster.paint(left, top, image, shown)) std::ranges::fill(image.bytes(), 0);
  }

  const std::vector<core::PlacedGlyph>& glyphs() const { return layout->lines.at(0).glyphs; }

  core::Color at(int x, int y) const {  // from the block's top left
    x -= left;
    y -= top;
    if (x < 0 || y < 0 || x >= image.size().width || y >= image.size().height)
      return core::transparent;
    const std::uint8_t* pixel = image.row(y) + 4 * x;
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
  }

  // From the first line's start, with y up.
  core::Color above_baseline(double x, double y) const {
    return at(static_cast<int>(std::floor(x)),
              static_cast<int>(std::floor(layout->lines.at(0).baseline - y)));
  }

  // The sum of its alpha, or of one premultiplied channel, in whole pixels.
  double area(int channel = 3) const {
    double sum = 0;
    const std::uint8_t* end = image.bytes().data() + image.bytes().size();
    for (const std::uint8_t* pixel = image.bytes().data(); pixel != end; pixel += 4)
      sum += (channel == 3 ? 255 : pixel[channel]) * pixel[3] / 65025.0;
    return sum;
  }
};

}  // namespace flipbook::test
