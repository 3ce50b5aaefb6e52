// A pack or a project inside a game's own ZIP, such as a .love file.
#pragma once

#include <memory>
#include <string>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

// Serves what is at or under `path`, which leads through the file `zip` of `holder`, by paths that
// start with `path`. Entries may be stored or deflated, and are read in place at any offset.
Result<std::shared_ptr<const FileSource>> open_game_archive(
    std::shared_ptr<const FileSource> holder, const std::string& zip, const std::string& path);

}  // namespace flipbook::core
