// The real file system.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "formats/file_source.hpp"

namespace flipbook::core {

// Serves a project from the folder `root`.
class DiskSource final : public FileSource {
 public:
  explicit DiskSource(std::filesystem::path root) : root_(std::move(root)) {}

  Result<std::uint64_t> size(const std::string& path) const override;
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& folder) const override;

 private:
  std::filesystem::path root_;
};

// Replaces `path` atomically: a reader, or a crash, finds the old content or the new. `write` makes
// the file that it is given, beside `path`. Missing folders are made.
Status replace_file(const std::filesystem::path& path,
                    const std::function<Status(const std::filesystem::path& draft)>& write);

// The same, from memory. A file that already holds `content` is not touched.
Status save_file(const std::filesystem::path& path, std::span<const std::uint8_t> content);
Status save_file(const std::filesystem::path& path, std::string_view content);

}  // namespace flipbook::core
