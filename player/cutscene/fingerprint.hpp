#pragma once

#include <cstdint>
#include <string_view>

namespace flipbook::core {

// FNV-1a. Snapshots hold these, so it must be the same on every machine and in every version.
inline std::uint64_t fingerprint_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  return hash;
}

}  // namespace flipbook::core
