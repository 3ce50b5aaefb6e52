// Unsaved work, kept in the project's .recovery/ folder until it is saved or given up. Whatever is
// found there at the start was left by a crash. Each `file` is a scene's project path.
#pragma once

#include "formats/scene.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::editing {

struct Recovery {
  Scene scene;
  bool file_is_newer = false;  // somebody saved the scene after this was kept
};

Status keep_recovery(const fs::path& root, const std::string& file, const Scene& scene);
std::optional<Recovery> find_recovery(const fs::path& root, const std::string& file);
void discard_recovery(const fs::path& root, const std::string& file);

std::vector<std::string> recoverable_scenes(const fs::path& root);  // ids

}  // namespace flipbook::core::editing
