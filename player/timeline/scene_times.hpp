// Turns a scene's markers, and the times that use them, into plain times.
#pragma once

#include <map>

#include "player/timeline/scene_assets.hpp"

namespace flipbook::core {

class SceneTimes {
 public:
  SceneTimes(const Scene& scene, const std::string& file, SceneAssets& assets,
             Diagnostics& diagnostics);

  Time duration() const { return duration_; }
  Time operator()(const TimePoint& point) const;

 private:
  // Those that count from the end cannot be known until the others have given the duration.
  struct Relative {
    Time offset{};
    bool from_end = false;
  };

  Relative relative(const TimePoint& point) const;
  class Reach;

  std::map<std::string, Relative, std::less<>> markers_;
  Time duration_{};
};

// How much of its file an audio track plays in one pass.
Time trimmed_length(const AudioTrack& track, Time file_length);

struct FoundSprite {
  const SpriteTrack* track = nullptr;
  std::string place;
  std::size_t index = 0;  // among all_tracks
};

// The tracks that have a clip, by their ids, in groups too.
std::map<std::string_view, FoundSprite> index_sprites(const Scene& scene);

}  // namespace flipbook::core
