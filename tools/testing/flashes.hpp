// `sceneplay check --flashes`: draws a target, and says when it flashes and what does it.
#pragma once

#include "tools/check/check.hpp"
#include "tools/check/flash_meter.hpp"
#include "tools/render/canvas.hpp"

namespace flipbook::core {

// Each gives one error for every stretch that flashes too much, and watches over the cut to
// whatever plays next.

// Of a scene or a clip. It watches on into a hold, and round a loop and out of it.
std::vector<Error> find_scene_flashes(const CheckOptions& check, const Request& request,
                                      OffscreenCanvas& canvas);

// It answers the dialogue, and plays again until it has taken every option, and each condition has
// come out both ways.
std::vector<Error> find_cutscene_flashes(const CheckOptions& check, const Request& request,
                                         OffscreenCanvas& canvas);

// Leaves one finding for a called cutscene's step: its own, or else that of its first caller.
void drop_repeats_by_callers(std::vector<Error>& findings);

// What those two share.

// A second that starts at the end, and the time to judge it.
inline constexpr Time flash_overrun = std::chrono::milliseconds(1500);

RunOptions flash_run_options(const CheckOptions& check, const Request& request);

// The pictures from `first` up to, but without, `end`.
struct Stretch {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

// Draws a run that has started, and gives its flashing in order. `is_new` is asked as the run
// reaches each picture, and may spare the drawing of one that is like the last. What lies behind a
// translucent stage is unknown, so both black and white are tried.
Result<std::vector<Flashing>> watch_flashes(Run& run, OffscreenCanvas& canvas, Size stage,
                                            bool translucent, Stretch stretch,
                                            const std::function<bool(std::int64_t)>& is_new);

// "there are more than three red flashes a second from 0 ms to 900 ms (WCAG 2.3.1); they come from
// tracks[1], tracks[2]"
std::string flashing_sentence(const Flashing& flashing, const std::vector<std::string>& sources);

}  // namespace flipbook::core
