#pragma once

#include <memory>
#include <span>
#include <vector>

#include "player/audio/resampler.hpp"
#include "player/audio/samples.hpp"
#include "player/audio/sound_stream.hpp"
#include "player/timeline/sound_command.hpp"

namespace flipbook::core {

// How the mixer gets the samples of long sounds.
struct Streaming {
  Executor* ahead = nullptr;  // reads ahead; without one, the mixer reads as it goes
  bool waits = true;          // for what is late; else that voice drops out for a moment
};

// What the voices of one mixer share.
struct VoiceContext {
  Streaming streaming;
  std::vector<float> input;  // scratch
  std::vector<float> output;
  std::vector<Error> failures;
};

// One sound on the mixer's clock. Positions are frames of the mix.
class Voice {
 public:
  // `resampler` must outlive the voice.
  Voice(const StartVoice& command, std::shared_ptr<const Sound> sound, const Resampler& resampler,
        int rate);

  const VoiceId id;
  const Bus bus;
  std::int64_t begin() const { return begin_; }
  std::int64_t end() const { return end_; }
  bool heard() const { return heard_; }

  // The mix is about to play from `frame`, not having played what is before it.
  void join_at(std::int64_t frame);
  void delay(std::int64_t frames);
  void fade_away(Ramp ramp);

  // Adds the frames from `first` on to `stereo`, and returns whether it had any there. A voice that
  // has not begun only gets ready.
  bool add_to(std::int64_t first, std::span<float> stereo, VoiceContext& context);

 private:
  double gain_at(std::int64_t frame) const;
  Resampler::Range input_for(std::int64_t first, std::int64_t count) const;
  // Calls `visit(first, count)` for each unbroken stretch of the file within `input`.
  void for_each_stretch(Resampler::Range input, const auto& visit) const;
  SoundStream::Chunks chunks_in(Resampler::Range input) const;
  void feed_stream(std::int64_t first, std::int64_t count, VoiceContext& context);
  void gather(Resampler::Range input, std::vector<float>& stereo) const;

  std::shared_ptr<const Sound> sound_;
  const Resampler& resampler_;
  std::int64_t declick_;

  std::int64_t begin_;
  std::int64_t origin_;  // where the first pass starts, or would have before a seek
  std::int64_t end_ = never;
  std::int64_t trim_;            // from the file's start to origin_
  std::int64_t loop_begin_ = 0;  // these two in the file's own frames
  std::int64_t loop_end_ = never;

  double volume_;
  Ramp fade_in_;
  Ramp join_;
  std::vector<Ramp> fades_out_;  // each rises as the sound falls
  Glide supply_;                 // 0 while the stream is late
  bool heard_ = false;
  std::shared_ptr<SoundStream> stream_;
};

}  // namespace flipbook::core
