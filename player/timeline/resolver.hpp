// Resolves one scene file. resolve.cpp has the scene's own fields, and resolve_layers.cpp,
// resolve_text.cpp and resolve_cues.cpp have its tracks. resolve_passes.cpp has what sprites and
// nested scenes fire, and resolve_gates.cpp the conditions of tracks.
#pragma once

#include <functional>
#include <set>

#include "player/timeline/scene_times.hpp"
#include "player/timeline/timeline.hpp"
#include "player/timeline/translator.hpp"

namespace flipbook::core {

// What a scene shares with those that it nests.
struct Resolving {
  const Project& project;
  SceneAssets& assets;
  Diagnostics& diagnostics;
  Translator translate;
  std::set<std::string> fonts;
  std::vector<std::string> heard_clips;
  std::size_t cue_weight = 0;  // of all that nested scenes have handed up
};

class Resolver {
 public:
  // The scenes that it nests must be in the assets already.
  Resolver(const Scene& scene, const std::string& file, Resolving& shared);

  Timeline run(Color default_background) &&;

 private:
  using Content = decltype(TimelineLayer::content);

  // Where a track stands, and what its groups hand down to it.
  struct Site {
    Place place;
    Window open = all_time;
    double parallax = 1;
  };

  // Where a track that gives none of it is placed.
  struct Home {
    Vec2 position;
    Vec2 anchor{0.5, 0.5};
  };

  // How many of each the timeline had before a track was added.
  struct Counts {
    std::size_t viewers = 0, sounds = 0, cues = 0;
  };

  void make_gates();
  void put_behind(std::uint32_t gate, SceneLayer* nest, Counts before);

  void resolve_loop();
  void resolve_camera();
  std::vector<TimelineLayer> layers_of(const std::vector<Track>& tracks, const Origin& owner,
                                       std::string_view list, const Site& within);

  // Each gives the track's layer, if it has one.
  std::optional<Content> add(const SpriteTrack& track, const Site& site);
  std::optional<Content> add(const RectTrack& track, const Site& site);
  std::optional<Content> add(const GroupTrack& track, const Site& site);
  std::optional<Content> add(const SceneTrack& track, const Site& site);
  std::optional<Content> add(const FxTrack& track, const Site& site);
  std::optional<Content> add(const TextTrack& track, const Site& site);
  std::optional<Content> add(const AudioTrack& track, const Site& site);
  std::optional<Content> add(const CueTrack& track, const Site& site);

  Window window(const Appearance& track) const;
  Home centre() const { return {as_vec2(out_.stage) / 2}; }
  Visual visual(const VisualTrack& track, const Site& site, Home home);
  Motion motion(const VisualTrack& track, Home home) const;
  std::shared_ptr<const Finish> finish(const VisualTrack& track, const Place& place);
  TrackClock clock(const MediaTrack& track, Window open) const;
  std::optional<ClipClock> clip_clock(const SpriteTrack& track, const Site& site);

  Wording wording(const std::string& lid, const std::optional<std::string>& authored,
                  bool is_markup, const Place& owner);
  std::vector<TextLayer::Line> timed_lines(const TextTrack& track, const Place& place);
  bool take_captions(const TextTrack& track, TextLayer& layer);  // false when there are none
  FillValues values_of(const SceneTrack& track, const Place& place);

  // Through the keyframes for which `property` gives a value.
  Curve curve(double constant, const auto& keyframes, const auto& property) const {
    std::vector<Curve::Key> keys;
    for (const auto& keyframe : keyframes) {
      const std::optional<double> value = std::invoke(property, keyframe);
      if (value) keys.push_back({times_(keyframe.t), *value, keyframe.ease});
    }
    return {constant, std::move(keys)};
  }
  // The same for one `part` of a colour, a crop or a point.
  template <class Whole, class Part>
  Curve curve(const Whole& constant, const VisualTrack& track,
              std::optional<Whole> Keyframe::* property, Part Whole::* part) const {
    return curve(constant.*part, track.keyframes, [&](const Keyframe& keyframe) {
      const std::optional<Whole>& value = keyframe.*property;
      return value ? std::optional<double>((*value).*part) : std::nullopt;
    });
  }
  Curves curves(Color constant, const VisualTrack& track,
                std::optional<Color> Keyframe::* property) const;

  struct Passes;
  void add_clip_sound(const SpriteTrack& track, const std::optional<ClipClock>& clip,
                      const Place& place);
  void add_nested_sounds(std::uint32_t nest, const Place& place);  // and cues
  void add_passes(const Passes& passes, std::span<const TimedCommand> cues);
  void add_pass(const Passes& passes, std::span<const TimedCommand> cues, Time start);
  bool has_room(std::size_t cues, std::size_t weight, const Place& place);
  void order_cues();
  void add_sound(const TimedCommand& cue);
  std::optional<TimedCommand> prepare(const std::string& text, const Place& place,
                                      std::shared_ptr<const Condition> when = {});
  void schedule(TimedCommand timed, const Place& place);

  const Scene& scene_;
  Resolving& shared_;
  SceneAssets& assets_ = shared_.assets;
  Diagnostics& diagnostics_ = shared_.diagnostics;
  SceneTimes times_;
  std::map<std::string_view, FoundSprite> sprites_;
  std::vector<std::uint32_t> track_gates_;  // in the order of all_tracks, and of layers_of
  std::size_t tracks_added_ = 0;
  std::size_t nested_cues_ = 0;
  std::size_t nested_sounds_ = 0;
  Timeline out_;
};

}  // namespace flipbook::core
