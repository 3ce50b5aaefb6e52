// Moving whole clips about, so that a crash loses none of their files.
#pragma once

#include "importer/store/system.hpp"

namespace flipbook::core::importer {

// A hidden folder beside clips, which stays locked while this lives and goes with it. It starts
// with an empty folder, `fresh`. For as long as that is there, a clip that was taken out is put
// back: by the destructor or, after a crash, by `clear_abandoned_workrooms`.
//
// Hold the lock of clips/ through every call here.
class Workroom {
 public:
  // `parent` is the folder of the clips, in the project at `root`.
  Workroom(fs::path root, fs::path parent) : root_(std::move(root)), parent_(std::move(parent)) {}
  Workroom(const Workroom&) = delete;
  Workroom& operator=(const Workroom&) = delete;
  ~Workroom();

  std::error_code open();
  fs::path fresh() const;

  std::error_code put_in_place(const std::string& id) const;  // `fresh`, over any such clip
  std::error_code send(const std::string& id, const fs::path& to) const;

 private:
  std::error_code take_out(const std::string& id) const;

  fs::path root_;
  fs::path parent_;
  fs::path path_;
  std::optional<FolderLock> lock_;
};

// A rename that also works between drives, out of an overlay's lower layer, and while a player has
// a frame open. It makes the folders above `to`.
std::error_code move_clip(const fs::path& root, const fs::path& from, const fs::path& to);

bool has_parked_clip(const fs::path& root);  // one that was taken out, and may need putting back

// Those whose process died, and never one that is in use.
void clear_abandoned_workrooms(const fs::path& root);

}  // namespace flipbook::core::importer
