#pragma once

#include "player/audio/mailbox.hpp"

namespace flipbook::core {

// Keeps a mixer, which runs at the pace of a sound card, in step with the game's clock. It reads
// no clock of its own, and belongs to the thread that mixes. Positions and lengths are frames.
class LiveMix {
 public:
  LiveMix(Mailbox& mailbox, int rate, Streaming streaming);

  // What has been rendered and not yet heard.
  struct Queue {
    std::int64_t frames = 0;  // at most
    std::int64_t lead = 0;    // from what is heard now to the next frame rendered
  };

  // Takes the game's commands and clock. `elapsed` is the time since the last call. Returns true
  // when the queue, which then holds only silence, should be thrown away.
  bool listen(Queue queue, std::int64_t elapsed);
  // In place of that, for a queue that can be replaced from `delay` on. Returns true when it should
  // be: the output then fades it out, while what is rendered next fades in.
  bool revise(std::int64_t queued, std::int64_t delay, std::int64_t elapsed);
  void render(std::span<float> interleaved);
  // In place of those, while there is no output. What is rendered next starts from the clock.
  void go_unheard();

  // The output ran dry, so that what is rendered next will be heard at once.
  void restart() { mixer_.cut(); }

  bool idle() const { return mixer_.empty() && silent_for(0); }
  bool silent_for(std::int64_t frames) const { return mixer_.silent_frames() > frames; }

 private:
  std::int64_t read_clock();
  bool should_run() const;
  std::optional<std::int64_t> first_missed_onset() const;
  bool has_strayed(std::int64_t lead, std::int64_t limit);
  std::int64_t limit_for(std::int64_t step, std::int64_t elapsed) const;
  void keep_attacks(std::int64_t latest);

  Mailbox& mailbox_;
  Mixer mixer_;
  MixUpdate update_;
  std::int64_t drift_limit_;

  bool running_ = false;
  bool paused_ = true;
  std::int64_t cursor_ = 0;    // the next frame to mix
  std::int64_t clock_ = 0;     // as last read
  std::int64_t standing_ = 0;  // time since it last moved
  bool was_ahead_ = false;
};

}  // namespace flipbook::core
