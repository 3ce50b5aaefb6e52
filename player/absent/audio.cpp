// In place of player/audio/. A sound has a length and no samples, and what is pulled is silence.
#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/absent/sound_length.hpp"
#include "player/audio/audio_output.hpp"

namespace flipbook::core {

SoundLoading begin_loading_sound(std::shared_ptr<const FileSource> files, const std::string& path) {
  return [files = std::move(files), path]() -> LoadedSound {
    const auto size = files->size(path);
    if (!size) return size.error();
    FileCursor file(*files, path, static_cast<std::int64_t>(*size));
    const auto [rate, frames] = stated_length(file);
    if (file.failure()) return *file.failure();
    if (rate == 0 || frames / rate > max_scene_duration / std::chrono::seconds(1))
      return Error{ErrorCode::unsupported, path, "",
                   "its length cannot be told with FLIPBOOK_AUDIO off"};
    return std::make_shared<const Sound>(Sound{files, path, static_cast<int>(rate), frames});
  };
}

struct AudioOutput::State {};

AudioOutput::AudioOutput(Executor& /*executor*/, Mode /*mode*/, int /*rate*/) {}
AudioOutput::~AudioOutput() = default;
void AudioOutput::prepare() {}
void AudioOutput::send(MixCommand /*command*/) {}  // NOLINT(performance-unnecessary-value-param)
void AudioOutput::sync(Time /*clock*/, bool /*paused*/) {}

void AudioOutput::pull(std::span<float> interleaved) {
  std::ranges::fill(interleaved, 0.0F);
}

bool AudioOutput::revise(std::size_t /*queued*/, std::size_t /*delay*/) {
  return false;
}

std::optional<Error> AudioOutput::take_warning() {
  return std::nullopt;
}

}  // namespace flipbook::core
