#include "player/audio/sound.hpp"

#include "formats/base/limits.hpp"
#include "player/audio/decoder.hpp"
#include "player/audio/sound_stream.hpp"

namespace flipbook::core {
namespace {

constexpr std::int64_t most_held_frames = 4 * mebibyte / (2 * sizeof(float));
// With its opening at hand, a long sound can start at once.
constexpr std::int64_t opening_frames = 2 * SoundStream::chunk_frames;

}  // namespace

Result<std::shared_ptr<const Sound>> load_sound(std::shared_ptr<const FileSource> files,
                                                const std::string& path) {
  Sound sound{std::move(files), path};
  auto decoder = Decoder::open(*sound.files, path);
  if (!decoder) return decoder.error();
  sound.rate = decoder->rate();
  const std::optional<std::int64_t> stated = decoder->measure();
  if (stated && *stated > FrameRate{sound.rate, 1}.index_at(max_scene_duration)) {
    return Error{ErrorCode::limit, path, "", "the sound is longer than the limit of 24 hours"};
  }

  // A long sound of known length is read no further than its opening. Any other is counted.
  const bool known_long = stated && *stated > most_held_frames;
  std::vector<float> chunk(2 * SoundStream::chunk_frames);
  while (!known_long || sound.frames < opening_frames) {
    const auto count = decoder->read(sound.frames, chunk);
    if (!count) return count.error();
    sound.frames += *count;
    if (sound.frames <= most_held_frames) {
      sound.held.insert(sound.held.end(), chunk.begin(), chunk.begin() + 2 * *count);
    }
    if (*count < SoundStream::chunk_frames) break;
  }
  if (known_long && sound.frames == opening_frames) sound.frames = *stated;
  if (sound.streams()) sound.held.resize(2 * opening_frames);
  sound.held.shrink_to_fit();
  // Unusable loop points are no reason for silence, and `check` names them.
  if (const auto loop = decoder->loop_points(sound.frames)) sound.loop = *loop;
  if (sound.streams()) sound.index = decoder->index();
  return std::make_shared<const Sound>(std::move(sound));
}

}  // namespace flipbook::core
