#include "tools/translation/exchange/csv_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

constexpr unsigned char lenient_csv = CSV_REPALL_NL;
constexpr unsigned char strict_csv = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI;

}  // namespace

CsvRows::CsvRows(std::string_view text, CsvDialect dialect) : rest_(text) {
  csv_init(&parser_, strict_csv);
  csv_set_blk_size(&parser_, text.size() / 16 + 128);  // its buffer grows by this much
  csv_set_delim(&parser_, dialect.separator);
  if (!dialect.has_quoting) csv_set_quote(&parser_, '\0');
  if (!dialect.is_padded) csv_set_space_func(&parser_, [](unsigned char) { return 0; });
}

void CsvRows::on_cell(void* bytes, std::size_t size, void* self) {
  auto& cells = static_cast<CsvRows*>(self)->cells_;
  if (cells.size() <= max_csv_columns) cells.emplace_back(static_cast<const char*>(bytes), size);
}

void CsvRows::on_row(int, void* self) {
  static_cast<CsvRows*>(self)->is_whole_ = true;
}

// A quote within a cell that starts with none is harmless, so only there is the parser lenient.
bool CsvRows::feed(std::string_view bytes) {
  while (true) {
    bytes.remove_prefix(csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this));
    if (bytes.empty()) return true;
    if (parser_.quoted != 0 || csv_error(&parser_) != CSV_EPARSE) return false;
    csv_set_opts(&parser_, lenient_csv);
    bytes.remove_prefix(csv_parse(&parser_, bytes.data(), 1, on_cell, on_row, this));
    csv_set_opts(&parser_, strict_csv);
  }
}

Status CsvRows::next() {
  cells_.clear();
  ++number_;
  is_whole_ = false;
  bool is_sound = true;
  while (is_sound && !is_whole_ && !rest_.empty()) {
    const std::string_view line =
        rest_.substr(0, std::min(rest_.find_first_of("\r\n"), rest_.size() - 1) + 1);
    rest_.remove_prefix(line.size());
    is_sound = feed(line);
    if ((is_whole_ || !is_sound) && line.ends_with('\r'))
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.starts_with('\n') ? 1 : 0);
  }
  if (!is_sound || (!is_whole_ && csv_fini(&parser_, on_cell, on_row, this) != 0)) {
    csv_set_opts(&parser_, lenient_csv);
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    csv_set_opts(&parser_, strict_csv);
    return fault(fmt::format(R"(the quote that opens cell {} is not closed at its end; write a )"
                             R"(quote within a quoted cell as "")",
                             cells_.size() + 1));
  }
  if (cells_.size() > max_csv_columns) {
    return Error{.code = ErrorCode::limit,
                 .place = place(),
                 .message = fmt::format("a row may have {} cells at most", max_csv_columns)};
  }
  return {};
}

Error CsvRows::fault(std::string message) const {
  return {.place = place(), .message = std::move(message)};
}

std::string CsvRows::place() const {
  return fmt::format("row {}", number_);
}

void append_quoted(std::string& out, std::string_view cell) {
  const char* const bytes = cell.empty() ? "" : cell.data();  // it writes nothing for null
  const std::size_t start = out.size();
  out.resize(start + csv_write(nullptr, 0, bytes, cell.size()));
  csv_write(&out[start], out.size() - start, bytes, cell.size());
}

}  // namespace flipbook::core
