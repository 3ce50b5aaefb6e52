#include "player/audio/sound.hpp"

#include "formats/base/limits.hpp"
#include "player/audio/decoder.hpp"
#include "player/audio/sound_stream.hpp"

namespace flipbook::core {
namespace {

constexpr std::int64_t most_held_frames = 4 * mebibyte / (2 * sizeof(float));
// With its opening at hand, a long sound can start at once.
constexpr std::int64_t opening_frames = 2 * SoundStream::chunk_frames;

struct SoundInHand {
  Sound sound;
  std::optional<Decoder> decoder;
  std::optional<std::int64_t> stated;  // frames
  std::vector<float> chunk = std::vector<float>(2 * SoundStream::chunk_frames);

  std::optional<LoadedSound> open() {
    auto opened = Decoder::open(*sound.files, sound.path);
    if (!opened) return opened.error();
    sound.rate = decoder.emplace(std::move(*opened)).rate();
    stated = decoder->measure();
    if (stated <= FrameRate{sound.rate, 1}.index_at(max_scene_duration)) return std::nullopt;
    return Error{ErrorCode::limit, sound.path, "",
                 "the sound is longer than the limit of 24 hours"};
  }

  // A long sound of known length is read no further than its opening. Any other is counted.
  std::optional<LoadedSound> read_chunk() {
    const auto count = decoder->read(sound.frames, chunk);
    if (!count) return count.error();
    sound.frames += *count;
    if (sound.frames <= most_held_frames)
      sound.held.insert(sound.held.end(), chunk.begin(), chunk.begin() + 2 * *count);
    if (stated > most_held_frames && sound.frames == opening_frames) {
      sound.frames = *stated;
    } else if (*count == SoundStream::chunk_frames) {
      return std::nullopt;
    }
    if (sound.streams()) sound.held.resize(2 * opening_frames);
    sound.held.shrink_to_fit();
    // Unusable loop points are no reason for silence, and `check` names them.
    if (const auto loop = decoder->loop_points(sound.frames)) sound.loop = *loop;
    if (sound.streams()) sound.index = decoder->index();
    return std::make_shared<const Sound>(std::move(sound));
  }
};

}  // namespace

SoundLoading begin_loading_sound(std::shared_ptr<const FileSource> files, const std::string& path) {
  return [work = std::make_shared<SoundInHand>(Sound{std::move(files), path})] {
    return work->decoder ? work->read_chunk() : work->open();
  };
}

}  // namespace flipbook::core
