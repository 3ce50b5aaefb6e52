#include "tools/render/chain_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "player/cutscene/likeness.hpp"
#include "player/director/venue.hpp"

namespace flipbook::core {
namespace {

double magnitude_of(const FlagValue* value) {
  const double* number = std::get_if<double>(value);
  return number ? std::abs(*number) : 0;
}

}  // namespace

void ChainWatch::note_condition(const Expression& when, const std::string& /*file*/,
                                const std::string& /*place*/) {
  ++tests_;
  note_reading(when);
}

// An `if` on a plain flag counts only where a `set` has computed that flag: files from before there
// were conditions stop where they did.
void ChainWatch::note_step(const Instruction& step, const std::string& /*file*/) {
  const ScriptStep& written = *step.step;
  if (written.type == StepType::set) {
    computed_.insert(written.flag);
    return note_reading(written.value);
  }
  const auto may_vary = [&](const ChoiceOption& option) {
    return option.once || computed_.contains(option.if_flag);
  };
  if (computed_.contains(written.flag) || std::ranges::any_of(written.options, may_vary)) ++tests_;
}

void ChainWatch::note_reading(const Expression& expression) {
  using Op = Expression::Op;
  if (std::ranges::count(expression.nodes, Op::played, &Expression::Node::op) == 0) return;
  for (const Expression::Node& node : expression.nodes) {
    if (node.op == Op::played) counted_.insert(node.name());
    if (node.op == Op::flag) bounding_flags_.insert(node.name());
    if (node.op == Op::literal)
      largest_number_ = std::max(largest_number_, magnitude_of(&node.value));
  }
}

// A fingerprint of all that conditions read.
std::uint64_t ChainWatch::state_of(const Venue& venue) const {
  std::string state;
  for (const auto& [name, value] : venue.flags) {
    state += fmt::format("{}:{}=", name, value.index());
    state += std::visit([](const auto& plain) { return fmt::format("{};", plain); }, value);
  }
  for (const auto& [id, options] : venue.triggers.state.once) {
    if (const auto taken = std::ranges::count(options, true, &OnceOption::taken); taken > 0)
      state += fmt::format("{}!{};", id, taken);
  }
  // The journal grows with every lap, so counts past any that they are compared with are all alike.
  double largest = largest_number_;
  for (const std::string& name : bounding_flags_)
    largest = std::max(largest, magnitude_of(venue.flag(name)));
  for (const std::string& id : counted_) {
    if (const double times = venue.times_played(id); times > 0)
      state += fmt::format("{}*{};", id, std::min(times, largest + 1));
  }
  return fingerprint_of(state);
}

bool ChainWatch::halts(const Venue& venue, bool comes_back) {
  const QueueItem& item = venue.queue.items.front();
  if (item.request.rewind_speed || std::exchange(started_, item.id) == item.id) return false;
  const Time now = venue.step_clock.now();
  Visits& visits = visits_[item.request.target.path];
  if (visits.states.empty()) visits.first = now;
  const bool was_tested = std::exchange(visits.tests_before, tests_) != tests_;
  const bool is_new = visits.states.insert(state_of(venue)).second;
  if (!comes_back) return false;
  if (!was_tested || !is_new) return true;
  still_counts_ = is_too_long_to_watch(visits.states.size() - 1, now - visits.first);
  return still_counts_;
}

}  // namespace flipbook::core
