#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "player/audio/voice.hpp"

namespace flipbook::core {

// Cuts, fades, resamples and sums voices into stereo floats. Positions are frames from the clock's
// zero, and the samples do not depend on how the mix is cut into blocks. One thread at a time.
class Mixer {
 public:
  explicit Mixer(int rate = 48'000, Streaming streaming = {})
      : rate_(rate), context_{rate, streaming} {}

  int rate() const { return rate_; }

  // A command for a time that was already mixed takes effect smoothly from the next frame. A sound
  // then begins partway in, unless it is short and only just late: that one is played whole.
  void start(const StartVoice& command, const std::shared_ptr<const Sound>& sound);
  void stop(const StopVoice& command);
  void steer(const SteerVoice& command);
  void set_volume(Bus bus, double volume);

  // Overwrites `interleaved` with the frames from `first` on. Where these do not follow the last
  // ones, the two are crossfaded. A jump may go up to two seconds back and lose no voice.
  void mix(std::int64_t first, std::span<float> interleaved);
  // Overwrites `interleaved` with a quick fade from the last frames mixed, then silence.
  void rest(std::span<float> interleaved);
  // Forgets the last frames mixed, which were silent and will not be played.
  void cut();
  // The mix has got to `frame` with nobody listening.
  void skip_to(std::int64_t frame);

  // Moves a sound that began before `frame` to there, unless it is too long to stay out of step.
  void keep_whole(VoiceId id, std::int64_t frame);
  void wait_for_streams() { context_.streaming.waits = true; }

  // Whether a sound that began before `frame` goes on for more than a quick fade.
  bool plays_through(std::int64_t frame) const;
  bool empty() const { return voices_.empty(); }
  std::int64_t silent_frames() const { return silent_frames_; }  // at the end of the output so far
  std::vector<Error> take_failures() { return std::exchange(context_.failures, {}); }

 private:
  void cancel(Voice& voice);
  void leave();
  void join_at(std::int64_t frame);
  void wake_and_retire(std::int64_t frame);
  void render(std::span<float> interleaved);
  void add_tail(std::span<float> interleaved);

  int rate_;
  VoiceContext context_;
  std::unordered_map<VoiceId, Voice> voices_;
  std::multimap<std::int64_t, Voice*> booked_;  // by their start, while that is far off
  std::vector<Voice*> active_;                  // about to start, playing, or lately ended
  std::array<Glide, bus_count> volumes_;
  std::array<std::vector<float>, bus_count> buses_;
  std::optional<std::int64_t> next_;  // the frame after the last one mixed
  std::vector<float> tail_;           // of the position that was left, still to be played
  std::vector<float> fading_;
  std::int64_t silent_frames_ = never;
};

}  // namespace flipbook::core
