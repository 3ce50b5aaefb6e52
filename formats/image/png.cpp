#include "formats/image/png.hpp"

#include <algorithm>

#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

template <class Sample>
void widen_range(Raster& raster) {
  constexpr std::int64_t step = sizeof(Sample) == 1 ? 1 : 256;
  constexpr std::int64_t black = 16 * step, range = 219 * step, white = full_sample<Sample>;
  const std::size_t channels = raster.channels(), colours = raster.colours();
  for (std::size_t i = 0; i < raster.samples.size() / sizeof(Sample); ++i) {
    if (i % channels >= colours) continue;
    const std::int64_t level = load_sample<Sample>(raster.samples.data(), i) - black;
    store_sample<Sample>(raster.samples.data(), i,
                         (std::clamp<std::int64_t>(level, 0, range) * white + range / 2) / range);
  }
}

}  // namespace

Status check_png_frame(const PngFile& png, const PngFrame& frame) {
  if (!png.damage.empty()) return damaged_png(png.damage);
  constexpr std::uint64_t tightest_deflate = 1032;
  std::uint64_t deflated = 0;
  for (const ByteView piece : frame.deflated) deflated += piece.size();
  const std::uint64_t bits = png.header.channels() * png.header.depth;
  if (bits * frame.size.width * frame.size.height <= 8 * deflated * tightest_deflate) return {};
  return damaged_png(png.ended ? "pixels are missing" : "the file is cut short");
}

Status decode_png_frame(const PngFile& png, const PngFrame& frame, FastPngDecoder& fast,
                        Raster& into) {
  if (Status checked = check_png_frame(png, frame); !checked) return checked;
  into.reset();
  return fast.decode(png, frame, into) ? Status() : decode_any_png(png, frame, into);
}

void describe_png_raster(const PngFile& png, const PngColours& colours, Raster& raster) {
  raster.profile = colours.profile;
  raster.hdr = colours.hdr;
  raster.orientation = png.orientation;
  if (!colours.narrow_range) return;
  (raster.sample_bytes == 1 ? widen_range<std::uint8_t> : widen_range<std::uint16_t>)(raster);
}

Status decode_png(const PngFile& png, FastPngDecoder& fast, Raster& into) {
  Flaws flaws = png.flaws;
  const PngColours colours = png_colours(png, flaws);
  if (png.still_is_first) {
    if (Status decoded = decode_png_frame(png, png.still, fast, into); !decoded) return decoded;
  } else {
    PngCanvas canvas;
    if (Status drawn = canvas.draw_up_to(png, 0, fast); !drawn) return drawn;
    into = canvas.picture();
  }
  describe_png_raster(png, colours, into);
  into.flaws = std::move(flaws);
  return {};
}

}  // namespace flipbook::core
