// A small project in memory, for editing scenes in.
#pragma once

#include "tests/support/memory_files.hpp"
#include "tools/editor/operations/document.hpp"
#include "tools/editor/operations/timing.hpp"

namespace flipbook::test {

inline constexpr const char* desk_file = "scenes/s.json";

core::Scene scene_of(std::string_view json);
std::string text_of(const core::Scene& scene);  // on one line

inline core::Time ms(double count) {
  return core::from_ms(count);
}

// It has the clip "walk", 40 frames at 10 fps, and the scene "card" of 700 ms, which has a cue.
// Every sound is 3 s long.
class Desk {
 public:
  Desk();
  core::Timeline resolve(const core::Scene& scene) const;
  core::editing::Timing timing(const core::Scene& scene) const;

  MemoryFiles files;
};

}  // namespace flipbook::test
