// What can be told of an expression without playing: faults that it is sure to meet, and conditions
// that never hold.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/rules.hpp"
#include "tools/check/terms.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_trials = 4096;  // of one condition

// None where it reads anything, or has a fault.
std::optional<FlagValue> constant_at(const Expression& expression, std::size_t node) {
  const Expression term = term_at(expression, node);
  const Flags none;
  const auto value = names_in_term(term).empty() ? value_of(term, GivenFacts(none)) : Error();
  return value ? std::optional(*value) : std::nullopt;
}

// Why operands of these kinds are a fault, in the player's words; else null.
const char* clash_at(const Expression::Node& node, const std::vector<ValueKind>& kinds) {
  using Op = Expression::Op;
  if (node.op != Op::negate && node.op < Op::equal) return nullptr;
  const ValueKind left = kinds[node.left], right = node.op == Op::negate ? left : kinds[node.right];
  if (left != ValueKind::text && right != ValueKind::text) return nullptr;
  const ValueKind other = left == ValueKind::text ? right : left;
  const bool may_be_text = other == ValueKind::text || other == ValueKind::unknown;
  if (!node.compares())
    return node.op == Op::add && may_be_text ? nullptr : "cannot use text as a number";
  const bool asks_if_set = other == ValueKind::truth && node.op <= Op::unequal;
  return may_be_text || asks_if_set ? nullptr : "cannot compare text with a number";
}

// Tries a condition with a value from each stretch between those that it compares its flags with.
class ConditionTrial {
 public:
  explicit ConditionTrial(const Expression& condition) : condition_(condition) {}

  bool is_always_false() {
    if (!collect(condition_.nodes.size() - 1)) return false;
    std::size_t trials = 1;
    for (auto& [name, values] : tried_) {
      spread(name, values);
      trials *= values.size();
      if (trials > most_trials) return false;
    }
    for (std::size_t trial = 0; trial < trials; ++trial) {
      Flags given;
      for (std::size_t rest = trial; const auto& [name, values] : tried_) {
        given[name] = values[rest % values.size()];
        rest /= values.size();
      }
      if (const auto held = holds(condition_, GivenFacts(given)); held && *held) return false;
    }
    // An absent flag alone can pass for a number and for a text at once.
    const Flags none;
    const auto held = holds(condition_, GivenFacts(none));
    return !(held && *held);
  }

 private:
  using Op = Expression::Op;

  // False where it does more than hold single flags against constants.
  bool collect(std::size_t index) {
    const Expression::Node& node = condition_.nodes[index];
    if (node.op == Op::logical_not) return collect(node.left);
    if (node.op == Op::logical_and || node.op == Op::logical_or)
      return collect(node.left) && collect(node.right);
    if (constant_at(condition_, index)) return true;
    if (!node.compares()) return note(node, std::nullopt);
    const auto left = constant_at(condition_, node.left),
               right = constant_at(condition_, node.right);
    const std::optional<FlagValue>& constant = left ? left : right;
    if (!constant || (std::holds_alternative<std::string>(*constant) && node.op > Op::unequal))
      return false;
    return note(condition_.nodes[left ? node.right : node.left], constant);
  }

  bool note(const Expression::Node& node, const std::optional<FlagValue>& constant) {
    if (node.op != Op::flag && node.op != Op::played) return false;
    auto& values = tried_[node.op == Op::flag ? node.name() : played_name(node.name())];
    if (constant) values.push_back(*constant);
    return true;
  }

  static void spread(const std::string& name, std::vector<FlagValue>& values) {
    std::set<double> marks{0, 1};
    std::set<FlagValue> all;
    std::string other = "?";
    for (const FlagValue& value : values) {
      if (const auto* number = std::get_if<double>(&value)) marks.insert(*number);
      if (const auto* text = std::get_if<std::string>(&value)) {
        other += *text;
        all.insert({value, std::string()});
      }
    }
    if (!all.empty()) all.insert(other);
    const bool is_count = cutscene_counted_by(name).has_value();
    for (double before = *marks.begin() - 2; const double mark : marks) {
      for (const double number : {(before + mark) / 2, mark, mark + 1})
        all.insert(is_count ? std::clamp(std::floor(number), 0.0, 4e9) : number);
      before = mark;
    }
    values.assign(all.begin(), all.end());
  }

  const Expression& condition_;
  std::map<std::string, std::vector<FlagValue>> tried_;
};

