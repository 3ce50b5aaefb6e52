// What the player makes of a sound file.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "formats/base/file_source.hpp"
#include "importer/footage/observer.hpp"
#include "player/audio/loop_points.hpp"

namespace flipbook::core::importer {

struct SoundFile {
  const FileSource& files;
  const std::string& path;
  const Observer& observer;
};

struct Hearing {
  int rate = 0;
  bool is_mono = false;
  std::int64_t frames = 0;
  LoopPoints loop;             // as the file states it, so it may end past the last frame
  std::uint32_t checksum = 0;  // of the samples
  float peak = 0;
  int bits = 16;    // 16 or 24 where whole numbers hold every sample, or else 32 for floats
  float click = 0;  // the height of the step where a loop starts over

  bool same_timing(const Hearing& other) const;
  bool same_sound(const Hearing& other) const {
    return same_timing(other) && checksum == other.checksum;
  }
};

// Decodes all of it.
Result<Hearing> hear(const SoundFile& sound);

// Decodes all of it again, and gives it out in pieces of interleaved stereo.
Status play_through(const SoundFile& sound, const Hearing& heard,
                    const std::function<void(std::span<const float>)>& take);

}  // namespace flipbook::core::importer
