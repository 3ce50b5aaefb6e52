// Listing a project's clips, and sweeping the unused ones.
#pragma once

#include "importer/importer.hpp"

namespace flipbook::core::importer {

struct ListedClip {
  ClipSummary summary;
  bool hand_made = false;
  std::optional<std::string> missing;  // the first of its files that is not there
  std::vector<std::string> used_by;    // paths in the project
};

struct Inventory {
  std::vector<ListedClip> clips;
  std::vector<StoredClip> skipped;  // unreadable
  std::vector<Error> unreadable;    // other files, whose uses are unknown
};

Inventory take_inventory(const fs::path& root);

// Moves baked clips that nothing uses to .trash/<id>, and returns them. One under locales/ stays
// as long as the clip that it stands in for. It refuses while a file that might use one is
// unreadable.
Result<std::vector<ClipSummary>> sweep_unused(const fs::path& root, bool dry_run,
                                              const Observer& observer);

// Moves them back, and returns their ids. One whose id is taken stays in the trash, with a warning.
Result<std::vector<std::string>> restore_swept(const fs::path& root, bool dry_run,
                                               const Observer& observer);

}  // namespace flipbook::core::importer
