#include "player/cutscene/rejoin.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/alignment.hpp"

namespace flipbook::core {
namespace {

constexpr double least_similarity = 0.5;  // of a line that was reworded rather than replaced

bool may_jump(const Instruction& instruction) {
  const StepType type = instruction.step->type;
  return type == StepType::end || type == StepType::go_to || type == StepType::branch ||
         type == StepType::choice || type == StepType::dialog ||
         std::ranges::any_of(instruction.actions, may_jump);
}

class Rejoiner {
 public:
  Rejoiner(SavedRun saved, const std::shared_ptr<const Script>& script, const Flags& flags)
      : script_(script),
        flags_(flags),
        old_outline_(std::move(saved.outline)),
        state_(std::move(saved.state)),
        alignment_(old_outline_.size(), script->outline.size()) {}

  Rejoined run() && {
    alignment_.pair_in_order(old_outline_, script_->outline);
    alignment_.pair_moved(old_outline_, script_->outline);
    for (const RunningStep& running : state_.running) recognise_edited(running);
    carry_trail_over();
    const bool has_place = find_place();
    std::erase_if(state_.running, [&](RunningStep& running) {
      const bool goes_on = carry_over(running) && !starts_again(running);
      if (!goes_on) wind_up(running);
      return !goes_on;
    });
    tidy_running();
    if (!has_place) warn();
    settle_accounts();
    return {std::move(state_), std::move(repairs_)};
  }

 private:
  const Instruction& instruction(std::uint32_t index) const { return *script_->by_index[index]; }

  // Of the steps that stand where it stood, the one that is most like it.
  void recognise_edited(const RunningStep& running) {
    if (running.index >= old_outline_.size() || alignment_.new_of(running.index)) return;
    const StepSketch& was = running.sketch;
    const Alignment::Gap gap = alignment_.gap_around(running.index);
    const bool in_place = gap.old_end - gap.old_first == 1 && gap.new_end - gap.new_first == 1;
    const auto follower = alignment_.new_of(running.index + 1);
    std::optional<std::uint32_t> best;
    std::pair<double, std::int64_t> best_score;
    const auto is_in_gap = [&](std::uint32_t i) { return i >= gap.new_first && i < gap.new_end; };
    for (std::uint32_t i = 0; i < script_->by_index.size(); ++i) {
      if (alignment_.old_of(i)) continue;
      const ScriptStep& step = *instruction(i).step;
      const StepSketch now = sketch_of(step);
      const bool is_line = step.type == StepType::say || step.type == StepType::choice;
      // A line is known anywhere by its lid, and a timeline by its first action.
      const bool is_sure = is_line ? !was.subject.empty() && now.subject == was.subject
                                   : follower && instruction(*follower).parent == i;
      const bool may_be_it = is_sure || (is_in_gap(i) && (is_line || now.subject == was.subject));
      if (now.type != was.type || !may_be_it) continue;
      const std::int64_t drift = std::int64_t{i} - gap.new_first - (running.index - gap.old_first);
      const std::pair score(is_sure ? 2 : similarity(was.words, now.words), -std::abs(drift));
      if ((score.first < least_similarity && !in_place) || (best && score <= best_score)) continue;
      best = i;
      best_score = score;
    }
    if (best) alignment_.pair(running.index, *best, is_in_gap(*best));
  }

  void carry_trail_over() {
    std::vector<StepTrace> trail(script_->by_index.size());
    replacements_.resize(trail.size());
    Alignment::Gap gap;
    for (std::uint32_t i = 0; i < std::min(state_.trail.size(), old_outline_.size()); ++i) {
      if (const auto index = alignment_.new_of(i)) {
        trail[*index] = state_.trail[i];
      } else if (state_.trail[i].turn > 0 && i >= gap.old_end) {
        gap = alignment_.gap_around(i);
        for (std::uint32_t j = gap.new_first; j < gap.new_end; ++j) replacements_[j] = true;
      }
    }
    state_.trail = std::move(trail);
  }

