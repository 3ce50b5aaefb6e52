// The tracks that paint, apart from text.
#include <algorithm>
#include <cmath>

#include "player/timeline/resolve_effect.hpp"
#include "player/timeline/resolver.hpp"

namespace flipbook::core {
namespace {

Vec2 fitted_size(const MediaTrack& track, Size picture, Size stage) {
  if (track.size) return *track.size;
  const double across = static_cast<double>(stage.width) / picture.width;
  const double down = static_cast<double>(stage.height) / picture.height;
  const double scale = track.fit == Fit::contain ? std::min(across, down)
                       : track.fit == Fit::cover ? std::max(across, down)
                                                 : 1;
  return as_vec2(picture) * scale;
}

// Centring an odd size on an even one would put every pixel between two others. A picture that
// rests at its own size, on whole coordinates, moves by that fraction so as to stay exact.
void align_to_pixels(const VisualTrack& track, Vec2 size, Motion& motion) {
  const auto moves = [](const Keyframe& key) {
    return key.x || key.y || key.scale || key.scale_x || key.scale_y || key.rot || key.anchor ||
           key.size;
  };
  const bool is_plain =
      track.scale == 1 && track.scale_x == 1 && track.scale_y == 1 && track.rot == 0;
  if (!is_plain || std::ranges::any_of(track.keyframes, moves)) return;
  const auto align = [](Curve& position, std::optional<double> stated, double anchor_offset) {
    if (stated && *stated != std::floor(*stated)) return;
    position = Curve(std::floor(position.at({}) - anchor_offset) + anchor_offset, {});
  };
  align(motion.x, track.x, motion.anchor_u.at({}) * size.x);
  align(motion.y, track.y, motion.anchor_v.at({}) * size.y);
}

// A side that a track leaves unsaid is that of its groups, so that its transitions play in sight.
Window narrowed(Window own, const Appearance& track, Window groups) {
  const Window both = own.within(groups);
  return {track.in == TimePoint() ? both.in : own.in, (track.out ? own : both).out_inclusive};
}

}  // namespace

Window Resolver::window(const Appearance& track) const {
  return {times_(track.in), track.out ? times_(*track.out) : out_.duration};
}

Visual Resolver::visual(const VisualTrack& track, const Site& site, Home home) {
  return {narrowed(window(track), track, site.open), motion(track, home),
          track.parallax.value_or(site.parallax), track.blend, finish(track, site.place)};
}

Motion Resolver::motion(const VisualTrack& track, Home home) const {
  const auto number = [&](double constant, std::optional<double> Keyframe::* property) {
    return curve(constant, track.keyframes, property);
  };
  const Vec2 anchor = track.anchor.value_or(home.anchor);
  return {number(track.x.value_or(home.position.x), &Keyframe::x),
          number(track.y.value_or(home.position.y), &Keyframe::y),
          number(track.scale, &Keyframe::scale),
          number(track.rot, &Keyframe::rot),
          number(track.alpha, &Keyframe::alpha),
          curve(anchor, track, &Keyframe::anchor, &Vec2::x),
          curve(anchor, track, &Keyframe::anchor, &Vec2::y),
          number(track.scale_x, &Keyframe::scale_x),
          number(track.scale_y, &Keyframe::scale_y)};
}

Curves Resolver::curves(Color constant, const VisualTrack& track,
                        std::optional<Color> Keyframe::* property) const {
  Curves channels;
  std::ranges::transform(std::array{&Color::r, &Color::g, &Color::b, &Color::a}, channels.begin(),
                         [&](auto channel) { return curve(constant, track, property, channel); });
  return channels;
}

std::shared_ptr<const Finish> Resolver::finish(const VisualTrack& track, const Place& place) {
  const auto refinishes = [](const Keyframe& key) { return key.tint || key.crop; };
  if (track.fx.empty() && track.crop == Crop() && track.tint == white && !track.transition_in &&
      !track.transition_out && std::ranges::none_of(track.keyframes, refinishes)) {
    return nullptr;
  }
  Finish made{.tint = curves(track.tint, track, &Keyframe::tint),
              .transitions = {track.transition_in, track.transition_out}};
  std::ranges::transform(
      std::array{&Crop::left, &Crop::top, &Crop::right, &Crop::bottom}, made.crop.begin(),
      [&](auto side) { return curve(track.crop, track, &Keyframe::crop, side); });
  for (std::size_t i = 0; i < track.fx.size(); ++i) {
    const Place entry = place / entry_place(track.origin, "fx", i);
    if (auto preset = assets_.preset(track.fx[i].preset, entry)) {
      made.effects.push_back(
          resolve_effect(std::move(preset), track.fx[i], times_, entry, diagnostics_));
    }
  }
  return std::make_shared<const Finish>(std::move(made));
}

TrackClock Resolver::clock(const MediaTrack& track, Window open) const {
  const Window own = window(track);
  const Window shown = own.within(open);
  const std::optional<Lap>& lap = out_.loop;
  const bool restarts = lap && own.in >= lap->from &&
                        (shown.in > lap->from || shown.out_inclusive < lap->to - Time(1));
  return {shown, own.in, track.loop, track.speed, track.offset, restarts};
}

std::optional<ClipClock> Resolver::clip_clock(const SpriteTrack& track, const Site& site) {
  const auto sequence = assets_.sequence(track, site.place);
  if (!sequence) return std::nullopt;
  ClipClock made{clock(track, site.open), *sequence};
  if (track.clip.empty()) made.loop = Loop::none;
  return made;
}

std::optional<Resolver::Content> Resolver::add(const SpriteTrack& track, const Site& site) {
  const auto clip = clip_clock(track, site);
  Visual common = visual(track, site, centre());
  if (track.sound) add_clip_sound(track, clip, site.place / "sound");
  if (!clip) return std::nullopt;
  const Size picture = assets_.sequences[clip->sequence].size;
  const Vec2 size = fitted_size(track, picture, out_.stage);
  if (size == as_vec2(picture)) align_to_pixels(track, size, common.motion);
  out_.viewers.push_back({*clip});
  return SpriteLayer{std::move(common),
                     *clip,
                     size,
                     track.flip_x,
                     track.flip_y,
                     track.filter.value_or(out_.pixel_art ? Filter::nearest : Filter::linear),
                     static_cast<std::uint32_t>(out_.viewers.size() - 1)};
}

std::optional<Resolver::Content> Resolver::add(const RectTrack& track, const Site& site) {
  const Vec2 size = track.size.value_or(as_vec2(out_.stage));
  RectLayer layer{visual(track, site, centre()),
                  curve(size, track, &Keyframe::size, &Vec2::x),
                  curve(size, track, &Keyframe::size, &Vec2::y),
                  curve(track.radius, track.keyframes, &Keyframe::radius),
                  curves(track.color, track, &Keyframe::color),
                  track.gradient};
  if (size == Vec2{std::floor(size.x), std::floor(size.y)})
    align_to_pixels(track, size, layer.motion);
  return layer;
}

std::optional<Resolver::Content> Resolver::add(const GroupTrack& track, const Site& site) {
  // Its frame is the stage, and stays put whichever point is made its anchor.
  const Vec2 anchor = track.anchor.value_or(Home().anchor);
  GroupLayer layer{visual(track, site, {anchor * as_vec2(out_.stage)})};
  const Site within{site.place, layer.window.within(site.open), layer.parallax};
  layer.layers = layers_of(track.tracks, track.origin, "tracks", within);
  if (!track.mask.empty()) layer.mask = layers_of(track.mask, track.origin, "mask", within);
  return layer;
}

std::optional<Resolver::Content> Resolver::add(const SceneTrack& track, const Site& site) {
  Visual common = visual(track, site, centre());
  const Timeline* scene = assets_.scene(track.scene);
  if (!scene) return std::nullopt;
  SceneLayer layer{std::move(common),
                   {clock(track, site.open), scene},
                   fitted_size(track, scene->stage, out_.stage),
                   static_cast<std::uint32_t>(out_.viewers.size())};
  layer.values = values_of(track, site.place);
  if (layer.size == as_vec2(scene->stage)) align_to_pixels(track, layer.size, layer.motion);

  const auto nest = static_cast<std::uint32_t>(out_.nests.size());
  out_.nests.push_back({layer.clock});
  for (const Nest& inner : std::span(scene->nests).subspan(1))
    out_.nests.push_back({inner.clock, nest + inner.parent});
  for (const Viewer& viewer : scene->viewers)
    out_.viewers.push_back({viewer.clock, nest + viewer.nest, viewer.gate});
  out_.has_captions |= scene->has_captions;
  add_nested_sounds(nest, site.place);
  return layer;
}

std::optional<Resolver::Content> Resolver::add(const FxTrack& track, const Site& site) {
  auto preset = assets_.preset(track.preset, site.place / "preset");
  if (!preset) return std::nullopt;
  return FxLayer{narrowed(window(track), track, site.open),
                 resolve_effect(std::move(preset), track, times_, site.place, diagnostics_),
                 {track.transition_in, track.transition_out}};
}

}  // namespace flipbook::core
