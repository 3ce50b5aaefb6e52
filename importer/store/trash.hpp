// .trash/, where swept clips wait as <id>/, and what a bake has replaced as <id>.replaced-<n>/.
#pragma once

#include <filesystem>
#include <span>

#include "importer/footage/observer.hpp"

namespace flipbook::core::importer {

inline constexpr const char* trash_folder = ".trash";

std::vector<std::string> list_swept(const std::filesystem::path& root);  // their ids

// One that is not taken.
std::filesystem::path place_for_replaced(const std::filesystem::path& root, const std::string& id);

// Work that replacing a clip would destroy.
struct Loss {
  std::string file;  // in the clip's folder; "" for all of it
  std::string why;   // the start of a sentence
};

// Copies each, and says where. The clip stays as it is.
Status keep_in_trash(const std::filesystem::path& root, const std::string& id,
                     std::span<const Loss> losses, const Observer& observer);

}  // namespace flipbook::core::importer
