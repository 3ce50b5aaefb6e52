#include "importer/store/checksums.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <isa-l/crc64.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/write/documents.hpp"
#include "importer/footage/digest.hpp"
#include "importer/footage/text_encoding.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::uint64_t max_checksums_bytes = 64 * mebibyte;

// Every baked byte goes through it, and processors have instructions for it.
constexpr std::string_view crc_prefix = "crc64:";

std::string format_crc(std::uint64_t crc) {
  return fmt::format("{}{:016x}", crc_prefix, crc);
}

Json with_sorted_fields(const Json& json) {
  if (const Json::Array* items = json.array()) {
    Json::Array sorted(items->size());
    std::ranges::transform(*items, sorted.begin(), with_sorted_fields);
    return sorted;
  }
  if (json.object() == nullptr) return json;
  Json::Object sorted;
  for (const auto& [name, value] : *json.object())
    sorted.emplace_back(name, with_sorted_fields(value));
  std::ranges::sort(sorted, {}, &Json::Object::value_type::first);
  return sorted;
}

std::string hash_description(const Clip& clip) {
  return hash_bytes(bytes_of(format_json_line(with_sorted_fields(write_clip(clip)))));
}

}  // namespace

Checksums read_checksums(const fs::path& folder) {
  Checksums checksums;
  Bytes text;
  if (!read_file(DiskSource(folder), checksums_file, max_checksums_bytes, text)) return checksums;
  for (const std::string_view line : split_lines(as_letters(text))) {
    const std::size_t gap = line.find(' ');
    if ((line.starts_with(crc_prefix) || line.starts_with(hash_prefix)) && gap != std::string::npos)
      checksums.emplace(trim(line.substr(gap)), line.substr(0, gap));
  }
  return checksums;
}

std::string format_checksums(const Checksums& checksums) {
  std::string text;
  for (const auto& [name, checksum] : checksums) text += fmt::format("{} {}\n", checksum, name);
  return text;
}

std::uint64_t checksums_bytes(std::int64_t files, std::size_t languages) {
  constexpr std::uint64_t a_file = 34, a_description = 51, a_language = 200;
  return a_file * (files + 1) + a_description + a_language * languages;  // with the sound
}

bool same_in_any_order(const Json& a, const Json& b) {
  return with_sorted_fields(a) == with_sorted_fields(b);
}

bool matches(const Checksums& checksums, const std::string& name, const std::string& checksum) {
  const auto recorded = checksums.find(name);
  return recorded != checksums.end() && recorded->second == checksum;
}

bool is_as_baked(const Checksums& checksums, const fs::path& folder, const std::string& file) {
  if (!checksums.contains(file)) return false;
  const auto checksum = checksum_of_file(folder / file);
  return checksum && matches(checksums, file, *checksum);
}

std::string checksum_of_content(std::span<const std::uint8_t> content) {
  return format_crc(crc64_ecma_refl(0, content.data(), content.size()));
}

Result<std::string> checksum_of_file(const fs::path& file) {
  std::uint64_t crc = 0;
  const Status read = read_in_blocks({&file, 1}, {}, [&](std::span<const std::uint8_t> block) {
    crc = crc64_ecma_refl(crc, block.data(), block.size());
  });
  if (!read) return read.error();
  return format_crc(crc);
}

std::string checksum_of(const std::vector<Caption>& captions) {
  return hash_description({.captions = {{"", captions}}});
}

std::string checksum_of(const Clip& clip) {
  return hash_description({clip.width, clip.height, clip.alpha, clip.fps, clip.frames, clip.audio});
}

}  // namespace flipbook::core::importer
