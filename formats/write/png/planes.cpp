#include "formats/write/png/planes.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

FLIPBOOK_VECTORISED
void take_channel(const std::uint8_t* rgba, int width, std::uint8_t* __restrict out) {
  for (int x = 0; x < width; ++x) out[x] = rgba[4 * x];
}

FLIPBOOK_VECTORISED
bool is_opaque(const std::uint8_t* alpha, int width) {
  std::uint8_t all = 255;
  for (int x = 0; x < width; ++x) all &= alpha[x];
  return all == 255;
}

FLIPBOOK_VECTORISED
void clear_unseen(const std::uint8_t* alpha, int width, std::uint8_t* __restrict colour) {
  for (int x = 0; x < width; ++x) colour[x] = alpha[x] == 0 ? 0 : colour[x];
}

}  // namespace

std::uint8_t* AlignedBuffer::reserve(std::size_t bytes) {
  const std::size_t needed = bytes / row_alignment + 1;
  if (needed > count_) {
    blocks_ = std::make_unique_for_overwrite<Block[]>(needed);
    count_ = needed;
  }
  return data();
}

void Planes::reset(Size size, bool alpha, int sample_bytes) {
  size_ = size;
  alpha_ = alpha;
  const std::size_t bytes = static_cast<std::size_t>(size.width) * sample_bytes;
  stride_ = static_cast<std::ptrdiff_t>((bytes + row_alignment - 1) & ~(row_alignment - 1));
  buffer_.reserve(offset(4, 0));  // a plane that is never touched costs no memory
}

std::uint8_t* Planes::add_alpha() {
  alpha_ = true;
  return row(alpha_plane, 0);
}

void Planes::assign(const Image& image) {
  reset(image.size(), !image.opaque);
  for (int y = 0; y < size_.height; ++y) {
    for (int plane = 0; plane < count(); ++plane) {
      take_channel(image.row(y) + plane, size_.width, row(plane, y));
    }
  }
}

void Planes::assign(const DeepImage& image) {
  reset(image.size(), !image.opaque, 2);
  for (int y = 0; y < size_.height; ++y) {
    for (int plane = 0; plane < count(); ++plane) {
      auto* out = reinterpret_cast<std::uint16_t*>(row(plane, y));
      for (int x = 0; x < size_.width; ++x) out[x] = image.row(y)[4 * x + plane];
    }
  }
}

void Planes::copy_to(Image& image) const {
  image.resize(size_);
  image.opaque = !alpha_;
  std::ranges::fill(image.bytes(), 255);
  for (int y = 0; y < size_.height; ++y) {
    for (int plane = 0; plane < count(); ++plane) {
      for (int x = 0; x < size_.width; ++x) image.row(y)[4 * x + plane] = row(plane, y)[x];
    }
  }
}

void clear_unseen_colour(Planes& picture, int y) {
  for (int plane = 0; plane < 3; ++plane) {
    clear_unseen(picture.row(alpha_plane, y), picture.size().width, picture.row(plane, y));
  }
}

void tidy_alpha(Planes& picture) {
  if (!picture.has_alpha()) return;
  const auto [width, height] = picture.size();
  bool opaque = true;
  for (int y = 0; y < height; ++y) {
    if (is_opaque(picture.row(alpha_plane, y), width)) continue;
    opaque = false;
    clear_unseen_colour(picture, y);
  }
  if (opaque) picture.drop_alpha();
}

}  // namespace flipbook::core
