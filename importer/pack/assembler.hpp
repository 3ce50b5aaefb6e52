// From what a project reaches to the entries of its pack, at one quality or several.
#pragma once

#include "importer/pack/cache.hpp"
#include "importer/pack/packer.hpp"
#include "importer/pack/reach.hpp"

namespace flipbook::core::importer {

// Both in the pack's order: the manifest, and then by path.
struct Assembly {
  std::vector<NamedContent> contents;
  std::vector<PackedEntry> entries;
};

class Assembler {
 public:
  Assembler(const ProjectTree& tree, const Reach& reach, PackCache& cache, int threads,
            const Observer& observer)
      : tree_(tree), reach_(reach), cache_(cache), threads_(threads), observer_(observer) {}

  // Reads every frame without decoding it, which finds most damage before anything is encoded.
  Status read_frames();
  std::uint64_t source_bytes() const;  // of all the files that go in, once that is done

  // Nothing, as soon as it is plain that the entries take more than `room` bytes.
  Result<std::optional<Assembly>> assemble(Quality quality, std::optional<std::uint64_t> room);

 private:
  struct Part {
    PackedEntry entry;
    Content content;
  };
  struct Frames {
    std::string hash;
    std::uint64_t bytes = 0;
  };

  Result<Frames> frames_of(const std::string& folder) const;
  Result<Part> file_part(const std::string& path, Quality quality);
  Result<std::optional<Part>> pictures_part(const std::string& folder, Quality quality,
                                            std::optional<std::uint64_t> room);
  Status prefer_exact(const std::string& folder, Part& part);
  Quality quality_of(const std::string& folder, Quality of_pack) const;

  const ProjectTree& tree_;
  const Reach& reach_;
  PackCache& cache_;
  const int threads_;
  const Observer& observer_;
  std::map<std::string, Frames> frames_;  // by the clip's folder
};

}  // namespace flipbook::core::importer
