#pragma once

#include <utility>

#include "importer/store/system.hpp"

namespace flipbook::core::importer {

// A hidden folder that goes with this object. One that a killed program left goes when the next is
// made beside it.
class ScratchFolder {
 public:
  static Result<ScratchFolder> make_in(const fs::path& parent);  // and makes that

  ScratchFolder(ScratchFolder&& other) noexcept
      : path_(std::exchange(other.path_, {})), lock_(std::move(other.lock_)) {}
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

  fs::path fresh() const;  // a folder to fill, which is not made yet
  // Moves that over `place`, which is beside this. If that fails or is cut short, the old folder
  // is put back when this goes.
  std::error_code put_in_place(const fs::path& place) const;

 private:
  explicit ScratchFolder(fs::path path)
      : path_(std::move(path)), lock_(FolderLock::wait_for(path_)) {}

  fs::path path_;
  FolderLock lock_;
};

}  // namespace flipbook::core::importer
