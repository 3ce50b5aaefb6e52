// What a `root` on disk stands for.
#pragma once

#include <memory>

#include "formats/pack/pack_source.hpp"
#include "player/platform/disk.hpp"
#include "player/platform/filesystem.hpp"

namespace flipbook::core {

// A project's folder, or a pack in either form. It reads nothing until it is first asked.
inline std::shared_ptr<const FileSource> files_at(const fs::path& root) {
  return open_root(std::make_shared<DiskSource>(""), root.string(),
                   std::make_shared<DiskSource>(root.empty() ? "." : root));
}

}  // namespace flipbook::core
