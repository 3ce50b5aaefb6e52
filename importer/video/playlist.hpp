// A playlist only names its footage, so its hash would say nothing of what a clip was baked from.
#pragma once

#include <filesystem>

namespace flipbook::core::importer {

// By its content, whatever its name. It opens no other file.
bool is_playlist(const std::filesystem::path& file);

}  // namespace flipbook::core::importer
