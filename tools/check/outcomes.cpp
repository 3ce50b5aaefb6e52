#include "tools/check/outcomes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "player/director/answers.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_varied = 64;       // conditions; any further one is taken to hold
constexpr std::size_t most_samplings = 4096;  // of the flags of two conditions

// Every combination of the values that could tell two conditions' outcomes apart.
class Sampler final : public Facts {
 public:
  Sampler(const Expression& a, const Expression& b) {
    std::set<FlagValue> values{false, true};
    for (const Expression* expression : {&a, &b}) {
      for (const Expression::Node& node : expression->nodes) {
        const bool is_played = node.op == Expression::Op::played;
        if (is_played || node.op == Expression::Op::flag) chosen_[{is_played, node.name()}] = 0;
        if (node.op != Expression::Op::literal) continue;
        values.insert(node.value);
        if (const auto* text = std::get_if<std::string>(&node.value)) values.insert(*text + '?');
        if (const auto* number = std::get_if<double>(&node.value))
          values.insert({*number - 1, *number - 0.001, *number + 0.001, *number + 1, -*number});
      }
    }
    values_.assign(values.begin(), values.end());
  }

  // False once all have been tried.
  bool next() {
    return std::ranges::any_of(chosen_, [&](auto& each) {
      each.second = (each.second + 1) % values_.size();
      return each.second != 0;
    });
  }
  bool is_constant() const { return chosen_.empty(); }
  bool meets(const Expression& expression) const {
    const Result<bool> answer = holds(expression, *this);
    return answer && *answer;
  }

  const FlagValue* flag(std::string_view name) const override {
    return &values_[chosen_.at({false, std::string(name)})];
  }
  std::uint32_t times_played(std::string_view cutscene) const override {
    const FlagValue& value = values_[chosen_.at({true, std::string(cutscene)})];
    const auto* number = std::get_if<double>(&value);
    return number ? static_cast<std::uint32_t>(std::clamp(*number, 0.0, 1e9)) : is_set(value);
  }

 private:
  std::vector<FlagValue> values_;
  std::map<std::pair<bool, std::string>, std::size_t> chosen_;  // for a flag, or for `played`
};

// Where it cannot tell, they do not.
bool exclude_each_other(const Expression& a, const Expression& b) {
  Sampler sampler(a, b);
  bool a_can = false, b_can = false;
  for (std::size_t i = 0; i < most_samplings; ++i) {
    const bool a_does = sampler.meets(a), b_does = sampler.meets(b);
    if (a_does && b_does) return false;
    a_can = a_can || a_does;
    b_can = b_can || b_does;
    if (!sampler.next()) return a_can && b_can;
  }
  return false;
}

class OutcomeFinder {
 public:
  explicit OutcomeFinder(const Timeline& timeline) : timeline_(timeline) {}

  // A track or a cue, which needs `when` and its `gate`.
  void want(const Condition* when, std::uint32_t gate) {
    std::set<std::size_t> needed;
    need(when, needed);
    need_gate(gate, needed);
    if (wanted_.size() < 4 * most_varied) wanted_.insert(std::move(needed));
  }

  std::vector<Flags> run() && {
    for (std::size_t a = 0; a < varied_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (exclude_each_other(*varied_[a], *varied_[b])) rivals_.insert({{a, b}, {b, a}});
      }
    }
    add({});
    for (const std::set<std::size_t>& needed : wanted_) add(needed);
    for (std::set<std::size_t> most : wanted_) {
      for (std::size_t i = 0; i < varied_.size(); ++i) {
        if (!has_rival(i, most)) most.insert(i);
      }
      add(most);
    }
    return std::move(outcomes_);
  }

 private:
  void need(const Condition* when, std::set<std::size_t>& needed) {
    if (!when) return;
    const Expression& expression = when->expression;
    const auto known = std::ranges::find_if(varied_, [&](auto* one) { return *one == expression; });
    const auto index = static_cast<std::size_t>(known - varied_.begin());
    if (index == most_varied) return;
    if (index == varied_.size()) {
      if (const Sampler sampler(expression, expression); sampler.is_constant()) {
        if (!sampler.meets(expression)) never_[expression.source] = false;
        return;
      }
      varied_.push_back(&expression);
    }
    needed.insert(index);
  }

  void need_gate(std::uint32_t index, std::set<std::size_t>& needed) {
    for (; index != 0; index = timeline_.gates[index].parent)
      need(timeline_.gates[index].when.get(), needed);
  }

  bool has_rival(std::size_t one, const std::set<std::size_t>& among) const {
    return std::ranges::any_of(among,
                               [&](std::size_t other) { return rivals_.contains({one, other}); });
  }

  void add(const std::set<std::size_t>& holding) {
    Flags outcome = never_;
    for (std::size_t i = 0; i < varied_.size(); ++i)
      outcome[varied_[i]->source] = holding.contains(i);
    if (std::ranges::count(outcomes_, outcome) == 0) outcomes_.push_back(std::move(outcome));
  }

  const Timeline& timeline_;
  std::vector<const Expression*> varied_;
  Flags never_;
  std::set<std::set<std::size_t>> wanted_;  // these two hold indices into `varied_`
  std::set<std::pair<std::size_t, std::size_t>> rivals_;
  std::vector<Flags> outcomes_;
};

}  // namespace

std::vector<Flags> outcomes_of(const Timeline& timeline,
                               const std::function<bool(const Command&)>& matters) {
  OutcomeFinder finder(timeline);
  for (std::uint32_t gate = 1; gate < timeline.gates.size(); ++gate) finder.want(nullptr, gate);
  for (const TimedCommand& cue : timeline.cues) {
    if (cue.command->when && matters(*cue.command)) finder.want(cue.command->when.get(), cue.gate);
  }
  return std::move(finder).run();
}

bool holds_in(const Flags& outcome, const Condition& when) {
  const auto found = outcome.find(when.expression.source);
  return found == outcome.end() || is_set(found->second);
}

ShutGates shut_in(const Flags& outcome, const Timeline& timeline) {
  Answers answers{outcome};
  answers.read_tracks(timeline, [](const Condition&) { return true; });
  return std::move(answers.shut);
}

std::string outcome_clause(const Flags& outcome) {
  std::vector<std::string> holding;
  for (const auto& [text, answer] : outcome) {
    if (is_set(answer)) holding.push_back('"' + text + '"');
  }
  if (holding.empty()) return "";
  return fmt::format(", when {} {}", fmt::join(holding, " and "),
                     holding.size() == 1 ? "holds" : "hold");
}

}  // namespace flipbook::core
