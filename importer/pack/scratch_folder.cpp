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

  // So that nobody takes a new folder for an abandoned one before it is locked.
  const FolderLock turn = FolderLock::wait_for(parent);
  for (const std::string& name : DiskSource(parent).list("")) {
    if (!name.starts_with(prefix)) continue;
    if (const auto unused = FolderLock::try_for(parent / name))
      fs::remove_all(parent / name, failure);
  }
  std::random_device random;
  const fs::path path = parent / fmt::format("{}{:08x}{:08x}", prefix, random(), random());
  fs::create_directory(path, failure);
  if (failure) return system_error(parent.string(), "write there", failure);
  return ScratchFolder(path);
}

ScratchFolder::~ScratchFolder() {
  if (std::error_code ignored; !path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace flipbook::core::importer
