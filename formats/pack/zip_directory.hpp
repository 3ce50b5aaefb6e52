// Where the entries of a ZIP file are. Only stored ones can be read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

struct ZipEntry {
  std::uint64_t offset = 0;  // of its content
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::optional<Error> fault;  // why it cannot be read, in which case the rest means nothing

  bool operator==(const ZipEntry&) const = default;
};

using ZipDirectory = std::map<std::string, ZipEntry>;  // files, by their paths

// Holds each entry to its own header, and reads no content. Entries without a fault lie within the
// file and apart from each other. It fails when the list itself cannot be trusted.
Result<ZipDirectory> read_zip_directory(const FileSource& holder, const std::string& path);

// "entry: this entry of game.fbpack is damaged: `how`"
Error damaged_entry(std::string_view entry, const std::string& zip, std::string_view how);

}  // namespace flipbook::core
