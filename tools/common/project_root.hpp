#pragma once
#include "system/filesystem.hpp"

namespace flipbook::core {

// The project's root when --project is not given, as an absolute path. `named` is the scene,
// cutscene or clip that the user named by path; leave it empty to start from the current folder.
//
// The root is the nearest folder above with a flipbook.json; else the one that holds the scenes/,
// cutscenes/ or clips/ that it is in; else the folder that holds `named`, or the current one.
fs::path find_project_root(const fs::path& named = {});

}  // namespace flipbook::core
