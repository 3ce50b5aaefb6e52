#include "tools/render/run.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

namespace flipbook::core {

Run::Run(const RunOptions& options, RunMode mode, std::function<void(const Event&)> on_event)
    : options_(options),
      engine_({options.files,
               {.language = options.language,
                .memory_budget = options.memory_budget,
                .frames = mode.frames,
                .offline = !mode.live,
                .stand_ins = true,
                .draft = options.draft},
               0,
               mode.sound ? std::optional(AudioOutput::Mode::offline) : std::nullopt}),
      on_event_(std::move(on_event)) {
  engine_.set_skip_style({.show_hint = options.inputs.has_value()});
  engine_.direct([&](Director& director) {
    director.flags = options.flags;
    director.assume(options.assumed);
    director.auto_advance = options.auto_advance;
    director.halt_at_repeat = !mode.runs_on && !options.until;
    if (director.halt_at_repeat) director.onlooker = &chain_;
  });
}

bool Run::start() {
  const auto target = engine_.find(options_.target);
  const auto first = target ? engine_.play({*target, options_.rewind_speed}) : target.error();
  if (!first) {
    diagnostics_.errors.push_back(first.error());
    if (target) diagnostics_.errors.back().file = target->path;
    return false;
  }
  const Director& director = engine_.director();
  while (engine_.update({}, {}) && director.current() == *first && director.loading()) {
    std::this_thread::sleep_for(std::chrono::microseconds(250));
  }
  const Timeline* shown = director.shown_timeline();
  rate_ = options_.rate.value_or(shown ? shown->frame_rate() : rate_);

  inputs_ = options_.inputs.value_or(std::vector<ScriptedInput>());
  std::ranges::stable_sort(inputs_, {},
                           [&](const ScriptedInput& input) { return input.at.at(rate_); });
  std::ranges::reverse(inputs_);
  take_events();
  apply_due_inputs();
  return diagnostics_.can_play();
}

std::optional<Time> Run::next_input() const {
  return inputs_.empty() ? std::nullopt : std::optional(inputs_.back().at.at(rate_));
}

void Run::choose(Director& director, int number) {
  const Status chosen = director.choose(number);
  if (chosen || !director.performing()) return;
  diagnostics_.warnings.push_back(usage_error(fmt::format(
      "choose={} at {} is ignored: {}", number, format_seconds(elapsed_), chosen.error().message)));
}

void Run::apply_due_inputs() {
  using Kind = ScriptedInput::Kind;
  for (; next_input().value_or(Time::max()) <= elapsed_; inputs_.pop_back()) {
    const ScriptedInput& input = inputs_.back();
    engine_.direct([&](Director& director) {
      switch (input.kind) {
        case Kind::skip:
          return director.skip();
        case Kind::press:
        case Kind::release:
          return director.hold_skip(input.kind == Kind::press);
        case Kind::advance:
          return director.advance();
        case Kind::choose:
          return choose(director, input.choice);
        case Kind::seek:
          return director.seek(input.seek_to.at(rate_));
        case Kind::stop:
          return director.stop();
      }
    });
    static_cast<void>(engine_.update({}, {}));  // what a seek has armed is due now
    take_events();
  }
}

void Run::give(ScriptedInput input) {
  input.at = {elapsed_};
  inputs_.push_back(input);
  apply_due_inputs();
}

void Run::advance_to(Time elapsed) {
  while (elapsed_ < elapsed) {
    const Time next = std::min({elapsed, next_input().value_or(elapsed), elapsed_ + max_step});
    static_cast<void>(engine_.update(next - elapsed_, next - elapsed_));  // always in range
    elapsed_ = next;
    take_events();
    apply_due_inputs();
  }
}

// Until something happens that may end the run; 0 when it has ended.
Time Run::time_to_decision() const {
  const Director& director = engine_.director();
  if (options_.until) return options_.until->at(rate_) - elapsed_;
  if (director.loading() && !director.halted()) return rate_.start_of(1);  // only in a live run
  if (!director.playing() && !director.performing()) return {};
  const auto turn = director.time_to_turning_point();
  const auto input = next_input();
  return input ? std::min(turn.value_or(Time::max()), *input - elapsed_) : turn.value_or(Time());
}

bool Run::advance(Time most) {
  if (!has_more()) return false;
  advance_to(elapsed_ + std::min(time_to_decision(), most));
  return true;
}

void Run::take_events() {
  const Director& director = engine_.director();
  if (const Timeline* shown = director.shown_timeline()) stage_ = shown->stage;
  if (director.cutscene()) stage_ = director.cutscene()->runner.script().timeline.stage;
  while (const auto event = engine_.poll()) {
    if (event->kind == EventKind::error || event->kind == EventKind::warning) {
      auto& list = event->kind == EventKind::error ? diagnostics_.errors : diagnostics_.warnings;
      // A scene that plays again reports the same faults again.
      if (seen_.insert(describe(event->error)).second) list.push_back(event->error);
    }
    if (on_event_) on_event_(*event);
  }
}

void Run::explain_stop() {
  if (options_.until || !diagnostics_.can_play()) return;  // an error says why
  const auto warn = [&](std::string message) {
    diagnostics_.warnings.push_back(usage_error(std::move(message)));
  };
  const Director& director = engine_.director();
  const bool counts = director.performing() && director.cutscene()->runner.still_counts();
  if (counts || chain_.still_counts()) {
    warn(fmt::format("it stops at {}, where {} is still counting; go on with --until",
                     format_seconds(elapsed_),
                     counts ? "a loop in the cutscene" : "a chain of scenes"));
  }
  if (const auto next = next_input()) {
    warn(fmt::format("the input at {} is ignored: the run ends at {}", format_seconds(*next),
                     format_seconds(elapsed_)));
  } else if (director.looping()) {
    warn(fmt::format("it stops at {}, where the scene loops until \"advance\"; go on with --input",
                     format_seconds(elapsed_)));
  } else if (director.performing() && !director.cutscene()->runner.goes_round()) {
    warn(fmt::format("it stops at {}, where the cutscene waits for the player; go on with --input",
                     format_seconds(elapsed_)));
  }
}

const Diagnostics& Run::diagnostics() {
  take_events();
  return diagnostics_;
}

Time length_of_run(const RunOptions& options, std::vector<Error>* why_it_stops) {
  Run run(options, {.frames = FramePolicy::none});
  run.start();
  while (run.advance()) {
  }
  if (why_it_stops) {
    const std::size_t earlier = run.diagnostics().warnings.size();
    run.explain_stop();
    const std::vector<Error>& all = run.diagnostics().warnings;
    why_it_stops->insert(why_it_stops->end(), all.begin() + earlier, all.end());
  }
  return run.elapsed();
}

}  // namespace flipbook::core
