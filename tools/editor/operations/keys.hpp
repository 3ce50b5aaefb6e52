// Keyframes and cues: the items on a track's lane.
//
// A channel is one animated value, by the name that a keyframe gives it in the file: "x", "tint",
// an FX track's "opacity" or one of its params, or an audio track's "vol".
#pragma once

#include <algorithm>

#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editing {

using KeyValue = std::variant<double, Color, Vec2, Crop>;

KeyValue as_key_value(const ParamValue& param);

std::vector<Time> item_times(const Track& track, const Timing& timing);  // in file order
void move_item(Track& track, std::size_t item, Time to, const Timing& timing);
void remove_item(Track& track, std::size_t item);
std::size_t duplicate_item(Track& track, std::size_t item, Time to, const Timing& timing);

std::vector<std::string> channels_of(const Track& track, std::size_t keyframe);

// What its keys make of the channel, rounded and within its range; with none, `constant`.
KeyValue value_at(const Track& track, std::string_view channel, const KeyValue& constant, Time at,
                  const Timing& timing);
bool is_animated(const Track& track, std::string_view channel);

// The keyframe at `at` that names the channel. Of two that make a jump, the later.
std::optional<std::size_t> key_at(const Track& track, std::string_view channel, Time at,
                                  const Timing& timing);

double rounded(double value);  // to three decimals, for a value that no user has typed

// Writes into the keyframe at `at`, or a new one, and returns which.
std::size_t set_key(Track& track, std::string_view channel, Time at, const KeyValue& value,
                    const Timing& timing);
// Keys each animated channel as it is at `at`. Nothing is returned when there is none.
std::optional<std::size_t> hold_channels(Track& track, Time at, const Timing& timing);

// A keyframe that is left with no channel goes.
void remove_key(Track& track, std::string_view channel, Time at, const Timing& timing);

template <class T>
T* find_named(Named<T>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named<T>::value_type::first);
  return found == all.end() ? nullptr : &found->second;
}

// With no `value`, it is taken out.
void set_param(Named<ParamValue>& params, std::string_view name, const KeyValue* value);

// For a change of preset. Opacity keeps its keys.
void clear_params(FxTrack& track);

// For two copies of a track: each keeps the keyframes that shape its side of `at`.
void share_keys(Track& before, Track& after, Time at, const Timing& timing);

}  // namespace flipbook::core::editing
