// A picture is a pure function of a timeline and a time.
#pragma once

#include "player/timeline/draw_list.hpp"
#include "player/timeline/pacer.hpp"

namespace flipbook::core {

// A scene has two clocks, which part only in a hold.
struct Moment {
  Time keyed{};    // for windows, keyframes and clips that don't loop: it stays, or repeats
  Time running{};  // for looping clips and FX: it runs on
};

Placement placement_at(const Motion& motion, Time time);
bool is_visible(const Placement& placement);

// `position` is the time since the scene's start, and passes its duration in a hold.
Moment moment_at(const Timeline& timeline, Time position);

ClipPosition locate(const Timeline& timeline, const ClipClock& clock, Moment moment);

bool has_captions(const Timeline& timeline);
std::string captions_at(const Timeline& timeline, Time position);  // of all its tracks, as lines

// Replaces the content of `out`, and allocates only when that has to grow.
void evaluate(const Timeline& timeline, Time position, bool captions, DrawList& out,
              ClipLeads leads = {});

}  // namespace flipbook::core
