// The entries of a ZIP file, each held to its checksum as it is read.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "formats/pack/zip_directory.hpp"

namespace flipbook::core {

// Whatever is read is what was packed, even if the file changes meanwhile. The exception is a part
// of an .fbclip, which has checksums of its own and is too large to check beforehand.
class ZipSource final : public FileSource {
 public:
  ZipSource(std::shared_ptr<const FileSource> holder, std::string path, ZipDirectory directory)
      : entries(std::move(directory)), holder_(std::move(holder)), path_(std::move(path)) {}

  Result<std::uint64_t> size(const std::string& path) const override;
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& folder) const override;
  bool has_arrived(const std::string& path, FilePart part) const override;

  Status verify(const std::string& path) const;  // reads all of it, in blocks

  const ZipDirectory entries;

 private:
  using Checksums = std::vector<std::uint32_t>;  // of an entry's first 0, 1, 2, ... blocks

  Status read_unchecked(const std::string& path, std::uint64_t at,
                        std::span<std::uint8_t> into) const;
  Result<const Checksums*> checksums_of(const std::string& path, const ZipEntry& entry) const;
  Error mismatch(const std::string& path) const;

  const std::shared_ptr<const FileSource> holder_;
  const std::string path_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Checksums> verified_;  // it only grows
};

}  // namespace flipbook::core
