#pragma once

#include <filesystem>
#include <optional>

#include "formats/base/error.hpp"

namespace flipbook::core {

struct Located {
  std::filesystem::path root;
  std::string target;  // as the library takes it
};

// From a TARGET as typed, which may be a path from the current folder, and any --project.
Result<Located> locate_target(const std::string& typed,
                              const std::optional<std::filesystem::path>& project);

}  // namespace flipbook::core
