// Recordings that were joined end to end start their clocks again, and players run on across the
// join. A gap that another stream plays through is no join: it is a still, or a silence.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// A stream's index, and a packet's number among that stream's.
using PacketPlace = std::pair<int, std::int64_t>;
struct Join {
  Time offset{};  // to add to a stream's stamps, from the join's packet on
  // Where a clock that leaps forward lands. A picture that is shown from then on is past the join,
  // even if it is decoded before.
  Time landing = Time::max();
};
using Joins = std::map<PacketPlace, Join>;

// The offset for a picture that is shown at `shown`, where that is past a join that is yet to come.
std::optional<Time> offset_ahead(const Joins& joins, PacketPlace place, Time shown);

// Is shown every packet of a file, in the file's order and with its own stamps.
class JoinFinder {
 public:
  // Where the format numbers its pictures, `gaps_may_join` is false: only a step back is a join.
  void add(const AVStream& stream, const AVPacket& packet, std::int64_t number, bool gaps_may_join);
  // The pictures of stream `picture` run on evenly, and the other streams keep step with them.
  Joins joins(int picture) const;

 private:
  struct Clock {
    Time last{};             // the latest decoding time that the container gave
    Time latest{};           // the same, or one that FFmpeg worked out from it
    Time shown{};            // the latest time of showing
    Time step{};             // how long a packet lasts
    std::size_t splice = 0;  // the first that it has neither jumped at nor played through
  };
  struct Jump {
    PacketPlace place;
    std::int64_t byte = 0;  // of the file
    Time to{};
    Time mend{};         // what makes the stream run on by itself
    bool leaps = false;  // forward, over a gap
  };
  // The jumps of different streams at one place in the file.
  struct Splice {
    std::vector<Jump> jumps;
    std::map<int, Time> waiting;  // where each other stream's clock stood at the first
  };

  bool is_next_part(const Jump& jump, const Clock& clock) const;
  bool is_played_through(Time time) const;
  void play_through(Clock& clock);

  std::map<int, Clock> clocks_;
  std::vector<Splice> splices_;
};

}  // namespace flipbook::core::importer
