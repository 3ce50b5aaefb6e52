// `sceneplay play`: a target in a window. It drives the player through the public API alone.
#pragma once

#include <variant>

#include "formats/base/time.hpp"
#include "system/filesystem.hpp"
#include "tools/common/console.hpp"

namespace flipbook::preview {

struct Settings {
  core::fs::path root;
  std::string pack;  // the name of a file in `root` to play from; else `root` is the project
  std::string target;
  std::string language;
  std::optional<std::uint64_t> memory_budget;
  std::vector<std::pair<std::string, std::variant<bool, double, std::string>>> flags;
  double rewind_speed = 0;
  core::Time from{};
  bool loop = false;
  bool fullscreen = false;
  std::optional<core::Time> auto_advance;  // its delay
};

int run(const Settings& options, core::Console& console);  // returns the exit status

}  // namespace flipbook::preview
