// The sheets that translators send back, and the guards of their cells.
#include "tools/translation/exchange/exchange.hpp"

#include <string>

#include "tests/fuzz/targets/targets.hpp"
#include "tools/translation/exchange/cells.hpp"

namespace flipbook::test {

void fuzz_csv(std::string_view input) {
  using namespace core;
  if (input.find('\r') == std::string_view::npos) {
    const std::string cell = guard_cell(input);
    expect(cell.find_first_of("=+-@\t") != 0, "no cell starts a formula");
    expect(unguard_cell(cell) == input, "a guard comes off");
    expect(!cell.starts_with('\'') || unguard_cell(cell.substr(1)) == input,
           "a guard may be dropped");
  }

  auto first = read_exchange(input, ExchangeFormat::csv, "de.csv", "de");
  if (!first) return;
  // Reading changes some ids and line ends, and refuses U+FFFD.
  std::erase_if(first->rows, [](const ExchangeRow& row) {
    return row.id != "a" || row.translation.find_first_of("\r\xEF") != std::string::npos;
  });
  const auto bytes = write_exchange(*first, ExchangeFormat::csv);
  expect(bool(bytes), "what was read can be written");
  const auto second = read_exchange(*bytes, ExchangeFormat::csv, "de.csv");
  expect(second && second->rows.size() == first->rows.size(), "what was written can be read");
  for (std::size_t i = 0; i < first->rows.size(); ++i)
    expect(second->rows[i].translation == first->rows[i].translation, "a translation comes back");
}

}  // namespace flipbook::test
