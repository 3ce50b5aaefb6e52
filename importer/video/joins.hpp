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
// What to add to a stream's stamps, from each of these packets on.
using Joins = std::map<PacketPlace, Time>;

// Is shown every packet of a file, in the file's order and with its own stamps.
class JoinFinder {
 public:
  // Where the format numbers its pictures, `gaps_may_join` is false: only a step back is a join.
  void add(const AVStream& stream, const AVPacket& packet, std::int64_t number, bool gaps_may_join);
  // The pictures of stream `picture` run on evenly, and the other streams keep step with them.
  Joins joins(int picture) const;

 private:
  struct Clock {
    Time last{};    // the latest decoding time that the container gave
    Time latest{};  // the same, or one that FFmpeg worked out from it
    Time shown{};   // the latest time of showing
    Time step{};    // how long a packet lasts
  };
  struct Jump {
    PacketPlace place;
    std::int64_t byte = 0;  // of the file
    Time to{};
    Time mend{};  // what makes the stream run on by itself
  };
  // The jumps of different streams at one place in the file.
  struct Splice {
    std::vector<Jump> jumps;
    std::map<int, Time> waiting;  // where each other stream's clock stood at the first
  };

  bool is_next_part(const Jump& jump, const Clock& clock) const;
  bool is_played_through(Time time) const;

  std::map<int, Clock> clocks_;
  std::vector<Splice> splices_;
};

}  // namespace flipbook::core::importer
