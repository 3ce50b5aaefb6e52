#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "tools/testing/flashes.hpp"

namespace flipbook::core {
namespace {

constexpr Time longest_playthrough = std::chrono::minutes(30);  // a loop may never repeat itself
constexpr int most_playthroughs = 16;
constexpr int most_answers = 8;  // to one step, in one playthrough

// How often each option that was ever on offer has been taken, by its choice's place and its index.
using OptionTally = std::map<std::pair<std::string, std::uint32_t>, int>;

// One way through a cutscene.
struct Playthrough {
  std::vector<ScriptedInput> inputs;
  Time length{};
  std::optional<Time> turns_off;  // where it first takes an option that none before it took
};

// Null once the cutscene that the run began with is over.
const ScriptRunner* runner_of(Run& run, PlaybackId own) {
  const Performance* performance = run.engine().director().performing();
  return performance && performance->id == own ? &performance->runner : nullptr;
}

// Takes the option that has been taken least, and returns its number among those on offer.
int take_option(const RunningStep& choice, Time now, OptionTally& tally, Playthrough& playthrough) {
  const auto taken = [&](std::uint32_t option) -> int& {
    return tally[{choice.instruction->place, option}];
  };
  const auto least = std::ranges::min_element(choice.offered, {}, taken);
  if (taken(*least)++ == 0 && !playthrough.turns_off) playthrough.turns_off = now;
  return static_cast<int>(least - choice.offered.begin()) + 1;
}

// Plays, without drawing, as a patient player would.
Playthrough plan_playthrough(const RunOptions& options, OptionTally& tally) {
  using Kind = ScriptedInput::Kind;
  Run run(options, {.frames = FramePolicy::none});
  run.start();
  const PlaybackId own = run.engine().director().current();
  Playthrough playthrough;
  std::map<const Instruction*, int> answers;
  while (runner_of(run, own) && run.elapsed() < longest_playthrough) {
    if (run.advance(longest_playthrough - run.elapsed())) continue;
    run.advance_to(run.elapsed() + flash_overrun);
    const ScriptRunner* runner = runner_of(run, own);
    if (!runner) break;
    const RunningStep* open = runner->dialogue() ? runner->dialogue() : runner->input_wait();
    const Instruction* waiting = open ? open->instruction.get() : runner->scene();
    if (!waiting || ++answers[waiting] > most_answers) break;
    ScriptedInput input{{run.elapsed()},
                        !open                   ? Kind::skip
                        : open->offered.empty() ? Kind::advance
                                                : Kind::choose};
    if (input.kind == Kind::choose)
      input.choice = take_option(*open, run.elapsed(), tally, playthrough);
    playthrough.inputs.push_back(input);
    run.give(input);
  }
  playthrough.length = run.elapsed() + flash_overrun;
  return playthrough;
}

// "after choosing 2 then 1, "
std::string choices_before(const Playthrough& playthrough, Time time) {
  std::vector<int> choices;
  for (const ScriptedInput& input : playthrough.inputs) {
    if (input.choice > 0 && input.at.time <= time) choices.push_back(input.choice);
  }
  return choices.empty() ? "" : fmt::format("after choosing {}, ", fmt::join(choices, " then "));
}

// The places of the steps that were seen to run, by picture.
using StepLog = std::multimap<std::int64_t, std::string>;

std::vector<std::string> places_during(const StepLog& log, const Flashing& flashing) {
  std::vector<std::string> places;
  std::set<std::string_view> listed;
  for (auto at = log.lower_bound(flashing.first); at != log.upper_bound(flashing.last); ++at) {
    if (listed.insert(at->second).second) places.push_back(at->second);
  }
  return places;
}

std::vector<Error> watch_playthrough(const CheckOptions& check, const Request& request,
                                     const Playthrough& playthrough, Time from,
                                     OffscreenCanvas& canvas) {
  RunOptions options = flash_run_options(check, request);
  options.inputs = playthrough.inputs;
  Run run(options, {.runs_on = true});
  run.start();
  const Performance* performance = run.engine().director().performing();
  if (!performance) return {};
  const PlaybackId own = performance->id;
  const Stretch stretch{flash_sampling.index_at(from), flash_sampling.index_at(playthrough.length)};
  StepLog steps;
  const auto note_steps = [&](std::int64_t picture) {
    check.progress("flashes in " + request.target.id(), picture - stretch.first + 1,
                   stretch.end - stretch.first);
    const ScriptRunner* runner = runner_of(run, own);
    if (!runner) return true;
    for (const RunningStep& each : runner->state().running) {
      if (each.step().type != StepType::wait && each.step().type != StepType::timeline)
        steps.emplace(picture, each.instruction->place);
    }
    return true;
  };
  const auto found = watch_flashes(run, canvas, run.stage(), !performance->runner.script().backdrop,
                                   stretch, note_steps);
  if (!found) return {found.error()};
  std::vector<Error> findings;
  for (const Flashing& flashing : *found) {
    const std::vector<std::string> places = places_during(steps, flashing);
    findings.push_back({ErrorCode::invalid, request.target.path,
                        places.empty() ? "steps" : places[0],
                        choices_before(playthrough, flash_sampling.start_of(flashing.last)) +
                            flashing_sentence(flashing, places)});
  }
  return findings;
}

}  // namespace

std::vector<Error> find_cutscene_flashes(const CheckOptions& check, const Request& request,
                                         OffscreenCanvas& canvas) {
  const RunOptions options = flash_run_options(check, request);
  std::vector<Error> findings;
  std::set<std::string> reported;  // places, by an earlier playthrough
  OptionTally tally;
  for (int count = 0; count < most_playthroughs; ++count) {
    const Playthrough playthrough = plan_playthrough(options, tally);
    if (count == 0 || playthrough.turns_off) {
      const Time from =
          count == 0 ? Time() : std::max(Time(), *playthrough.turns_off - flash_overrun);
      for (Error& finding : watch_playthrough(check, request, playthrough, from, canvas)) {
        if (!reported.contains(finding.place)) findings.push_back(std::move(finding));
      }
      for (const Error& finding : findings) reported.insert(finding.place);
    }
    if (std::ranges::none_of(tally, [](const auto& entry) { return entry.second == 0; })) break;
  }
  return findings;
}

}  // namespace flipbook::core
