// `sceneplay test`: compares a project's scenes with their goldens.
#pragma once

#include <filesystem>

#include "formats/scene_test.hpp"
#include "player/app/tools/canvas.hpp"

namespace flipbook::core {

struct Difference {
  std::int64_t pixels = 0;  // that differ by more than the tolerance
  int worst = 0;            // channel difference
  Image map;                // those pixels in red, over a faded copy of what was expected
};

Difference compare_pictures(const Image& expected, const Image& actual,
                            double channel);  // of one size

struct TestOutcome {
  std::vector<Error> failures;
  std::vector<Error> warnings;
};

// Runs tests/<name>.json of the project at `root`. With `update` it writes the goldens instead.
// Pictures that differ are left in tests/failures/<name>/, each with a map of the difference.
TestOutcome run_scene_test(const std::filesystem::path& root, const RunOptions& defaults,
                           const std::string& name, bool update, Canvas& canvas);

}  // namespace flipbook::core
