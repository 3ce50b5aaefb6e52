#include "importer/store/edits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "importer/store/system.hpp"
#include "importer/store/trash.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// Outside a string, only a comment can hold a slash.
bool has_comments(const fs::path& root, const StoredClip& stored) {
  Bytes text;
  return !read_file(DiskSource(root / folder_of_clip(stored.id)), clip_file, max_json_bytes,
                    text) ||
         std::ranges::count(text, '/') >
             std::ranges::count(format_json_line(*stored.clip.origin.json), '/');
}

// Carries edited captions into `clip`, if there are `tracks`. Returns what clip.json still loses.
std::vector<Loss> carry_description(const fs::path& root, const StoredClip& old,
                                    const Checksums& baked,
                                    std::optional<std::span<const CaptionTrack>> tracks, Clip& clip,
                                    const Observer& observer) {
  const auto edits = tracks ? carry_caption_edits(old.clip, baked, *tracks, clip) : CarriedEdits();
  if (!edits.kept.empty()) {
    observer.note(fmt::format(
        "{} keeps its {}captions ({}){}; to take the source's, move {} away and bake it again",
        old.id, baked.empty() ? "" : "edited ", fmt::join(edits.kept, ", "),
        baked.empty() ? ", which may be edited" : "", folder_of_clip(old.id)));
  }
  if (!edits.lost.empty()) {
    return {{clip_file, fmt::format("it may hold edits to captions ({}) whose source or trim has "
                                    "changed",
                                    fmt::join(edits.lost, ", "))}};
  }
  if (has_comments(root, old)) return {{clip_file, "it has comments"}};
  return {};
}

}  // namespace

Status rescue_edits(const fs::path& root, const StoredClip& old,
                    std::span<const CaptionTrack> tracks, Clip& clip, const fs::path& folder,
                    const Observer& observer) {
  const fs::path old_folder = root / folder_of_clip(old.id);
  const Checksums baked = read_checksums(old_folder);
  clip.origin = old.clip.origin;
  clip.source->origin = old.clip.source->origin;
  std::vector<Loss> losses = carry_description(root, old, baked, tracks, clip, observer);
  constexpr const char* changed = "it was changed after the bake";
  if (losses.empty() && !matches(baked, clip_file, checksum_of(old.clip)))
    losses.push_back({clip_file, changed});

  std::vector<std::string> names = DiskSource(old_folder).list("");
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (observer.cancelled()) return cancellation();
    if (name == clip_file || name == checksums_file) continue;
    std::error_code unknown;
    if (!baked.contains(name) && !is_baked_name(name) && !fs::exists(folder / name, unknown)) {
      const std::error_code failure = duplicate(old_folder / name, folder / name);
      if (failure) return system_error(join_path(folder_of_clip(old.id), name), "keep it", failure);
    } else if (fs::exists(old_folder / name, unknown) &&
               !fs::is_empty(old_folder / name, unknown) && !is_as_baked(baked, old_folder, name)) {
      losses.push_back({name, baked.contains(name) ? changed : "it was added under a baked name"});
    }
  }
  if (baked.empty()) losses = {{"", "the old clip has no checksums to tell what was edited"}};
  return keep_in_trash(root, old.id, losses, observer);
}

Status amend_clip(const fs::path& root, const StoredClip& old, ClipSource source,
                  const std::vector<CaptionTrack>* tracks, const Observer& observer) {
  const fs::path folder = root / folder_of_clip(old.id);
  Checksums checksums = read_checksums(folder);
  Clip clip = old.clip;
  clip.source = std::move(source);
  const std::vector<Loss> losses =
      carry_description(root, old, checksums,
                        tracks ? std::optional(std::span(*tracks)) : std::nullopt, clip, observer);
  if (Status kept = keep_in_trash(root, old.id, losses, observer); !kept) return kept;
  Status saved = save_file(folder / clip_file, format_json(write_clip(clip)));
  if (!saved || !tracks || checksums.empty()) return saved;
  // After a crash here, the new captions pass for edited ones, which loses nothing.
  record_captions(*tracks, checksums);
  return save_file(folder / checksums_file, format_checksums(checksums));
}

}  // namespace flipbook::core::importer
