// The files that translators get and send back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"
#include "formats/base/limits.hpp"

namespace flipbook::core {

inline constexpr std::uint64_t max_exchange_bytes = 64 * mebibyte;
inline constexpr std::size_t max_exchange_rows = 1'000'000;

// Reading gives only the id, source, translation, fuzzy, old_source and place, and a sheet's
// `where`, which then holds the note too.
struct ExchangeRow {
  std::string id;
  std::optional<std::string> source;  // none when a sheet has lost it
  std::string translation;
  std::string speaker;
  std::string where;
  std::string note;        // for the translator: a comment in PO, and after `where` in CSV
  bool fuzzy = false;      // PO's flag, which CSV lacks
  std::string old_source;  // what a stale one was translated from: PO's previous msgid
  std::string place;       // on reading: "row 7" or "line 31", for messages
};

struct Exchange {
  std::string language;  // on reading, what a PO file's header says; else empty
  std::string source_language;
  std::string project;
  std::vector<ExchangeRow> rows;
};

// The last two differ only in writing: reading finds the separator.
enum class ExchangeFormat { po, csv, tsv };

Result<ExchangeFormat> exchange_format_of(const std::string& name);  // by its extension

// The file's bytes. An error names no file.
Result<std::string> write_exchange(const Exchange& exchange, ExchangeFormat format);

// `name` is for messages. Knowing the `language` that is expected lets some sheets be read that are
// not in Unicode. `encoding`, unless it is empty, is that of a file with no byte order mark. A row
// may lack its id, or repeat another's.
Result<Exchange> read_exchange(std::string_view bytes, ExchangeFormat format,
                               const std::string& name, std::string_view language = {},
                               const std::string& encoding = {});

}  // namespace flipbook::core
