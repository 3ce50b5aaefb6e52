#include "importer/store/draft.hpp"

#include <random>

#include <fmt/core.h>

#include "formats/disk.hpp"
#include "formats/limits.hpp"
#include "formats/paths.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".import-";
// Where names cannot be exchanged, the old clip waits here between two renames.
constexpr const char* parked = "old";

bool is_baked_name(const std::string& name) {
  const bool frame = name.size() == frame_file(0).size() && name.ends_with(".png") &&
                     name.find_first_not_of("0123456789") == name.find('.');
  return frame || name == sound_file || name == "clip.json";
}

void discard_draft(const fs::path& work) {
  std::error_code ignored;
  for (const std::string& id : list_folders(work / parked)) {
    fs::rename(work / parked / id, work.parent_path() / id,
               ignored);  // fails if it has a successor
  }
  fs::remove_all(work, ignored);
}

}  // namespace

std::string frame_file(std::size_t index) {
  return fmt::format("{:06}.png", index);
}

Draft::~Draft() {
  if (lock_) discard_draft(work_);
  std::error_code not_empty;
  if (made_clips_folder_) fs::remove(root_ / "clips", not_empty);
}

Status Draft::open() {
  const fs::path clips = root_ / "clips";
  std::error_code failure;
  made_clips_folder_ = fs::create_directories(clips, failure);
  // Held until the new folder has its own lock, so that nobody takes it for abandoned.
  const FolderLock turn = FolderLock::wait_for(clips);
  std::random_device random;
  work_ = clips / fmt::format("{}{:08x}{:08x}", draft_prefix, random(), random());
  if (!failure) fs::create_directories(work_ / "new", failure);
  if (failure) return system_error(clip_folder(id_), "make its working folder", failure);
  lock_.emplace(FolderLock::wait_for(work_));
  return {};
}

Status Draft::write(const std::string& name, std::span<const std::uint8_t> content) const {
  const std::error_code failure = write_file(path_of(name), content);
  if (failure) return system_error(join_path(clip_folder(id_), name), "write it", failure);
  return {};
}

Status Draft::commit(Clip clip, const std::function<Status(const StoredClip&)>& allow) {
  const FolderLock turn = FolderLock::wait_for(root_ / "clips");
  const StoredClip old = inspect_clip(root_, id_);
  if (Status allowed = allow(old); !allowed) return allowed;
  const bool occupied = old.state != ClipState::absent;
  if (occupied) {
    if (Status carried = carry_over(); !carried) return carried;
    clip.origin = old.clip.origin;
  }
  const Json json = write_clip(clip);
  std::string text = format_json(json);
  if (text.size() > max_json_bytes) text = format_json_line(json);
  if (text.size() > max_json_bytes) {
    return Error{ErrorCode::limit, clip_folder(id_), "",
                 "its clip.json would be over the limit of 16 MiB; bake it in shorter parts"};
  }
  if (const auto readable = parse_json(text, ""); !readable) {
    return Error{.file = clip_folder(id_),
                 .message = "clip.json cannot record a name that is not UTF-8; rename the footage"};
  }
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  if (Status written = write("clip.json", bytes); !written) return written;
  return swap_in(occupied);
}

Status Draft::carry_over() const {
  const fs::path folder = root_ / clip_folder(id_);
  for (const std::string& name : DiskSource(folder).list("")) {
    if (is_baked_name(name)) continue;
    constexpr auto all = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
    std::error_code failure;
    fs::copy(folder / name, path_of(name), all, failure);
    if (failure) return system_error(join_path(clip_folder(id_), name), "keep it", failure);
  }
  return {};
}

Status Draft::swap_in(bool occupied) const {
  const fs::path target = root_ / clip_folder(id_);
  if (occupied && exchange_names(work_ / "new", target)) return {};
  std::error_code failure;
  if (occupied) fs::create_directory(work_ / parked, failure);
  if (occupied && !failure) fs::rename(target, work_ / parked / id_, failure);
  if (!failure) fs::rename(work_ / "new", target, failure);
  if (failure) return system_error(clip_folder(id_), "put the new clip in place", failure);
  fs::rename(work_ / parked, work_ / "replaced", failure);
  return {};
}

void clear_abandoned_drafts(const fs::path& root) {
  const fs::path clips = root / "clips";
  const FolderLock turn = FolderLock::wait_for(clips);
  for (const std::string& name : DiskSource(clips).list("")) {
    if (!name.starts_with(draft_prefix)) continue;
    if (const auto abandoned = FolderLock::try_for(clips / name)) discard_draft(clips / name);
  }
}

}  // namespace flipbook::core::importer
