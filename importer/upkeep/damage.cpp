#include "importer/upkeep/damage.hpp"

#include <atomic>

#include "formats/base/paths.hpp"
#include "importer/crew.hpp"
#include "importer/store/checksums.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

Result<bool> is_damaged(const std::filesystem::path& root, const StoredClip& stored, int threads,
                        const Observer& observer) {
  if (first_missing_file(root, stored)) return true;
  const std::string folder = clip_folder(stored.id);
  const Checksums checksums = read_checksums(root / folder);
  const DiskSource disk(root);
  Diagnostics ignored;
  const auto clip = open_clip(disk, folder, ignored);
  if (!clip) return true;
  std::vector<std::string> files(clip->reader->count);  // as the checksums name them
  for (std::size_t i = 0; i < clip->picture_of.size(); ++i)
    files[clip->picture_of[i]] = stored.clip.frames.at(i).sprite;

  std::atomic<bool> damaged = false;
  Crew crew(files.size(), "checking " + stored.id, observer);
  const Status done = crew.run(threads, [&]() -> Status {
    ImageReader reader;
    Image image;
    for (auto job = crew.take(); job && !damaged; job = crew.take()) {
      if (is_as_baked(checksums, root / folder, files[*job])) continue;
      if (!clip->reader->read(*job, reader, image)) damaged = true;
    }
    return {};
  });
  if (!done) return done.error();
  return damaged.load();
}

}  // namespace flipbook::core::importer
