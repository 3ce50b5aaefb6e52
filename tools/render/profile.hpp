// `sceneplay profile`: what a target costs when it plays in real time.
#pragma once

#include "tools/render/run.hpp"

namespace flipbook::core {

struct Spread {
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

Spread spread_of(std::vector<double> samples);  // by nearest rank

struct Profile {
  double first_frame_ms = 0;  // from `play` until it is drawn
  double load_ms = 0;
  std::uint64_t resident_bytes = 0;  // peak, of frames
  std::uint64_t frames = 0;          // drawn
  std::uint64_t late_frames = 0;
  Spread update_ms;
  Spread draw_ms;  // until the GPU has finished
};

// Nothing when the target does not load.
std::optional<Profile> profile(const RunOptions& options, std::optional<Size> size,
                               Diagnostics& diagnostics);

Json profile_json(const Profile& profile);
std::string profile_text(const Profile& profile);

}  // namespace flipbook::core
