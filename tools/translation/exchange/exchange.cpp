#include "tools/translation/exchange/exchange.hpp"

#include <utility>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/translation/exchange/po.hpp"
#include "tools/translation/exchange/sheet.hpp"

namespace flipbook::core {
namespace {

constexpr const char* not_a_workbook =
    "this is a spreadsheet program's own file, such as .xlsx or .ods; save it as CSV in UTF-8";

// What people send back in place of the text file, by its first bytes.
Status check_kind(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    return Error{.message = not_a_workbook};
  if (bytes.starts_with("\xDE\x12\x04\x95") || bytes.starts_with("\x95\x04\x12\xDE"))
    return Error{.message = "this is a compiled .mo file; import the .po file that it came from"};
  if (trim(bytes).empty()) return Error{.message = "this file is empty"};
  return {};
}

Status check_size(std::string_view bytes) {
  if (bytes.size() <= max_exchange_bytes) return {};
  return limit_error(
      fmt::format("a translator's file may have {} MiB at most", max_exchange_bytes / mebibyte));
}

Result<Exchange> read_any(std::string_view bytes, ExchangeFormat format, std::string_view language,
                          const std::string& encoding) {
  if (const Status size = check_size(bytes); !size) return size.error();
  if (const Status kind = check_kind(bytes); !kind) return kind.error();
  return format == ExchangeFormat::po ? read_po(bytes, encoding)
                                      : read_sheet(bytes, language, encoding);
}

}  // namespace

Result<ExchangeFormat> exchange_format_of(const std::string& name) {
  constexpr std::pair<std::string_view, ExchangeFormat> endings[] = {{".po", ExchangeFormat::po},
                                                                     {".pot", ExchangeFormat::po},
                                                                     {".csv", ExchangeFormat::csv},
                                                                     {".tsv", ExchangeFormat::tsv},
                                                                     {".txt", ExchangeFormat::tsv}};
  const std::string lower = to_lower(name);
  for (const auto& [ending, format] : endings) {
    if (lower.ends_with(ending)) return format;
  }
  for (const std::string_view ending : {".xlsx", ".xls", ".ods", ".numbers"}) {
    if (lower.ends_with(ending)) {
      return of_file(name, usage_error(fmt::format(
                               "{} files are neither read nor written; use CSV in UTF-8, which "
                               "every spreadsheet program opens and saves",
                               ending)));
    }
  }
  return of_file(name, usage_error("its name must end in .po, .csv, .tsv, .txt or .pot"));
}

Result<std::string> write_exchange(const Exchange& exchange, ExchangeFormat format) {
  auto bytes = format == ExchangeFormat::po
                   ? write_po(exchange)
                   : write_sheet(exchange, format == ExchangeFormat::csv ? ',' : '\t');
  if (!bytes) return bytes;
  // It could never be imported.
  if (const Status size = check_size(*bytes); !size) return size.error();
  return bytes;
}

Result<Exchange> read_exchange(std::string_view bytes, ExchangeFormat format,
                               const std::string& name, std::string_view language,
                               const std::string& encoding) {
  auto exchange = read_any(bytes, format, language, encoding);
  if (!exchange) return of_file(name, exchange.error());
  return exchange;
}

}  // namespace flipbook::core
