#include "tools/check/transcript.hpp"

#include <fmt/core.h>

#include "tools/check/terms.hpp"

namespace flipbook::core {

void Transcript::follow(Director& director) {
  director_ = &director;
  director.onlooker = this;
  follow(director.facts());
}

void Transcript::follow(const Facts& facts) {
  facts_ = &facts;
}

Site& Transcript::site_at(const std::string& file, const std::string& place,
                          const Expression& expression) {
  const auto [entry, is_new] = sites_.try_emplace({file, place});
  if (is_new) entry->second = {sites_.size(), file, place, expression};
  return entry->second;
}

void Transcript::add_reading(const Site& site) {
  const Facts& facts = *facts_;
  Happening& reading =
      happenings.emplace_back(Happening{&site, director_ ? director_->clock() : Time()});
  for (const Expression::Node& node : site.expression.nodes) {
    if (node.op == Expression::Op::played)
      reading.times_played[node.name()] = facts.times_played(node.name());
  }
  if (site.is_exact) {
    const std::vector<Expression::Node>& nodes = site.expression.nodes;
    reading.held = matches_exactly(facts.flag(nodes[0].name()), nodes[1].value);
  } else if (const auto held = holds(site.expression, facts)) {
    reading.held = *held;
  } else {
    reading.fault = held.error().message;
  }
}

void Transcript::note_condition(const Expression& when, const std::string& file,
                                const std::string& place) {
  if (!when.empty() && has_room()) add_reading(site_at(file, place, when));
}

void Transcript::note_step(const Instruction& step, const std::string& file) {
  const ScriptStep& written = *step.step;
  if (written.skip_branch && director_->performing()->runner.state().skipping)
    skip_came_round |= !skipped_choices_.insert(&step).second;
  if (written.type == StepType::set && has_room()) {
    Site& site = site_at(file, step.place + ".to", written.value);
    site.sets = true;
    add_reading(site);
  } else if (written.type == StepType::branch && !written.flag.empty() && has_room()) {
    Site& site = site_at(
        file, step.place + ".flag",
        joined_term(Expression::Op::equal, flag_term(written.flag), literal_term(written.equals)));
    site.is_exact = true;
    add_reading(site);
  }
  for (std::size_t i = 0; i < written.options.size(); ++i) {
    const std::string& flag = written.options[i].if_flag;
    if (flag.empty()) continue;
    note_condition(flag_term(flag), file, fmt::format("{}.options[{}].if", step.place, i));
  }
}

void Transcript::note_change(const std::string& flag, const std::optional<FlagValue>& value) {
  if (count > max_happenings) return;
  const Happening* last = happenings.empty() ? nullptr : &happenings.back();
  const bool is_of_set =
      last && last->site && last->site->sets && !last->fault && last->flag.empty();
  if (!is_of_set && !has_room()) return;
  Happening& change = is_of_set ? happenings.back() : happenings.emplace_back();
  change.flag = flag;
  change.value = value;
}

void Transcript::note_answer(const std::string& file, const std::string& place, int option) {
  if (!has_room()) return;
  happenings.push_back(
      {.site = &site_at(file, place, {}), .clock = director_->clock(), .option = option});
}

}  // namespace flipbook::core
