// From footage and options to exactly which picture each frame shows, and at what size.
#pragma once

#include "importer/options.hpp"

namespace flipbook::core::importer {

struct Plan {
  Framing framing;
  FrameRate fps;
  Stretch stretch;                    // its length is the clip's
  std::vector<std::size_t> pictures;  // of the footage, for each frame; never falling
  std::vector<Time> durations;        // for each frame; none when they all last 1/fps
  bool ends_early = false;            // the trim asked for more than there is

  std::int64_t frames() const { return std::ssize(pictures); }
  Time start_of(std::int64_t frame) const;
};

// Errors carry only a message.
Result<Plan> make_plan(const Footage& footage, const Project& project, const BakeOptions& options);

Size at_width(Size size, int width);  // of the same shape, in whole pixels, at least one

}  // namespace flipbook::core::importer
