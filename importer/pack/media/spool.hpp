#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"
#include "system/files.hpp"

namespace flipbook::core::importer {

// A temporary file with no name, in which a sound waits to be checked. It answers to any path, and
// serves one thread. After a failure it ignores what is written, and `size` reports the failure.
class Spool final : public FileSource {
 public:
  Spool();

  void append(ByteView bytes) { write(size_, bytes); }
  void write(std::uint64_t offset, ByteView bytes);

  Result<std::uint64_t> size(const std::string& path) const override;
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& /*folder*/) const override { return {}; }

 private:
  OpenFile file_;
  std::uint64_t size_ = 0;
  std::optional<std::error_code> failure_;
};

}  // namespace flipbook::core::importer
