#include "importer/video/joins.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core::importer {
namespace {

using namespace std::chrono_literals;

// Longer than this with nothing in any stream, and the clock has jumped.
constexpr Time longest_pause = 10s;
// Sound overhangs its pictures by up to this much through padding and uneven cuts alone.
constexpr Time overhang = 500ms;
constexpr Time waver = 100ms;  // of stamps that mean to run on
constexpr std::chrono::years farthest_clock{1};

}  // namespace

std::optional<Time> offset_ahead(const Joins& joins, PacketPlace place, Time shown) {
  std::optional<Time> offset;
  for (auto next = joins.upper_bound(place);
       next != joins.end() && next->first.first == place.first && shown >= next->second.landing;
       ++next) {
    offset = next->second.offset;
  }
  return offset;
}

// Whether `jump` leads to where another stream has just gone.
bool JoinFinder::is_next_part(const Jump& jump, const Clock& clock) const {
  if (splices_.empty()) return false;
  const auto waited = splices_.back().waiting.find(jump.place.first);
  if (waited == splices_.back().waiting.end() || clock.last - waited->second > longest_pause) {
    return false;
  }
  const Jump& first = splices_.back().jumps.front();
  const bool alike =
      abs(jump.mend - first.mend) <= overhang || std::min(abs(jump.mend), abs(first.mend)) > waver;
  const Time step = jump.to - clock.last;
  if (!alike || step < 0s) return alike;
  // A stream that stopped early or starts late may step forward where the others step back.
  const Time distance = abs(jump.to - first.to);
  return abs(jump.mend) > waver &&
         (distance < step / 2 || (jump.byte > first.byte && distance <= longest_pause));
}

bool JoinFinder::is_played_through(Time time) const {
  return std::ranges::any_of(
      clocks_, [&](const auto& entry) { return time - entry.second.latest <= longest_pause; });
}

// A muxer may put what follows a still far ahead of the sound that plays under it.
void JoinFinder::play_through(Clock& clock) {
  for (; clock.splice < splices_.size(); ++clock.splice) {
    Splice& splice = splices_[clock.splice];
    if (splice.jumps.empty()) continue;
    const Jump& first = splice.jumps.front();
    if (!first.leaps || first.to - clock.latest > longest_pause) return;
    splice = {};
  }
}

void JoinFinder::add(const AVStream& stream, const AVPacket& packet, std::int64_t number,
                     bool gaps_may_join) {
  const auto is_sane = [&](std::int64_t ticks) {
    const double seconds = static_cast<double>(ticks) * av_q2d(stream.time_base);
    return ticks != AV_NOPTS_VALUE &&
           std::chrono::duration<double>(std::abs(seconds)) < farthest_clock;
  };
  if (!is_sane(packet.dts) || !is_sane(packet.duration)) return;
  const Time time = to_time(packet.dts, stream.time_base);
  Time shown = is_sane(packet.pts) ? to_time(packet.pts, stream.time_base) : time;
  if (shown - time > longest_pause) shown = time;  // it is past a gap that is yet to come
  const Time duration = to_time(packet.duration, stream.time_base);
  Clock& clock =
      clocks_.try_emplace(stream.index, Clock{time, time, shown, duration, splices_.size()})
          .first->second;

  const bool leaps = time - clock.latest > longest_pause;
  const bool stamped = packet.pos >= 0 || leaps;  // else it was split from the packet before
  const Jump jump{{stream.index, number},
                  packet.pos,
                  time,
                  std::max(clock.latest - time, clock.shown - shown) + clock.step,
                  leaps};
  if (stamped && is_next_part(jump, clock)) {
    splices_.back().jumps.push_back(jump);
    splices_.back().waiting.erase(stream.index);
    clock.splice = splices_.size();
    clock.shown = shown;
  } else if (stamped && (time < clock.last || (gaps_may_join && !is_played_through(time)))) {
    Splice& splice = splices_.emplace_back(Splice{{jump}});
    for (const auto& [index, other] : clocks_) {
      if (index != stream.index) splice.waiting[index] = other.last;
    }
    clock.splice = splices_.size();
    clock.shown = shown;
  } else if (time > clock.latest && !leaps) {
    clock.step = time - clock.latest;
  }
  if (stamped) clock.last = time;
  clock.latest = time;
  clock.shown = std::max(clock.shown, shown);
  play_through(clock);
}

Joins JoinFinder::joins(int picture) const {
  Joins joins;
  std::map<int, Time> offsets;
  for (const Splice& splice : splices_) {
    std::optional<Time> even;  // the offset at which the pictures run on
    Time clear = Time::min();  // the least at which no stream overlaps itself
    bool slight = true;
    for (const Jump& jump : splice.jumps) {
      const Time offset = offsets[jump.place.first] + jump.mend;
      if (jump.place.first == picture) even = offset;
      clear = std::max(clear, offset);
      slight = slight && abs(jump.mend) <= overhang;
    }
    if (!even && slight) continue;  // the sound's stamps waver
    const Time offset = even && clear - *even <= overhang ? *even : clear;
    for (const Jump& jump : splice.jumps) {
      offsets[jump.place.first] = offset;
      joins[jump.place] = {offset, jump.leaps ? jump.to : Time::max()};
    }
  }
  return joins;
}

}  // namespace flipbook::core::importer
