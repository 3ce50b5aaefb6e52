#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/base/file_source.hpp"

namespace flipbook::core::importer {

inline ByteView as_bytes(std::string_view letters) {
  return {reinterpret_cast<const std::uint8_t*>(letters.data()), letters.size()};
}

inline std::string low_byte_first(std::uint64_t number, int count) {
  std::string bytes;
  for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

inline std::string high_byte_first(std::uint64_t number, int count) {
  const std::string bytes = low_byte_first(number, count);
  return {bytes.rbegin(), bytes.rend()};
}

}  // namespace flipbook::core::importer
