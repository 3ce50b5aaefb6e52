// Flags that are read and never set, where something else was probably meant.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/check/near_names.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

std::size_t byte_of_column(std::string_view source, std::size_t column) {
  std::size_t byte = 0;
  for (; byte < source.size(); ++byte) {
    if ((source[byte] & 0xc0) != 0x80 && --column == 0) break;
  }
  return byte;
}

// "to": "Mira". With flag('Mira'), a flag is surely meant.
bool is_bare_name(const WrittenExpression& written) {
  const Expression::Node& root = written.expression.nodes.back();
  return !written.into.empty() && root.op == Expression::Op::flag &&
         root.name() == trim(written.expression.source);
}

// "gold >= 10" or "!met"; but "door-open" and "quest/done" are only names.
bool looks_like_condition(const std::string& name) {
  if (name.starts_with('!') || name.find_first_of("<>=") != std::string::npos ||
      name.find("&&") != std::string::npos || name.find("||") != std::string::npos)
    return true;
  if (name.find_first_of(" (+*%") == std::string::npos) return false;
  const auto parsed = parse_expression(name);
  return parsed && parsed->nodes.back().op > Expression::Op::flag;
}

// An option's `if`, or the `flag` of an `if` or a trigger.
bool holds_flag_name(const std::string& place) {
  return place.ends_with(".flag") ||
         (place.ends_with("].if") && place.find(".options[") != std::string::npos);
}

class FlagRules {
 public:
  FlagRules(Inspection& inspection, const StorySurvey& survey, const FileTest& is_checked)
      : inspection_(inspection), survey_(survey), is_checked_(is_checked) {
    for (const auto& entry : survey.flags) names_.add(entry.first);
    for (const auto& entry : survey.expressions) {
      for (const WrittenExpression& written : entry.second) {
        if (is_bare_name(written)) ++times_bare_[written.expression.nodes[0].name()];
      }
    }
  }

  void run() {
    for (const auto& [file, expressions] : survey_.expressions) {
      if (!is_checked_(file)) continue;
      for (const WrittenExpression& written : expressions) {
        check_hyphens(written.expression, {file, written.place});
        check_quotes(written, {file, written.place});
        check_bare_name(written, {file, written.place});
      }
    }
    for (const auto& [name, use] : survey_.flags) {
      // The rule for placeholders speaks of those that nothing else names.
      if (!use.set_to.empty() || !use.is_named_as_flag) continue;
      check_condition_as_name(name, use);
      check_slip(name, use);
    }
  }

 private:
  using Node = Expression::Node;
  using Op = Expression::Op;

  bool is_never_set(const Node& node) const {
    return node.op == Op::flag && survey_.use_of(node.name()).set_to.empty();
  }

  void explain(const Expression& expression, const Node& node, const Place& place,
               const std::string& message) {
    explained_.emplace(place.file, place.path);
    inspection_.warning(
        place.fault(expression_fault(expression.source, node.column, message).message));
  }

  // door-open
  void check_hyphens(const Expression& expression, const Place& place) {
    const std::string_view source = expression.source;
    for (const Node& node : expression.nodes) {
      if (node.op != Op::flag) continue;
      const std::size_t from = byte_of_column(source, node.column);
      std::size_t to = from;
      while (to < source.size() &&
             (is_word(source.substr(to, 1)) || source[to] == '-' || source[to] == '.'))
        ++to;
      const std::string_view typed = source.substr(from, to - from);
      if (typed.find('-') == std::string_view::npos || !survey_.flags.contains(typed)) continue;
      explain(
          expression, node, place,
          fmt::format("{0} is a subtraction; for the flag of that name, write flag('{0}')", typed));
    }
  }

  // mood == angry
  void check_quotes(const WrittenExpression& written, const Place& place) {
    const std::vector<Node>& nodes = written.expression.nodes;
    const auto check = [&](const std::string& flag, const Node& word) {
      if (!is_never_set(word) || !survey_.use_of(flag).texts.contains(word.name())) return;
      explain(written.expression, word, place,
              fmt::format("{0} is read as a flag, which is never set; for the text, write '{0}'",
                          word.name()));
    };
    check(written.into, nodes.back());
    for (const Node& node : nodes) {
      if (!node.compares()) continue;
      const Node &left = nodes[node.left], &right = nodes[node.right];
      if (left.op == Op::flag) check(left.name(), right);
      if (right.op == Op::flag) check(right.name(), left);
    }
  }

  bool is_only_ever_bare(const std::string& name) const {
    const FlagUse& use = survey_.use_of(name);
    const auto times = times_bare_.find(name);
    return use.set_to.empty() && times != times_bare_.end() && times->second == use.reads.size();
  }

  void check_bare_name(const WrittenExpression& written, const Place& place) {
    if (!is_bare_name(written) || explained_.contains({place.file, place.path})) return;
    const Node& word = written.expression.nodes[0];
    const std::string& name = word.name();
    // A slip for a flag is likelier still, and has its own warning.
    if (!is_only_ever_bare(name) || !meant_by(name, survey_.use_of(name)).empty()) return;
    explain(
        written.expression, word, place,
        fmt::format("{0} is read as a flag, which nothing sets or reads otherwise; a text needs "
                    "its own quotes, as in \"'{0}'\"",
                    name));
  }

  // "if": "gold >= 10"
  void check_condition_as_name(const std::string& name, const FlagUse& use) {
    if (!looks_like_condition(name)) return;
    for (const FlagUse::Read& read : use.reads) {
      if (!is_checked_(read.file) || !holds_flag_name(read.place)) continue;
      explained_.emplace(read.file, read.place);
      inspection_.warning(
          {ErrorCode::invalid, read.file, read.place,
           fmt::format(R"("{}" is read as the name of one flag, which is never set; )"
                       R"(a condition goes in "when")",
                       name)});
    }
  }

  // One that is set; else one that the game sets, if it is read as often.
  std::string meant_by(const std::string& name, const FlagUse& use) const {
    std::vector<std::string> others = names_.near_to(name);
    std::erase_if(others, [&](const std::string& other) {
      const FlagUse& its = survey_.use_of(other);
      const bool is_short = std::max(name.size(), other.size()) <= 2;  // hp and mp
      return its.set_to.empty() &&
             (is_only_ever_bare(other) || its.reads.size() < use.reads.size() || is_short ||
              are_in_series(name, other));
    });
    const auto best = std::ranges::max_element(others, {}, [&](const std::string& other) {
      const FlagUse& its = survey_.use_of(other);
      return std::pair(!its.set_to.empty(), its.reads.size());
    });
    return best == others.end() ? "" : *best;
  }

  void check_slip(const std::string& name, const FlagUse& use) {
    const std::string meant = meant_by(name, use);
    if (meant.empty()) return;
    for (const FlagUse::Read& read : use.reads) {
      if (!is_checked_(read.file) || explained_.contains({read.file, read.place})) continue;
      inspection_.warning(
          {ErrorCode::not_found, read.file, read.place,
           fmt::format(R"(the flag "{}" is never set; did you mean "{}"?)", name, meant)});
    }
  }

  Inspection& inspection_;
  const StorySurvey& survey_;
  const FileTest& is_checked_;
  NearNames names_;
  std::map<std::string, std::size_t> times_bare_;            // see is_bare_name
  std::set<std::pair<std::string, std::string>> explained_;  // by file and place
};

}  // namespace

void check_flags(Inspection& inspection, const StorySurvey& survey, const FileTest& is_checked) {
  FlagRules(inspection, survey, is_checked).run();
}

}  // namespace flipbook::core
