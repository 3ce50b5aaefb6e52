// Unsaved work, kept in the project's .recovery/ folder until it is saved or given up. Whatever is
// found there at the start was left by a crash. Each `file` is a scene's project path.
#pragma once

#include <filesystem>

#include "formats/scene.hpp"

namespace flipbook::core::editing {

struct Recovery {
  Scene scene;
  bool file_is_newer = false;  // somebody saved the scene after this was kept
};

Status keep_recovery(const std::filesystem::path& root, const std::string& file,
                     const Scene& scene);
std::optional<Recovery> find_recovery(const std::filesystem::path& root, const std::string& file);
void discard_recovery(const std::filesystem::path& root, const std::string& file);

std::vector<std::string> recoverable_scenes(const std::filesystem::path& root);  // ids

}  // namespace flipbook::core::editing
