// Finds, without playing, what would go wrong in play. Each finding names a file and, where there
// is one, the path of a field in it: "tracks[2].keyframes[0].t".
#pragma once

#include <functional>
#include <memory>

#include "formats/base/limits.hpp"
#include "player/director/scene_load.hpp"

namespace flipbook::core {

struct CheckOptions {
  std::shared_ptr<const FileSource> files;
  std::vector<Target> targets;  // none for the whole project
  std::string language;         // empty for every language that the project has
  std::uint64_t memory_budget = red_ram_bytes;
  std::vector<Error> damage;                     // what is already known to be wrong with `files`
  std::function<Status(const Preset&)> compile;  // without it, GLSL is not checked
  std::function<bool(const std::string& path)> is_link = [](const auto&) { return false; };
  std::function<void(const std::string& label, std::int64_t done, std::int64_t total)> progress =
      [](const auto&, auto, auto) {};
};

struct CheckReport {
  Diagnostics findings;
  // What was checked and will load, forwards and at each speed at which a token rewinds it.
  std::vector<Request> playable;
  Named<std::vector<Request>> playable_in;  // each other language that has pictures of its own
};

// Decodes every frame and sound that the targets use.
CheckReport check_project(const CheckOptions& options);

// For a scene that is being edited, and need not be valid or saved. It is quick, because it leaves
// out the rules that decode frames, mix sound or compile shaders.
Diagnostics check_edited_scene(const Scene& scene, const std::string& file,
                               const FileSource& files);

}  // namespace flipbook::core
