// Where a pack goes: one file, or a folder of loose files.
#pragma once

#include <span>

#include "importer/pack/content.hpp"

namespace flipbook::core::importer {

class PackOutput {
 public:
  // Refuses a place that cannot be written, or where a pack would replace or pass for anything
  // else.
  static Result<PackOutput> at(const fs::path& path, const fs::path& root);

  bool is_loose() const { return loose_; }
  std::uint64_t bytes_of(std::span<const NamedContent> entries) const;

  // A reader, or a crash, finds the old pack or the new.
  Status write(std::span<const NamedContent> entries, const Observer& observer) const;

 private:
  explicit PackOutput(const fs::path& path);

  Error refusal(std::string_view why) const;
  Status check_place(const fs::path& root) const;
  Status check_old_folder() const;
  Status write_folder(std::span<const NamedContent> entries, const Observer& observer) const;

  std::string name_;  // as it was given
  fs::path path_;     // with its links resolved
  bool loose_;
};

}  // namespace flipbook::core::importer
