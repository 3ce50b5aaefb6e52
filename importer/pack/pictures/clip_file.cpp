#include "importer/pack/pictures/clip_file.hpp"

#include "formats/pack/packed_clip.hpp"

namespace flipbook::core::importer {
namespace {

void append_words(std::initializer_list<std::uint32_t> words, Bytes& to) {
  for (const std::uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8)
      to.push_back(static_cast<std::uint8_t>(word >> shift));
  }
}

}  // namespace

Status ClipFile::begin(Size size, std::uint32_t pictures) {
  Bytes header(packed::clip_signature.begin(), packed::clip_signature.end());
  append_words({packed::clip_version, static_cast<std::uint32_t>(size.width),
                static_cast<std::uint32_t>(size.height), pictures},
               header);
  header_checksum_ = packed::checksum_of(header);
  return write_(header);
}

Status ClipFile::add_layer(std::uint32_t first, std::uint32_t pictures, ByteView layer) {
  ++layers_;
  append_words(
      {first, pictures, static_cast<std::uint32_t>(layer.size()), packed::checksum_of(layer)},
      index_);
  return write_(layer);
}

Status ClipFile::finish() {
  append_words({layers_, packed::checksum_of(index_, header_checksum_)}, index_);
  return write_(index_);
}

}  // namespace flipbook::core::importer
