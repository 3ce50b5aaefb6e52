#include "player/director/venue.hpp"

#include <set>

#include <fmt/core.h>

#include "player/director/onlooker.hpp"

namespace flipbook::core {
namespace {

// Stirred, so that those of like flags do not cancel out.
std::uint64_t digest_of(const Flags& flags, const std::string& name) {
  const auto flag = flags.find(name);
  if (flag == flags.end()) return 0;
  const std::uint64_t print = fingerprint_of(std::visit(
      [&](const auto& plain) { return fmt::format("{}={};", name, plain); }, flag->second));
  return (print ^ print >> 29) * 0xbf58476d1ce4e5b9;
}

}  // namespace

Event& Venue::report(EventKind kind, Time time) {
  return events.add(kind, queue.empty() ? 0 : queue.innermost().id, time);
}

void Venue::report(Diagnostics found, Time time, std::vector<std::string>* known) {
  for (Error& warning : found.warnings) report(EventKind::warning, time).error = std::move(warning);
  auto said = known ? std::set(known->begin(), known->end()) : std::set<std::string>();
  for (Error& error : found.errors) {
    if (known && !said.insert(describe(error)).second) continue;
    if (known) known->push_back(describe(error));
    report(EventKind::error, time).error = std::move(error);
  }
}

void Venue::report_end(EndReason reason, Time time) {
  Event& end = report(EventKind::end, time);
  end.id = queue.innermost().request.target.id();
  end.reason = reason;
}

bool Venue::allows(const Expression& when, const std::string& file, const std::string& place,
                   Time time, PlaybackId of) {
  if (onlooker) onlooker->note_condition(when, file, place);
  const Result<bool> held = holds(when, *this);
  if (held) return *held;
  Event& event = report(EventKind::error, time);
  event.error = {ErrorCode::invalid, file, place, held.error().message, /*minor=*/true};
  if (of != 0) event.playback = of;
  return false;
}

void Venue::review_triggers() {
  triggers.review(flags);
  report_trigger_faults();
}

void Venue::report_trigger_faults() {
  for (Error& fault : triggers.faults) events.add(EventKind::error, 0, {}).error = std::move(fault);
  triggers.faults.clear();
}

void Venue::set_flag(const std::string& name, const std::optional<FlagValue>& value) {
  if (onlooker) onlooker->note_change(name, value);
  flags_digest ^= digest_of(flags, name);
  if (value) {
    flags.insert_or_assign(name, *value);
  } else {
    flags.erase(name);
  }
  flags_digest ^= digest_of(flags, name);
  review_triggers();
}

bool Venue::act(const Command& command, PlaybackId owner, Time played) {
  if (const auto* set = std::get_if<SetFlag>(&command.action)) {
    set_flag(set->name, set->value);
  } else if (const auto* clear = std::get_if<ClearFlag>(&command.action)) {
    set_flag(clear->name, std::nullopt);
  } else if (auto request = request_of(command)) {
    if (!events.replaying && !plays_one) queue.add(std::move(*request), halt_at_repeat);
    return true;
  } else {
    soundtrack.perform(command, owner, step_clock.now(), played);
  }
  return false;
}

Slice Venue::take_slice(std::optional<Time> game, std::optional<Time> unscaled, bool skippable) {
  const bool bar_runs = skippable && skip_input.held();
  keep_least(game, triggers.time_to_next_cooldown());
  if (bar_runs) keep_least(unscaled, step_clock.hurried(skip_input.time_to_full()));
  const Slice slice = step_clock.next_slice(game, unscaled);
  const Time real = step_clock.take(slice);
  if (bar_runs) skip_input.fill(real);
  if (slice.game > Time::zero()) queue.starts_at_once = 0;
  triggers.pass(slice.game, flags);
  return slice;
}

void Venue::idle() {
  triggers.pass(step_clock.left().game, flags);
  step_clock.take(step_clock.left());
}

void Venue::announce(SceneLoad::Stage stage) {
  QueueItem& item = queue.innermost();
  const Target& target = item.request.target;
  if (item.announced || (stage == SceneLoad::Stage::opening && !target.is_cutscene())) return;
  item.announced = true;
  if (!target.is_cutscene() && item.load->ducks()) return ducking.duck(item.id, events);
  ducking.unduck(events);
  if (!target.is_cutscene()) return;
  report(EventKind::lock, {});
  triggers.note_start(target.id());
}

std::optional<SceneLoad::Stage> Venue::await(bool skipping, Time time) {
  QueueItem& item = queue.innermost();
  SceneLoad& load = queue.load(item);
  const SceneLoad::Stage stage = load.stage();
  announce(stage);
  const bool skips = stage == SceneLoad::Stage::resolved && (item.skip_asked || skipping) &&
                     load.timeline()->skippable;
  if (stage < SceneLoad::Stage::ready && !skips) {
    item.waited = true;
    return std::nullopt;
  }
  if (item.waited) idle();  // this step was spent on loading
  report(load.take_diagnostics(), time, &item.faults);
  return stage;
}

void Venue::close_inner() {
  queue.inner.reset();
  ducking.unduck(events);
}

void Venue::close_cutscene(EndReason reason, Time time, std::shared_ptr<const FinalStage> left,
                           bool tokens_left) {
  const std::string id = queue.front().request.target.id();
  report_end(reason, time);
  report(EventKind::unlock, time).stage = std::move(left);
  triggers.note_end(id);
  if (reason == EndReason::failed && tokens_left) triggers.note_failure(id, flags);
  review_triggers();
  step_clock.awaits_code = false;
  close_front(reason);
}

void Venue::close_front(EndReason reason) {
  queue.pop();
  if (queue.empty()) ducking.unduck(events);
  skip_input.leave_item(reason != EndReason::skipped && !queue.empty());
}

}  // namespace flipbook::core
