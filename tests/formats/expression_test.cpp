#include "formats/expression.hpp"

#include <random>

#include <fmt/core.h>

#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

using core::FlagValue;

struct Story final : core::Facts {
  const FlagValue* flag(std::string_view name) const override {
    const auto found = flags.find(name);
    return found == flags.end() ? nullptr : &found->second;
  }
  std::uint32_t times_played(std::string_view cutscene) const override {
    return cutscene == "shop" ? 2 : 0;
  }

  core::Flags flags{{"gold", 12.0},      {"banned", false}, {"met", true},  {"name", "Mira"},
                    {"door-open", true}, {"größe", 3.0},    {"a.b_2", 4.0}, {"played", 7.0}};
};

// Its value, with a text in quotes; or its fault.
std::string outcome_of(std::string_view source, const Story& story = {}) {
  const auto expression = core::parse_expression(source);
  if (!expression) return "at load, " + expression.error().message;
  const auto value = core::value_of(*expression, story);
  if (!value) return value.error().message;
  if (const auto* text = std::get_if<std::string>(&*value)) return '"' + *text + '"';
  return std::visit([](const auto& plain) { return fmt::format("{}", plain); }, *value);
}

// Sums and products of digits, with only the brackets that they need.
struct Sum {
  std::string text;
  long value = 0;
  int binding = 2;
};

Sum random_sum(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 4 == 0) {
    const auto digit = static_cast<long>(random() % 10);
    return {std::to_string(digit), digit};
  }
  const Sum a = random_sum(random, depth - 1), b = random_sum(random, depth - 1);
  const std::size_t op = random() % (b.value == 0 ? 3 : 4);
  const int binding = op < 2 ? 0 : 1;
  const auto within = [](const Sum& sum, int least) {
    return sum.binding < least ? '(' + sum.text + ')' : sum.text;
  };
  const long values[] = {a.value + b.value, a.value - b.value, a.value * b.value,
                         b.value == 0 ? 0 : a.value % b.value};
  return {within(a, binding) + "+-*%"[op] + within(b, binding + 1), values[op], binding};
}

}  // namespace

TEST_CASE("an expression has the value that a reader would give it") {
  const auto [source, value] = GENERATE(table<std::string, std::string>({
      {"gold >= 10 and not banned", "true"},
      {"gold-10", "2"},
      {"2 + 3 * 4 - 10 / 4", "11.5"},
      {"10 - 3 - 2", "5"},
      {"-gold * -(1 + .5)", "18"},
      {"-7 % 3", "-1"},
      {"-1 * 0", "0"},
      {"gold<=-1 or gold!=12 or gold>12 or gold<12", "false"},
      {"true or false and false", "true"},
      {"not gold == 5", "true"},
      {"not not gold", "true"},
      {"NOT banned AND True", "true"},
      {"\tgold\u00a0==\n12 ", "true"},
      {"0.1 + 0.2 == 0.3 and 0.1 + 0.2 <= 0.3 and 0.3001 > 0.3", "true"},
      {"9007199254740991 == 9007199254740990", "false"},
      {"name == 'Mira' and name != \"mira\" and 'a' < 'b'", "true"},
      {R"(name + '\'s \\ "é" \n')", R"("Mira's \ "é" \n")"},
      {"größe * a.b_2", "12"},
      {"flag('door-open')", "true"},
      {"played(\"shop\") + played('gate') + played", "9"},
      {"played('shop') == true", "true"},
      {"met + met", "2"},
      {"absent", "0"},
      {"absent + 1", "1"},
      {"absent + 'a'", "\"a\""},
      {"absent == 0 and absent == false and absent == '' and absent == other", "true"},
      {"absent < 1 and not absent", "true"},
      {"absent != 0 and 1 / absent > 1", "false"},
      {"met or 1 / 0", "true"},
  }));
  CAPTURE(source);
  CHECK(outcome_of(source) == value);
}

TEST_CASE("a fault in an expression names its column") {
  const auto [source, loads, column, message] =
      GENERATE(table<std::string, bool, int, std::string>({
          {"", false, 1, "expected a flag, a number or a text, but it ends"},
          {"gold >=", false, 8, "expected a flag, a number or a text, but it ends"},
          {"gold >= and met", false, 9, "expected a flag, a number or a text, not and"},
          {"größe (", false, 1, "there is no größe(), only played() and flag()"},
          {"'größe' 10", false, 9, "expected an operator, not 10"},
          {"Old Tom", false, 5, "expected an operator, not Tom; a text needs its own quotes"},
          {"gold += 5", false, 6, "write + in place of +="},
          {"(gold + 1", false, 10, "expected a closing bracket, but it ends"},
          {"gold)", false, 5, "expected an operator, not )"},
          {"name == 'Mira", false, 9, "this quote is never closed"},
          {"gold = 10", false, 6, "write == in place of ="},
          {"met && gold", false, 5, "write and in place of &&"},
          {"!met", false, 1, "write not in place of !"},
          {"gold≥10", false, 5, "write >= in place of ≥"},
          {"name == “Mira”", false, 9, "write \" in place of “"},
          {"$gold", false, 1, "expected a flag, a number or a text, not $"},
          {"1 < gold < 20", false, 10, "comparisons do not chain; join them with and"},
          {"2nd", false, 1, "2nd is no number; for a flag of that name, write flag('2nd')"},
          {"1 + visited('a')", false, 5, "there is no visited(), only played() and flag()"},
          {"played(shop)", false, 8, "expected a name in quotes, not shop"},
          {"gold / absent", true, 6, "cannot divide by zero"},
          {"not (1 % 0) or true", true, 8, "cannot divide by zero"},
          {"name > 10", true, 6, "cannot compare text with a number"},
          {"'12' != gold", true, 6, "cannot compare text with a number"},
          {"name + 1", true, 6, "cannot use text as a number"},
          {"-name", true, 1, "cannot use text as a number"},
          {"1e308 * 10", true, 7, "the number grows too large"},
      }));
  CHECK(outcome_of(source) == fmt::format("{}column {} of \"{}\": {}", loads ? "" : "at load, ",
                                          column, source, message));
}

TEST_CASE("an expression is refused just past each limit") {
  const auto bracketed = [](std::size_t depth) {
    return std::string(depth, '(') + '1' + std::string(depth, ')');
  };
  CHECK(outcome_of(bracketed(32)) == "1");
  CHECK(outcome_of(bracketed(33)).ends_with("it nests past the limit of 32 deep"));
  CHECK(outcome_of(std::string(33, '-') + '1').ends_with("it nests past the limit of 32 deep"));

  std::string ones = "10";
  while (ones.size() < 1000) ones += "+1";
  CHECK(outcome_of(ones) == "509");
  CHECK(outcome_of(ones + ' ') == "at load, the expression is past the limit of 1,000 characters");

  Story story;
  story.flags["half"] = std::string(32'768, 'a');
  CHECK(outcome_of("half + half != ''", story) == "true");
  CHECK(outcome_of("half + half + 'a'", story).ends_with("the text grows past 64 KiB"));
}

TEST_CASE("random arithmetic comes out as it does in C++") {
  std::mt19937 random(19);
  for (int i = 0; i < 2000; ++i) {
    const Sum sum = random_sum(random, 4);
    CAPTURE(sum.text);
    REQUIRE(outcome_of(sum.text) == std::to_string(sum.value));
  }
}

}  // namespace flipbook::test
