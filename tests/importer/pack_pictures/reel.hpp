// Clips that a function paints, and what comes back when they are packed.
#pragma once

#include <array>
#include <cmath>
#include <numeric>

#include "formats/pack/packed_clip.hpp"
#include "importer/pack/pictures/clip_encoder.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using Rgba = std::array<int, 4>;
using Paint = std::function<Rgba(int x, int y, int picture)>;

inline int scatter(int a, int b, int c = 0) {  // 0 to 255, with no pattern
  std::uint32_t bits = a * 0x9e3779b1U ^ b * 0x85ebca77U ^ c * 0xc2b2ae3dU;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  return static_cast<int>((bits ^ bits >> 13) * 0x297a2d39U >> 24);
}

// Waves and grain, as a camera might see.
inline Rgba meadow(int x, int y) {
  const auto wave = static_cast<int>(40 * std::sin(x / 3.0) * std::cos(y / 5.0));
  const int grain = scatter(x, y) / 16;
  return {70 + wave + grain + x % 97, 120 + wave + grain, 50 + grain + y % 61, 255};
}

class Reel final : public core::ClipReader {
 public:
  Reel(core::Size picture_size, int pictures, Paint paint)
      : ClipReader(picture_size, pictures), paint_(std::move(paint)) {}

  core::Image picture(int index) const {
    core::Image image(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        for (int c = 0; const int sample : paint_(x, y, index))
          image.row(y)[4 * x + c++] = static_cast<std::uint8_t>(std::clamp(sample, 0, 255));
      }
    }
    return image;
  }
  core::Status find(std::size_t /*index*/) const override { return {}; }
  bool has_arrived(std::size_t /*first*/, std::size_t /*last*/) const override { return true; }
  std::string name(std::size_t index) const override { return std::to_string(index) + ".png"; }

  std::optional<std::size_t> broken;

 private:
  core::Status decode(std::size_t index, core::ImageReader& /*scratch*/, core::Image& into,
                      core::Neighbour /*neighbour*/) const override {
    if (index == broken) return core::Error{.file = name(index), .message = "it is broken"};
    into = picture(static_cast<int>(index));
    return {};
  }

  Paint paint_;
};

struct Packed {
  static constexpr const char* path = "clips/a/frames.fbclip";

  Packed(const Reel& reel, core::Quality quality, int threads = 2) {
    const auto made = core::importer::encode_clip(reel, quality, threads, {}, [&](auto piece) {
      bytes.insert(bytes.end(), piece.begin(), piece.end());
      return core::Status();
    });
    REQUIRE_OK(made);
    fidelity = *made;
    files.put(path, bytes);
  }

  core::Image picture(int index) const {
    const auto clip = core::packed::PackedClip::open(files, path);
    REQUIRE_OK(clip);
    core::Image image;
    REQUIRE_OK(clip->decode(index, image));
    return image;
  }

  core::Bytes bytes;
  core::importer::ClipFidelity fidelity;
  MemoryFiles files;
};

struct Region {
  int x = 0, y = 0, width = INT16_MAX, height = INT16_MAX;
};

// The differences of these channels, within as much of the region as the pictures have.
inline std::vector<int> differences(const core::Image& a, const core::Image& b, Region region = {},
                                    std::initializer_list<int> channels = {0, 1, 2}) {
  std::vector<int> all;
  for (int y = region.y; y < std::min(region.y + region.height, a.size().height); ++y) {
    for (int x = region.x; x < std::min(region.x + region.width, a.size().width); ++x) {
      for (const int c : channels)
        all.push_back(std::abs(a.row(y)[4 * x + c] - b.row(y)[4 * x + c]));
    }
  }
  return all;
}

inline int peak(const std::vector<int>& differences) {
  return std::ranges::max(differences);
}

inline double psnr(const std::vector<int>& differences) {
  const double sum =
      std::inner_product(differences.begin(), differences.end(), differences.begin(), 0.0);
  return 10 * std::log10(255.0 * 255 * static_cast<double>(differences.size()) / sum);
}

}  // namespace flipbook::test
