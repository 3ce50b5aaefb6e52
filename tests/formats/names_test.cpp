#include "formats/base/names.hpp"

#include <algorithm>

#include "tests/support/test.hpp"

using namespace flipbook::core;

namespace {

// The whole table of the textbook's optimal string alignment.
std::size_t edits_between(const std::string& a, const std::string& b) {
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& edits = table[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      edits = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                        table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        edits = std::min(edits, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

}  // namespace

TEST_CASE("advice names the first of the nearest names, with an index or without") {
  std::mt19937 random(7);
  // Few letters make many ties, shared beginnings and swaps.
  const auto word = [&] {
    std::string letters(random() % 9, ' ');
    for (char& letter : letters) letter = "abcA"[random() % 4];
    return letters;
  };
  for (int round = 0; round < 60; ++round) {
    std::vector<std::string> names(round);
    std::ranges::generate(names, word);
    const NameIndex index(names);
    for (int query = 0; query < 20; ++query) {
      const std::string name = word();
      std::string advice;
      for (std::size_t least = name.size() / 2 + 1; const std::string& each : names) {
        const std::size_t edits = edits_between(to_lower(name), to_lower(each));
        if (edits < least) advice = "; did you mean \"" + each + "\"?";
        least = std::min(least, edits);
      }
      CAPTURE(name, names);
      REQUIRE(did_you_mean(name, names) == advice);
      REQUIRE(index.did_you_mean(name) == advice);
    }
  }
}

TEST_CASE("an index looks far for a hundred names, and always for a slip") {
  const std::string name = "lighthouse";
  const NameIndex index({&name, 1});
  for (int i = 0; i < 100; ++i) REQUIRE_THAT(index.did_you_mean("lightho"), has_text(name));
  CHECK(index.did_you_mean("lightho").empty());
  CHECK_THAT(index.did_you_mean("lighthou"), has_text(name));
}

TEST_CASE("names of over 64 letters get no advice and give none") {
  const std::string longest(64, 'a');
  const auto advice = [](const std::string& name, const std::string& candidate) {
    std::string plain = did_you_mean(name, {&candidate, 1});
    CHECK(NameIndex({&candidate, 1}).did_you_mean(name) == plain);
    return plain;
  };
  CHECK_THAT(advice(std::string(32, 'b') + std::string(32, 'a'), longest), has_text(longest));
  CHECK(advice(std::string(31, 'a') + std::string(33, 'b'), longest).empty());
  CHECK(advice(longest + 'a', longest).empty());
  CHECK(advice(longest, longest + 'a').empty());
}
