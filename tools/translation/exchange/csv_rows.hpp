// The syntax of CSV, through libcsv.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

#include "formats/base/error.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_csv_columns = 16'384;  // as in Excel

struct CsvDialect {
  char separator = ',';
  bool has_quoting = true;  // else a quote is a sign like any other
  bool is_padded = false;   // the spaces around a separator belong to no cell
};

// Gives one row at a time. The text must outlive it.
class CsvRows {
 public:
  CsvRows(std::string_view text, CsvDialect dialect);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows() { csv_free(&parser_); }

  bool at_end() const { return rest_.empty(); }
  Status next();  // after an error, it goes on from the next line

  const std::vector<std::string>& cells() const { return cells_; }  // none in a blank line
  std::size_t number() const { return number_; }                    // from 1, as a sheet counts
  Error fault(std::string message) const;                           // of this row
  std::string place() const;

 private:
  bool feed(std::string_view bytes);
  static void on_cell(void* bytes, std::size_t size, void* self);
  static void on_row(int, void* self);

  csv_parser parser_{};
  std::string_view rest_;
  std::vector<std::string> cells_;
  std::size_t number_ = 0;
  bool is_whole_ = false;
};

void append_quoted(std::string& out, std::string_view cell);

}  // namespace flipbook::core
