// What is in a project's clips/ folder, and in each language's.
//
// Here a clip that stands in for another has its path for an id: "locales/de/clips/intro".
#pragma once

#include <set>

#include "formats/clip.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// What a bake writes into a clip's folder, beside its checksums.
inline constexpr const char* clip_file = "clip.json";
inline constexpr const char* sound_file = "audio.flac";
std::string frame_file(std::size_t index);  // "000012.png"
std::optional<std::size_t> frame_index(const std::string& name);
bool is_baked_name(const std::string& name);

// Only a baked clip is ever replaced or swept.
enum class ClipState { absent, baked, hand_made, unreadable };

struct StoredClip {
  std::string id;
  ClipState state = ClipState::absent;
  Clip clip;     // when baked or hand-made
  Error reason;  // when absent or unreadable
};

std::string folder_of_clip(const std::string& id);
std::string id_in_locale(std::string_view locale, std::string_view name);  // "" for the project's
std::string_view name_of_clip(std::string_view id);         // by which scenes know it
std::vector<std::string> clip_homes(const fs::path& root);  // "clips", then each language's
std::vector<std::string> list_clips(const fs::path& root);  // not a folder of only a dubbed sound

Status check_new_id(std::string_view id);  // check_id, and that this system can hold the name
StoredClip inspect_clip(const fs::path& root, const std::string& id);
std::vector<std::string> list_folders(const fs::path& parent);  // in natural order

// These are relative to the clip's folder.
std::set<std::string> frame_files(const Clip& clip);
std::set<std::string> files_of(const Clip& clip);  // with its sound
std::optional<std::string> first_missing_file(const fs::path& root, const StoredClip& stored);

std::uint64_t folder_bytes(const fs::path& folder);

// From a path that opens `file` to the way that clip `id` records it, and back.
std::string record_path(const fs::path& root, const std::string& id, const fs::path& file);
fs::path recorded_path(const fs::path& root, const std::string& id, std::string recorded);

}  // namespace flipbook::core::importer
