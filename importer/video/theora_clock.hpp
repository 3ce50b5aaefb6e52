// An Ogg page tells when its last picture ends. FFmpeg counts on from the page before, so where
// frame numbers were skipped, it would show the pictures after the gap too early.
#pragma once

#include <optional>

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// For one Theora stream in an Ogg file.
class TheoraClock {
 public:
  // Is shown each packet in turn. It leaves the read position of `file` where it was.
  void restamp(AVPacket& packet, const AVStream& stream, AVIOContext& file);

 private:
  void read_page(const AVPacket& first, const AVStream& stream, AVIOContext& file);

  std::optional<std::uint32_t> serial_;  // of the link that the stream's header describes
  std::int64_t page_ = -1;               // its place in the file
  std::int64_t skipped_ = 0;             // frames, just before it
  std::int64_t end_ = 0;                 // the frame after its last
};

}  // namespace flipbook::core::importer
