#include <random>

#include <fmt/core.h>

#include "system/files.hpp"
#include "system/scratch_file.hpp"

namespace flipbook::core {

// Each user has a temporary folder of their own.
ScratchFile::ScratchFile(std::error_code& failure) {
  const fs::path folder = fs::temp_directory_path(failure);
  if (failure) return;
  std::random_device random;
  const fs::path path = folder / fmt::format("flipbook-{:08x}{:08x}", random(), random());
  if (create_file(path, IfPresent::fail, failure)) path_ = path;
}

}  // namespace flipbook::core
