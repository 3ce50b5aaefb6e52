#include "tools/translation/exchange/sheet.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"
#include "tools/translation/exchange/cells.hpp"
#include "tools/translation/exchange/csv_rows.hpp"
#include "tools/translation/exchange/decoding.hpp"
#include "tools/translation/exchange/sheet_header.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view how_to_save =
    R"(in Excel save it as "CSV UTF-8", and in LibreOffice choose the character set UTF-8)";

// Every cell is quoted, since a program may split at semicolons and tabs as well.
void append_row(std::string& out, std::initializer_list<std::string_view> texts, char separator) {
  for (const std::string_view text : texts) {
    append_quoted(out, guard_cell(text));
    out += separator;
  }
  out.pop_back();
  out += "\r\n";
}

struct SheetText {
  std::string utf8;
  bool is_unicode = false;  // for certain, so that it cannot have lost letters
};

Result<SheetText> decode_sheet(std::string_view bytes, std::string_view language,
                               const std::string& encoding) {
  const bool is_marked = importer::marked_encoding(bytes).has_value();
  const bool is_utf = encoding.empty() || to_lower(encoding).starts_with("utf");
  auto text = encoding.empty() ? decode_exchange(bytes, "UTF-8") : decode_as_named(bytes, encoding);
  if (text) return SheetText{std::move(*text), is_marked || (is_utf && !is_ascii(bytes))};
  if (!encoding.empty()) return text.error();
  if (auto western = decode_western(bytes, language)) return SheetText{std::move(*western)};
  std::string message = fmt::format("{}; {}", text.error().message, how_to_save);
  if (!is_marked) {
    const bool is_wide = bytes.find('\0') != std::string_view::npos;
    message += fmt::format("; or import it with its encoding, as in --encoding {}",
                           is_wide ? "utf-16le" : usual_code_page(language));
  }
  return Error{.place = text.error().place, .message = std::move(message)};
}

// A separator that was typed into an unquoted text moves the cells after it to the right. A remark
// beside the table makes a row longer too, but leaves none of these signs.
bool is_shifted(const std::vector<std::string>& cells, const SheetHeader& header) {
  if (cells.size() <= header.width) return false;
  const std::string& after = cells[header.translation + 1];
  if (header.translation + 1 == header.width && !trim(after).empty()) return true;
  if (after.starts_with(' ') || cells[header.translation].starts_with(' ')) return true;
  return cells.back().find(".json") != std::string::npos;  // the last column, `where`
}

Result<ExchangeRow> read_row(const CsvRows& rows, const SheetHeader& header, bool is_unicode) {
  const std::vector<std::string>& cells = rows.cells();
  if (is_shifted(cells, header)) {
    return rows.fault(
        fmt::format("this has {} cells, and the header {}; put a text that holds "
                    "\"{}\" in quotes",
                    cells.size(), header.width, header.dialect.separator));
  }
  const auto cell = [&](std::size_t column) {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  };
  const std::string_view translation = cell(header.translation);
  ExchangeRow row{.id = unguard_cell(trim(cell(header.id))),
                  .translation = unguard_cell(translation),
                  .place = rows.place()};
  if (header.where) row.where = cell(*header.where);
  const std::string_view source = header.source ? cell(*header.source) : "";
  // A source that was cleared or spoilt does not say what was translated.
  if (!source.empty() && !is_error_value(source) && (is_unicode || !has_lost_letters(source, "")))
    row.source = unguard_cell(source);

  if (is_error_value(translation)) {
    return rows.fault(
        fmt::format("the translation is {}, since the spreadsheet took it for a "
                    "formula; type it again with an apostrophe (') before it",
                    trim(translation)));
  }
  if (!is_unicode && has_lost_letters(translation, source)) {
    return rows.fault(
        fmt::format("the translation has \"?\" in place of letters, which were lost "
                    "in saving it; {}",
                    how_to_save));
  }
  if (translation.find("\uFFFD") != std::string_view::npos &&
      source.find("\uFFFD") == std::string_view::npos) {
    return rows.fault(
        "the translation has \uFFFD in place of letters, which were lost when the "
        "file was opened in the wrong encoding; type them again");
  }
  return row;
}

}  // namespace

// The mark makes Excel read UTF-8. A "sep=," line would help it where it expects semicolons, but
// would make it ignore the mark.
std::string write_sheet(const Exchange& exchange, char separator) {
  // Unquoted, so that even a program that takes the mark for letters saves it again as it was.
  std::string out = fmt::format("\uFEFFid{0}source{0}translation{0}speaker{0}where\r\n", separator);
  for (const ExchangeRow& row : exchange.rows) {
    const std::string where = fmt::format(
        "{}{}{}", row.where, row.where.empty() || row.note.empty() ? "" : "; ", row.note);
    append_row(out, {row.id, row.source.value_or(""), row.translation, row.speaker, where},
               separator);
  }
  return out;
}

Result<Exchange> read_sheet(std::string_view bytes, std::string_view language,
                            const std::string& encoding) {
  const auto text = decode_sheet(bytes, language, encoding);
  if (!text) return text.error();
  const auto header = find_sheet_header(text->utf8);
  if (!header) return header.error();

  Exchange exchange;
  for (CsvRows rows(text->utf8, header->dialect); !rows.at_end();) {
    const Status parsed = rows.next();
    if (rows.number() <= header->row) continue;
    if (!parsed) return parsed.error();
    if (rows.cells().empty()) continue;
    auto row = read_row(rows, *header, text->is_unicode);
    if (!row) return row.error();
    const bool is_header_again = equal_ignoring_case(row->id, "id") &&
                                 equal_ignoring_case(trim(row->translation), "translation");
    if (is_header_again || (row->id.empty() && trim(row->translation).empty())) continue;
    if (exchange.rows.size() == max_exchange_rows)
      return limit_error(fmt::format("a sheet may have {} rows at most", max_exchange_rows));
    exchange.rows.push_back(std::move(*row));
  }
  return exchange;
}

}  // namespace flipbook::core
