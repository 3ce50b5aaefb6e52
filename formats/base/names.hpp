// Comparing and parsing the words that users type. Nothing here depends on the locale.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core {

std::string to_lower(std::string_view text);  // ASCII letters only
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
bool is_word(std::string_view text);  // letters (of any script), digits and _

// At most `most`: the last takes what is left.
std::vector<std::string_view> split_fields(std::string_view text, char separator,
                                           std::size_t most = SIZE_MAX);

// The whole text as a finite number.
std::optional<double> parse_number(std::string_view text);

// Orders runs of digits by value: "2.png" comes before "10.png".
bool natural_less(std::string_view a, std::string_view b);

// One letter is added, missing, wrong or swapped with its neighbour, whatever the case.
bool is_typo_of(std::string_view word, std::string_view name);

// `; did you mean "x"?` for the first candidate nearest to `name`, or "" when none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

// For asking that many times. It compares only the candidates that begin nearly enough. A name that
// is over two edits from all takes a look at most of them, so only the first hundred get advice.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> candidates = {});

  std::string did_you_mean(std::string_view name) const;

 private:
  struct Entry {
    std::string name;
    std::size_t order = 0;
    std::size_t shared = 0;  // with the entry before: 1 for its length, and 1 a leading letter
    std::size_t past = 0;    // the next entry that shares less
  };

  std::vector<Entry> entries_;  // by length, then by name
  std::unique_ptr<std::atomic<int>> far_searches_ = std::make_unique<std::atomic<int>>();
};

}  // namespace flipbook::core
