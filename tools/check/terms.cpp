#include "tools/check/terms.hpp"

#include <set>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

constexpr std::string_view played_opening = "played(\"", played_closing = "\")";

}  // namespace

std::string played_name(std::string_view cutscene) {
  return fmt::format("{}{}{}", played_opening, cutscene, played_closing);
}

std::optional<std::string> cutscene_counted_by(std::string_view name) {
  if (!name.starts_with(played_opening)) return std::nullopt;
  name.remove_prefix(played_opening.size());
  if (!name.ends_with(played_closing)) return std::nullopt;
  return std::string(name.substr(0, name.size() - played_closing.size()));
}

const FlagValue* GivenFacts::flag(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : &found->second;
}

std::uint32_t GivenFacts::times_played(std::string_view cutscene) const {
  const double* times = std::get_if<double>(flag(played_name(cutscene)));
  return times ? static_cast<std::uint32_t>(*times) : 0;
}

Expression literal_term(FlagValue value) {
  return {.nodes = {{.value = std::move(value)}}};
}

Expression flag_term(std::string name) {
  return {.nodes = {{.op = Expression::Op::flag, .value = std::move(name)}}};
}

Expression joined_term(Expression::Op op, Expression left, const Expression& right) {
  const auto shifted = [by = left.nodes.size()](std::size_t index) {
    return static_cast<std::uint16_t>(index + by - 1);
  };
  for (const Expression::Node& node : right.nodes)
    left.nodes.push_back(
        {node.op, 0, shifted(node.left + 1U), shifted(node.right + 1U), node.value});
  left.nodes.push_back({op, 0, shifted(0), shifted(right.nodes.size())});
  return left;
}

Expression term_at(const Expression& expression, std::size_t node) {
  const Expression::Node& top = expression.nodes[node];
  if (top.op < Expression::Op::negate) return {.nodes = {top}};
  return joined_term(
      top.op, term_at(expression, top.left),
      top.op > Expression::Op::logical_not ? term_at(expression, top.right) : Expression());
}

std::vector<std::string> names_in_term(const Expression& term) {
  std::set<std::string> names;
  for (const Expression::Node& node : term.nodes) {
    if (node.op == Expression::Op::flag && !node.name().empty()) names.insert(node.name());
    if (node.op == Expression::Op::played) names.insert(played_name(node.name()));
  }
  return {names.begin(), names.end()};
}

std::string value_as_typed(const FlagValue& value) {
  return std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value);
}

bool matches_exactly(const FlagValue* value, const FlagValue& wanted) {
  const FlagValue given = value ? *value : false;
  const auto* text = std::get_if<std::string>(&wanted);
  return given == wanted || (text && given == parse_flag_value(*text));
}

}  // namespace flipbook::core
