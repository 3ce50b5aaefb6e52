// clips/<id>/checksums.txt: what a bake wrote, so that the next can tell what was edited since.
//
// It is not part of clip.json, which a game has to load and which has a limit on its size.
#pragma once

#include <map>
#include <span>

#include "formats/clip.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

inline constexpr const char* checksums_file = "checksums.txt";

// By the name of a file, or of a part of clip.json.
using Checksums = std::map<std::string, std::string>;

// Leaves out what it cannot read, which then counts as edited.
Checksums read_checksums(const fs::path& folder);
std::string format_checksums(const Checksums& checksums);
std::uint64_t checksums_bytes(std::int64_t files, std::size_t languages);  // about, and no less

bool matches(const Checksums& checksums, const std::string& name, const std::string& checksum);
bool is_as_baked(const Checksums& checksums, const fs::path& folder, const std::string& file);

// Of a file, as it is written or as it lies.
std::string checksum_of_content(std::span<const std::uint8_t> content);
Result<std::string> checksum_of_file(const fs::path& file);

// These two go by meaning, so line ends, indentation and the order of fields are no edit.
std::string checksum_of(const std::vector<Caption>& captions);
std::string checksum_of(const Clip& clip);  // of the fields that only a bake decides

bool same_in_any_order(const Json& a, const Json& b);  // of their fields

}  // namespace flipbook::core::importer
