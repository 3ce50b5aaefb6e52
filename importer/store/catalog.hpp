// What is in a project's clips/ folder.
#pragma once

#include <filesystem>
#include <set>

#include "formats/clip.hpp"

namespace flipbook::core::importer {

// Only a baked clip is ever replaced or swept.
enum class ClipState { absent, baked, hand_made, unreadable };

struct StoredClip {
  std::string id;
  ClipState state = ClipState::absent;
  Clip clip;     // when baked or hand-made
  Error reason;  // when absent or unreadable
};

StoredClip inspect_clip(const std::filesystem::path& root, const std::string& id);
Status save_clip(const std::filesystem::path& root, const StoredClip& stored);  // clip.json alone
std::vector<std::string> list_folders(const std::filesystem::path& parent);     // in natural order

// These are relative to the clip's folder.
std::set<std::string> frame_files(const Clip& clip);
std::optional<std::string> first_missing_file(const std::filesystem::path& root,
                                              const StoredClip& stored);

std::uint64_t folder_bytes(const std::filesystem::path& folder);

// From a path that opens `file` to the way that clip `id` records it, and back.
std::string record_path(const std::filesystem::path& root, const std::string& id,
                        const std::filesystem::path& file);
std::filesystem::path recorded_path(const std::filesystem::path& root, const std::string& id,
                                    std::string recorded);

}  // namespace flipbook::core::importer
