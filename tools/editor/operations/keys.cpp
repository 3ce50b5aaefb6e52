#include "tools/editor/operations/keys.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace flipbook::core::editing {
namespace {

using Values = std::vector<std::pair<std::string_view, double>>;

Values values_of(const Keyframe& key) {
  Values values;
  for (const KeyedNumber& keyed : keyed_numbers) {
    if (const auto value = key.*keyed.in_keyframe) values.emplace_back(keyed.name, *value);
  }
  if (key.anchor) values.emplace_back("anchor", 0);
  return values;
}

Values values_of(const FxKeyframe& key) {
  Values values;
  for (const auto* params : {&key.params, &key.loose_params}) {
    for (const auto& [name, value] : *params)
      values.emplace_back(name,
                          std::holds_alternative<double>(value) ? std::get<double>(value) : 0);
  }
  if (key.opacity) values.emplace_back("opacity", *key.opacity);
  return values;
}

template <class Key>
std::optional<double> value_in(const Key& key, std::string_view channel) {
  for (const auto& [name, value] : values_of(key)) {
    if (name == channel) return value;
  }
  return std::nullopt;
}

void write_value(Keyframe& key, std::string_view channel, std::optional<double> value) {
  if (channel == "anchor") key.anchor = value ? std::optional(Vec2{*value, *value}) : std::nullopt;
  for (const KeyedNumber& keyed : keyed_numbers) {
    if (keyed.name == channel) key.*keyed.in_keyframe = value;
  }
}

void write_value(FxKeyframe& key, std::string_view channel, std::optional<double> value) {
  if (channel == "opacity") {
    key.opacity = value;
  } else {
    auto& params = find_named(key.loose_params, channel) ? key.loose_params : key.params;
    const ParamValue number = value.value_or(0);
    set_param(params, channel, value ? &number : nullptr);
  }
}

// Calls `visit` with the track's keyframes or cues. An audio track has neither.
void with_items(auto& track, const auto& visit) {
  if_windowed(track, [&](auto& kind) { visit(kind.keyframes); });
  if (auto* cues = std::get_if<CueTrack>(&track)) visit(cues->cues);
}

// The channel's keyframes in the order in which they play.
std::vector<std::size_t> keys_in_order(const Track& track, std::string_view channel,
                                       const std::vector<Time>& times) {
  std::vector<std::size_t> order;
  if_windowed(track, [&](const auto& kind) {
    for (std::size_t i = 0; i < kind.keyframes.size(); ++i) {
      if (value_in(kind.keyframes[i], channel)) order.push_back(i);
    }
  });
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return times[i]; });
  return order;
}

void keep_only(Track& track, const std::vector<bool>& wanted) {
  for (std::size_t i = wanted.size(); i-- > 0;) {
    if (!wanted[i]) remove_item(track, i);
  }
}

}  // namespace

std::vector<Time> item_times(const Track& track, const Timing& timing) {
  std::vector<Time> times;
  with_items(track, [&](const auto& items) {
    for (const auto& item : items) times.push_back(timing(item.t));
  });
  return times;
}

void move_item(Track& track, std::size_t item, Time to, const Timing& timing) {
  with_items(track, [&](auto& items) { items[item].t = timing.retimed(items[item].t, to); });
}

void remove_item(Track& track, std::size_t item) {
  with_items(track, [&](auto& items) { items.erase(items.begin() + item); });
}

std::size_t duplicate_item(Track& track, std::size_t item, Time to, const Timing& timing) {
  with_items(track, [&](auto& items) { items.insert(items.begin() + item, items[item]); });
  move_item(track, item + 1, to, timing);
  return item + 1;
}

std::vector<std::string> channels_of(const Track& track, std::size_t keyframe) {
  std::vector<std::string> names;
  if_windowed(track, [&](const auto& kind) {
    for (const auto& [name, value] : values_of(kind.keyframes[keyframe])) names.emplace_back(name);
  });
  return names;
}

Curve curve_of(const Track& track, std::string_view channel, double constant,
               const Timing& timing) {
  std::vector<Curve::Key> keys;
  if_windowed(track, [&](const auto& kind) {
    for (const auto& key : kind.keyframes) {
      if (const auto value = value_in(key, channel))
        keys.push_back({timing(key.t), *value, key.ease});
    }
  });
  return {constant, std::move(keys)};
}

bool is_animated(const Track& track, std::string_view channel) {
  return !keys_in_order(track, channel, item_times(track, {})).empty();
}

std::optional<std::size_t> key_at(const Track& track, std::string_view channel, Time at,
                                  const Timing& timing) {
  const std::vector<Time> times = item_times(track, timing);
  std::optional<std::size_t> found;
  for (const std::size_t i : keys_in_order(track, channel, times)) {
    if (tidy(times[i]) == tidy(at)) found = i;
  }
  return found;
}

double rounded(double value) {
  return std::round(value * 1000) / 1000;
}

std::size_t set_key(Track& track, std::string_view channel, Time at, double value,
                    const Timing& timing) {
  const std::vector<Time> times = item_times(track, timing);
  const auto place = std::ranges::find_if(times, [&](Time time) { return tidy(time) >= tidy(at); });
  const auto existing = key_at(track, channel, at, timing);
  const std::size_t index = existing.value_or(place - times.begin());
  if_windowed(track, [&](auto& kind) {
    if (!existing && (place == times.end() || tidy(*place) != tidy(at)))
      kind.keyframes.insert(kind.keyframes.begin() + index, {.t = {"", tidy(at)}});
    write_value(kind.keyframes[index], channel, value);
  });
  return index;
}

std::size_t set_anchor_key(Track& track, Time at, Vec2 anchor, const Timing& timing) {
  const std::size_t index = set_key(track, "anchor", at, 0, timing);
  with_items(track, [&](auto& items) {
    if constexpr (requires { items[0].anchor; }) items[index].anchor = anchor;
  });
  return index;
}

void remove_key(Track& track, std::string_view channel, Time at, const Timing& timing) {
  const auto index = key_at(track, channel, at, timing);
  if (!index) return;
  if_windowed(track,
              [&](auto& kind) { write_value(kind.keyframes[*index], channel, std::nullopt); });
  if (channels_of(track, *index).empty()) remove_item(track, *index);
}

void clear_params(FxTrack& track) {
  track.params.clear();
  std::erase_if(track.keyframes, [](const FxKeyframe& key) { return !key.opacity; });
  for (FxKeyframe& key : track.keyframes) key.params = key.loose_params = {};
}

void share_keys(Track& before, Track& after, Time at, const Timing& timing) {
  if (std::holds_alternative<CueTrack>(before)) return;
  const std::vector<Time> times = item_times(before, timing);
  std::vector<bool> early(times.size()), late(times.size());
  std::set<std::string> channels;
  for (std::size_t i = 0; i < times.size(); ++i) {
    (times[i] < at ? early : late)[i] = true;
    for (std::string& name : channels_of(before, i)) channels.insert(std::move(name));
  }
  // A segment that spans the cut needs both its ends on both sides: half an ease has no name.
  for (const std::string& channel : channels) {
    const std::vector<std::size_t> order = keys_in_order(before, channel, times);
    const auto next = std::ranges::find_if(order, [&](std::size_t i) { return times[i] >= at; });
    if (next != order.end()) early[*next] = true;
    if (next != order.begin() && (next == order.end() || times[*next] > at)) late[next[-1]] = true;
  }
  keep_only(before, early);
  keep_only(after, late);
}

}  // namespace flipbook::core::editing
