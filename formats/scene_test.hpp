// tests/<name>.json: what `sceneplay test` plays, and which moments it compares.
#pragma once

#include "formats/scene.hpp"

namespace flipbook::core {

// At most `pixels` may differ by more than `channel` in R, G, B or A.
struct Tolerance {
  double channel = 2;
  double pixels = 0;
  double loudness = 0.1;  // dB
  Origin origin;

  bool operator==(const Tolerance&) const = default;
};

struct SceneTest {
  std::string target;
  std::vector<TimePoint> at;
  std::string input;
  Named<FlagValue> flags;
  std::string lang;
  std::optional<double> rewind;
  std::vector<int> size;  // width and height; empty for the stage's
  Tolerance tolerance;
  std::optional<Time> auto_advance;  // its delay
  Origin origin;

  bool operator==(const SceneTest&) const = default;
};

std::optional<SceneTest> read_scene_test(const FileSource& files, const std::string& path,
                                         Diagnostics& diagnostics);

}  // namespace flipbook::core
