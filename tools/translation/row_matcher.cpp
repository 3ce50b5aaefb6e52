#include "tools/translation/row_matcher.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "tools/translation/exchange/decoding.hpp"

namespace flipbook::core {
namespace {

bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

std::string letters_of(std::string_view text) {
  std::string letters = to_lower(text);
  std::erase_if(letters, [](const char& c) { return !has_letter({&c, 1}); });
  return letters;
}

// What a spreadsheet takes for a number, a date or a truth value: "007", "1e5", "may1", "true".
bool is_convertible(std::string_view text) {
  constexpr std::string_view months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
  if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) return true;
  const std::string letters = letters_of(text);
  const auto is_month = [&](std::string_view month) {
    return letters.size() >= 3 && month.starts_with(letters);
  };
  return has_digit(text) &&
         (letters.empty() || letters == "e" || std::ranges::any_of(months, is_month));
}

// What it shows for one, in any language: "7", "1,00E+05", "01. Mai", "WAHR".
bool may_be_converted(std::string_view cell) {
  const bool is_upper_case = cell.find_first_of("abcdefghijklmnopqrstuvwxyz .") == cell.npos;
  return has_digit(cell) ? letters_of(cell).size() <= 5 : is_upper_case && has_letter(cell);
}

// With one space for each run of them, and none at either end.
std::string evenly_spaced(std::string_view text) {
  std::string even;
  bool after_space = false;
  while (!text.empty()) {
    const std::size_t size = text.starts_with("\xC2\xA0") ? 2 : 1;
    if (is_blank(text.substr(0, size))) {
      after_space = true;
    } else {
      if (std::exchange(after_space, false) && !even.empty()) even += ' ';
      even += text[0];
    }
    text.remove_prefix(size);
  }
  return even;
}

std::string caption_key(std::string_view lid, std::string_view source) {
  return std::string(caption_stem(lid)).append("\n").append(evenly_spaced(source));
}

}  // namespace

RowMatcher::RowMatcher(const TranslationTable& table) : table_(table) {
  const auto enter = [](Index& index, std::string key, std::size_t row) {
    if (const auto [entry, is_new] = index.emplace(std::move(key), row); !is_new)
      entry->second.reset();
  };
  for (std::size_t i = 0; i < table.rows().size(); ++i) {
    const CatalogEntry& entry = *table.rows()[i].entry;
    enter(by_lower_case_, to_lower(trim(entry.lid)), i);
    if (is_convertible(entry.lid)) enter(convertible_by_source_, evenly_spaced(entry.source), i);
    if (entry.kind == AuthoredText::Kind::caption)
      enter(captions_by_source_, caption_key(entry.lid, entry.source), i);
  }
}

std::optional<std::size_t> RowMatcher::find(const ExchangeRow& row) const {
  const auto look_up = [](const Index& index, const std::string& key) {
    const auto found = index.find(key);
    return found == index.end() ? std::nullopt : found->second;
  };
  std::optional<std::size_t> named = table_.find(row.id);
  if (!named) named = look_up(by_lower_case_, to_lower(trim(row.id)));
  if (!named && row.source) named = look_up(captions_by_source_, caption_key(row.id, *row.source));
  if (!row.source || is_blank(*row.source) || !may_be_converted(row.id)) return named;
  // "1.10" comes back as "1.1", which may be the id of another.
  if (named) {
    const TranslationRow& known = table_.rows()[*named];
    if (!is_convertible(known.entry->lid) || reads_as_source(*row.source, known.entry->source) ||
        reads_as_source(*row.source, known.made_from)) {
      return named;
    }
  }
  const auto alike = convertible_by_source_.find(evenly_spaced(*row.source));
  return alike == convertible_by_source_.end() ? named : alike->second;
}

bool reads_as_source(std::string_view cell, std::string_view source) {
  const std::string given = evenly_spaced(cell), authored = evenly_spaced(source);
  if (given == authored) return true;
  const auto number = parse_number(given), authored_number = parse_number(authored);
  if (number && authored_number) return *number == *authored_number;
  return is_convertible(authored) && may_be_converted(given);
}

bool reads_as_translation(std::string_view cell, std::string_view translation) {
  const std::string given = with_line_feeds(cell), present = with_line_feeds(translation);
  return given == present || given == trim(present);
}

}  // namespace flipbook::core
