#include "importer/store/draft.hpp"

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "importer/store/edits.hpp"

namespace flipbook::core::importer {

Draft::~Draft() {
  room_.reset();
  std::error_code not_empty;
  for (const fs::path& folder : made_folders_) fs::remove(folder, not_empty);
}

Status Draft::open() {
  const fs::path clips = root_ / "clips";
  std::error_code failure;
  const std::string home(parent_path(folder_of_clip(id_)));
  // The lock of clips/ is also that of each language's.
  if (fs::create_directories(clips, failure)) made_folders_.push_back(clips);
  for (auto up = std::string_view(home); !up.empty() && !is_present(root_ / up);
       up = parent_path(up))
    made_folders_.push_back(root_ / up);
  if (!failure) fs::create_directories(root_ / home, failure);
  // Held until the new folder has its own lock, so that nobody takes it for abandoned.
  const FolderLock turn = FolderLock::wait_for(clips);
  if (!failure) failure = room_.emplace(root_, root_ / home).open();
  return failure ? system_error(folder_of_clip(id_), "make its working folder", failure) : Status();
}

Status Draft::write(const std::string& name, std::span<const std::uint8_t> content) {
  const std::error_code failure = write_file(path_of(name), content);
  if (failure) return system_error(join_path(folder_of_clip(id_), name), "write it", failure);
  std::string checksum = checksum_of_content(content);
  const std::scoped_lock lock(recording_);
  checksums_[name] = std::move(checksum);
  return {};
}

Status Draft::commit(Clip clip, std::span<const CaptionTrack> tracks,
                     const std::function<Status(const StoredClip&)>& allow,
                     const Observer& observer) {
  // As it is baked, first: what cannot be written then leaves nothing in the trash.
  clip.captions = captions_of(tracks);
  if (Status written = write_description(clip); !written) return written;
  if (Status written = write_checksums(clip, tracks); !written) return written;

  const FolderLock turn = FolderLock::wait_for(root_ / "clips");
  clear_abandoned_workrooms(root_);
  const StoredClip old = inspect_clip(root_, id_);
  Status ready = allow(old);
  if (ready && old.state == ClipState::baked) {
    ready = rescue_edits(root_, old, tracks, clip, room_->fresh(), observer);
    if (ready) ready = write_description(clip);
  }
  if (!ready) return ready;
  const std::error_code failure = room_->put_in_place(std::string(name_of_clip(id_)));
  if (!failure) return {};
  room_.reset();  // which puts the old clip back, before another import can look
  return system_error(folder_of_clip(id_), "put the new clip in place", failure);
}

Status Draft::write_checksums(const Clip& clip, std::span<const CaptionTrack> tracks) {
  if (clip.audio) {
    Status read = assign(checksums_[*clip.audio], checksum_of_file(path_of(*clip.audio)));
    if (!read) return read;
  }
  checksums_[clip_file] = checksum_of(clip);
  record_captions(tracks, checksums_);
  return write(checksums_file, bytes_of(format_checksums(checksums_)));
}

Status Draft::write_description(const Clip& clip) {
  const Json json = write_clip(clip);
  std::string text = format_json(json);
  if (text.size() > max_json_bytes) text = format_json_line(json);
  if (text.size() > max_json_bytes) {
    return Error{ErrorCode::limit, folder_of_clip(id_), "",
                 "its clip.json would be over the limit of 16 MiB; bake it in shorter parts"};
  }
  if (const auto readable = parse_json(text, ""); !readable) {
    return Error{.file = folder_of_clip(id_),
                 .message = "clip.json cannot record a name that is not UTF-8; rename the footage"};
  }
  return write(clip_file, bytes_of(text));
}

void finish_broken_swaps(const fs::path& root) {
  if (has_parked_clip(root)) clear_abandoned_drafts(root);
}

void clear_abandoned_drafts(const fs::path& root) {
  const FolderLock turn = FolderLock::wait_for(root / "clips");
  clear_abandoned_workrooms(root);
}

}  // namespace flipbook::core::importer
