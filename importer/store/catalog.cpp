#include "importer/store/catalog.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// With links resolved, so that ".." means to us what it means to the system.
fs::path real_clip_folder(const fs::path& root, const std::string& id) {
  return real_path(root / parent_path(folder_of_clip(id))) / name_of_clip(id);
}

}  // namespace

std::string frame_file(std::size_t index) {
  return fmt::format("{:06}.png", index);
}

std::optional<std::size_t> frame_index(const std::string& name) {
  std::size_t index = 0;
  std::from_chars(name.data(), name.data() + name.size(), index);
  const bool is_frame = name == frame_file(index) && std::cmp_less(index, max_clip_frames);
  return is_frame ? std::optional(index) : std::nullopt;
}

bool is_baked_name(const std::string& name) {
  return frame_index(name) || name == sound_file || name == clip_file;
}

std::string folder_of_clip(const std::string& id) {
  return locale_in(id).empty() ? clip_folder(id) : id;
}

std::string id_in_locale(std::string_view locale, std::string_view name) {
  return locale.empty() ? std::string(name) : path_in_locale(locale, clip_folder(name));
}

std::string_view name_of_clip(std::string_view id) {
  return id_in_locale(locale_in(id), file_name(id)) == id ? file_name(id) : id;
}

std::vector<std::string> clip_homes(const fs::path& root) {
  std::vector<std::string> homes = list_locales(DiskSource(root));
  homes.insert(homes.begin(), "");
  for (std::string& home : homes) home = path_in_locale(home, "clips");
  return homes;
}

std::vector<std::string> list_clips(const fs::path& root) {
  std::vector<std::string> ids;
  for (const std::string& home : clip_homes(root)) {
    for (const std::string& name : list_folders(root / home)) {
      std::string id = id_in_locale(locale_in(home), name);
      if (id == name || holds_clip(DiskSource(root), id)) ids.push_back(std::move(id));
    }
  }
  return ids;
}

Status check_new_id(std::string_view id) {
  const Status valid = check_id(id);
  return valid ? check_new_name(id) : valid;
}

StoredClip inspect_clip(const fs::path& root, const std::string& id) {
  const fs::path folder = root / folder_of_clip(id);
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(folder, failure);
  if (!fs::exists(status) || (fs::is_directory(status) && fs::is_empty(folder, failure))) {
    const std::string hint = did_you_mean(id, list_clips(root));
    return {.id = id,
            .reason = {ErrorCode::not_found, folder_of_clip(id), "", "no such clip" + hint}};
  }
  Diagnostics diagnostics;
  auto clip = read_clip(DiskSource(root), folder_of_clip(id), diagnostics);
  if (!clip)
    return {.id = id, .state = ClipState::unreadable, .reason = diagnostics.errors.front()};
  return {id, clip->source ? ClipState::baked : ClipState::hand_made, std::move(*clip)};
}

std::vector<std::string> list_folders(const fs::path& parent) {
  std::vector<std::string> names = DiskSource(parent).list("");
  std::erase_if(names, [&](const std::string& name) {
    std::error_code ignored;
    return name.starts_with('.') || !fs::is_directory(parent / name, ignored);
  });
  std::ranges::sort(names, natural_less);
  return names;
}

std::set<std::string> frame_files(const Clip& clip) {
  std::set<std::string> files;
  for (const ClipFrame& frame : clip.frames) files.insert(frame.sprite);
  return files;
}

std::set<std::string> files_of(const Clip& clip) {
  std::set<std::string> files = frame_files(clip);
  if (clip.audio) files.insert(*clip.audio);
  return files;
}

std::optional<std::string> first_missing_file(const fs::path& root, const StoredClip& stored) {
  const DiskSource disk(root);
  for (const std::string& file : files_of(stored.clip)) {
    const auto size = disk.size(*project_path(folder_of_clip(stored.id), file));
    if (!size || *size == 0) return file;
  }
  return std::nullopt;
}

std::uint64_t folder_bytes(const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code failure;
  for (const std::string& file : files_under(folder, failure)) {
    std::error_code not_a_file;
    const std::uint64_t bytes = fs::file_size(folder / file, not_a_file);
    if (!not_a_file) total += bytes;
  }
  return total;
}

std::string record_path(const fs::path& root, const std::string& id, const fs::path& file) {
  std::error_code ignored;
  const fs::path base = real_clip_folder(root, id);
  const fs::path real = real_path(file);
  const fs::path typed = fs::absolute(file, ignored).lexically_normal();
  const fs::path by_links = typed.lexically_proximate(base);
  const fs::path resolved = real.lexically_proximate(base);  // absolute on another drive
  // A link inside the project, such as footage/ to a shared drive, is the same on every machine.
  const bool keep_links = fs::weakly_canonical(typed, ignored) == real && !by_links.is_absolute() &&
                          (resolved.is_absolute() || std::ranges::count(by_links, "..") <=
                                                         std::ranges::count(resolved, ".."));
  return (keep_links ? by_links : resolved).generic_string();
}

fs::path recorded_path(const fs::path& root, const std::string& id, std::string recorded) {
  std::ranges::replace(recorded, '\\', '/');
  std::error_code ignored;
  const fs::path file = (real_clip_folder(root, id) / recorded).lexically_normal();
  return file.lexically_proximate(fs::current_path(ignored));
}

}  // namespace flipbook::core::importer
