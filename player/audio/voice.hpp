#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "player/audio/ducker.hpp"
#include "player/audio/itinerary.hpp"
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
  int rate = 0;
  Streaming streaming;
  Ducker ducker{rate};
  std::map<double, std::shared_ptr<const Resampler>> resamplers;  // by rate times speed
  std::vector<float> input;                                       // scratch
  std::vector<float> output;
  std::vector<double> gains;
  std::vector<Error> failures;

  std::shared_ptr<const Resampler> resampler_for(int from_rate, double speed);
};

// One sound on the mixer's clock. Positions are frames of the mix.
class Voice {
 public:
  Voice(const StartVoice& command, std::shared_ptr<const Sound> sound, int rate);

  const VoiceId id;
  const Bus bus;
  std::int64_t begin() const { return itinerary_.begin(); }
  std::int64_t end() const { return std::min(stopped_, itinerary_.end()); }
  bool heard() const { return heard_; }
  bool plays_through(std::int64_t frame) const;  // from before it, for more than a quick fade
  Itinerary& itinerary() { return itinerary_; }

  // The mix is about to play from `frame`, not having played what is before it.
  void join_at(std::int64_t frame);
  void come_late(std::int64_t frame);  // likewise, and what is before it was mixed without it
  void delay_to(std::int64_t frame, std::int64_t longest);  // unless it lasts longer
  void fade_away(Ramp ramp);

  // Comes before any voice is added to the block at `first`.
  void look_ahead(std::int64_t first, Ducker& ducker);
  // Adds the frames from `first` on to `stereo`, and returns whether it had any there. A voice that
  // has not begun only gets ready.
  bool add_to(std::int64_t first, std::span<float> stereo, VoiceContext& context);

 private:
  using Range = Resampler::Range;

  Range heard_part(const Piece& piece, Range frames) const;
  double gain_at(const Piece& piece, std::int64_t frame) const;
  std::int64_t index_of(const Piece& piece, std::int64_t frame) const;
  Range input_for(const Piece& piece, Range frames) const;
  // Calls `visit(first, count)` for each unbroken stretch of the file within `input`.
  void for_each_stretch(const Piece& piece, Range input, const auto& visit) const;
  void add_chunks(const Piece& piece, Range input, SoundStream::Chunks& chunks) const;
  void feed_stream(Range frames, bool sounding, VoiceContext& context);
  void gather(const Piece& piece, Range input, VoiceContext& context) const;

  std::shared_ptr<const Sound> sound_;
  std::shared_ptr<const Resampler> resampler_;  // only while it is about to be heard
  double speed_;
  std::int64_t declick_;

  std::int64_t trim_;            // from the file's start to a piece's origin
  std::int64_t loop_begin_ = 0;  // these two in the file's own frames
  double loop_length_ = 0;       // a clip's need not be whole; 0 for none
  Itinerary itinerary_;
  std::int64_t came_ = -never;  // into the mix
  std::int64_t stopped_ = never;

  double volume_;
  std::shared_ptr<const Curve> envelope_;
  double duck_;
  std::int64_t fade_in_;
  std::int64_t fade_out_;
  Ramp join_;
  std::vector<Ramp> stops_;  // each rises as the sound falls
  Glide supply_;             // 0 while the stream is late
  bool heard_ = false;
  std::shared_ptr<SoundStream> stream_;
};

}  // namespace flipbook::core
