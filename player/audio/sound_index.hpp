#pragma once

#include <cstdint>

namespace flipbook::core {

// What it takes a reading of the whole file to learn. Every decoder of that file can share it.
struct SoundIndex {
  std::int64_t file_size = 0;

  virtual ~SoundIndex() = default;
};

}  // namespace flipbook::core
