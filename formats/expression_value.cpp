// What an expression comes to.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/expression.hpp"

namespace flipbook::core {
namespace {

// None is an absent flag, which takes the type that its use needs.
using Operand = std::optional<FlagValue>;

template <class T>
const T* held(const Operand& operand) {
  return operand ? std::get_if<T>(&*operand) : nullptr;
}

bool truth_of(const Operand& operand) {
  return operand && is_set(*operand);
}

double number_of(const Operand& operand) {
  const auto* number = held<double>(operand);
  return number ? *number : truth_of(operand);
}

std::string text_of(const Operand& operand) {
  const auto* text = held<std::string>(operand);
  return text ? *text : "";
}

// Fractions are binary, and a writer expects 0.1 + 0.2 to be 0.3. Whole numbers are exact.
int order_of(double a, double b) {
  const bool are_whole = a == std::floor(a) && b == std::floor(b);
  const double slack = are_whole ? 0 : 1e-13 * std::max({std::abs(a), std::abs(b), 1.0});
  return (a > b + slack) - (a < b - slack);
}

class Calculator {
 public:
  Calculator(const Expression& expression, const Facts& facts)
      : expression_(expression), facts_(facts) {}

  Operand value(std::size_t index) {
    const Node& node = expression_.nodes[index];
    switch (node.op) {
      case Op::literal:
        return node.value;
      case Op::flag: {
        const FlagValue* flag = facts_.flag(node.name());
        return flag ? Operand(*flag) : std::nullopt;
      }
      case Op::played:
        return static_cast<double>(facts_.times_played(node.name()));
      case Op::negate:
        return reckon(node, 0.0, value(node.left));
      case Op::logical_not:
        return !truth_of(value(node.left));
      case Op::logical_or:
        return truth_of(value(node.left)) || truth_of(value(node.right));
      case Op::logical_and:
        return truth_of(value(node.left)) && truth_of(value(node.right));
      default: {
        const Operand left = value(node.left), right = value(node.right);
        return node.compares() ? compare(node, left, right) : reckon(node, left, right);
      }
    }
  }

  std::optional<Error> fault;  // the first

 private:
  using Node = Expression::Node;
  using Op = Expression::Op;

  Operand fail(const Node& node, std::string_view message) {
    if (!fault) fault = expression_fault(expression_.source, node.column, message);
    return std::nullopt;
  }

  static bool has_text(const Operand& a, const Operand& b) {
    return held<std::string>(a) || held<std::string>(b);
  }
  static bool is_all_text(const Operand& a, const Operand& b) {
    return (!a || held<std::string>(a)) && (!b || held<std::string>(b));
  }

  Operand compare(const Node& node, const Operand& a, const Operand& b) {
    int order = 0;
    if (node.op <= Op::unequal && (held<bool>(a) || held<bool>(b))) {
      order = truth_of(a) != truth_of(b);
    } else if (!has_text(a, b)) {
      order = order_of(number_of(a), number_of(b));
    } else if (is_all_text(a, b)) {
      order = text_of(a).compare(text_of(b));
    } else {
      return fail(node, "cannot compare text with a number");
    }
    switch (node.op) {
      case Op::equal:
        return order == 0;
      case Op::unequal:
        return order != 0;
      case Op::at_most:
        return order <= 0;
      case Op::at_least:
        return order >= 0;
      case Op::less:
        return order < 0;
      default:
        return order > 0;
    }
  }

  Operand reckon(const Node& node, const Operand& left, const Operand& right) {
    if (has_text(left, right)) {
      if (node.op != Op::add || !is_all_text(left, right))
        return fail(node, "cannot use text as a number");
      std::string joined = text_of(left) + text_of(right);
      if (joined.size() > max_joined_bytes) return fail(node, "the text grows past 64 KiB");
      return joined;
    }
    const double a = number_of(left), b = number_of(right);
    if (node.op >= Op::divide && b == 0) return fail(node, "cannot divide by zero");
    double result = a - b;
    if (node.op == Op::add) result = a + b;
    if (node.op == Op::multiply) result = a * b;
    if (node.op == Op::divide) result = a / b;
    if (node.op == Op::remainder) result = std::fmod(a, b);
    if (!std::isfinite(result)) return fail(node, "the number grows too large");
    return result + 0.0;  // which is never -0
  }

  const Expression& expression_;
  const Facts& facts_;
};

}  // namespace

bool is_set(const FlagValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return !text->empty();
  return value != FlagValue(false) && value != FlagValue(0.0);
}

Result<FlagValue> value_of(const Expression& expression, const Facts& facts) {
  if (expression.empty()) return FlagValue(true);
  Calculator calculator(expression, facts);
  const Operand value = calculator.value(expression.nodes.size() - 1);
  if (calculator.fault) return *calculator.fault;
  return value.value_or(0.0);
}

Result<bool> holds(const Expression& expression, const Facts& facts) {
  const Result<FlagValue> value = value_of(expression, facts);
  if (!value) return value.error();
  return is_set(*value);
}

}  // namespace flipbook::core
