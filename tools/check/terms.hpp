// Expressions that the tools put together, over the values that a cutscene starts with.
#pragma once

#include <optional>

#include "formats/expression.hpp"

namespace flipbook::core {

// The journal's counts go among those values, under names that no flag has: played("shop").
std::string played_name(std::string_view cutscene);
std::optional<std::string> cutscene_counted_by(std::string_view name);

class GivenFacts final : public Facts {
 public:
  explicit GivenFacts(const Flags& values) : values_(values) {}

  const FlagValue* flag(std::string_view name) const override;
  std::uint32_t times_played(std::string_view cutscene) const override;

 private:
  const Flags& values_;
};

Expression literal_term(FlagValue value);
Expression flag_term(std::string name);  // with no name, it is always absent
Expression joined_term(Expression::Op op, Expression left, const Expression& right = {});
Expression term_at(const Expression& expression, std::size_t node);  // that, with its operands

std::vector<std::string> names_in_term(const Expression& term);  // of the values that it reads

std::string value_as_typed(const FlagValue& value);
// As an `if` step's `equals` has it. `value` is null for an absent flag.
bool matches_exactly(const FlagValue* value, const FlagValue& wanted);

}  // namespace flipbook::core
