// The decoders behind ImageReader, besides PNG's. Their errors name no file.
#pragma once

#include <string>

#include "formats/image/raster.hpp"

namespace flipbook::core {

inline Error of_file(const std::string& path, Error error) {
  error.file = path;
  return error;
}

std::optional<Size> still_size(ByteView file);
Status decode_still(ByteView file, Raster& into);

}  // namespace flipbook::core
