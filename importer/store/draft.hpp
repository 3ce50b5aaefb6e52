// Replacing a clip so that, whatever happens, it is wholly the old one or wholly the new.
#pragma once

#include <functional>
#include <mutex>

#include "importer/store/caption_edits.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/workroom.hpp"

namespace flipbook::core::importer {

// A clip in the making, in a workroom of its own.
class Draft {
 public:
  Draft(fs::path root, std::string id) : root_(std::move(root)), id_(std::move(id)) {}
  ~Draft();

  Status open();
  fs::path path_of(const std::string& name) const { return room_->fresh() / name; }
  Status write(const std::string& name, std::span<const std::uint8_t> content);  // on any thread

  // Writes clip.json, with the captions of `tracks`, and swaps the draft in. `allow` judges what is
  // there at that moment, with other imports shut out. No edit to the old clip is lost.
  Status commit(Clip clip, std::span<const CaptionTrack> tracks,
                const std::function<Status(const StoredClip&)>& allow, const Observer& observer);

 private:
  Status write_checksums(const Clip& clip, std::span<const CaptionTrack> tracks);
  Status write_description(const Clip& clip);

  fs::path root_;
  std::string id_;
  std::optional<Workroom> room_;
  std::vector<fs::path> made_folders_;  // innermost first
  std::mutex recording_;
  Checksums checksums_;
};

// Undoes what imports and sweeps that died had begun, and never touches one that is running.
void clear_abandoned_drafts(const fs::path& root);
// For commands that only read clips: that, but only after a kill between the two renames of a swap.
void finish_broken_swaps(const fs::path& root);

}  // namespace flipbook::core::importer
