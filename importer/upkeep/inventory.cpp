#include "importer/upkeep/inventory.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "importer/store/draft.hpp"
#include "importer/store/trash.hpp"
#include "importer/store/uses.hpp"

namespace flipbook::core::importer {
namespace {

// A hand-made clip may show another's frames.
void add_borrowed_files(const StoredClip& stored, Uses& uses) {
  const std::string folder = clip_folder(stored.id);
  for (const std::string& file : files_of(stored.clip)) {
    const std::string path = *project_path(folder, file);
    if (!path.starts_with(folder + "/")) uses.add_path(path, join_path(folder, clip_file));
  }
}

Status move_to_trash(const fs::path& root, const std::string& id) {
  const fs::path trash = root / trash_folder;
  std::error_code failure;
  // An earlier clip of that name is set aside, never deleted.
  if (fs::exists(trash / id, failure)) {
    int number = 1;
    const auto aside = [&] { return trash / ".older" / fmt::format("{}.{}", id, number); };
    while (fs::exists(aside(), failure)) ++number;
    failure = move_clip(root, trash / id, aside());
  }
  if (!failure) failure = move_clip(root, root / clip_folder(id), trash / id);
  return failure ? system_error(clip_folder(id), "move it to .trash", failure) : Status();
}

}  // namespace

Inventory take_inventory(const fs::path& root) {
  Uses uses = find_uses(root);
  Inventory inventory{.unreadable = uses.unreadable};
  for (const std::string& id : list_folders(root / "clips")) {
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
  for (ListedClip& clip : inventory.clips) clip.used_by = uses.of(clip.summary.id);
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
  for (const ListedClip& clip : inventory.clips) {
    if (clip.hand_made || !clip.used_by.empty()) continue;
    if (const Status moved = dry_run ? Status() : move_to_trash(root, clip.summary.id); !moved) {
      return moved.error();
    }
    swept.push_back(clip.summary);
  }
  return swept;
}

Result<std::vector<std::string>> restore_swept(const fs::path& root, bool dry_run,
                                               const Observer& observer) {
  const fs::path trash = root / trash_folder;
  if (!dry_run) clear_abandoned_drafts(root);
  const FolderLock turn = FolderLock::wait_for(root / "clips");
  std::vector<std::string> restored;
  std::error_code failure;
  for (const std::string& id : list_swept(root)) {
    if (inspect_clip(root, id).state != ClipState::absent) {
      observer.warn(
          {.file = join_path(trash_folder, id),
           .message = fmt::format("left in the trash, because {} exists", clip_folder(id))});
      continue;
    }
    if (!dry_run) failure = move_clip(root, trash / id, root / clip_folder(id));
    if (failure) return system_error(join_path(trash_folder, id), "move it back", failure);
    restored.push_back(id);
  }
  if (!dry_run && !restored.empty()) fs::remove(trash, failure);  // only when it is empty
  return restored;
}

}  // namespace flipbook::core::importer
