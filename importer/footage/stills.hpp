// A folder of images, or those that a pattern such as shot_%04d.png names.
#pragma once

#include "importer/footage/footage.hpp"

namespace flipbook::core::importer {

// The parts of a file name around its %d or %04d.
struct NamePattern {
  std::string before;
  std::string after;
  std::size_t digits = 0;  // at least
};

std::optional<NamePattern> parse_name_pattern(const std::string& name);

// In the order of their numbers. Finding none is an error.
Result<std::vector<std::filesystem::path>> list_stills(const std::filesystem::path& input,
                                                       const Observer& observer);

// One picture a file. The first gives the size.
Result<std::unique_ptr<Footage>> open_stills(std::vector<std::filesystem::path> files,
                                             FrameRate rate);

}  // namespace flipbook::core::importer
