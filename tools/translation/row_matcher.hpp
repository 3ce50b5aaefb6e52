// Knowing a translator's row again, after a spreadsheet has had its way with it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/translation/exchange/exchange.hpp"
#include "tools/translation/translation_table.hpp"

namespace flipbook::core {

class RowMatcher {
 public:
  explicit RowMatcher(const TranslationTable& table);

  // The table's row that has its id, in any letter case that leaves no doubt. An id that has been
  // turned into a number or a date is known by its source, where that leaves none, and so is
  // a caption's that a new bake has changed.
  std::optional<std::size_t> find(const ExchangeRow& row) const;

 private:
  using Index = std::map<std::string, std::optional<std::size_t>>;  // none where several are

  const TranslationTable& table_;
  Index by_lower_case_;
  Index convertible_by_source_;
  Index captions_by_source_;
};

// Whether a cell still says `source`, whatever has become of its spaces, line ends and numbers.
bool reads_as_source(std::string_view cell, std::string_view source);

// Whether a cell is still `translation`, but for its line ends and the spaces around it.
bool reads_as_translation(std::string_view cell, std::string_view translation);

}  // namespace flipbook::core
