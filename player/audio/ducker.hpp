// When the voice bus is heard, for the sounds that duck under it. Positions are frames of the mix.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "player/timeline/sound_command.hpp"

namespace flipbook::core {

// It knows only one block's surroundings, and keeps nothing from block to block. So a gain depends
// on its frame alone, however the mix is cut up or jumps.
class Ducker {
 public:
  struct Span {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    VoiceId voice = 0;
  };

  explicit Ducker(int rate);

  void clear() { spans_.clear(); }
  void add(Span span, std::int64_t first);  // `first` is the block's

  // Multiplies the gains, of the frames from `first` on, of a voice that began at `begin`.
  void duck(VoiceId voice, std::int64_t begin, double gain, std::int64_t first,
            std::span<double> gains);

 private:
  std::int64_t attack_;
  std::int64_t release_;
  std::int64_t declick_;
  std::vector<Span> spans_;   // by their begin
  std::vector<Span> merged_;  // scratch
};

}  // namespace flipbook::core
