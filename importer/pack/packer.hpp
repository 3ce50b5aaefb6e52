// From a project to a pack: one file, or the same entries as loose files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/project.hpp"
#include "importer/footage/observer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

struct PackRequest {
  fs::path root;
  fs::path output;                 // a folder, or a path that ends in a slash, takes loose files
  std::optional<Quality> quality;  // else high, or with max_bytes the best that fits
  std::optional<std::uint64_t> max_bytes;
  std::optional<int> threads;
  fs::path cache;                      // empty for the project's own
  std::optional<std::string> target;   // the path of one scene, cutscene or clip, to pack alone
  std::vector<std::string> languages;  // to ship beside the project's own; none for all
};

struct PackedEntry {
  std::string path;
  std::string kind;  // "scene", "clip", "sound" and so on
  std::uint64_t bytes = 0;
  std::uint64_t source_bytes = 0;  // of the files that it was made from

  // Only for the pictures of a clip.
  struct Pictures {
    std::string id;
    Quality quality = Quality::exact;
    std::optional<double> worst_frame;  // PSNR in dB; neither is there when it is exact
    std::optional<double> worst_tile;
  };
  std::optional<Pictures> pictures;
  std::optional<bool> reused;  // from the cache; nothing for what is never encoded
};

struct LeftOut {
  std::string path;  // a file, a whole folder ("art/"), or some of one's files ("art/*")
  std::string reason;
  std::int64_t files = 0;  // 0 for a folder that was not looked into
  std::uint64_t bytes = 0;
};

struct PackReport {
  fs::path output;
  bool loose = false;
  Quality quality = Quality::high;
  std::uint64_t bytes = 0;  // of the file, or of all the loose files
  std::uint64_t source_bytes = 0;
  std::vector<PackedEntry> entries;  // in the pack's order
  std::vector<LeftOut> left_out;
};

// After a failure, whatever was at the output is as it was. Too small a max_bytes is a limit.
Result<PackReport> pack_project(const PackRequest& request, const Observer& observer);

// The same for a `root` that is a pack, whose entries are `files`: it copies those that the target
// reaches, and encodes nothing again.
Status copy_from_pack(const PackRequest& request, std::shared_ptr<const FileSource> files,
                      const Observer& observer);

}  // namespace flipbook::core::importer
