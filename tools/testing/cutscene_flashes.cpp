#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "tools/check/path_explorer.hpp"
#include "tools/testing/flashes.hpp"

namespace flipbook::core {
namespace {

constexpr Time longest_playthrough = std::chrono::minutes(30);  // a loop may never repeat itself
constexpr int most_playthroughs = 16;
constexpr int most_outsets = 32;                        // for conditions, after those
constexpr std::string_view callers_mark = " plays it";  // ends a finding in a callee
constexpr int most_answers = 8;                         // to one step, in one playthrough

// How often each option that was ever on offer has been taken, by its choice's place and its index.
using OptionTally = std::map<std::pair<std::string, std::uint32_t>, int>;

// One way through a cutscene.
struct Playthrough {
  PathStart start;
  std::vector<ScriptedInput> inputs;
  Time length{};
  std::optional<Time> turns_off;  // where it first goes a way that none before it went
};

// The option that a choice was answered with, or what a condition came to.
using Going = std::tuple<std::string, std::string, int>;

std::optional<Going> going_of(const Happening& happening) {
  if (!happening.site || happening.site->sets) return std::nullopt;
  return Going{happening.site->file, happening.site->place,
               happening.option > 0 ? happening.option : static_cast<int>(happening.held)};
}

// What the playthroughs so far have covered.
struct Coverage {
  OptionTally tally;
  std::set<Going> gone;
};

// Null once the cutscene that the run began with is over.
const ScriptRunner* runner_of(Run& run, PlaybackId own) {
  const Performance* performance = run.engine().director().performing();
  return performance && performance->id == own ? &performance->runner : nullptr;
}

// Takes the option that is `wanted`, from 1, or else the one that has been taken least. Returns its
// index among those on offer.
std::size_t take_option(const RunningStep& choice, const std::string& place, int wanted,
                        OptionTally& tally) {
  const auto taken = [&](std::uint32_t option) -> int& { return tally[{place, option}]; };
  auto chosen = std::ranges::min_element(choice.offered, {}, taken);
  if (const auto found = std::ranges::find(choice.offered, wanted - 1U);
      found != choice.offered.end())
    chosen = found;
  ++taken(*chosen);
  return chosen - choice.offered.begin();
}

// Plays, without drawing, as a patient player would.
Playthrough plan_playthrough(const RunOptions& options, PathStart start, Coverage& coverage) {
  using Kind = ScriptedInput::Kind;
  Playthrough playthrough{std::move(start)};
  Sites sites;
  Transcript transcript(sites);
  Run run(options, {.frames = FramePolicy::none});
  run.engine().direct([&](Director& director) {
    begin_from(playthrough.start.outset, director);
    transcript.follow(director);
  });
  run.start();
  const PlaybackId own = run.engine().director().current();
  std::span<const int> wanted = playthrough.start.answers;
  std::map<const Instruction*, int> answers;
  while (runner_of(run, own) && run.elapsed() < longest_playthrough) {
    if (run.advance(longest_playthrough - run.elapsed())) continue;
    run.advance_to(run.elapsed() + flash_overrun);
    const ScriptRunner* runner = runner_of(run, own);
    if (!runner) break;
    const RunningStep* open = runner->dialogue() ? runner->dialogue() : runner->input_wait();
    const Instruction* waiting = open ? open->instruction.get() : runner->scene();
    if (!waiting || ++answers[waiting] > most_answers + std::ssize(playthrough.start.answers))
      break;
    ScriptedInput input{{run.elapsed()},
                        !open                   ? Kind::skip
                        : open->offered.empty() ? Kind::advance
                                                : Kind::choose};
    if (input.kind == Kind::choose) {
      const std::string& file = runner->script().scope_of(*waiting).file;
      const std::size_t taken =
          take_option(*open, file + waiting->place, wanted.empty() ? 0 : wanted[0], coverage.tally);
      wanted = wanted.subspan(wanted.empty() ? 0 : 1);
      input.choice = static_cast<int>(taken) + 1;
      transcript.note_answer(file, waiting->place, static_cast<int>(open->offered[taken]) + 1);
    }
    playthrough.inputs.push_back(input);
    run.give(input);
  }
  playthrough.length = run.elapsed() + flash_overrun;
  for (const Happening& happening : transcript.happenings) {
    const auto going = going_of(happening);
    if (going && coverage.gone.insert(*going).second && !playthrough.turns_off)
      playthrough.turns_off = happening.clock;
  }
  return playthrough;
}

struct ExploredWay {
  PathStart start;
  std::set<Going> goings;
};

// The paths that `check` walks.
std::vector<ExploredWay> explore_ways(const CheckOptions& check, const Target& cutscene) {
  Rehearser rehearser(check.files, check.language);
  const auto survey = survey_story(check);
  PathExplorer explorer(rehearser, cutscene, *survey);
  std::vector<ExploredWay> ways;
  while (const auto path = explorer.next()) {
    ExploredWay way{path->start};
    for (const Happening& happening : path->happenings) {
      if (const auto going = going_of(happening)) way.goings.insert(*going);
    }
    way.start.answers = path->rehearsal.answers;
    if (!path->is_mistyped) ways.push_back(std::move(way));
  }
  return ways;
}

// Takes out the one that goes the most ways that are new, if any does.
std::optional<PathStart> take_newest(std::vector<ExploredWay>& ways, const Coverage& coverage) {
  for (ExploredWay& way : ways)
    std::erase_if(way.goings, [&](const Going& going) { return coverage.gone.contains(going); });
  const auto best =
      std::ranges::max_element(ways, {}, [](const ExploredWay& way) { return way.goings.size(); });
  if (best == ways.end() || best->goings.empty()) return std::nullopt;
  best->goings.clear();
  return best->start;
}

// "with gold=10, after choosing 2 then 1, "
std::string choices_before(const Playthrough& playthrough, Time time) {
  std::vector<int> choices;
  for (const ScriptedInput& input : playthrough.inputs) {
    if (input.choice > 0 && input.at.time <= time) choices.push_back(input.choice);
  }
  std::string text = describe_outset(playthrough.start.outset);
  if (!text.empty()) text += ", ";
  if (!choices.empty()) text += fmt::format("after choosing {}, ", fmt::join(choices, " then "));
  return text;
}

// The steps that were seen to run, by picture.
using StepLog = std::multimap<std::int64_t, const Instruction*>;

Error flashing_finding(const Script& script, const StepLog& log, const Flashing& flashing,
                       const std::string& lead) {
  Error finding{ErrorCode::invalid, script.timeline.file, "steps"};
  std::vector<std::string> places;
  std::set<std::string> listed;
  for (auto at = log.lower_bound(flashing.first); at != log.upper_bound(flashing.last); ++at) {
    const std::string& file = script.scope_of(*at->second).file;
    if (places.empty()) finding = {ErrorCode::invalid, file, at->second->place};
    std::string place = at->second->place;
    if (file != finding.file) place += fmt::format(" of {}", file);
    if (listed.insert(place).second) places.push_back(std::move(place));
  }
  finding.message = lead + flashing_sentence(flashing, places);
  if (finding.file != script.timeline.file)
    finding.message += fmt::format(", when {}{}", script.timeline.file, callers_mark);
  return finding;
}

std::vector<Error> watch_playthrough(const CheckOptions& check, const Request& request,
                                     const Playthrough& playthrough, Time from,
                                     OffscreenCanvas& canvas) {
  RunOptions options = flash_run_options(check, request);
  options.inputs = playthrough.inputs;
  Run run(options, {.runs_on = true});
  run.engine().direct([&](Director& director) { begin_from(playthrough.start.outset, director); });
  run.start();
  const Performance* performance = run.engine().director().performing();
  if (!performance) return {};
  const PlaybackId own = performance->id;
  const std::shared_ptr<const Script> script = performance->load->script();
  const Stretch stretch{flash_sampling.index_at(from), flash_sampling.index_at(playthrough.length)};
  StepLog steps;
  const auto note_steps = [&](std::int64_t picture) {
    check.progress("flashes in " + request.target.id(), picture - stretch.first + 1,
                   stretch.end - stretch.first);
    const ScriptRunner* runner = runner_of(run, own);
    if (!runner) return true;
    for (const RunningStep& each : runner->state().running) {
      if (each.step().type != StepType::wait && each.step().type != StepType::timeline)
        steps.emplace(picture, each.instruction.get());
    }
    return true;
  };
  const auto found =
      watch_flashes(run, canvas, run.stage(), !script->backdrop, stretch, note_steps);
  if (!found) return {found.error()};
  std::vector<Error> findings;
  for (const Flashing& flashing : *found) {
    findings.push_back(
        flashing_finding(*script, steps, flashing,
                         choices_before(playthrough, flash_sampling.start_of(flashing.last))));
  }
  return findings;
}

}  // namespace

void drop_repeats_by_callers(std::vector<Error>& findings) {
  std::set<std::pair<std::string, std::string>> told;
  for (const Error& one : findings) {
    if (!one.message.ends_with(callers_mark)) told.emplace(one.file, one.place);
  }
  std::erase_if(findings, [&](const Error& one) {
    return one.message.ends_with(callers_mark) && !told.emplace(one.file, one.place).second;
  });
}

std::vector<Error> find_cutscene_flashes(const CheckOptions& check, const Request& request,
                                         OffscreenCanvas& canvas) {
  const RunOptions options = flash_run_options(check, request);
  std::vector<Error> findings;
  std::set<std::pair<std::string, std::string>> reported;  // by an earlier playthrough
  Coverage coverage;
  const auto play = [&](PathStart start, bool is_first) {
    const Playthrough playthrough = plan_playthrough(options, std::move(start), coverage);
    if (!is_first && !playthrough.turns_off) return;
    const Time from = is_first ? Time() : std::max(Time(), *playthrough.turns_off - flash_overrun);
    for (Error& finding : watch_playthrough(check, request, playthrough, from, canvas)) {
      if (!reported.contains({finding.file, finding.place})) findings.push_back(std::move(finding));
    }
    for (const Error& finding : findings) reported.emplace(finding.file, finding.place);
  };
  for (int count = 0; count < most_playthroughs; ++count) {
    play({}, count == 0);
    if (std::ranges::none_of(coverage.tally, [](const auto& entry) { return entry.second == 0; }))
      break;
  }
  std::vector<ExploredWay> ways = explore_ways(check, request.target);
  for (int count = 0; count < most_outsets; ++count) {
    auto start = take_newest(ways, coverage);
    if (!start) break;
    play(std::move(*start), false);
  }
  return findings;
}

}  // namespace flipbook::core
