#include "tools/check/dry_run.hpp"

#include <algorithm>
#include <set>

#include "player/director/answers.hpp"
#include "tools/check/terms.hpp"

namespace flipbook::core {
namespace {

class DryRun {
 public:
  explicit DryRun(const RehearsalPlan& plan)
      : values_(plan.outset.values), onlooker_(*plan.transcript) {
    plan.transcript->follow(facts_);
  }

  bool allows(const Condition& when) {
    onlooker_.note_condition(when.expression, when.file, when.place);
    const Result<bool> held = holds(when.expression, facts_);
    return held && *held;
  }

  void act(const Action& action) {
    if (const auto* setting = std::get_if<SetFlag>(&action)) {
      onlooker_.note_change(setting->name, setting->value);
      values_.insert_or_assign(setting->name, setting->value);
    } else if (const auto* clearing = std::get_if<ClearFlag>(&action)) {
      onlooker_.note_change(clearing->name, std::nullopt);
      values_.erase(clearing->name);
    }
  }

 private:
  Flags values_;
  const GivenFacts facts_{values_};
  Onlooker& onlooker_;
};

// Any other flag is taken to have the type that its use needs.
bool may_fail(const Expression& expression, const std::set<std::string>& own_flags) {
  return std::ranges::any_of(expression.nodes, [&](const Expression::Node& node) {
    return node.op >= Expression::Op::divide ||
           (node.op == Expression::Op::flag && own_flags.contains(node.name()));
  });
}

bool changes_flag(const Action& action) {
  return std::holds_alternative<SetFlag>(action) || std::holds_alternative<ClearFlag>(action);
}

}  // namespace

Rehearse dry_run_of(const Timeline& timeline) {
  bool is_at_risk = std::ranges::any_of(timeline.gates, [](const Gate& gate) {
    return gate.when && may_fail(gate.when->expression, {});
  });
  std::set<std::string> own_flags;
  std::vector<const TimedCommand*> cues;  // the others would only use up paths
  for (const TimedCommand& cue : timeline.cues) {
    const Command& command = *cue.command;
    const bool is_risky = command.when && may_fail(command.when->expression, own_flags);
    is_at_risk = is_at_risk || is_risky;
    if (is_risky || changes_flag(command.action)) cues.push_back(&cue);
    if (const auto* setting = std::get_if<SetFlag>(&command.action))
      own_flags.insert(setting->name);
  }
  if (!is_at_risk) return {};
  return [&timeline, cues = std::move(cues)](const RehearsalPlan& plan) {
    DryRun run(plan);
    Answers answers;
    answers.read_tracks(timeline, [&](const Condition& when) { return run.allows(when); });
    for (const TimedCommand* cue : cues) {
      const Command& command = *cue->command;
      if (!is_shut(answers.shut, cue->gate) && (!command.when || run.allows(*command.when)))
        run.act(command.action);
    }
    return Rehearsal();
  };
}

Rehearse dry_run_of(const Trigger& trigger, const std::string& place) {
  if (!may_fail(trigger.when, {})) return {};
  // Its `when` is read only while its own flag is set.
  const Condition own{trigger.flag.empty() ? Expression() : flag_term(trigger.flag), triggers_file,
                      place + ".flag"};
  const Condition when{trigger.when, triggers_file, place + ".when"};
  return [own, when](const RehearsalPlan& plan) {
    if (DryRun run(plan); run.allows(own)) run.allows(when);
    return Rehearsal();
  };
}

}  // namespace flipbook::core
