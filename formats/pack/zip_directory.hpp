// Where the entries of a ZIP file are.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

struct ZipEntry {
  std::uint64_t offset = 0;  // of its content
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::optional<Error> fault;  // why it cannot be read, in which case the rest means nothing
  std::optional<std::uint64_t> deflated_size;  // never in a pack, whose entries are stored

  bool operator==(const ZipEntry&) const = default;
};

using ZipDirectory = std::map<std::string, ZipEntry>;  // files, by their paths

// Holds each entry to its own header, and reads no content. Entries without a fault lie within the
// file and apart from each other. It fails when the list itself cannot be trusted.
// A remote pack's headers would cost a request each, so its entries are held only to their
// checksums.
Result<ZipDirectory> read_zip_directory(const FileSource& holder, const std::string& path);

// The entries at or under `top` ("" for all) of a ZIP that other tools made. They may be deflated,
// and the ZIP may come after a program and before its signature.
Result<ZipDirectory> read_archive_directory(const FileSource& holder, const std::string& path,
                                            const std::string& top);

// Fails when it is missing or has a fault.
Result<const ZipEntry*> find_entry(const ZipDirectory& entries, const std::string& path);
// As FileSource::list.
std::vector<std::string> list_entries(const ZipDirectory& entries, const std::string& folder);

// "entry: this entry of game.fbpack is damaged: `how`"
Error damaged_entry(std::string_view entry, const std::string& zip, std::string_view how);

}  // namespace flipbook::core