void check_played(Inspection& inspection, const Expression& expression, const Place& place) {
  const FileSource& files = inspection.files;
  for (const Expression::Node& node : expression.nodes) {
    if (node.op != Expression::Op::played) continue;
    const std::string& id = node.name();
    if (check_id(id) && file_exists(files, inspection.locale.file(cutscene_file(id)))) continue;
    const auto ids =
        files.once("", [&] { return NameIndex(list_stems(files, "cutscenes", ".json")); });
    const std::string message =
        check_id(id) && file_exists(files, scene_file(id))
            ? fmt::format(
                  R"("{}" is a scene, and played() counts only cutscenes; have it set a flag)", id)
            : fmt::format(R"(there is no cutscene "{}"{})", id, ids->did_you_mean(id));
    inspection.warning(place.fault(
        expression_fault(expression.source, node.column, message).message, ErrorCode::not_found));
  }
}

std::optional<Error> sure_fault(const Expression& expression) {
  const auto kinds = kinds_of(expression, [](const std::string&) { return ValueKind::unknown; });
  for (const Expression::Node& node : expression.nodes) {
    const char* why = clash_at(node, kinds);
    const auto divisor = !why && node.op >= Expression::Op::divide
                             ? constant_at(expression, node.right)
                             : std::nullopt;
    if (divisor && !is_set(*divisor)) why = "cannot divide by zero";
    if (why) return expression_fault(expression.source, node.column, why);
  }
  return std::nullopt;
}

// One that comes of what the project sets its flags to. The game may set them otherwise.
std::optional<Error> likely_fault(const Expression& expression, const StorySurvey& survey) {
  const auto kinds = kinds_of(expression, [&](const std::string& flag) {
    const std::set<ValueKind>& set_to = survey.use_of(flag).set_to;
    return set_to.size() == 1 ? *set_to.begin() : ValueKind::unknown;
  });
  for (std::size_t i = 0; i < expression.nodes.size(); ++i) {
    const char* why = clash_at(expression.nodes[i], kinds);
    if (!why) continue;
    std::string message = why;
    for (const std::string& flag : names_in_term(term_at(expression, i))) {
      const std::set<ValueKind>& set_to = survey.use_of(flag).set_to;
      constexpr std::array kind_names{"true or false", "a number", "text"};
      if (set_to.size() != 1 || set_to.contains(ValueKind::unknown)) continue;
      message += fmt::format(R"(; the project only ever sets "{}" to {})", flag,
                             kind_names.at(static_cast<std::size_t>(*set_to.begin())));
    }
    return expression_fault(expression.source, expression.nodes[i].column, message);
  }
  return std::nullopt;
}

// mood == 'sad' or 'angry'
std::optional<Error> bare_operand(const Expression& expression) {
  using Op = Expression::Op;
  for (const Expression::Node& node : expression.nodes) {
    if (node.op != Op::logical_or && node.op != Op::logical_and) continue;
    for (const std::size_t side : {node.left, node.right}) {
      const auto value = constant_at(expression, side);
      if (!value || std::holds_alternative<bool>(*value)) continue;
      return expression_fault(
          expression.source, expression.nodes[side].column,
          fmt::format(R"(this {} alone is always {}; give each side of "{}" its own comparison)",
                      std::holds_alternative<double>(*value) ? "number" : "text", is_set(*value),
                      node.op == Op::logical_or ? "or" : "and"));
    }
  }
  return std::nullopt;
}

}  // namespace

void check_expressions(Inspection& inspection, const std::vector<WrittenExpression>& expressions,
                       const std::string& file, const StorySurvey& survey) {
  for (const auto& [path, expression, into] : expressions) {
    const Place place{file, path};
    check_played(inspection, expression, place);
    if (inspection.met_on_paths.contains({file, path})) continue;
    if (const auto sure = sure_fault(expression)) {
      inspection.error(place.fault(sure->message));
    } else if (const auto likely = likely_fault(expression, survey)) {
      inspection.warning(place.fault(likely->message));
    } else if (const auto bare = bare_operand(expression)) {
      inspection.warning(place.fault(bare->message));
    } else if (into.empty() && !equal_ignoring_case(trim(expression.source), "false") &&
               ConditionTrial(expression).is_always_false()) {  // a bare false is meant
      inspection.warning(place.fault(fmt::format(R"("{}" is never true)", expression.source)));
    }
  }
}

}  // namespace flipbook::core
