#include "player/timeline/resolve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/timeline/captions.hpp"
#include "player/timeline/resolve_effect.hpp"
#include "player/timeline/scene_times.hpp"

namespace flipbook::core {
namespace {

constexpr Vec2 centre_anchor{0.5, 0.5};
constexpr double caption_baseline = 0.94;  // of the stage's height

Vec2 sprite_size(const SpriteTrack& track, Size picture, Size stage) {
  if (track.size) return *track.size;
  const double across = static_cast<double>(stage.width) / picture.width;
  const double down = static_cast<double>(stage.height) / picture.height;
  const double scale = track.fit == Fit::contain ? std::min(across, down)
                       : track.fit == Fit::cover ? std::max(across, down)
                                                 : 1;
  return as_vec2(picture) * scale;
}

// Centring an odd size on an even one would put every pixel between two others. A sprite that rests
// at its own size, on whole coordinates, moves by that fraction so as to stay exact.
void align_to_pixels(const SpriteTrack& track, Vec2 size, Motion& motion) {
  const auto moves = [](const Keyframe& key) {
    return key.x || key.y || key.scale || key.rot || key.anchor;
  };
  if (track.scale != 1 || track.rot != 0 || std::ranges::any_of(track.keyframes, moves)) return;
  const auto align = [](Curve& position, std::optional<double> stated, double anchor_offset) {
    if (stated && *stated != std::floor(*stated)) return;
    position = Curve(std::floor(position.at({}) - anchor_offset) + anchor_offset, {});
  };
  align(motion.x, track.x, motion.anchor_u.at({}) * size.x);
  align(motion.y, track.y, motion.anchor_v.at({}) * size.y);
}

class Resolver {
 public:
  Resolver(const Scene& scene, const std::string& file, const ResolveContext& context,
           SceneAssets& assets, Diagnostics& diagnostics)
      : scene_(scene),
        project_(context.project),
        assets_(assets),
        diagnostics_(diagnostics),
        times_(scene, file, assets, diagnostics),
        sprites_(index_sprites(scene)),
        translate_(context.files, project_, context.language, diagnostics),
        out_{
            .id = std::string(file_stem(file)),
            .file = file,
            .duration = times_.duration(),
            .stage = {scene.width.value_or(project_.width), scene.height.value_or(project_.height)},
            .background = scene.bg,
            .pixel_art = project_.pixel_art,
            .end_mode = scene.end_mode,
            .keep_music = scene.keep_music,
            .skippable = scene.skippable,
            .skip_hint = scene.skip_hint,
            .language = translate_.language(),
            .hint_text = translate_.skip_hint()} {}

  Timeline run() && {
    for (const auto& [name, marker] : scene_.markers)
      out_.markers.emplace_back(name, times_({name}));
    resolve_loop();
    for (; track_ < scene_.tracks.size(); ++track_) {
      std::visit([&](const auto& track) { add(track, track_place(out_.file, track_)); },
                 scene_.tracks[track_]);
    }
    for (std::size_t i = 0; i < scene_.on_end.size(); ++i) {
      auto timed = prepare(scene_.on_end[i], {out_.file, fmt::format("onEnd[{}]", i)});
      if (timed) out_.on_end.push_back(std::move(timed->command));
    }
    std::ranges::stable_sort(out_.layers, {}, &TimelineLayer::z);
    std::ranges::stable_sort(out_.cues, {}, &TimedCommand::time);
    out_.fonts.assign(fonts_.begin(), fonts_.end());
    out_.sequences = std::move(assets_.sequences);
    return std::move(out_);
  }

 private:
  void resolve_loop() {
    if (!scene_.loop_from || scene_.end_mode != EndMode::hold) return;
    const Time from = std::max(times_(*scene_.loop_from), Time());
    if (from < out_.duration) {
      out_.loop_from = from;
    } else {
      diagnostics_.warnings.push_back({ErrorCode::invalid, out_.file, "loopFrom",
                                       "it is not before the scene's end, so nothing repeats"});
    }
  }

  template <class Kind>
  Window window(const Kind& track) const {
    return {times_(track.in), track.out ? times_(*track.out) : out_.duration};
  }

