#pragma once

#include <optional>

#include "formats/base/error.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

struct Located {
  fs::path root;       // a folder, or a pack's file
  std::string target;  // as the library takes it
};

// From a TARGET as typed, which may be a path from the current folder, and any --project.
Result<Located> locate_target(const std::string& typed, const std::optional<fs::path>& project);

// A file that is named or begins like a pack, however damaged the rest of it is.
bool is_pack_file(const fs::path& path);
bool is_pack(const fs::path& root);  // that, or the loose form

// For a `command` that writes into its project.
Status refuse_pack(const fs::path& root, std::string_view command);

bool is_project_folder(const fs::path& path);

}  // namespace flipbook::core
