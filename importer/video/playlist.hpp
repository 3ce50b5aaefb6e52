// A playlist only names its footage, so its hash would say nothing of what a clip was baked from.
#pragma once
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// By its content, whatever its name. It opens no other file.
bool is_playlist(const fs::path& file);

}  // namespace flipbook::core::importer