  Motion motion(const VisualTrack& track, double default_y, Vec2 default_anchor) const {
    const auto curve = [&](double constant, auto property) {
      std::vector<Curve::Key> keys;
      for (const Keyframe& keyframe : track.keyframes) {
        const std::optional<double> value = std::invoke(property, keyframe);
        if (value) keys.push_back({times_(keyframe.t), *value, keyframe.ease});
      }
      return Curve(constant, std::move(keys));
    };
    const auto anchor_curve = [&](double Vec2::* axis) {
      return curve(track.anchor.value_or(default_anchor).*axis, [&](const Keyframe& keyframe) {
        return keyframe.anchor ? std::optional((*keyframe.anchor).*axis) : std::nullopt;
      });
    };
    return {curve(track.x.value_or(out_.stage.width / 2.0), &Keyframe::x),
            curve(track.y.value_or(default_y), &Keyframe::y),
            curve(track.scale, &Keyframe::scale),
            curve(track.rot, &Keyframe::rot),
            curve(track.alpha, &Keyframe::alpha),
            anchor_curve(&Vec2::x),
            anchor_curve(&Vec2::y)};
  }

  Motion centred_motion(const VisualTrack& track) const {
    return motion(track, out_.stage.height / 2.0, centre_anchor);
  }

  std::optional<ClipClock> clip_clock(std::size_t index) {
    const auto& track = std::get<SpriteTrack>(scene_.tracks[index]);
    const auto sequence = assets_.sequence(track, track_place(out_.file, index));
    if (!sequence) return std::nullopt;
    return ClipClock{*sequence, window(track), track.image.empty() ? track.loop : Loop::none,
                     track.speed, track.offset};
  }

  void add(const SpriteTrack& track, const Place& place) {
    const auto clock = clip_clock(track_);
    EffectLook effect;
    if (track.fx) {
      effect = resolve_effect(assets_.preset(track.fx->preset, place / "fx"), track.fx->params,
                              place / "fx", diagnostics_);
    }
    if (!clock) return;
    const Size picture = assets_.sequences[clock->sequence].size;
    const Vec2 size = sprite_size(track, picture, out_.stage);
    Motion motion = centred_motion(track);
    if (size.x == picture.width && size.y == picture.height) align_to_pixels(track, size, motion);
    out_.layers.push_back(
        {track_, track.z,
         SpriteLayer{*clock, std::move(motion), size, track.flip_x, track.flip_y,
                     track.filter.value_or(out_.pixel_art ? Filter::nearest : Filter::linear),
                     track.blend, std::move(effect)}});
  }

  void add(const TextTrack& track, const Place& place) {
    auto [text, language] = translate_(track.lid, track.text, place / "lid");
    TextLayer layer{window(track), centred_motion(track), std::move(text), std::move(language),
                    track.style};
    if (!track.style.font.empty()) fonts_.insert(track.style.font);
    if (!track.captions.empty() && !show_captions(track, layer)) return;
    out_.layers.push_back({track_, track.z, std::move(layer)});
  }

  bool show_captions(const TextTrack& track, TextLayer& layer) {
    const auto clock = clip_clock(sprites_.at(track.captions));
    if (!clock) return false;
    const auto* chosen =
        choose_captions(assets_.sequences[clock->sequence], out_.language, project_.language);
    if (!chosen) return false;
    layer.content = CaptionFeed{*clock, stack_captions(chosen->second)};
    layer.language = chosen->first;
    const auto sets_y = [](const Keyframe& keyframe) { return keyframe.y.has_value(); };
    if (!track.y && std::ranges::none_of(track.keyframes, sets_y)) {
      layer.motion = motion(track, std::round(out_.stage.height * caption_baseline), {0.5, 1});
    }
    return true;
  }

  void add(const FxTrack& track, const Place& place) {
    EffectLook effect = resolve_effect(assets_.preset(track.preset, place / "preset"), track.params,
                                       place, diagnostics_);
    if (!effect.preset) return;
    animate_effect(effect, track, times_, place, diagnostics_);
    out_.layers.push_back({track_, track.z.value_or(std::numeric_limits<double>::infinity()),
                           FxLayer{window(track), std::move(effect)}});
  }

  void add(const AudioTrack& track, const Place& place) {
    if (track.muted) return;
    const auto file_length = assets_.sound(track.src, place / "src");
    if (!file_length) return;
    if (track.trim_start >= *file_length) {
      diagnostics_.warnings.push_back(
          (place / "trimStart")
              .fault(fmt::format("{} is only {} ms long, so the track is silent", track.src,
                                 format_ms(*file_length))));
    }
    const SoundSpec sound{track.src,
                          track.trim_start,
                          trimmed_length(track, *file_length),
                          track.vol,
                          track.fade_in,
                          track.fade_out,
                          track.loop,
                          track.bus.value_or(Bus::music)};
    Token token{
        "SCENEAUDIO",
        {sound.src, format_ms(sound.trim_start), format_ms(*sound.length),
         fmt::format("{}", sound.volume), format_ms(sound.fade_in), format_ms(sound.fade_out)}};
    if (track.loop) token.named.emplace_back("loop", "1");
    if (track.bus) token.named.emplace_back("bus", bus_names[static_cast<int>(*track.bus)]);
    // Made from the exact values, since the token's text rounds them.
    schedule({times_(track.at),
              {format_token(token), token, PlaySceneAudio{sound}, true},
              *sound.length},
             place / "at");
  }

