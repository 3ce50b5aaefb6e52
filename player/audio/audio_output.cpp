#include "player/audio/audio_output.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "player/audio/device_thread.hpp"
#include "player/audio/live_mix.hpp"
#include "player/audio/offline_mix.hpp"

namespace flipbook::core {

struct AudioOutput::State {
  Executor& executor;
  Mode mode;
  int rate;
  Mailbox mailbox;
  std::vector<MixCommand> unposted;

  std::thread device;
  std::optional<LiveMix> live;
  std::optional<OfflineMix> offline;
  std::int64_t last_pulled = 0;  // frames

  template <class Command>
  void send(const Command& command) {
    if (offline) {
      offline->send(command);
    } else {
      unposted.emplace_back(command);
    }
  }
};

AudioOutput::AudioOutput(Executor& executor, Mode mode, int rate)
    : state_(new State{executor, mode, rate}) {
  if (mode == Mode::offline) state_->offline.emplace(rate);
  if (mode == Mode::pull)
    state_->live.emplace(state_->mailbox, rate, Streaming{&executor, /*waits=*/false});
}

AudioOutput::~AudioOutput() {
  state_->mailbox.close();
  if (state_->device.joinable()) state_->device.join();
}

void AudioOutput::prepare() {
  if (state_->mode != Mode::device || state_->device.joinable()) return;
  state_->device = std::thread(play_on_device, std::ref(state_->mailbox), state_->rate,
                               std::ref(state_->executor));
}

void AudioOutput::start(const StartVoice& command, std::shared_ptr<const Sound> sound) {
  prepare();
  state_->send(StartSound{command, std::move(sound)});
}

void AudioOutput::stop(const StopVoice& command) {
  state_->send(command);
}

void AudioOutput::set_volume(Bus bus, double volume) {
  state_->send(SetVolume{bus, volume});
}

void AudioOutput::sync(Time clock, bool paused) {
  if (!state_->offline) state_->mailbox.post(state_->unposted, {clock, paused});
}

void AudioOutput::pull(std::span<float> interleaved) {
  std::ranges::fill(interleaved, 0.0F);
  const std::int64_t frames = std::ssize(interleaved) / 2;
  interleaved = interleaved.first(2 * frames);
  if (state_->offline) {
    state_->offline->render(interleaved);
  } else if (state_->live) {
    state_->live->listen({}, std::exchange(state_->last_pulled, frames));
    state_->live->render(interleaved);
  }
}

std::optional<Error> AudioOutput::take_warning() {
  return state_->offline ? state_->offline->take_warning() : state_->mailbox.take_warning();
}

}  // namespace flipbook::core
