// For a library that takes files only by name.
#pragma once

#include <system_error>

#include "system/filesystem.hpp"

namespace flipbook::core {

// An empty file in the temporary folder, which only this user may read. It goes with this object.
class ScratchFile {
 public:
  explicit ScratchFile(std::error_code& failure);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace flipbook::core
