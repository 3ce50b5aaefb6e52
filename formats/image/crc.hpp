// The CRC-32 of PNG, ZIP and packed clips.
#pragma once

#include <cstdint>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

std::uint32_t crc32_of(ByteView bytes, std::uint32_t so_far = 0);

// How it is found in WebAssembly, which lacks the instructions that libdeflate is quick with.
std::uint32_t folded_crc32_of(ByteView bytes, std::uint32_t so_far = 0);

}  // namespace flipbook::core
