#include "importer/pack/scratch_folder.hpp"

#include <random>

#include <fmt/core.h>

#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

namespace fs = std::filesystem;

Result<ScratchFolder> ScratchFolder::make_in(const fs::path& parent) {
  constexpr std::string_view prefix = ".flipbook-packing-";
  std::error_code failure;
  fs::create_directories(parent, failure);
  if (failure) return system_error(parent.string(), "write there", failure);

  for (const std::string& name : DiskSource(parent).list("")) {
    // An empty one may be so new that it is not locked yet.
    if (!name.starts_with(prefix) || fs::is_empty(parent / name, failure)) continue;
    if (const auto unused = FolderLock::try_for(parent / name))
      fs::remove_all(parent / name, failure);
  }
  std::random_device random;
  const fs::path path = parent / fmt::format("{}{:08x}{:08x}", prefix, random(), random());
  fs::create_directory(path, failure);
  if (failure) return system_error(parent.string(), "write there", failure);
  ScratchFolder scratch(path);
  fs::create_directory(path / "locked", failure);
  return scratch;
}

ScratchFolder::~ScratchFolder() {
  if (std::error_code ignored; !path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace flipbook::core::importer
