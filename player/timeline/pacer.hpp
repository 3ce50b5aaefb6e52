// Keeps clips in a steady cadence when the game's steps wobble.
//
// At 60 Hz every edge between the frames of a 30 fps clip falls on a refresh, and the least wobble
// decides which frame that refresh gets. So each clip is shown a little ahead of the scene's clock
// or behind it, by whatever keeps the refreshes clear of its edges on the side where they have
// been. That needs no estimate of the display's rate. When the two rates truly differ, the lead
// grows to one step and is then paid back at once, with one refresh more or less for one frame.
//
// A lead follows the scene's own course, so it goes back at a seam and ends with its track.
#pragma once

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

// For each viewer, what to add to its clip's time; or none at all.
using ClipLeads = std::span<const Time>;

inline ClipClock with_lead(ClipClock clock, ClipLeads leads, std::size_t viewer) {
  if (!leads.empty()) clock.offset += leads[viewer];
  return clock;
}

class Pacer {
 public:
  // After every change. `step` is the game's, or 0 when something other than time has moved the
  // scene, which then shows exactly. Null is for nothing playing.
  void follow(const std::shared_ptr<const Timeline>& timeline, const Playhead& playhead, Time step);
  ClipLeads leads() const { return leads_; }
  ClipLeads shifts() const { return shifts_; }  // the same, as what to add to the playhead

 private:
  std::weak_ptr<const Timeline> timeline_;
  Playhead last_;
  std::vector<Time> wanted_;  // the leads, were there no seams
  std::vector<Time> leads_, shifts_;
};

}  // namespace flipbook::core
