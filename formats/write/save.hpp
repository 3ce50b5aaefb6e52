// Writing a file so that no crash can leave half of it.
#pragma once

#include <functional>
#include <string_view>

#include "formats/base/file_source.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

// Replaces `path` atomically: a reader, or a crash, finds the old content or the new. `write` makes
// the file that it is given, beside `path`. Missing folders are made.
Status replace_file(const fs::path& path,
                    const std::function<Status(const fs::path& draft)>& write);

// The same, from memory. A file that already holds `content` is not touched.
Status save_file(const fs::path& path, std::span<const std::uint8_t> content);
Status save_file(const fs::path& path, std::string_view content);

}  // namespace flipbook::core
