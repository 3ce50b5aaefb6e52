#pragma once

#include <cstdint>

namespace flipbook::core {

// From 0 to 255, unrelated from one point to the next, and the same on every machine.
inline std::uint32_t noise_at(int x, int y) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(x) * 0x9e3779b1U + static_cast<std::uint32_t>(y) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return ((bits ^ (bits >> 13)) * 0xc2b2ae35U) >> 24;
}

}  // namespace flipbook::core
