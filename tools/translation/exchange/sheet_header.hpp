// Finds the row of a sheet that names its columns, and with it how the sheet is written.
#pragma once

#include <optional>
#include <string_view>

#include "formats/base/error.hpp"
#include "tools/translation/exchange/csv_rows.hpp"

namespace flipbook::core {

struct SheetHeader {
  CsvDialect dialect;
  std::size_t row = 0;    // from 1
  std::size_t width = 0;  // in cells
  std::size_t id = 0;     // these count from 0
  std::size_t translation = 0;
  std::optional<std::size_t> source, where;
};

Result<SheetHeader> find_sheet_header(std::string_view text);

}  // namespace flipbook::core
