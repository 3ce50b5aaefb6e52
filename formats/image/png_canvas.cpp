
#include <algorithm>

#include "formats/image/png.hpp"
#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

// `to` has alpha, and `from` may have.
template <class Sample>
void draw_patch_row(const Raster& patch, const std::uint8_t* from, bool blends, std::uint8_t* to) {
  constexpr std::uint64_t full = full_sample<Sample>;
  const int colours = patch.colours(), channels = patch.channels();
  for (int x = 0; x < patch.size.width; ++x) {
    const std::uint64_t alpha = channels > colours ? load_sample<Sample>(from, colours) : full;
    const std::uint64_t below = blends ? load_sample<Sample>(to, colours) : 0;
    if (alpha == full || below == 0) {
      std::memcpy(to, from, colours * sizeof(Sample));
      store_sample<Sample>(to, colours, alpha);
    } else if (alpha > 0) {
      const std::uint64_t new_part = alpha * full, old_part = (full - alpha) * below;
      const std::uint64_t both = new_part + old_part;
      for (int c = 0; c < colours; ++c) {
        const std::uint64_t sum =
            load_sample<Sample>(from, c) * new_part + load_sample<Sample>(to, c) * old_part;
        store_sample<Sample>(to, c, (sum + both / 2) / both);
      }
      store_sample<Sample>(to, colours, (both + full / 2) / full);
    }
    from += channels * sizeof(Sample);
    to += (colours + 1) * sizeof(Sample);
  }
}

}  // namespace

Status PngCanvas::draw_up_to(const PngFile& png, std::size_t index, FastPngDecoder& fast) {
  if (drawn_ == 0 || index + 1 < drawn_) {
    // The default image is as large as the canvas, so its data vouches for the size.
    if (Status checked = check_png_frame(png, png.still); !checked) return checked;
    picture_ = {.size = png.header.size,
                .model = png.header.model(),
                .alpha = AlphaKind::straight,
                .sample_bytes = png.header.depth == 16 ? 2 : 1};
    picture_.allocate();
    drawn_ = 0;
  }
  for (; drawn_ <= index; ++drawn_) {
    const PngFrame& frame = png.frames[drawn_];
    if (Status decoded = decode_png_frame(png, frame, fast, patch_); !decoded) return decoded;
    if (drawn_ > 0) dispose(png.frames[drawn_ - 1]);
    draw(frame);
  }
  return {};
}

std::span<std::uint8_t> PngCanvas::row_under(const PngFrame& frame, int y) {
  const std::size_t pixel_bytes = picture_.channels() * picture_.sample_bytes;
  return {picture_.row(frame.y + y) + pixel_bytes * frame.x, pixel_bytes * frame.size.width};
}

void PngCanvas::dispose(const PngFrame& frame) {
  for (int y = 0; y < frame.size.height; ++y) {
    const std::span row = row_under(frame, y);
    if (frame.dispose == PngDispose::clear) std::ranges::fill(row, 0);
    if (frame.dispose == PngDispose::restore) {
      std::copy_n(&covered_[row.size() * y], row.size(), row.begin());
    }
  }
}

void PngCanvas::draw(const PngFrame& frame) {
  const auto draw_row =
      picture_.sample_bytes == 1 ? draw_patch_row<std::uint8_t> : draw_patch_row<std::uint16_t>;
  covered_.clear();
  for (int y = 0; y < frame.size.height; ++y) {
    const std::span row = row_under(frame, y);
    if (frame.dispose == PngDispose::restore) {
      covered_.insert(covered_.end(), row.begin(), row.end());
    }
    draw_row(patch_, patch_.row(y), frame.blends, row.data());
  }
}

}  // namespace flipbook::core
