#include "tools/check/near_names.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "formats/base/portable_names.hpp"

namespace flipbook::core {
namespace {

using Letters = std::vector<std::string_view>;

constexpr std::size_t longest_near_name = 256;  // in bytes

Letters letters_of(std::string_view name) {
  Letters letters;
  for (std::size_t from = 0, to = 1; from < name.size(); from = to++) {
    while (to < name.size() && (name[to] & 0xc0) == 0x80) ++to;
    letters.push_back(name.substr(from, to - from));
  }
  return letters;
}

// Any two names that are near share one of these.
std::set<std::string> remnants_of(const std::string& name) {
  const std::string folded = fold_case(name);
  std::set<std::string> remnants{folded};
  if (folded.size() > longest_near_name) return remnants;
  for (const std::string_view letter : letters_of(folded))
    remnants.insert(std::string(folded).erase(letter.data() - folded.data(), letter.size()));
  remnants.erase("");
  return remnants;
}

// What is left of two names without the letters that both begin and end with.
struct NameDifference {
  NameDifference(std::string_view first, std::string_view second)
      : one(letters_of(first)), other(letters_of(second)) {
    while (!one.empty() && !other.empty() && one.back() == other.back()) {
      after = one.back();
      one.pop_back();
      other.pop_back();
    }
    const auto shared = std::ranges::mismatch(one, other);
    if (shared.in1 != one.begin()) before = shared.in1[-1];
    one.erase(one.begin(), shared.in1);
    other.erase(other.begin(), shared.in2);
  }

  Letters one, other;
  std::string_view before, after;  // the letters on either side, if any
};

bool are_near(const std::string& first, const std::string& second) {
  const std::string a = fold_case(first), b = fold_case(second);
  const NameDifference differ(a, b);
  return (differ.one.size() <= 1 && differ.other.size() <= 1) ||
         (differ.one.size() == 2 && differ.other == Letters{differ.one[1], differ.one[0]});
}

}  // namespace

void NearNames::add(const std::string& name) {
  for (const std::string& remnant : remnants_of(name)) by_remnant_.emplace(remnant, name);
}

std::vector<std::string> NearNames::near_to(const std::string& name) const {
  std::set<std::string> found;
  for (const std::string& remnant : remnants_of(name)) {
    for (auto [at, end] = by_remnant_.equal_range(remnant); at != end; ++at) {
      if (at->second != name && are_near(name, at->second)) found.insert(at->second);
    }
  }
  return {found.begin(), found.end()};
}

bool are_in_series(std::string_view one, std::string_view other) {
  const auto is_within = [](std::string_view letter, char first, char last) {
    return !letter.empty() && letter[0] >= first && letter[0] <= last;
  };
  const auto is_digit = [&](std::string_view letter) { return is_within(letter, '0', '9'); };
  const auto is_gap = [](std::string_view letter) {
    return letter.empty() || std::string_view("_.- ").find(letter[0]) != std::string_view::npos;
  };
  if (fold_case(one) == fold_case(other)) return false;
  const NameDifference differ(one, other);
  if (std::ranges::all_of(differ.one, is_digit) && std::ranges::all_of(differ.other, is_digit))
    return true;
  if (differ.one.size() != 1 || differ.other.size() != 1) return false;
  // The letter is a word of its own.
  const bool are_capitals = is_within(differ.one[0], 'A', 'Z') &&
                            is_within(differ.other[0], 'A', 'Z') &&
                            is_within(differ.before, 'a', 'z');
  return (is_gap(differ.before) || are_capitals) && is_gap(differ.after);
}

}  // namespace flipbook::core
