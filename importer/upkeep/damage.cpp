#include "importer/upkeep/damage.hpp"

#include <atomic>

#include "formats/base/paths.hpp"
#include "formats/image/image.hpp"
#include "importer/crew.hpp"
#include "importer/store/checksums.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

Result<bool> is_damaged(const std::filesystem::path& root, const StoredClip& stored, int threads,
                        const Observer& observer) {
  if (first_missing_file(root, stored)) return true;
  const std::string folder = clip_folder(stored.id);
  const Checksums checksums = read_checksums(root / folder);
  const std::set<std::string> distinct = frame_files(stored.clip);
  const std::vector<std::string> files(distinct.begin(), distinct.end());
  const Size size{stored.clip.width, stored.clip.height};

  std::atomic<bool> damaged = false;
  Crew crew(files.size(), "checking " + stored.id, observer);
  const Status done = crew.run(threads, [&]() -> Status {
    ImageReader reader;
    Image image;
    for (auto job = crew.take(); job && !damaged; job = crew.take()) {
      if (is_as_baked(checksums, root / folder, files[*job])) continue;
      const Status read = reader.read(DiskSource(root), *project_path(folder, files[*job]), image);
      if (!read || (size.width > 0 && size.height > 0 && image.size() != size)) damaged = true;
    }
    return {};
  });
  if (!done) return done.error();
  return damaged.load();
}

}  // namespace flipbook::core::importer
