#include "importer/upkeep/inventory.hpp"

#include <set>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "importer/store/draft.hpp"
#include "importer/store/trash.hpp"
#include "importer/store/uses.hpp"

namespace flipbook::core::importer {
namespace {

// A hand-made clip may show another's frames.
void add_borrowed_files(const StoredClip& stored, Uses& uses) {
  const std::string folder = folder_of_clip(stored.id);
  for (const std::string& file : files_of(stored.clip)) {
    const std::string path = *project_path(folder, file);
    if (!path.starts_with(folder + "/")) uses.add_path(path, join_path(folder, clip_file));
  }
}

Status move_to_trash(const fs::path& root, const std::string& id) {
  const fs::path trash = root / trash_folder;
  const fs::path place = root / place_in_trash(id);
  std::error_code failure;
  // An earlier clip of that name is set aside, never deleted.
  if (fs::exists(place, failure)) {
    int number = 1;
    const auto aside = [&] { return trash / ".older" / fmt::format("{}.{}", id, number); };
    while (fs::exists(aside(), failure)) ++number;
    failure = move_clip(root, place, aside());
  }
  if (!failure) failure = move_clip(root, root / folder_of_clip(id), place);
  return failure ? system_error(folder_of_clip(id), "move it to .trash", failure) : Status();
}

}  // namespace

Inventory take_inventory(const fs::path& root) {
  Uses uses = find_uses(root);
  Inventory inventory{.unreadable = uses.unreadable};
  for (const std::string& id : list_clips(root)) {
    StoredClip stored = inspect_clip(root, id);
    if (stored.state == ClipState::absent) stored.reason.message = "the folder is empty";
    if (stored.state == ClipState::absent || stored.state == ClipState::unreadable) {
      inventory.skipped.push_back(std::move(stored));
      continue;
    }
    add_borrowed_files(stored, uses);
    inventory.clips.push_back({summarise(root, stored), stored.state == ClipState::hand_made,
                               first_missing_file(root, stored)});
  }
  for (ListedClip& clip : inventory.clips)
    clip.used_by = uses.of(std::string(name_of_clip(clip.summary.id)));
  return inventory;
}

Result<std::vector<ClipSummary>> sweep_unused(const fs::path& root, bool dry_run,
                                              const Observer& observer) {
  if (!dry_run) clear_abandoned_drafts(root);
  const FolderLock turn = FolderLock::wait_for(root / "clips");
  const Inventory inventory = take_inventory(root);
  if (!inventory.unreadable.empty()) {
    Error error = inventory.unreadable.front();
    error.code = ErrorCode::invalid;
    error.message += "; nothing is swept while this file cannot be read";
    return error;
  }
  for (const StoredClip& stored : inventory.skipped) {
    Error reason = stored.reason;
    reason.message += "; the clip is left alone";
    observer.warn(reason);
  }
  std::vector<ClipSummary> swept;
  std::set<std::string> staying;  // the project's own come first
  for (const StoredClip& stored : inventory.skipped) staying.insert(stored.id);
  for (const ListedClip& clip : inventory.clips) {
    if (clip.hand_made) staying.insert(clip.summary.id);
    if (clip.hand_made || !clip.used_by.empty() ||
        staying.contains(std::string(name_of_clip(clip.summary.id))))
      continue;
    if (const Status moved = dry_run ? Status() : move_to_trash(root, clip.summary.id); !moved) {
      return moved.error();
    }
    swept.push_back(clip.summary);
  }
  return swept;
}

Result<std::vector<std::string>> restore_swept(const fs::path& root, bool dry_run,
                                               const Observer& observer) {
  if (!dry_run) clear_abandoned_drafts(root);
  const FolderLock turn = FolderLock::wait_for(root / "clips");
  std::vector<std::string> restored;
  std::error_code failure;
  for (const std::string& id : list_swept(root)) {
    if (inspect_clip(root, id).state != ClipState::absent) {
      observer.warn(
          {.file = place_in_trash(id),
           .message = fmt::format("left in the trash, because {} exists", folder_of_clip(id))});
      continue;
    }
    if (!dry_run) failure = move_clip(root, root / place_in_trash(id), root / folder_of_clip(id));
    if (failure) return system_error(place_in_trash(id), "move it back", failure);
    restored.push_back(id);
  }
  if (dry_run) return restored;
  for (const std::string& id : restored) {
    const std::string place = place_in_trash(id);
    for (auto up = parent_path(place); !up.empty(); up = parent_path(up))
      fs::remove(root / up, failure);  // only when it is empty
  }
  return restored;
}

}  // namespace flipbook::core::importer
