#include "player/picture/dissolves.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "player/picture/noise.hpp"
#include "player/picture/transform.hpp"
#include "player/text/hash.hpp"

namespace flipbook::core {
namespace {

constexpr int longest_grain_side = 640;  // texels
constexpr double grain_softness = 1;     // how long one texel takes, against the first to the last

double smoothed(double share) {
  return share * share * (3 - 2 * share);
}

// From 0 to 1, with features one unit wide.
double smooth_noise(Vec2 point) {
  const int x = static_cast<int>(std::floor(point.x)), y = static_cast<int>(std::floor(point.y));
  const double across = smoothed(point.x - x);
  const auto along = [&](int row) {
    return noise_at(x, row) * (1 - across) + noise_at(x + 1, row) * across;
  };
  const double down = smoothed(point.y - y);
  return (along(y) * (1 - down) + along(y + 1) * down) / 256;
}

std::vector<std::uint8_t> grain_of(Size size) {
  std::vector<std::uint8_t> grain(static_cast<std::size_t>(size.width) * size.height);
  std::array<std::size_t, 256> counts{};
  std::uint8_t* out = grain.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      // Specks, which gather in wisps. Those are turned, to hide their grid.
      const double wisps = smooth_noise(Vec2{0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x} / 9);
      *out = static_cast<std::uint8_t>(0.4 * 256 * wisps + 0.6 * noise_at(x, y));
      ++counts[*out++];
    }
  }
  // By rank, so that as much changes in one moment as in any other.
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), std::size_t{0});
  for (std::uint8_t& turn : grain)
    turn = static_cast<std::uint8_t>(counts[turn] * 256 / grain.size());
  return grain;
}

}  // namespace

Quad Dissolves::mask(double shown, bool is_going, Size stage, bool pixel_art) {
  const int pitch = (std::max(stage.width, stage.height) - 1) / longest_grain_side + 1;
  const Size size{(stage.width - 1) / pitch + 1, (stage.height - 1) / pitch + 1};
  const double progress = snapped(is_going ? 1 - shown : shown, 256);
  const std::uint64_t id = hash_of("dissolve", size.width, size.height, progress, is_going);
  const Frame& frame = textures_.get(id, [&] {
    if (std::exchange(grain_size_, size) != size) grain_ = grain_of(size);
    std::array<Color, 256> colors;
    for (std::size_t turn = 0; turn < colors.size(); ++turn) {
      const double begun = progress * (1 + grain_softness) - static_cast<double>(turn) / 255;
      const auto come = std::lround(255 * smoothed(std::clamp(begun / grain_softness, 0.0, 1.0)));
      colors[turn] = {255, 255, 255, static_cast<std::uint8_t>(is_going ? 255 - come : come)};
    }
    Frame made{id, Image(size)};
    std::uint8_t* out = made.image.row(0);
    for (const std::uint8_t turn : grain_) {
      std::memcpy(out, &colors[turn], sizeof(Color));
      out += sizeof(Color);
    }
    const std::size_t bytes = sizeof made + made.image.bytes().size();
    return std::pair(std::move(made), bytes);
  });
  return {.frame = &frame,
          .corners = corners_of(box_of(size).scaled(pitch), {}),
          .source = {0, 0, 1.0 * size.width, 1.0 * size.height},
          .filter = pixel_art ? Filter::nearest : Filter::linear};
}

}  // namespace flipbook::core
