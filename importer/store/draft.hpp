// Replacing a clip so that, whatever happens, it is wholly the old one or wholly the new.
#pragma once

#include <functional>

#include "importer/store/catalog.hpp"
#include "importer/store/system.hpp"

namespace flipbook::core::importer {

inline constexpr const char* sound_file = "audio.flac";
std::string frame_file(std::size_t index);  // "000012.png"

// A clip in the making, in clips/.import-*/, which stays locked while this lives and goes with it.
class Draft {
 public:
  Draft(std::filesystem::path root, std::string id) : root_(std::move(root)), id_(std::move(id)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  Status open();
  std::filesystem::path path_of(const std::string& name) const { return work_ / "new" / name; }
  Status write(const std::string& name, std::span<const std::uint8_t> content) const;

  // Writes clip.json and swaps the draft in. `allow` judges what is there at that moment, with
  // other imports shut out. Files and fields that the user added to the old clip are carried over.
  Status commit(Clip clip, const std::function<Status(const StoredClip&)>& allow);

 private:
  Status carry_over() const;
  Status swap_in(bool occupied) const;

  std::filesystem::path root_;
  std::string id_;
  std::filesystem::path work_;
  std::optional<FolderLock> lock_;
  bool made_clips_folder_ = false;
};

// Removes the working folders of imports that died, and never that of one that is running.
void clear_abandoned_drafts(const std::filesystem::path& root);

}  // namespace flipbook::core::importer
