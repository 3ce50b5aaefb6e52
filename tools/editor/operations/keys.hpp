// Keyframes and cues: the items on a track's lane.
//
// A channel is one animated number: one of the `keyed_numbers` of a sprite or a text, and
// "opacity" or a param's name of an FX track. "anchor" is a channel too, of two numbers.
#pragma once

#include <algorithm>

#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editing {

std::vector<Time> item_times(const Track& track, const Timing& timing);  // in file order
void move_item(Track& track, std::size_t item, Time to, const Timing& timing);
void remove_item(Track& track, std::size_t item);
std::size_t duplicate_item(Track& track, std::size_t item, Time to, const Timing& timing);

std::vector<std::string> channels_of(const Track& track, std::size_t keyframe);

// The channel's keys; with none, `constant`. Not for "anchor".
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

template <class T>
T* find_named(Named<T>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named<T>::value_type::first);
  return found == all.end() ? nullptr : &found->second;
}

// With no `value`, it is taken out.
template <class T>
void set_param(Named<T>& params, std::string_view name, const T* value) {
  if (!value) return void(std::erase_if(params, [&](auto& param) { return param.first == name; }));
  T* given = find_named(params, name);
  (given ? *given : params.emplace_back(name, T()).second) = *value;
}

// For a change of preset. Opacity keeps its keys.
void clear_params(FxTrack& track);

// For two copies of a track: each keeps the keyframes that shape its side of `at`.
void share_keys(Track& before, Track& after, Time at, const Timing& timing);

}  // namespace flipbook::core::editing
