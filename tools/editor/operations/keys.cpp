#include "tools/editor/operations/keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/shape.hpp"

namespace flipbook::core::editing {
namespace {

using Values = std::vector<std::pair<std::string_view, KeyValue>>;
using Parts = std::array<double, 4>;

// Calls `visit` with the name of each channel that a Keyframe may have, and its optional.
void for_each_channel(auto& key, const auto& visit) {
  for (const KeyedNumber& keyed : keyed_numbers) visit(keyed.name, key.*keyed.in_keyframe);
  visit("anchor", key.anchor);
  visit("tint", key.tint);
  visit("crop", key.crop);
  visit("reveal", key.reveal);
  visit("size", key.size);
  visit("color", key.color);
  visit("radius", key.radius);
}

Values values_of(const Keyframe& key) {
  Values values;
  for_each_channel(key, [&](const char* name, const auto& value) {
    if (value) values.emplace_back(name, *value);
  });
  return values;
}

Values values_of(const FxKeyframe& key) {
  Values values;
  for (const auto* params : {&key.params, &key.loose_params}) {
    for (const auto& [name, value] : *params) values.emplace_back(name, as_key_value(value));
  }
  if (key.opacity) values.emplace_back("opacity", *key.opacity);
  return values;
}

Values values_of(const VolumeKeyframe& key) {
  return {{"vol", key.vol}};
}

std::optional<KeyValue> value_in(const auto& key, std::string_view channel) {
  for (const auto& [name, value] : values_of(key)) {
    if (name == channel) return value;
  }
  return std::nullopt;
}

// With no `value`, each takes the channel out.
template <class T>
void write_value(std::optional<T>& field, const KeyValue* value) {
  const T* typed = std::get_if<T>(value);
  field = typed ? std::optional(*typed) : std::nullopt;
}

void write_value(Keyframe& key, std::string_view channel, const KeyValue* value) {
  for_each_channel(key, [&](const char* name, auto& field) {
    if (name == channel) write_value(field, value);
  });
}

void write_value(FxKeyframe& key, std::string_view channel, const KeyValue* value) {
  if (channel == "opacity") return write_value(key.opacity, value);
  set_param(find_named(key.loose_params, channel) ? key.loose_params : key.params, channel, value);
}

void write_value(VolumeKeyframe& key, std::string_view /*channel*/, const KeyValue* value) {
  if (const auto* vol = std::get_if<double>(value)) key.vol = *vol;
}

Parts parts_of(const KeyValue& value) {
  if (const auto* c = std::get_if<Color>(&value))
    return {1.0 * c->r, 1.0 * c->g, 1.0 * c->b, 1.0 * c->a};
  if (const auto* point = std::get_if<Vec2>(&value)) return {point->x, point->y};
  if (const auto* crop = std::get_if<Crop>(&value))
    return {crop->left, crop->top, crop->right, crop->bottom};
  return {std::get<double>(value)};
}

KeyValue from_parts(const Parts& parts, const KeyValue& like) {
  const auto byte = [&](std::size_t i) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(parts[i], 0.0, 255.0)));
  };
  if (std::holds_alternative<Color>(like)) return Color{byte(0), byte(1), byte(2), byte(3)};
  if (std::holds_alternative<Vec2>(like)) return Vec2{parts[0], parts[1]};
  if (std::holds_alternative<Crop>(like)) return Crop{parts[0], parts[1], parts[2], parts[3]};
  return parts[0];
}

// An ease may overshoot what a file may state.
std::pair<double, double> limits_of(const Track& track, std::string_view channel) {
  const auto field = [](const codec::Shape& record, std::string_view name) {
    const auto found = std::ranges::find(record.fields, name, &codec::FieldInfo::name);
    return found == record.fields.end() ? nullptr : &found->shape->inner();
  };
  const codec::Shape* keys = field(codec::track_shape().parts[track.index()], "keyframes");
  const codec::Shape* shape = field(keys->parts[0], channel);
  if (!shape || shape->min == shape->max) return {-max_coordinate, max_coordinate};
  return {shape->min, shape->max};
}

// Calls `visit` with the track's keyframes, unless it is a cue track.
void with_keys(auto& track, const auto& visit) {
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.keyframes; }) visit(kind.keyframes);
      },
      track);
}

void with_items(auto& track, const auto& visit) {
  with_keys(track, visit);
  if (auto* cues = std::get_if<CueTrack>(&track)) visit(cues->cues);
}

