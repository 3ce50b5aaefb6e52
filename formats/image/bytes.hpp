// Numbers in files. Those that take a pointer trust the caller to have checked the length.
#pragma once

#include <algorithm>
#include <cstdint>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

inline std::uint16_t big_endian_16(const std::uint8_t* bytes) {
  return static_cast<std::uint16_t>(bytes[0] << 8 | bytes[1]);
}

inline std::uint32_t big_endian_32(const std::uint8_t* bytes) {
  return std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

inline std::uint32_t little_endian(const std::uint8_t* bytes, std::size_t count) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < count; ++i) value |= std::uint32_t{bytes[i]} << 8 * i;
  return value;
}

// As much of the range as there is.
inline ByteView part_of(ByteView bytes, std::uint64_t at, std::uint64_t count = UINT64_MAX) {
  if (at >= bytes.size()) return {};
  return bytes.subspan(at, std::min<std::uint64_t>(count, bytes.size() - at));
}

// 0 past the end.
inline std::uint32_t little_endian_at(ByteView bytes, std::uint64_t at, std::size_t count) {
  const ByteView part = part_of(bytes, at, count);
  return little_endian(part.data(), part.size());
}

}  // namespace flipbook::core
