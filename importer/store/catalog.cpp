#include "importer/store/catalog.hpp"

#include <algorithm>

#include "formats/disk.hpp"
#include "formats/names.hpp"
#include "formats/paths.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

// With links resolved, so that ".." means to us what it means to the system.
fs::path real_clip_folder(const fs::path& root, const std::string& id) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(root / "clips", ignored), ignored) / id;
}

}  // namespace

StoredClip inspect_clip(const fs::path& root, const std::string& id) {
  const fs::path folder = root / clip_folder(id);
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(folder, failure);
  if (!fs::exists(status) || (fs::is_directory(status) && fs::is_empty(folder, failure))) {
    const std::string hint = did_you_mean(id, list_folders(root / "clips"));
    return {.id = id, .reason = {ErrorCode::not_found, clip_folder(id), "", "no such clip" + hint}};
  }
  Diagnostics diagnostics;
  auto clip = read_clip(DiskSource(root), clip_folder(id), diagnostics);
  if (!clip)
    return {.id = id, .state = ClipState::unreadable, .reason = diagnostics.errors.front()};
  return {id, clip->source ? ClipState::baked : ClipState::hand_made, std::move(*clip)};
}

Status save_clip(const fs::path& root, const StoredClip& stored) {
  return save_file(root / clip_folder(stored.id) / "clip.json",
                   format_json(write_clip(stored.clip)));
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

std::optional<std::string> first_missing_file(const fs::path& root, const StoredClip& stored) {
  std::set<std::string> files = frame_files(stored.clip);
  if (stored.clip.audio) files.insert(*stored.clip.audio);
  const DiskSource disk(root);
  for (const std::string& file : files) {
    const auto size = disk.size(*project_path(clip_folder(stored.id), file));
    if (!size || *size == 0) return file;
  }
  return std::nullopt;
}

std::uint64_t folder_bytes(const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code not_a_file;
    const std::uint64_t bytes = entry->file_size(not_a_file);
    if (!not_a_file) total += bytes;
  }
  return total;
}

std::string record_path(const fs::path& root, const std::string& id, const fs::path& file) {
  std::error_code ignored;
  const fs::path base = real_clip_folder(root, id);
  const fs::path real = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
  const fs::path typed = fs::absolute(file, ignored).lexically_normal();
  const fs::path by_links = typed.lexically_relative(base);
  const fs::path resolved = real.lexically_relative(base);
  // A link inside the project, such as footage/ to a shared drive, is the same on every machine.
  const bool keep_links = fs::weakly_canonical(typed, ignored) == real &&
                          std::ranges::count(by_links, "..") <= std::ranges::count(resolved, "..");
  return (keep_links ? by_links : resolved).generic_string();
}

fs::path recorded_path(const fs::path& root, const std::string& id, std::string recorded) {
  std::ranges::replace(recorded, '\\', '/');
  std::error_code ignored;
  const fs::path file = (real_clip_folder(root, id) / recorded).lexically_normal();
  return file.lexically_proximate(fs::current_path(ignored));
}

}  // namespace flipbook::core::importer
