#include "tools/translation/exchange/exchange.hpp"

#include "formats/base/names.hpp"

namespace flipbook::core {

Result<ExchangeFormat> exchange_format_of(const std::string& name) {
  const std::string lower = to_lower(name);
  if (lower.ends_with(".po")) return ExchangeFormat::po;
  if (lower.ends_with(".csv")) return ExchangeFormat::csv;
  return of_file(name, usage_error("its name must end in .po or .csv"));
}

Result<std::string> write_exchange(const Exchange&, ExchangeFormat) {
  return unsupported_error("this build cannot write translators' files");
}

Result<Exchange> read_exchange(std::string_view, ExchangeFormat, const std::string& name) {
  return of_file(name, unsupported_error("this build cannot read translators' files"));
}

}  // namespace flipbook::core
