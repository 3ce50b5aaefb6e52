#include "player/audio/audio_output.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "player/audio/live_mix.hpp"
#include "player/audio/sound_device.hpp"

namespace flipbook::core {

struct AudioOutput::State {
  Executor& executor;
  Mode mode;
  int rate;
  Mailbox mailbox{/*exact=*/mode == Mode::offline};
  std::vector<MixCommand> unposted;

  std::unique_ptr<SoundDevice> device;
  std::optional<LiveMix> live;
  std::optional<Mixer> offline;
  std::int64_t last_pulled = 0, position = 0;  // frames: one for each of those two
  std::optional<std::int64_t> queued;          // frames, once the game revises its queue

  void render_offline(std::span<float> interleaved) {
    MixUpdate update;
    mailbox.collect(update);
    for (const MixCommand& command : update.commands) apply_command(command, *offline);
    offline->mix(position, interleaved);
    position += std::ssize(interleaved) / 2;
    for (Error& failure : offline->take_failures()) mailbox.warn(std::move(failure));
  }
};

AudioOutput::AudioOutput(Executor& executor, Mode mode, int rate)
    : state_(new State{executor, mode, rate}) {
  if (mode == Mode::offline) state_->offline.emplace(rate);
  if (mode == Mode::pull)
    state_->live.emplace(state_->mailbox, rate, Streaming{&executor, /*waits=*/false});
}

AudioOutput::~AudioOutput() = default;

void AudioOutput::prepare() {
  if (state_->mode != Mode::device || state_->device) return;
  state_->device = SoundDevice::start(state_->mailbox, state_->rate, state_->executor);
}

void AudioOutput::send(MixCommand command) {
  if (std::holds_alternative<StartSound>(command)) prepare();
  state_->unposted.push_back(std::move(command));
  if (state_->offline) sync({}, false);
}

void AudioOutput::sync(Time clock, bool paused) {
  state_->mailbox.post(state_->unposted, {clock, paused});
  if (state_->device) state_->device->update();
}

void AudioOutput::pull(std::span<float> interleaved) {
  std::ranges::fill(interleaved, 0.0F);
  const std::int64_t frames = std::ssize(interleaved) / 2;
  interleaved = interleaved.first(2 * frames);
  if (state_->offline) {
    state_->render_offline(interleaved);
  } else if (state_->live) {
    if (state_->queued) {
      *state_->queued += frames;
    } else {
      state_->live->listen({}, std::exchange(state_->last_pulled, frames));
    }
    state_->live->render(interleaved);
  }
}

bool AudioOutput::revise(std::size_t queued, std::size_t delay) {
  if (!state_->live) return false;
  const auto frames = [](std::size_t count) -> std::int64_t {
    return std::min<std::size_t>(count, INT32_MAX);
  };
  const std::int64_t played = state_->queued.value_or(0) - frames(queued);
  const bool outdated =
      state_->live->revise(frames(queued), frames(delay), std::max<std::int64_t>(played, 0));
  state_->queued = frames(outdated ? delay : queued);
  return outdated;
}

std::optional<Error> AudioOutput::take_warning() {
  return state_->mailbox.take_warning();
}

}  // namespace flipbook::core
