// The decoders behind ImageReader, besides PNG's. Each is given a Raster at its defaults. Sizes are
// upright and within the limit, and errors name no file.
#pragma once

#include "formats/image/raster.hpp"

namespace flipbook::core {

Result<Size> jpeg_size(ByteView file);
Pieces begin_jpeg(ByteView file, Raster& into);

Result<Size> bmp_size(ByteView file);
Status decode_bmp(ByteView file, Raster& into);
ByteView unwrap_bmp(ByteView file);  // the PNG or JPEG that a BMP holds, or else `file`

bool looks_like_tga(ByteView file);  // which the two below take for granted
Result<Size> tga_size(ByteView file);
Status decode_tga(ByteView file, Raster& into);

}  // namespace flipbook::core
