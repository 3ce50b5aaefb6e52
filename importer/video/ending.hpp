// Some demuxers take the end of a broken-off file for the end of the recording. The bytes tell.
#pragma once

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Whether a GIF, Ogg, AVI or Windows Media file stops before its format says that it ends.
// It moves the read position, so nothing can be demuxed afterwards.
bool lacks_its_ending(AVFormatContext& format);

}  // namespace flipbook::core::importer
