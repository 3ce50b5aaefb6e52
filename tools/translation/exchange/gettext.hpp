// The syntax of PO files, through GNU gettext's library. It takes files only by name, so each of
// these passes through one in the temporary folder.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"

namespace flipbook::core {

// Texts are UTF-8. The header is the entry that has no context and an empty source.
struct PoEntry {
  std::optional<std::string> context;
  std::string source;
  std::string translation;
  std::string old_source;
  bool is_fuzzy = false;

  // Only in reading.
  bool is_obsolete = false;
  bool has_plural = false;

  // Only in writing. Each is one line.
  std::vector<std::string> comments;
  std::vector<std::string> references;
};

// An error names the line.
Result<std::vector<PoEntry>> parse_po(std::string_view text);

// No two may have the same context and source.
Result<std::string> print_po(std::span<const PoEntry> entries);

}  // namespace flipbook::core