  // Sets where the script goes on. False when that is not where it was.
  bool find_place() {
    std::optional<std::uint32_t> same =
        state_.reached ? alignment_.new_of(*state_.reached) : std::nullopt;
    if (same && instruction(*same).parent) same.reset();
    if (same || state_.closed) {
      go_on_after(same);
      if (state_.closed) state_.next = static_cast<std::uint32_t>(script_->steps.size());
      return true;
    }
    std::optional<std::uint32_t> label;
    replayed_from_ = 1;
    for (const Instruction& step : script_->steps) {
      const std::uint64_t turn = state_.trail[*step.index].turn;
      if (step.step->type != StepType::label || turn < replayed_from_) continue;
      label = step.index;
      replayed_from_ = turn;
    }
    go_on_after(label);
    state_.awaited = 0;
    state_.syncing = false;
    return false;
  }

  void go_on_after(std::optional<std::uint32_t> index) {
    state_.reached = index;
    state_.next = index ? instruction(*index).position + 1 : 0;
    if (index) alignment_.pivot_on(*alignment_.old_of(*index));
  }

  std::uint64_t reached_turn() const {
    return state_.reached ? state_.trail[*state_.reached].turn : 0;
  }

  bool is_replayed(std::uint32_t index) const { return state_.trail[index].turn >= replayed_from_; }

  bool starts_again(const RunningStep& running) const {
    const Instruction* outermost = running.instruction.get();
    while (outermost->parent) outermost = &instruction(*outermost->parent);
    const bool put_ahead =
        outermost->position >= state_.next && !alignment_.in_order(running.index);
    return (is_replayed(running.index) || put_ahead) && !leaves_mark(running.step().type);
  }

  // False when the step is no longer in the script.
  bool carry_over(RunningStep& running) {
    const auto index = alignment_.new_of(running.index);
    if (!index) return false;
    const bool edited = old_outline_[running.index] != script_->outline[*index];
    running.index = *index;
    running.instruction = {script_, &instruction(*index)};
    if (edited) apply_edit(running);
    if (running.step().type == StepType::timeline) {
      running.cursor = static_cast<std::uint32_t>(std::ranges::count_if(
          running.instruction->actions,
          [&](const Instruction& action) { return action.step->start <= running.elapsed; }));
    }
    return running.is_possible();
  }

  void apply_edit(RunningStep& running) {
    const ScriptStep& step = running.step();
    if (step.duration && step.type != StepType::route) running.length = *step.duration;
    if (step.zoom) running.to = *step.zoom;
    if (step.type == StepType::route)
      running.cursor = std::min(running.cursor, static_cast<std::uint32_t>(step.route.size()));
    if ((step.type == StepType::move || moves_camera(step.type)) && !running.points.empty()) {
      running.points.resize(1);
      repairs_.rerouted.push_back(running.id);
    }
    if (step.type == StepType::choice && running.phase == RunningStep::Phase::open) {
      running.offered = options_on_offer(step, flags_);
      if (running.cursor >= running.offered.size()) running.cursor = 0;
      if (running.offered.empty()) running.phase = RunningStep::Phase::done;
    }
  }

  // Leaves nothing half done on the stage.
  void wind_up(const RunningStep& running) {
    StageState& stage = state_.stage;
    const std::string& type = running.sketch.type;
    if (type == "shake" || type.empty()) stage.shake = {};
    if (type == "flash" || type.empty()) stage.flash = {};
    if (type == "fade") stage.fade.amount = std::clamp(running.to, 0.0, 1.0);
    if (type == "letterbox") stage.letterbox = running.to;
    const auto actor = stage.actors.find(running.sketch.subject);
    if (actor == stage.actors.end()) return;
    if (type == "emote") actor->second.emote.clear();
    if (type == "move" || type == "route") actor->second.animation = "idle";
  }

  void tidy_running() {
    for (RunningStep& running : state_.running) {
      if (std::ranges::count(state_.running, running.parent, &RunningStep::id) == 0)
        running.parent = 0;
      if (running.step().type == StepType::timeline) timelines_[running.index] = &running;
    }
  }

  void warn() {
    const std::string where =
        state_.reached ? fmt::format("the label \"{}\"", instruction(*state_.reached).step->name)
                       : "its start";
    repairs_.warning = {
        ErrorCode::not_found, script_->timeline.file, "",
        "the step at which the game was saved is no longer there, so it goes on from " + where};
  }

