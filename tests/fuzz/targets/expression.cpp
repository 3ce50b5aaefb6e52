#include "formats/expression.hpp"

#include <cmath>

#include "tests/fuzz/targets/targets.hpp"

namespace flipbook::test {
namespace {

// A flag's first letter says what it holds.
struct LetteredFlags final : core::Facts {
  const core::FlagValue* flag(std::string_view name) const override {
    const std::size_t index = std::string_view("nzbs").find(name.at(0));
    return index < values.size() ? &values[index] : nullptr;
  }
  std::uint32_t times_played(std::string_view cutscene) const override {
    return static_cast<std::uint32_t>(cutscene.size() % 3);
  }

  std::array<core::FlagValue, 4> values{2.5, 0.0, true, std::string("text")};
};

}  // namespace

void fuzz_expression(std::string_view input) {
  const auto expression = core::parse_expression(input);
  if (!expression) {
    const core::Error& error = expression.error();
    return expect(error.code == core::ErrorCode::limit || error.message.starts_with("column "),
                  "a mistake has a column");
  }
  const LetteredFlags facts;
  const auto value = core::value_of(*expression, facts);
  const auto* number = value ? std::get_if<double>(&*value) : nullptr;
  expect(!number || std::isfinite(*number), "a number is finite");

  const auto opposite = core::parse_expression("not (" + std::string(input) + ")");
  if (!opposite) return expect(opposite.error().code == core::ErrorCode::limit, "it can be nested");
  const auto denied = core::holds(*opposite, facts);
  expect(bool(denied) == bool(value), "not keeps a fault");
  expect(!value || *denied != core::is_set(*value), "not gives the opposite");
}

}  // namespace flipbook::test
