// The pipeline: decode in order, then convert, encode and store on every core.
#pragma once

#include "importer/job.hpp"

namespace flipbook::core::importer {

struct BakedFrames {
  std::vector<std::size_t> files;  // for each frame, the frame whose file it shows
  std::int64_t distinct = 0;
  bool alpha = false;
};

// Takes the PNG of one frame. Any thread may call it, in any order.
using FrameSink = std::function<Status(std::size_t frame, std::span<const std::uint8_t> png)>;

// Encodes `pictures` (never falling) as frames 0, 1, and so on. With `dedupe`, a frame that repeats
// an earlier one does not reach the sink. The result is the same on any number of threads.
Result<BakedFrames> encode_frames(const Job& job, std::span<const std::size_t> pictures,
                                  bool dedupe, const std::string& label, const FrameSink& sink,
                                  const Observer& observer);

}  // namespace flipbook::core::importer
