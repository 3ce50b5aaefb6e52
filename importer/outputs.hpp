// Keeping what the programs write away from what a project is made of.
#pragma once

#include <span>

#include "formats/base/json.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// All that the project or pack at `root` reads, the sources of all its clips, and these besides.
struct Originals {
  fs::path root;
  std::string target;             // the project path of a scene, cutscene or clip; may be ""
  Json unsaved;                   // what `target` holds, if that is not what its file does
  std::vector<fs::path> footage;  // inputs and subtitles that no clip records yet
  bool goldens = true;            // false for the command that renews them
};

// Refuses an output that is one of `originals`, under any name or link. It also refuses a new file
// that would be taken for a clip's frame or footage.
Status check_outputs(const Originals& originals, std::span<const fs::path> outputs);

inline Status check_output(const Originals& originals, const fs::path& output) {
  return check_outputs(originals, {&output, 1});
}

}  // namespace flipbook::core::importer