  // Which of the script's own steps the run came through. They go by stretches that have no way
  // in or out but at their ends. One that is all new was reached if the one before led into it.
  std::vector<bool> path_taken() const {
    const std::vector<Instruction>& steps = script_->steps;
    std::vector<bool> taken;
    bool led_in = true;
    for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
      bool is_known = false, ran = false;
      end = first + 1;
      while (end < steps.size() && !may_jump(steps[end - 1]) &&
             steps[end].step->type != StepType::label)
        ++end;
      for (const Instruction& step : std::span(steps).subspan(first, end - first)) {
        if (!alignment_.in_order(*step.index)) continue;
        is_known = true;
        ran |= state_.trail[*step.index].turn > 0 || state_.trail[*step.index].pending;
      }
      if (!is_known) ran = led_in;
      taken.resize(end, ran);
      const Instruction& last = steps[end - 1];
      const StepTrace& trace = state_.trail[*last.index];
      led_in = ran && (!may_jump(last) || (trace.turn > 0 && !trace.jumped));
    }
    return taken;
  }

  // Whether watching the new script would have left the game with something that it lacks.
  bool is_owed(const Instruction& one, bool in_running_timeline) const {
    const std::uint32_t index = *one.index;
    if (state_.trail[index].pending && !state_.trail[index].settled) return true;
    if (state_.trail[index].turn > 0) return false;
    if (alignment_.in_order(index) && !in_running_timeline) return false;  // it was jumped over
    const ScriptStep& step = *one.step;
    if (step.type == StepType::spawn) return !state_.stage.actors.contains(step.actor);
    // One that replaces something may be the same scene under another name.
    if (step.type == StepType::play_scene) return alignment_.old_of(index) || !replacements_[index];
    return one.command && !one.command->cosmetic;
  }

  enum class Side { ahead, behind, bypassed };

  void settle_accounts() {
    const std::vector<bool> taken = path_taken();
    for (const Instruction& step : script_->steps) {
      settle(step,
             step.position >= state_.next ? Side::ahead
             : taken[step.position]       ? Side::behind
                                          : Side::bypassed,
             nullptr);
    }
  }

  // For the next patch: what this one has put behind counts as passed where it now stands.
  void backdate(const Instruction& one, bool owed) {
    std::uint64_t& turn = state_.trail[*one.index].turn;
    if (owed || !alignment_.in_order(*one.index)) {
      turn = turn_before_;
    } else if (!one.parent && turn > 0) {
      turn_before_ = turn;
    }
  }

  // `timeline` is the running one that it is an action of, or null.
  void settle(const Instruction& one, Side side, const RunningStep* timeline) {
    const std::uint32_t index = *one.index;
    StepTrace& trace = state_.trail[index];
    const StepType type = one.step->type;
    const bool replayed = is_replayed(index);
    const bool owed = side == Side::behind && is_owed(one, timeline != nullptr);
    if (side == Side::behind) backdate(one, owed);
    if (owed) {
      repairs_.owed.push_back({index, timeline ? timeline->id : 0});
      trace.settled = false;
      return;
    }
    // A step that is ahead only because the script loops is to run again.
    const bool put_ahead = !alignment_.in_order(index) ||
                           (!trace.pending && (timeline || trace.turn >= reached_turn()));
    if (type == StepType::label && side == Side::ahead && put_ahead) trace = {};
    const bool is_done = trace.settled || (trace.turn > 0 && put_ahead);
    trace.settled = (replayed || (side == Side::ahead && is_done)) &&
                    (leaves_mark(type) || type == StepType::branch || type == StepType::choice);

    const auto found = timelines_.find(index);
    const RunningStep* running = found == timelines_.end() ? nullptr : found->second;
    for (const Instruction& action : one.actions) {
      const bool is_past = running && action.position < running->cursor;
      settle(action, !running ? side : is_past ? Side::behind : Side::ahead, running);
    }
  }

  const std::shared_ptr<const Script>& script_;
  const Flags& flags_;
  std::vector<std::uint32_t> old_outline_;
  RunState state_;
  Alignment alignment_;
  std::vector<bool> replacements_;  // by index: it stands where a step that ran has gone
  Repairs repairs_{.script_changed = true};
  std::uint64_t replayed_from_ = UINT64_MAX;  // the turn that it has gone back to
  std::uint64_t turn_before_ = 1;
  std::map<std::uint32_t, const RunningStep*> timelines_;  // that run, by index
};

}  // namespace

Rejoined rejoin(SavedRun saved, const std::shared_ptr<const Script>& script, const Flags& flags) {
  return Rejoiner(std::move(saved), script, flags).run();
}

}  // namespace flipbook::core
