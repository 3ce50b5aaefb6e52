// The player's sound, and where it goes.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "player/audio/sound.hpp"
#include "player/platform/executor.hpp"
#include "player/timeline/sound_command.hpp"

namespace flipbook::core {

struct StartSound {
  StartVoice command;
  std::shared_ptr<const Sound> sound;
};

struct SetVolume {
  Bus bus = Bus::music;
  double volume = 1;
};

using MixCommand = std::variant<StartSound, StopVoice, SteerVoice, SetVolume>;

// Every method belongs to the game's thread, except `pull` and `revise`, which one other thread may
// call meanwhile. None of the others waits for it or reads a file.
class AudioOutput {
 public:
  enum class Mode {
    device,   // plays on the default device
    pull,     // the game's audio thread takes the samples, which follow the clock
    offline,  // `pull` gives every sample from time 0 on, and waits for files
  };

  // 8,000 to 384,000 frames a second. Long sounds are read ahead on `executor`.
  AudioOutput(Executor& executor, Mode mode, int rate = 48'000);
  ~AudioOutput();

  // Begins to open the device, which otherwise happens at the first sound. Call it when a scene
  // with sound begins to load, so that the opening of its first sound is heard.
  void prepare();

  // Offline it acts at the next `pull`. Live, all act together at the next `sync`.
  void send(MixCommand command);

  // Call it at the end of each update, with the player's clock.
  void sync(Time clock, bool paused);

  // Overwrites `interleaved` with stereo frames, unclipped. Silence in device mode.
  void pull(std::span<float> interleaved);
  // As flipbook_revise_audio. Always false but in pull mode.
  bool revise(std::size_t queued, std::size_t delay);

  // Each is given once: there is no device, or a streamed file could not be read.
  std::optional<Error> take_warning();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flipbook::core
