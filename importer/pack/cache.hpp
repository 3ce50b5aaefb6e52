// What earlier packs encoded, a file for each, named after all that its bytes depend on.
#pragma once

#include <map>
#include <mutex>

#include "importer/pack/content.hpp"
#include "importer/pack/pictures/clip_encoder.hpp"
#include "importer/pack/scratch_folder.hpp"

namespace flipbook::core::importer {

inline constexpr const char* default_cache_folder = ".pack-cache";  // in the project

struct Encoded {
  Content content;
  ClipFidelity fidelity;
  bool reused = false;
};

// Any number of threads may share one, and any number of programs its folder. What it has given out
// stays readable for as long as it lives, whatever happens to the entry.
class PackCache {
 public:
  using Encode = std::function<Result<ClipFidelity>(const ByteSink&)>;

  PackCache(fs::path folder, ScratchFolder scratch, const Observer& observer)
      : folder_(std::move(folder)), scratch_(std::move(scratch)), observer_(observer) {}

  // `folder` may be empty, for the project's own. Where that cannot be written, nothing is kept.
  static Result<std::unique_ptr<PackCache>> open(const fs::path& folder, const fs::path& root,
                                                 const Observer& observer);

  // `recipe` is any text that tells the content apart. A damaged entry is not found.
  std::optional<Encoded> find(const std::string& recipe);
  Result<Encoded> make(const std::string& recipe, const Encode& encode);

  // Of the entries that this did not give out, keeps the latest that fit in `spare_bytes`.
  void prune(std::uint64_t spare_bytes) const;

  static bool is_entry_name(std::string_view name);

 private:
  fs::path new_scratch_file();
  Encoded hold(const std::string& name, const Encoded& encoded);

  const fs::path folder_;
  const ScratchFolder scratch_;
  const Observer& observer_;
  std::mutex mutex_;
  std::map<std::string, Encoded> held_;  // by the entry's name
  std::size_t scratch_files_ = 0;
};

}  // namespace flipbook::core::importer
