#include "formats/image/gunzip.hpp"

#include <new>
#include <stdexcept>

#include <libdeflate.h>

namespace flipbook::core {

std::span<const std::uint8_t> gunzip(std::span<const std::uint8_t> stream,
                                     std::span<std::uint8_t> room) {
  libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
  if (inflater == nullptr) throw std::bad_alloc();
  const libdeflate_result result = libdeflate_gzip_decompress(
      inflater, stream.data(), stream.size(), room.data(), room.size(), nullptr);
  libdeflate_free_decompressor(inflater);
  if (result != LIBDEFLATE_SUCCESS) throw std::logic_error("a built-in file is damaged");
  return room;
}

}  // namespace flipbook::core
