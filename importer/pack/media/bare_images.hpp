// A PNG or a JPEG with its coded pixels as they are, and nothing else but how to show them.
#pragma once

#include "formats/image/png_file.hpp"

namespace flipbook::core::importer {

// An empty `profile` is none.
Bytes bare_png(ByteView file, const PngFile& png, ByteView profile);
Bytes bare_jpeg(ByteView file, Orientation orientation, ByteView profile);

// The numbers of an ICC profile, without its texts. Empty when it cannot be read.
Bytes bare_profile(ByteView profile);

}  // namespace flipbook::core::importer
