#pragma once

#include <utility>

#include "importer/store/system.hpp"

namespace flipbook::core::importer {

// A hidden folder that goes with this object. One that a killed program left goes when the next is
// made beside it.
class ScratchFolder {
 public:
  static Result<ScratchFolder> make_in(const std::filesystem::path& parent);  // and makes that

  ScratchFolder(ScratchFolder&& other) noexcept
      : path_(std::exchange(other.path_, {})), lock_(std::move(other.lock_)) {}
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit ScratchFolder(std::filesystem::path path)
      : path_(std::move(path)), lock_(FolderLock::wait_for(path_)) {}

  std::filesystem::path path_;
  FolderLock lock_;
};

}  // namespace flipbook::core::importer
