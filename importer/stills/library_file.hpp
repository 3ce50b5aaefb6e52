// A file that a library reads through callbacks, since it could not open every name on Windows.
#pragma once

#include <optional>

#include "formats/base/error.hpp"
#include "player/platform/files.hpp"

namespace flipbook::core::importer {

struct LibraryFile {
  Status open(const fs::path& path) {
    std::error_code failure;
    size = fs::file_size(path, failure);
    if (!failure) content.emplace(path, failure);
    return failure ? system_failure("", "read it", failure) : Status();
  }

  std::optional<InputFile> content;
  std::uint64_t size = 0;
};

}  // namespace flipbook::core::importer
