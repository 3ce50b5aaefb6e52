#include "importer/pack/scratch_folder.hpp"

#include <random>

#include <fmt/core.h>

#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

namespace {

constexpr const char* fresh_name = "new";
constexpr const char* parked_name = "old";

void clear_scratch(const fs::path& scratch) {
  std::error_code failure;
  for (const std::string& name : DiskSource(scratch).list(parked_name)) {
    const fs::path place = scratch.parent_path() / name;
    if (is_present(scratch / fresh_name) && !is_present(place))
      fs::rename(scratch / parked_name / name, place, failure);
  }
  if (!failure) fs::remove_all(scratch, failure);
}

}  // namespace

Result<ScratchFolder> ScratchFolder::make_in(const fs::path& parent) {
  constexpr std::string_view prefix = ".flipbook-packing-";
  std::error_code failure;
  fs::create_directories(parent, failure);
  if (failure) return system_error(parent.string(), "write there", failure);

  for (const std::string& name : DiskSource(parent).list("")) {
    // An empty one may be so new that it is not locked yet.
    if (!name.starts_with(prefix) || fs::is_empty(parent / name, failure)) continue;
    if (const auto unused = FolderLock::try_for(parent / name)) clear_scratch(parent / name);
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
  if (!path_.empty()) clear_scratch(path_);
}

std::error_code ScratchFolder::put_in_place(const fs::path& place) const {
  std::error_code failure;
  if (is_present(place)) {
    if (exchange_names(fresh(), place)) return {};
    fs::create_directory(path_ / parked_name, failure);
    if (!failure) fs::rename(place, path_ / parked_name / place.filename(), failure);
  }
  if (!failure) fs::rename(fresh(), place, failure);
  return failure;
}

fs::path ScratchFolder::fresh() const {
  return path_ / fresh_name;
}

}  // namespace flipbook::core::importer
