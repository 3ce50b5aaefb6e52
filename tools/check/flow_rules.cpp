// What a cutscene's jumps show, whatever the flags and answers: steps that never run, and loops
// with no way out.
#include <algorithm>

#include <fmt/core.h>

#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

// For each step, those that may follow it. The last two nodes are the end, and "any label".
using FlowGraph = std::vector<std::vector<std::size_t>>;

bool may_take_time(const ScriptStep& step) {
  using enum StepType;
  constexpr std::array instant{label, go_to, branch,  set,  call,   token,
                               place, spawn, despawn, face, animate};
  return std::ranges::count(instant, step.type) == 0 && !step.parallel &&
         step.duration != Time::zero();
}

// A callee waits for what it has started, even in parallel.
bool call_may_take_time(const Inspection& inspection, const ScriptStep& call) {
  const std::string file = cutscene_file(call.name);
  std::set<std::string> files = survey_story(inspection.options)->all_callees(file);
  files.insert(file);
  return std::ranges::any_of(files, [&](const std::string& one) {
    const auto callee = cutscene_in(inspection, one);
    return !callee || std::ranges::any_of(callee->steps, [](const ScriptStep& step) {
      return step.parallel || may_take_time(step);
    });
  });
}

class FlowMap {
 public:
  explicit FlowMap(const std::vector<ScriptStep>& steps)
      : end(steps.size()), forwards(end + 2), backwards(end + 2) {
    for (std::size_t i = 0; i < end; ++i) {
      if (steps[i].type != StepType::label) continue;
      labels_[steps[i].name] = i;
      link(end + 1, i);
    }
    for (std::size_t i = 0; i < end; ++i) {
      if (goes_straight_on(steps[i])) link(i, i + 1);
      link_jumps(i, steps[i]);
    }
  }

  std::size_t end;
  FlowGraph forwards, backwards;

 private:
  void link(std::size_t from, std::size_t to) {
    forwards[from].push_back(to);
    backwards[to].push_back(from);
  }

  void link_jumps(std::size_t from, const ScriptStep& step) {
    const auto jump = [&](const std::string& label) {
      if (const auto found = labels_.find(label); found != labels_.end()) link(from, found->second);
    };
    jump(step.go_to);
    jump(step.otherwise);
    for (const ChoiceOption& option : step.options) jump(option.go_to);
    if (step.type == StepType::end) link(from, end);
    if (step.type == StepType::dialog) link(from, end + 1);  // the game names the label
    for (const StepTrack& track : step.tracks) {
      for (const ScriptStep& action : track.actions) link_jumps(from, action);
    }
  }

  std::map<std::string_view, std::size_t> labels_;
};

std::vector<bool> reached_from(std::vector<std::size_t> open, const FlowGraph& graph) {
  std::vector<bool> reached(graph.size());
  while (!open.empty()) {
    const std::size_t node = open.back();
    open.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    open.insert(open.end(), graph[node].begin(), graph[node].end());
  }
  return reached;
}

void report_dead_steps(Inspection& inspection, const std::vector<ScriptStep>& steps,
                       const std::vector<bool>& runs, const std::string& file) {
  for (std::size_t first = 0, next = 0; first < steps.size(); first = next + 1) {
    bool matters = false;
    for (next = first; next < steps.size() && !runs[next]; ++next)
      matters = matters || steps[next].type != StepType::label;
    if (!matters) continue;
    inspection.warning({ErrorCode::invalid, file, fmt::format("steps[{}]", first),
                        next == first + 1
                            ? "this step is unreachable: nothing leads to it"
                            : fmt::format("the {} steps from here are unreachable: nothing leads "
                                          "to them",
                                          next - first)});
  }
}

}  // namespace

void check_flow(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  const std::vector<ScriptStep>& steps = cutscene.steps;
  const FlowMap map(steps);
  const std::vector<bool> runs = reached_from({0}, map.forwards);
  report_dead_steps(inspection, steps, runs, file);

  std::vector<std::size_t> ways_on{map.end};
  const std::vector<bool> ends = reached_from(ways_on, map.backwards);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool is_call = steps[i].type == StepType::call && !ends[i];
    if (is_call ? call_may_take_time(inspection, steps[i]) : may_take_time(steps[i]))
      ways_on.push_back(i);
    if (steps[i].type == StepType::label && !steps[i].when.empty()) {
      inspection.warning(
          {ErrorCode::invalid, file, fmt::format("steps[{}].when", i),
           "it has no effect on a label; put it on the jump, or on the steps that follow"});
    }
  }
  const std::vector<bool> gets_on = reached_from(ways_on, map.backwards);

  std::optional<Error> endless;  // the last jump back is the outermost loop's
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto back = std::ranges::min_element(map.forwards[i]);
    if (!runs[i] || ends[i] || *back >= i) continue;
    const Place place{file, fmt::format("steps[{}]", i)};
    const std::string loop = fmt::format(R"(the loop back to "{}")", steps[*back].name);
    if (!gets_on[i]) return inspection.error(place.fault(loop + " takes no time and no input"));
    endless = place.fault(loop + " has no way out, so only the game can end the cutscene");
  }
  if (endless) inspection.warning(*endless);
}

}  // namespace flipbook::core
