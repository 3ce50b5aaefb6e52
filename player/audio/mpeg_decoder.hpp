// All that a library does for an MP3. It is in system/ or in miniaudio/.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "formats/base/error.hpp"
#include "player/audio/mpeg_frames.hpp"

namespace flipbook::core {

class MpegDecoder {
 public:
  using Samples = std::array<float, 2304>;  // interleaved

  // For `first`, and the frames like it that follow. An error names no file.
  static Result<std::unique_ptr<MpegDecoder>> open(const MpegFrame& first);
  virtual ~MpegDecoder() = default;

  // False when it is damaged, or needs bytes of earlier frames that were not given.
  virtual bool decode(const MpegFrame& frame, std::string_view bytes, Samples& samples) = 0;
};

}  // namespace flipbook::core
