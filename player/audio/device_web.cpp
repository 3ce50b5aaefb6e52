// The sound device of a game that is built with Emscripten. It has no thread: each update feeds it.
#include <chrono>
#include <vector>

#include "player/audio/device_feeder.hpp"
#include "player/audio/sound_device.hpp"

// In device_web.js.
extern "C" {
int flipbook_speaker_open(int rate);
void flipbook_speaker_close(int speaker);
int flipbook_speaker_is_running(int speaker);
int flipbook_speaker_waiting(int speaker);
void flipbook_speaker_play(int speaker, const float* interleaved, int frames);
void flipbook_speaker_clear(int speaker);
}

namespace flipbook::core {
namespace {

class WebAudioStream final : public DeviceStream {
 public:
  explicit WebAudioStream(int rate) : rate_(rate), speaker_(flipbook_speaker_open(rate)) {}
  ~WebAudioStream() override {
    if (is_open()) flipbook_speaker_close(speaker_);
  }

  bool is_open() const { return speaker_ != 0; }

  // It is not `connected` until the page has had a gesture.
  Progress poll() override {
    const int waiting = flipbook_speaker_waiting(speaker_);
    const bool ran_dry = is_playing_ && waiting == 0;
    if (ran_dry) clear();
    return {waiting, ran_dry, flipbook_speaker_is_running(speaker_) != 0};
  }

  // Two of them outlast a slow frame of the game.
  std::int64_t period() const override { return frames_in(std::chrono::milliseconds(40), rate_); }

  void queue(std::span<const float> interleaved) override {
    unplayed_.insert(unplayed_.end(), interleaved.begin(), interleaved.end());
  }

  void play() override {
    if (unplayed_.empty()) return;
    flipbook_speaker_play(speaker_, unplayed_.data(), static_cast<int>(unplayed_.size() / 2));
    unplayed_.clear();
    is_playing_ = true;
  }

  void clear() override {
    flipbook_speaker_clear(speaker_);
    is_playing_ = false;
  }

  void mute() override {}  // its queue always fades out at the end

 private:
  int rate_;
  int speaker_;
  std::vector<float> unplayed_;
  bool is_playing_ = false;
};

class WebAudioDevice final : public SoundDevice {
 public:
  WebAudioDevice(Mailbox& mailbox, int rate, Executor& executor)
      : mix_(mailbox, rate, {&executor, /*waits=*/false}),
        stream_(rate),
        feeder_(mix_, stream_, rate) {
    if (!stream_.is_open())
      mailbox.warn(unsupported_error("this page has no Web Audio, so playback is silent"));
  }

  void update() override {
    if (!stream_.is_open() || !feeder_.feed()) mix_.go_unheard();
  }

 private:
  LiveMix mix_;
  WebAudioStream stream_;
  DeviceFeeder feeder_;
};

}  // namespace

std::unique_ptr<SoundDevice> SoundDevice::start(Mailbox& mailbox, int rate, Executor& executor) {
  return std::make_unique<WebAudioDevice>(mailbox, rate, executor);
}

}  // namespace flipbook::core
