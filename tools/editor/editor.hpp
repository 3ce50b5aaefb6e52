// `sceneplay edit`: the scene editor's window.
#pragma once

#include "system/filesystem.hpp"
#include "tools/common/console.hpp"

namespace flipbook::core::editor {

struct Settings {
  fs::path root;
  std::string target;  // as the library takes it; empty for the project's first scene
  std::string language;
  std::uint64_t memory_budget = 0;
  double ui_scale = 0;  // 0 for the display's
  fs::path ui_map;      // where to keep a list of the controls, for UI automation
};

int run(const Settings& settings, Console& console);  // returns the exit status

}  // namespace flipbook::core::editor