// Those that are animated, each with one of its values.
std::map<std::string, KeyValue> all_channels(const Track& track) {
  std::map<std::string, KeyValue> channels;
  with_keys(track, [&](const auto& keys) {
    for (const auto& key : keys) {
      for (const auto& [name, value] : values_of(key)) channels.emplace(name, value);
    }
  });
  return channels;
}

// The channel's keyframes in the order in which they play.
std::vector<std::size_t> keys_in_order(const Track& track, std::string_view channel,
                                       const std::vector<Time>& times) {
  std::vector<std::size_t> order;
  with_keys(track, [&](const auto& keys) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (value_in(keys[i], channel)) order.push_back(i);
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

KeyValue as_key_value(const ParamValue& param) {
  return std::visit([](const auto& value) { return KeyValue(value); }, param);
}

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
  with_keys(track, [&](const auto& keys) {
    for (const auto& [name, value] : values_of(keys[keyframe])) names.emplace_back(name);
  });
  return names;
}

KeyValue value_at(const Track& track, std::string_view channel, const KeyValue& constant, Time at,
                  const Timing& timing) {
  std::array<std::vector<Curve::Key>, 4> curves;
  with_keys(track, [&](const auto& keys) {
    for (const auto& key : keys) {
      const std::optional<KeyValue> value = value_in(key, channel);
      if (!value || value->index() != constant.index()) continue;
      for (std::size_t i = 0; const double part : parts_of(*value))
        curves[i++].push_back({timing(key.t), part, key.ease});
    }
  });
  if (curves[0].empty()) return constant;
  const auto [least, most] = limits_of(track, channel);
  Parts parts{};
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = std::clamp(rounded(Curve(0, std::move(curves[i])).at(at)), least, most);
  return from_parts(parts, constant);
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

std::size_t set_key(Track& track, std::string_view channel, Time at, const KeyValue& value,
                    const Timing& timing) {
  const std::vector<Time> times = item_times(track, timing);
  const auto place = std::ranges::find_if(times, [&](Time time) { return tidy(time) >= tidy(at); });
  const auto existing = key_at(track, channel, at, timing);
  const std::size_t index = existing.value_or(place - times.begin());
  with_keys(track, [&](auto& keys) {
    if (!existing && (place == times.end() || tidy(*place) != tidy(at)))
      keys.insert(keys.begin() + index, {.t = {"", tidy(at)}});
    write_value(keys[index], channel, &value);
  });
  return index;
}

std::optional<std::size_t> hold_channels(Track& track, Time at, const Timing& timing) {
  std::optional<std::size_t> index;
  for (const auto& [channel, some] : all_channels(track))
    index = set_key(track, channel, at, value_at(track, channel, some, at, timing), timing);
  return index;
}

void remove_key(Track& track, std::string_view channel, Time at, const Timing& timing) {
  const auto index = key_at(track, channel, at, timing);
  if (!index) return;
  if (channels_of(track, *index).size() == 1) return remove_item(track, *index);
  with_keys(track, [&](auto& keys) { write_value(keys[*index], channel, nullptr); });
}

void set_param(Named<ParamValue>& params, std::string_view name, const KeyValue* value) {
  if (!value) return void(std::erase_if(params, [&](auto& param) { return param.first == name; }));
  ParamValue* given = find_named(params, name);
  ParamValue& param = given ? *given : params.emplace_back(name, ParamValue()).second;
  if (const auto* number = std::get_if<double>(value)) param = *number;
  if (const auto* color = std::get_if<Color>(value)) param = *color;
  if (const auto* point = std::get_if<Vec2>(value)) param = *point;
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
  for (std::size_t i = 0; i < times.size(); ++i) (times[i] < at ? early : late)[i] = true;
  // A segment that spans the cut needs both its ends on both sides: half an ease has no name.
  for (const auto& [channel, some] : all_channels(before)) {
    const std::vector<std::size_t> order = keys_in_order(before, channel, times);
    const auto next = std::ranges::find_if(order, [&](std::size_t i) { return times[i] >= at; });
    if (next != order.end()) early[*next] = true;
    if (next != order.begin() && (next == order.end() || times[*next] > at)) late[next[-1]] = true;
  }
  keep_only(before, early);
  keep_only(after, late);
}

}  // namespace flipbook::core::editing
