// The real file system.
#pragma once

#include "formats/base/file_source.hpp"
#include "player/platform/filesystem.hpp"

namespace flipbook::core {

// Serves a project from the folder `root`.
class DiskSource final : public FileSource {
 public:
  explicit DiskSource(fs::path root) : root_(std::move(root)) {}

  Result<std::uint64_t> size(const std::string& path) const override;
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& folder) const override;

 private:
  fs::path root_;
};

}  // namespace flipbook::core
