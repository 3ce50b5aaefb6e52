// The 8-bit and 16-bit samples of a Raster, which holds both as bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

namespace flipbook::core {

template <class Sample>
inline constexpr std::uint32_t full_sample = std::numeric_limits<Sample>::max();

template <class Sample>
Sample load_sample(const std::uint8_t* samples, std::size_t index) {
  Sample value = 0;
  std::memcpy(&value, samples + index * sizeof value, sizeof value);
  return value;
}

template <class Sample>
void store_sample(std::uint8_t* samples, std::size_t index, std::uint64_t value) {
  const auto sample = static_cast<Sample>(value);
  std::memcpy(samples + index * sizeof sample, &sample, sizeof sample);
}

// From a scale of 0 to `from` onto one of 0 to `to`, rounded.
inline std::uint32_t rescale(std::uint64_t value, std::uint64_t from, std::uint64_t to) {
  return static_cast<std::uint32_t>((value * to + from / 2) / from);
}

inline bool alpha_is_all_zero(std::span<const std::uint8_t> rgba) {
  for (std::size_t i = 3; i < rgba.size(); i += 4) {
    if (rgba[i] != 0) return false;
  }
  return true;
}

inline void make_opaque(std::span<std::uint8_t> rgba) {
  for (std::size_t i = 3; i < rgba.size(); i += 4) rgba[i] = 0xff;
}

}  // namespace flipbook::core
