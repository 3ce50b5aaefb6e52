// strings/sources/<lang>.json: what each translation was made from. Only the tools read it.
#pragma once

#include <map>
#include <string>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

inline constexpr const char* sources_folder = "strings/sources";

inline std::string sources_file(const std::string& language) {
  return std::string(sources_folder) + '/' + language + ".json";
}

struct SourceRecord {
  std::string source;
  std::string translation;  // when the strings file has another, it has been rewritten since
  bool review = false;      // it is in doubt, whether or not its source has changed
  bool by_hand = false;     // it was typed or edited in the strings file, not imported

  bool operator==(const SourceRecord&) const = default;
};

using SourceRecords = std::map<std::string, SourceRecord, std::less<>>;  // by lid

// None when there is no such file.
Result<SourceRecords> read_source_records(const FileSource& files, const std::string& path);

// Sorted by lid, and laid out so that changes to two neighbours merge.
std::string format_source_records(const SourceRecords& records);

}  // namespace flipbook::core
