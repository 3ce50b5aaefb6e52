// Reads the scenes that a scene nests, and holds them all to the limits before any is resolved.
#pragma once

#include "player/timeline/scene_assets.hpp"

namespace flipbook::core {

struct NestedScene {
  std::string file;
  Scene scene;
};

// Each file once, after those that it nests itself. One that cannot be read is left out, with an
// error. So are all, when they make a cycle or pass a limit.
std::vector<NestedScene> read_nested_scenes(const Scene& scene, const std::string& file,
                                            const FileSource& files, SceneAssets& assets,
                                            Diagnostics& diagnostics);

}  // namespace flipbook::core
