// .trash/, where swept clips wait as <id>/, and what a bake has replaced as <id>.replaced-<n>/.
// Those of locales/de/clips/ are in .locales/de/ there, a name that no clip can have.
#pragma once

#include <span>

#include "importer/footage/observer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

inline constexpr const char* trash_folder = ".trash";

std::vector<std::string> list_swept(const fs::path& root);  // their ids
std::string place_in_trash(const std::string& id);
std::vector<std::string> trash_homes(const fs::path& root);  // the folders that hold those

// One that is not taken.
fs::path place_for_replaced(const fs::path& root, const std::string& id);

// Work that replacing a clip would destroy.
struct Loss {
  std::string file;  // in the clip's folder; "" for all of it
  std::string why;   // the start of a sentence
};

// Copies each, and says where. The clip stays as it is.
Status keep_in_trash(const fs::path& root, const std::string& id, std::span<const Loss> losses,
                     const Observer& observer);

}  // namespace flipbook::core::importer
