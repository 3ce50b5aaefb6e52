// The web player's files, as a page needs them beside it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

struct SiteFile {
  std::string name;
  Bytes content;
};

// From `folder`, else from where FLIPBOOK_WEB_RUNTIME says, else from beside this program. One of
// another version is refused, since it may not play this version's packs.
Result<std::vector<SiteFile>> read_web_runtime(const std::optional<fs::path>& folder);

}  // namespace flipbook::core
