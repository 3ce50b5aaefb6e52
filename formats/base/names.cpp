#include "formats/base/names.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t longest_word = 64;  // a bit for each letter
constexpr int most_far_searches = 100;

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Removes the leading digits of `text`, and returns them without their leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

// Counts the edits from one name to other words, whatever their case. Swapping neighbours is one.
// This is Hyyrö's method, which holds a row of the usual table as the steps between its cells.
class EditCounter {
 public:
  struct Row {
    std::size_t edits = 0;  // on the diagonal that ends in the answer, along which they never fall
    std::uint64_t rises = ~std::uint64_t{0}, falls = 0;
    std::uint64_t level = 0;  // the cells that equal the one before them on their diagonal
    std::uint64_t matches = 0;
  };

  explicit EditCounter(std::string_view name) : length_(name.size()) {
    for (std::size_t i = 0; i < length_; ++i)
      places_[static_cast<unsigned char>(lower(name[i]))] |= std::uint64_t{1} << i;
  }

  Row first_row(std::string_view word) const {
    return {std::max(word.size(), length_) - std::min(word.size(), length_)};
  }

  // With letter `i` of the word too.
  Row next_row(const Row& row, std::string_view word, std::size_t i) const {
    const std::uint64_t matches = places_[static_cast<unsigned char>(lower(word[i]))];
    const std::uint64_t swaps = (~row.level & matches) << 1 & row.matches;
    const std::uint64_t level =
        (((matches & row.rises) + row.rises) ^ row.rises) | matches | row.falls | swaps;
    const std::uint64_t more = (row.falls | ~(level | row.rises)) << 1 | 1;
    const std::uint64_t less = (level & row.rises) << 1;
    const std::size_t rest = word.size() - i;
    return {row.edits + (rest <= length_ && (level >> (length_ - rest) & 1) == 0),
            less | ~(level | more), more & level, level, matches};
  }

  // It stops counting past `most`.
  std::size_t edits_to(std::string_view word, std::size_t most) const {
    Row row = first_row(word);
    for (std::size_t i = 0; i < word.size() && row.edits <= most; ++i) row = next_row(row, word, i);
    return row.edits;
  }

 private:
  std::size_t length_;
  std::array<std::uint64_t, 256> places_{};  // of each letter in the name
};

std::string advice_for(const std::string* meant) {
  return meant ? "; did you mean \"" + *meant + "\"?" : "";
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || is_digit(c) || c == '_' || (c & 0x80) != 0;
  });
}

std::vector<std::string_view> split_fields(std::string_view text, char separator,
                                           std::size_t most) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0;
       fields.size() + 1 < most && (end = text.find(separator)) != text.npos;) {
    fields.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.push_back(text);
  return fields;
}

std::optional<double> parse_number(std::string_view text) {
#ifdef __cpp_lib_to_chars
  double value = 0;
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
#else
  // libc++ has no from_chars for doubles, so strtod is held to the same spellings.
  if (text.empty() || text[0] == '+' || text.find_first_not_of("0123456789.eE+-") != text.npos)
    return std::nullopt;
  std::string digits(text);
  std::ranges::replace(digits, '.', *std::localeconv()->decimal_point);
  char* stop = nullptr;
  errno = 0;
  const double value = std::strtod(digits.c_str(), &stop);
  if (*stop != '\0' || (value == 0 && errno == ERANGE)) return std::nullopt;
#endif
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool natural_less(std::string_view a, std::string_view b) {
  const bool tie_break = a < b;
  while (!a.empty() && !b.empty()) {
    if (is_digit(a[0]) && is_digit(b[0])) {
      const std::string_view x = take_digits(a), y = take_digits(b);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (lower(a[0]) != lower(b[0])) {
      return static_cast<unsigned char>(lower(a[0])) < static_cast<unsigned char>(lower(b[0]));
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? tie_break : a.empty();
}

bool is_typo_of(std::string_view word, std::string_view name) {
  return name.size() <= longest_word && EditCounter(name).edits_to(word, 1) == 1;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > longest_word) return "";
  const EditCounter counter(name);
  const std::string* nearest = nullptr;
  std::size_t best = name.size() / 2 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_word) continue;
    if (const std::size_t edits = counter.edits_to(candidate, best); edits < best) {
      best = edits;
      nearest = &candidate;
    }
  }
  return advice_for(nearest);
}

NameIndex::NameIndex(std::span<const std::string> candidates) {
  for (const std::string& name : candidates) {
    if (name.size() <= longest_word) entries_.push_back({name, entries_.size()});
  }
  heap_sort(entries_, std::ranges::less(), [](const Entry& entry) {
    return std::pair(entry.name.size(), std::string_view(entry.name));
  });
  for (std::size_t i = entries_.size(); i-- > 0;) {
    auto& [name, order, shared, past] = entries_[i];
    if (i > 0 && entries_[i - 1].name.size() == name.size())
      shared = 1 + (std::ranges::mismatch(name, entries_[i - 1].name).in1 - name.begin());
    for (past = i + 1; past < entries_.size() && entries_[past].shared >= shared;)
      past = entries_[past].past;
  }
}

// Neighbours share the rows of the letters that they begin with, and one bad beginning rules out
// all that have it. Few edits rule out the most, so those are tried first.
std::string NameIndex::did_you_mean(std::string_view name) const {
  if (name.size() > longest_word) return "";
  const EditCounter counter(name);
  std::array<EditCounter::Row, longest_word + 1> rows;
  const Entry* nearest = nullptr;
  for (std::size_t allowed = 1; !nearest; allowed *= 2) {
    if (allowed == 4 && far_searches_->fetch_add(1) >= most_far_searches) break;
    std::size_t most = std::min(allowed, name.size() / 2);
    for (std::size_t at = 0; at < entries_.size();) {
      const Entry& entry = entries_[at++];
      std::size_t i = entry.shared > 0 ? entry.shared - 1 : 0;
      rows[0] = counter.first_row(entry.name);
      for (; i < entry.name.size() && rows[i].edits <= most; ++i)
        rows[i + 1] = counter.next_row(rows[i], entry.name, i);
      if (rows[i].edits > most) {
        while (at < entries_.size() && entries_[at].shared > i) at = entries_[at].past;
      } else if (!nearest || rows[i].edits < most || entry.order < nearest->order) {
        nearest = &entry;
        most = rows[i].edits;
      }
    }
    if (allowed >= name.size() / 2) break;
  }
  return advice_for(nearest ? &nearest->name : nullptr);
}

}  // namespace flipbook::core
