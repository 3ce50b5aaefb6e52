// Some demuxers take the end of a broken-off file for the end of the recording. The bytes tell.
#pragma once

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Whether a GIF, Ogg, AVI or Windows Media file stops before its format says that it ends.
// It moves the read position, so nothing can be demuxed afterwards.
bool lacks_its_ending(AVFormatContext& format);

// How many empty blocks of its track follow the Matroska block whose data is at `block` and holds a
// packet of `size` bytes. FFmpeg drops them. It moves the read position likewise.
std::int64_t count_empty_blocks(AVIOContext& file, std::int64_t block, int size);

}  // namespace flipbook::core::importer
