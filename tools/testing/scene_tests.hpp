// `sceneplay test`: plays what a test file names, for its goldens.
#pragma once

#include "formats/pack/manifest.hpp"
#include "system/filesystem.hpp"
#include "tools/render/canvas.hpp"
#include "tools/testing/outcome.hpp"

namespace flipbook::core {

struct TestSettings {
  fs::path root;                 // of the project that has the tests and the goldens
  RunOptions defaults;           // its files are those that play
  bool update = false;           // writes the goldens instead
  std::optional<Manifest> pack;  // when those files are a pack
};

// Runs tests/<name>.json.
TestOutcome run_scene_test(const TestSettings& settings, const std::string& name,
                           OffscreenCanvas& canvas);

}  // namespace flipbook::core