  void add(const CueTrack& track, const Place& place) {
    for (std::size_t i = 0; i < track.cues.size(); ++i) {
      const Place cue_place = place / fmt::format("cues[{}]", i);
      auto timed = prepare(track.cues[i].token, cue_place / "token");
      if (!timed) continue;
      timed->time = times_(track.cues[i].t);
      schedule(std::move(*timed), cue_place / "t");
    }
  }

  std::optional<TimedCommand> prepare(const std::string& text, const Place& place) {
    auto command = resolve_token(text, project_, place, diagnostics_);
    if (!command) return std::nullopt;
    TimedCommand timed{.command = std::move(*command)};
    if (const SoundSpec* sound = timed.command.sound()) {
      const Time rest = assets_.sound(sound->src, place).value_or(Time()) - sound->trim_start;
      timed.sound_length = std::min(sound->length.value_or(rest), rest);
    }
    return timed;
  }

  void schedule(TimedCommand timed, const Place& place) {
    if (timed.time < Time::zero()) {
      diagnostics_.warnings.push_back(place.fault(fmt::format(
          "this is {} ms before the scene starts, so it fires at 0", format_ms(-timed.time))));
      timed.time = {};
    }
    if (timed.time <= out_.duration) out_.cues.push_back(std::move(timed));
  }

  const Scene& scene_;
  const Project& project_;
  SceneAssets& assets_;
  Diagnostics& diagnostics_;
  SceneTimes times_;
  std::map<std::string_view, std::size_t> sprites_;
  Translator translate_;
  std::set<std::string> fonts_;
  std::size_t track_ = 0;  // the one being resolved
  Timeline out_;
};

Scene scene_of_clip(const std::string& id, const Sequence& clip) {
  Scene scene{.duration = clip.length(),
              .width = clip.size.width,
              .height = clip.size.height,
              .bg = transparent};
  SpriteTrack sprite;
  sprite.id = sprite.clip = id;
  scene.tracks.emplace_back(sprite);
  if (clip.audio) scene.tracks.emplace_back(AudioTrack{.src = *clip.audio});
  TextTrack captions;
  captions.captions = id;
  captions.style.size = std::max(10.0, std::round(clip.size.height / 20.0));
  captions.style.outline_width = std::max(1.0, captions.style.size / 16);
  scene.tracks.emplace_back(captions);
  return scene;
}

}  // namespace

Timeline resolve_scene(const Scene& scene, const std::string& file, const ResolveContext& context,
                       Diagnostics& diagnostics) {
  SceneAssets assets(context, diagnostics);
  return Resolver(scene, file, context, assets, diagnostics).run();
}

void check_presets_of_invalid_scene(const ResolveContext& context, const std::string& file,
                                    Diagnostics& diagnostics) {
  const auto json = read_json(context.files, file);
  if (!json) return;
  SceneAssets assets(context, diagnostics);
  for (std::size_t i = 0; const Json& track : (*json)["tracks"].items()) {
    const Place place = track_place(file, i++);
    for (const char* field : {"preset", "fx"}) {
      const Json& name = track[field].object() ? track[field]["preset"] : track[field];
      if (name.string()) assets.preset(*name.string(), place / field);
    }
  }
}

std::optional<Timeline> resolve_clip(const std::string& folder, const ResolveContext& context,
                                     Diagnostics& diagnostics) {
  auto clip = context.open_sequence(folder, /*is_clip=*/true, diagnostics);
  if (!clip) return std::nullopt;
  const std::string id(folder.empty() ? "clip" : file_name(folder));
  const Scene scene = scene_of_clip(id, *clip);
  SceneAssets assets(context, diagnostics);
  assets.add_clip(id, std::move(*clip));
  const std::size_t first_error = diagnostics.errors.size();
  Timeline timeline = Resolver(scene, folder, context, assets, diagnostics).run();
  timeline.id = id;
  timeline.is_clip = true;
  // The made-up scene's places would mean nothing to the user.
  for (Error& error : std::span(diagnostics.errors).subspan(first_error)) {
    if (error.file == folder) error.place.clear();
  }
  return timeline;
}

}  // namespace flipbook::core
