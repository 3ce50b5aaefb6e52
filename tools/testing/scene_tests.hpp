// `sceneplay test`: plays what a test file names, for its goldens.
#pragma once

#include <filesystem>

#include "tools/render/canvas.hpp"
#include "tools/testing/outcome.hpp"

namespace flipbook::core {

// Runs tests/<name>.json of the project at `root`. With `update` it writes the goldens instead.
TestOutcome run_scene_test(const std::filesystem::path& root, const RunOptions& defaults,
                           const std::string& name, bool update, Canvas& canvas);

}  // namespace flipbook::core
