#include "tools/editor/operations/recovery.hpp"

#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::editing {
namespace {

fs::path recovery_folder(const fs::path& root) {
  return root / ".recovery";
}

}  // namespace

Status keep_recovery(const fs::path& root, const std::string& file, const Scene& scene) {
  return save_file(recovery_folder(root) / file, format_json(write_scene(scene)));
}

std::optional<Recovery> find_recovery(const fs::path& root, const std::string& file) {
  Diagnostics ignored;
  auto scene = read_scene(DiskSource(recovery_folder(root)), file, ignored);
  if (!scene) return std::nullopt;
  std::error_code absent;  // which gives the earliest time
  return Recovery{std::move(*scene), fs::last_write_time(root / file, absent) >
                                         fs::last_write_time(recovery_folder(root) / file, absent)};
}

void discard_recovery(const fs::path& root, const std::string& file) {
  // The file, then each folder that this leaves empty.
  std::error_code not_empty;
  for (fs::path inside = file; !inside.empty(); inside = inside.parent_path())
    fs::remove(recovery_folder(root) / inside, not_empty);
  fs::remove(recovery_folder(root), not_empty);
}

std::vector<std::string> recoverable_scenes(const fs::path& root) {
  return list_stems(DiskSource(recovery_folder(root)), "scenes", ".json");
}

}  // namespace flipbook::core::editing
