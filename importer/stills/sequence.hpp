// Which files a folder of stills or a pattern such as shot_%04d.png stands for, and for how long.
#pragma once

#include <optional>
#include <vector>

#include "importer/footage/observer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// The parts of a file name around its %d or %04d.
struct NamePattern {
  std::string before;
  std::string after;
  std::size_t digits = 0;  // at least
};

std::optional<NamePattern> parse_name_pattern(const std::string& name);

struct Sequence {
  std::vector<fs::path> files;      // in the order that they play
  std::vector<std::int64_t> holds;  // in frames; none when each lasts one
  // Those of `files` that Flipbook 0.1.0 took, in its order. The hash in its clips is of these.
  std::vector<fs::path> first_release_files;
};

// Finding none is an error.
Result<Sequence> find_sequence(const fs::path& input, const Observer& observer);

bool is_still_name(std::string_view name);  // by extension

}  // namespace flipbook::core::importer
