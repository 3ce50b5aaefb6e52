#pragma once

#include "importer/video/picture_reader.hpp"

namespace flipbook::core::importer {

// The first field of `window.current` as a whole picture, by FFmpeg's bwdif. It depends on the
// window alone, so pictures can be done in any order and on any thread. Changes the window's
// frames' tags.
Result<FramePtr> deinterlace(PictureWindow& window);

}  // namespace flipbook::core::importer
