#include "tools/translation/exchange/sheet_header.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

// LibreOffice saves with any sign. The usual ones come first.
constexpr std::string_view sheet_separators = ",;\t|:^~#!$%&*+/<=>?@\\`\x1F ";
constexpr std::size_t header_reach = 256 * kibibyte;  // from the top of the file

std::string column_name(std::string_view cell) {
  std::string name = to_lower(cell);
  for (const std::string_view unseen : {"\u00A0", "\u200B", "\uFEFF"}) {
    for (auto at = name.find(unseen); at != std::string::npos; at = name.find(unseen, at))
      name.replace(at, unseen.size(), unseen.size(), ' ');
  }
  return std::string(trim(name));
}

// A row that may be the header.
class ColumnNames {
 public:
  explicit ColumnNames(const std::vector<std::string>& cells) {
    names_.reserve(cells.size());
    for (const std::string& cell : cells) names_.push_back(column_name(cell));
  }

  std::ptrdiff_t count(std::string_view name) const { return std::ranges::count(names_, name); }
  std::size_t index(std::string_view name) const {
    return std::ranges::find(names_, name) - names_.begin();
  }
  std::ptrdiff_t known() const {
    return std::ranges::count_if(
        std::initializer_list{"id", "source", "translation", "speaker", "where"},
        [&](const char* name) { return count(name) > 0; });
  }

 private:
  std::vector<std::string> names_;
};

// Google Sheets quotes nothing between tabs, so there a cell may start with a quote of its own.
bool is_unquoted(std::string_view text, const SheetHeader& header) {
  if (header.dialect.separator != '\t' || text.find("\"\"") != std::string_view::npos) return false;
  CsvRows quoted(text, header.dialect);
  CsvRows plain(text, {.separator = '\t', .has_quoting = false});
  bool breaks_quoting = false;
  while (!breaks_quoting && !quoted.at_end()) breaks_quoting = !quoted.next();
  while (breaks_quoting && !plain.at_end()) {
    if (!plain.next()) return false;
    const std::vector<std::string>& cells = plain.cells();
    if (plain.number() == header.row && ColumnNames(cells).count("id") == 0) return false;
    if (plain.number() > header.row && !cells.empty() && cells.size() != header.width) return false;
  }
  return breaks_quoting;
}

Result<SheetHeader> header_of(std::string_view text, const CsvRows& rows, CsvDialect dialect) {
  const std::vector<std::string>& cells = rows.cells();
  const ColumnNames names(cells);
  for (const std::string_view name : {"id", "source", "translation"}) {
    if (names.count(name) > 1)
      return rows.fault(fmt::format("two columns are named \"{}\"; rename or remove one", name));
  }
  dialect.is_padded |= std::all_of(cells.begin() + 1, cells.end(),
                                   [](const std::string& cell) { return cell.starts_with(' '); });
  SheetHeader header{.dialect = dialect,
                     .row = rows.number(),
                     .width = cells.size(),
                     .id = names.index("id"),
                     .translation = names.index("translation")};
  if (names.count("source") > 0) header.source = names.index("source");
  if (names.count("where") > 0) header.where = names.index("where");
  header.dialect.has_quoting = !is_unquoted(text, header);
  return header;
}

// Our header, and below it a row that was saved as one cell: "shop.1,""Hello"",...
bool is_in_one_column(std::string_view text) {
  const std::size_t end = text.find('\n');
  if (!text.starts_with("id,source,") || end == std::string_view::npos) return false;
  const std::string_view row = text.substr(end + 1);
  const std::size_t quote = row.find('"', 1);
  return row.starts_with('"') && quote != row.npos && row.substr(quote - 1).starts_with(",\"\"");
}

// The faults that come of how a spreadsheet program opened the file.
Status check_opening(std::string_view text) {
  if (text.starts_with("ï»¿") || text.starts_with("\"ï»¿")) {
    return Error{.message =
                     "this was opened as Windows-1252, which garbled its letters; open the "
                     "export as UTF-8"};
  }
  if (is_in_one_column(text)) {
    return Error{.message =
                     "each row is all in one cell, as when Excel expects semicolons; open "
                     "the export with Data > From Text/CSV, or export a .txt file"};
  }
  return {};
}

}  // namespace

// A "sep=;" line needs no care: it is one more row above the header.
Result<SheetHeader> find_sheet_header(std::string_view text) {
  const std::string_view top = text.substr(0, header_reach);
  if (const Status opening = check_opening(top); !opening) return opening.error();
  Error fault{.message = "no row names the columns; put id, source and translation above them"};
  std::ptrdiff_t most_known = 0;
  for (const char separator : sheet_separators) {
    for (const bool is_padded : {false, true}) {
      const CsvDialect dialect{.separator = separator, .is_padded = is_padded};
      for (CsvRows rows(top, dialect); !rows.at_end();) {
        if (!rows.next()) continue;
        const ColumnNames names(rows.cells());
        const bool has_id = names.count("id") > 0;
        if (has_id && names.count("translation") > 0) return header_of(text, rows, dialect);
        // One such word alone may be a title or a text, and spaces part those of any sentence.
        const bool is_likely = rows.cells().size() > 1 && (has_id || names.known() > 1);
        if (!is_likely || separator == ' ' || names.known() <= most_known) continue;
        most_known = names.known();
        fault = rows.fault(fmt::format("no column is named \"{}\"", has_id ? "translation" : "id"));
      }
    }
  }
  return fault;
}

}  // namespace flipbook::core
