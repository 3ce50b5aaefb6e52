// Keyframes and cues: the items on a track's lane.
//
// A channel is one animated number: "x", "y", "scale", "rot" or "alpha" of a sprite or a text, and
// "opacity" or a param's name of an FX track. "anchor" is a channel too, of two numbers.
#pragma once

#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editing {

std::vector<Time> item_times(const Track& track, const Timing& timing);  // in file order
void move_item(Track& track, std::size_t item, Time to, const Timing& timing);
void remove_item(Track& track, std::size_t item);
std::size_t duplicate_item(Track& track, std::size_t item, Time to, const Timing& timing);

std::vector<std::string> channels_of(const Track& track, std::size_t keyframe);

// The channel's keys; with none, `constant`. "anchor" is read as "anchor.u" and "anchor.v".
Curve curve_of(const Track& track, std::string_view channel, double constant, const Timing& timing);
bool is_animated(const Track& track, std::string_view channel);

// The keyframe at `at` that names the channel. Of two that make a jump, the later.
std::optional<std::size_t> key_at(const Track& track, std::string_view channel, Time at,
                                  const Timing& timing);

double rounded(double value);  // to three decimals, for a value that no user has typed

// Each writes into the keyframe at `at`, or a new one, and returns which.
std::size_t set_key(Track& track, std::string_view channel, Time at, double value,
                    const Timing& timing);
std::size_t set_anchor_key(Track& track, Time at, Vec2 anchor, const Timing& timing);

// A keyframe that is left with no channel goes.
void remove_key(Track& track, std::string_view channel, Time at, const Timing& timing);

// For a change of preset. Opacity keeps its keys.
void clear_params(FxTrack& track);

// For two copies of a track: each keeps the keyframes that shape its side of `at`.
void share_keys(Track& before, Track& after, Time at, const Timing& timing);

}  // namespace flipbook::core::editing
