// WASAPI on Windows. On Linux PulseAudio, which PipeWire also serves, or else ALSA.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "player/audio/device_stream.hpp"
#include "player/audio/miniaudio/pulse_server.hpp"
#include "player/audio/samples.hpp"

#define MA_NO_DECODING
#define MA_ENABLE_ONLY_SPECIFIC_BACKENDS
#define MA_ENABLE_WASAPI
#define MA_ENABLE_PULSEAUDIO
#define MA_ENABLE_ALSA
#define MA_ENABLE_NULL
#include "player/audio/miniaudio/private_copy.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

ma_backend chosen_backend() {
  // The way to ask for no device is the same in every build.
  const char* drivers = std::getenv("ALSOFT_DRIVERS");
  if (drivers && std::string_view(drivers) == "null") return ma_backend_null;
#ifdef MA_HAS_PULSEAUDIO
  return pulse_server_answers() ? ma_backend_pulseaudio : ma_backend_alsa;
#else
  return ma_backend_wasapi;
#endif
}

class SoundService {
 public:
  SoundService() {
    silence_alsa();
    const ma_backend backend = chosen_backend();
    is_open_ = ma_context_init(&backend, 1, nullptr, &context_) == MA_SUCCESS;
  }
  SoundService(const SoundService&) = delete;
  SoundService& operator=(const SoundService&) = delete;
  ~SoundService() {
    if (is_open_) ma_context_uninit(&context_);
  }

  ma_context* context() { return is_open_ ? &context_ : nullptr; }

 private:
  ma_context context_{};
  bool is_open_ = false;
};

class MiniaudioStream final : public DeviceStream {
 public:
  explicit MiniaudioStream(int rate) : rate_(rate) {}

  ~MiniaudioStream() override {
    if (!is_open_) return;
    ma_device_stop(&device_);  // which alone wakes a thread whose server has gone
    ma_device_uninit(&device_);
  }

  bool start() {
    ma_device_config config = ma_device_config_init(ma_device_type_playback);
    config.sampleRate = rate_;
    config.playback.format = ma_format_f32;
    config.playback.channels = 2;
    config.playback.channelMixMode = ma_channel_mix_mode_simple;  // to the front pair alone
    config.noFixedSizedCallback = MA_TRUE;
    config.wasapi.noAutoStreamRouting = MA_TRUE;  // a new default gets a new stream
    config.pulse.pStreamNamePlayback = "Flipbook";
    config.pUserData = this;
    config.dataCallback = [](ma_device* device, void* output, const void*, ma_uint32 frames) {
      static_cast<MiniaudioStream*>(device->pUserData)
          ->give({static_cast<float*>(output), std::size_t{2} * frames});
    };
    if (!service_.context()) return false;
    is_open_ = ma_device_init(service_.context(), &config, &device_) == MA_SUCCESS;
#ifdef MA_HAS_PULSEAUDIO
    if (!is_open_ && service_.context()->backend == ma_backend_pulseaudio)
      close_pulse_connection(device_.pulse.pMainLoop, device_.pulse.pPulseContext);
#endif
    last_asked_ = Clock::now();
    return is_open_ && ma_device_start(&device_) == MA_SUCCESS;
  }

  Progress poll() override {
    constexpr auto longest_pause = 2s;  // PulseAudio's loss shows in no other way
    const std::scoped_lock lock(mutex_);
    const bool ran_dry = state_ == State::dry;
    if (ran_dry) empty_queue();
    return {std::ssize(queued_) / 2, ran_dry,
            ma_device_is_started(&device_) && Clock::now() - last_asked_ < longest_pause};
  }

  // A device with short periods may still take several at once.
  std::int64_t period() const override {
    const auto& native = device_.playback;
    return std::max(frames_in(25ms, rate_), std::int64_t{native.internalPeriodSizeInFrames} *
                                                rate_ / native.internalSampleRate);
  }

  void queue(std::span<const float> interleaved) override {
    const std::scoped_lock lock(mutex_);
    queued_.insert(queued_.end(), interleaved.begin(), interleaved.end());
  }

  void play() override {
    const std::scoped_lock lock(mutex_);
    if (state_ == State::stopped && !queued_.empty()) state_ = State::playing;
  }

  void clear() override {
    const std::scoped_lock lock(mutex_);
    empty_queue();
  }

  void mute() override {
    const std::scoped_lock lock(mutex_);
    const Ramp fade{0, declick_frames(rate_)};
    for (std::int64_t i = 0; i < std::ssize(queued_); ++i)
      queued_[i] *= static_cast<float>(1 - fade.at(i / 2));
  }

 private:
  using Clock = std::chrono::steady_clock;
  enum class State { stopped, playing, dry };

  void empty_queue() {
    queued_.clear();
    state_ = State::stopped;
  }

  // On miniaudio's thread. `output` is silent so far.
  void give(std::span<float> output) {
    const std::scoped_lock lock(mutex_);
    last_asked_ = Clock::now();
    if (state_ != State::playing) return;
    if (queued_.size() < output.size()) state_ = State::dry;
    const auto end = queued_.begin() + std::min(std::ssize(queued_), std::ssize(output));
    std::copy(queued_.begin(), end, output.begin());
    queued_.erase(queued_.begin(), end);
  }

  int rate_;
  SoundService service_;
  ma_device device_{};
  bool is_open_ = false;

  std::mutex mutex_;  // for the rest, and held for no more than a copy
  std::vector<float> queued_;
  State state_ = State::stopped;
  Clock::time_point last_asked_;
};

}  // namespace

AudioDevices list_audio_devices() {
  const auto note = [](ma_context*, ma_device_type type, const ma_device_info* info,
                       void* user) -> ma_bool32 {
    if (type != ma_device_type_playback) return MA_TRUE;
    AudioDevices& found = *static_cast<AudioDevices*>(user);
    (found.names += info->name) += '\n';
    if (info->isDefault)  // two devices may have one name
      found.preferred.assign(reinterpret_cast<const char*>(&info->id), sizeof info->id);
    return MA_TRUE;
  };
  AudioDevices devices;
  if (SoundService service; service.context())
    ma_context_enumerate_devices(service.context(), note, &devices);
  return devices;
}

Result<std::unique_ptr<DeviceStream>> DeviceStream::open(int rate) {
  auto stream = std::make_unique<MiniaudioStream>(rate);
  if (!stream->start()) return no_audio_device();
  return {std::move(stream)};
}

}  // namespace flipbook::core
