// Changing several files, or none of them.
#pragma once

#include <span>
#include <string>

#include "formats/base/error.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

struct FileChange {
  std::string path;
  std::string content;
};

// As save_file does, for paths from `root`. All are written out before the first replaces its file,
// and if one then cannot, those before it are put back.
Status save_together(const fs::path& root, std::span<const FileChange> changes);

}  // namespace flipbook::core
