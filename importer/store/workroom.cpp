#include "importer/store/workroom.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/trash.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view workroom_prefix = ".import-";
constexpr const char* fresh_folder = "new";
constexpr const char* parked_folder = "old";  // a clip appears here only when it is whole

// clip.json comes first, and is taken away last: without it, what is left would pass for hand-made.
std::vector<std::string> description_first(const fs::path& folder) {
  std::vector<std::string> names = DiskSource(folder).list("");
  std::ranges::partition(names, [](const std::string& name) { return name == clip_file; });
  return names;
}

std::error_code move_missing_files(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  if (!fs::is_directory(fs::symlink_status(from, failure))) {
    if (!failure && !is_present(to)) fs::rename(from, to, failure);
    return failure;
  }
  fs::create_directory(to, failure);
  for (const std::string& name : description_first(from)) {
    if (!failure) failure = move_missing_files(from / name, to / name);
  }
  return failure;
}

// An overlay cannot rename a folder of its lower layer, nor Windows one in which a file is open.
bool can_be_emptied(std::error_code refusal) {
  return refusal == std::errc::cross_device_link || refusal == std::errc::device_or_resource_busy;
}

// Whether `place` holds another clip, and not just what is left of `parked`.
bool has_successor(const fs::path& parked, const fs::path& place) {
  const auto description = [](const fs::path& folder) {
    Bytes text;
    return read_file(DiskSource(folder), clip_file, max_json_bytes, text) ? text : Bytes();
  };
  return !DiskSource(place).list("").empty() && is_present(parked / clip_file) &&
         description(parked) != description(place);
}

bool put_back(const fs::path& root, const fs::path& parked, const fs::path& place) {
  std::error_code failure;
  fs::rename(parked, place, failure);
  if (!failure) return true;
  if (!has_successor(parked, place)) return !move_missing_files(parked, place);
  return !duplicate(parked, place_for_replaced(root, place.filename().string()));
}

void clear_workroom(const fs::path& root, const fs::path& room) {
  if (is_present(room / fresh_folder)) {
    for (const std::string& id : DiskSource(room).list(parked_folder)) {
      if (!put_back(root, room / parked_folder / id, room.parent_path() / id)) return;
    }
  }
  std::error_code failure;
  fs::remove_all(room / fresh_folder, failure);
  if (!failure) fs::remove_all(room, failure);
}

}  // namespace

Workroom::~Workroom() {
  if (lock_) clear_workroom(root_, path_);
}

std::error_code Workroom::open() {
  std::random_device random;
  path_ = parent_ / fmt::format("{}{:08x}{:08x}", workroom_prefix, random(), random());
  std::error_code failure;
  fs::create_directories(fresh(), failure);
  if (!failure) lock_.emplace(FolderLock::wait_for(path_));
  return failure;
}

fs::path Workroom::fresh() const {
  return path_ / fresh_folder;
}

std::error_code Workroom::put_in_place(const std::string& id) const {
  std::error_code failure;
  if (is_present(parent_ / id)) {
    if (exchange_names(fresh(), parent_ / id)) return {};
    failure = take_out(id);
  }
  if (!failure) fs::rename(fresh(), parent_ / id, failure);
  return failure;
}

std::error_code Workroom::send(const std::string& id, const fs::path& to) const {
  const fs::path parked = path_ / parked_folder / id;
  std::error_code failure = take_out(id);
  if (failure) return failure;
  fs::rename(parked, to, failure);
  if (failure != std::errc::cross_device_link) return failure;

  Workroom far(root_, to.parent_path());
  failure = far.open();
  if (!failure) fs::remove(far.fresh(), failure);
  if (!failure) failure = duplicate(parked, far.fresh());
  if (!failure) fs::rename(far.fresh(), to, failure);
  if (!failure) fs::remove(fresh(), failure);
  return failure;
}

std::error_code Workroom::take_out(const std::string& id) const {
  const fs::path clip = parent_ / id;
  const fs::path parked = path_ / parked_folder / id;
  std::error_code failure;
  fs::create_directory(parked.parent_path(), failure);
  if (!failure) fs::rename(clip, parked, failure);
  if (!can_be_emptied(failure)) return failure;

  failure = duplicate(clip, path_ / "copy");
  if (!failure) fs::rename(path_ / "copy", parked, failure);
  for (auto names = description_first(clip); !failure && !names.empty(); names.pop_back()) {
    fs::remove_all(clip / names.back(), failure);
  }
  if (!failure) fs::remove(clip, failure);
  return failure;
}

std::error_code move_clip(const fs::path& root, const fs::path& from, const fs::path& to) {
  std::error_code failure;
  fs::create_directories(to.parent_path(), failure);
  if (!failure) fs::rename(from, to, failure);
  if (!can_be_emptied(failure)) return failure;
  Workroom room(root, from.parent_path());
  failure = room.open();
  return failure ? failure : room.send(from.filename().string(), to);
}

bool has_parked_clip(const fs::path& root) {
  return std::ranges::any_of(clip_homes(root), [&](const std::string& home) {
    const DiskSource clips(root / home);
    return std::ranges::any_of(clips.list(""), [&](const std::string& name) {
      return name.starts_with(workroom_prefix) && !clips.list(name + '/' + parked_folder).empty();
    });
  });
}

void clear_abandoned_workrooms(const fs::path& root) {
  std::vector<std::string> homes = clip_homes(root);
  std::ranges::copy(trash_homes(root), std::back_inserter(homes));
  for (const std::string& home : homes) {
    const fs::path parent = root / home;
    for (const std::string& name : DiskSource(parent).list("")) {
      if (!name.starts_with(workroom_prefix)) continue;
      if (const auto unused = FolderLock::try_for(parent / name))
        clear_workroom(root, parent / name);
    }
  }
}

}  // namespace flipbook::core::importer
