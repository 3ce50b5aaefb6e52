// In place of player/audio/. No sound can be read, and what is pulled is silence.
#include <algorithm>

#include "player/audio/audio_output.hpp"

namespace flipbook::core {

SoundLoading begin_loading_sound(std::shared_ptr<const FileSource> /*files*/,
                                 const std::string& path) {
  return [path] {
    return Error{ErrorCode::unsupported, path, "", "this player was built with FLIPBOOK_AUDIO off"};
  };
}

struct AudioOutput::State {};

AudioOutput::AudioOutput(Executor& /*executor*/, Mode /*mode*/, int /*rate*/) {}
AudioOutput::~AudioOutput() = default;
void AudioOutput::prepare() {}
void AudioOutput::send(MixCommand /*command*/) {}
void AudioOutput::sync(Time /*clock*/, bool /*paused*/) {}

void AudioOutput::pull(std::span<float> interleaved) {
  std::ranges::fill(interleaved, 0.0F);
}

std::optional<Error> AudioOutput::take_warning() {
  return std::nullopt;
}

}  // namespace flipbook::core
