#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"
#include "formats/base/time.hpp"
#include "player/audio/loop_points.hpp"
#include "player/audio/sound_index.hpp"

namespace flipbook::core {

// A sound file that is ready to play. A frame is two floats, left then right. Immutable once
// loaded, so any number of voices and threads may share one.
struct Sound {
  std::shared_ptr<const FileSource> files;
  std::string path;
  int rate = 0;  // frames a second
  std::int64_t frames = 0;
  std::vector<float> held;  // the whole of a short sound, or the opening of one that streams
  LoopPoints loop;
  std::shared_ptr<const SoundIndex> index;  // so that each stream of it opens quickly

  Time length() const { return FrameRate{rate, 1}.start_of(frames); }
  std::int64_t held_frames() const { return static_cast<std::int64_t>(held.size() / 2); }
  bool streams() const { return held_frames() < frames; }
};

using LoadedSound = Result<std::shared_ptr<const Sound>>;

// Reads WAV, FLAC, Ogg Vorbis, Opus or MP3, told by content. Each call of the function that it
// returns does a little of that, and the last gives the result.
using SoundLoading = std::function<std::optional<LoadedSound>()>;
SoundLoading begin_loading_sound(std::shared_ptr<const FileSource> files, const std::string& path);

inline LoadedSound finish_loading(const SoundLoading& go_on) {
  while (true) {
    if (auto sound = go_on()) return *sound;
  }
}

inline LoadedSound load_sound(std::shared_ptr<const FileSource> files, const std::string& path) {
  return finish_loading(begin_loading_sound(std::move(files), path));
}

}  // namespace flipbook::core
