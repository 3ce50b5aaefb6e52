// What the searches for flashing in scenes and in cutscenes share.
#pragma once

#include "tools/check/check.hpp"
#include "tools/check/flash_meter.hpp"
#include "tools/render/canvas.hpp"

namespace flipbook::core {

// A second that starts at the end, and the time to judge it.
inline constexpr Time flash_overrun = std::chrono::milliseconds(1500);

RunOptions flash_run_options(const CheckOptions& check, const Request& request);

// Draws a run for the meter, from the picture numbered `first` on.
class FlashWatch {
 public:
  // What lies behind a translucent stage is unknown, so both black and white are tried.
  FlashWatch(Canvas& canvas, Size stage, bool translucent, std::int64_t first);

  Status look(Run& run);  // takes the next picture
  void look_again();      // the same, for one that is known to be like the last

  std::vector<Flashing> found() const;  // in order

 private:
  Canvas& canvas_;
  Size size_;
  std::int64_t first_;
  std::vector<FlashMeter> meters_;
  Image image_;
};

// "there are more than three red flashes a second from 0 ms to 900 ms (WCAG 2.3.1); they come from
// tracks[1], tracks[2]"
std::string flashing_sentence(const Flashing& flashing, const std::vector<std::string>& sources);

}  // namespace flipbook::core
