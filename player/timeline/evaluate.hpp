// A picture is a pure function of a timeline and a playhead.
#pragma once

#include "player/timeline/draw_list.hpp"
#include "player/timeline/pacer.hpp"

namespace flipbook::core {

Placement placement_at(const Motion& motion, Time time);  // within its frame

// From a scene's own pixels to its stage, for a track that follows the camera so far.
Affine view_at(const Timeline& scene, Time time, double parallax);

// `timeline` is the outermost, and `moment` is of the scene that has the clock.
ClipPosition locate(const Timeline& timeline, const ClipClock& clock, const Moment& moment);

// All, as lines of plain text.
std::string captions_at(const Timeline& timeline, const Playhead& playhead,
                        const Flags* flags = nullptr, const ShutGates& shut = {});

// Replaces the content of `out`, and allocates only when that has to grow.
void evaluate(const Timeline& timeline, const Playhead& playhead, bool captions, DrawList& out,
              ClipLeads leads = {}, const Flags* flags = nullptr, const ShutGates& shut = {});

}  // namespace flipbook::core
