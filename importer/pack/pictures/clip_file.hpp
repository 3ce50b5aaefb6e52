// Writes a packed clip's file from front to back.
#pragma once

#include "importer/pack/pictures/clip_encoder.hpp"

namespace flipbook::core::importer {

class ClipFile {
 public:
  explicit ClipFile(const ByteSink& write) : write_(write) {}

  Status begin(Size size, std::uint32_t pictures);
  Status add_layer(std::uint32_t first, std::uint32_t pictures, ByteView layer);  // by `first`
  Status finish();

 private:
  const ByteSink& write_;
  std::uint32_t header_checksum_ = 0;
  std::uint32_t layers_ = 0;
  Bytes index_;
};

}  // namespace flipbook::core::importer
