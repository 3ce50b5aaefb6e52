#include "tools/translation/source_records.hpp"

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "formats/base/limits.hpp"

namespace flipbook::core {

Result<SourceRecords> read_source_records(const FileSource& files, const std::string& path) {
  // A merge may have kept a record from each side.
  const auto json = read_json(files, path, RepeatedFields::keep);
  if (!json && json.error().code == ErrorCode::not_found) return SourceRecords();
  if (!json) return json.error();
  if (!json->object()) return Error{ErrorCode::invalid, path, "", "it must be an object"};
  if (const double* version = (*json)["version"].number(); version && *version > format_version) {
    return Error{ErrorCode::unsupported, path, "version",
                 "a newer Flipbook wrote this file; update to use it"};
  }
  SourceRecords records;
  for (const auto& [lid, record] : json->fields()) {
    if (lid == "version") continue;
    const std::string* source = record["source"].string();
    const std::string* translation = record["translation"].string();
    if (!source || !translation) {
      return Error{ErrorCode::invalid, path, lid,
                   R"(a record needs the texts "source" and "translation")"};
    }
    records[lid] = {*source, *translation, record["review"] == Json(true),
                    record["byHand"] == Json(true)};
  }
  return records;
}

std::string format_source_records(const SourceRecords& records) {
  std::string text = "{\n";
  for (const auto& [lid, record] : records) {
    text += fmt::format("  {}: {{\n{}{}    \"source\": {},\n    \"translation\": {}\n  }},\n",
                        format_json_line(lid), record.by_hand ? "    \"byHand\": true,\n" : "",
                        record.review ? "    \"review\": true,\n" : "",
                        format_json_line(record.source), format_json_line(record.translation));
  }
  // Last, so that a new record never changes the comma of another.
  return text + fmt::format("  \"version\": {}\n}}\n", format_version);
}

}  // namespace flipbook::core
