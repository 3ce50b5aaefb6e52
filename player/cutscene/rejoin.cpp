#include "player/cutscene/rejoin.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

constexpr double least_similarity = 0.5;  // of a line that was reworded rather than replaced

class Rejoiner {
 public:
  Rejoiner(SavedRun& saved, const std::shared_ptr<const Script>& script)
      : script_(script),
        old_outline_(saved.outline),
        state_(saved.state),
        alignment_(old_outline_.size(), script->outline.size()) {}

  Repairs run() && {
    alignment_.pair_in_order(old_outline_, script_->outline);
    alignment_.pair_moved(old_outline_, script_->outline);
    for (const RunningStep& running : state_.running) recognise_edited(running);
    recognise_sets();
    carry_trail_over();
    const bool has_place = find_place();
    std::erase_if(state_.running, [&](RunningStep& running) {
      const bool goes_on = carry_over(running) && !starts_again(running);
      if (!goes_on) wind_up(running);
      return !goes_on;
    });
    for (RunningStep& running : state_.running) {
      if (std::ranges::count(state_.running, running.parent, &RunningStep::id) == 0)
        running.parent = 0;
    }
    if (!has_place) warn();
    repairs_.owed = settle_accounts(state_, *script_, alignment_, replacements_, replayed_from_);
    return std::move(repairs_);
  }

 private:
  const Instruction& instruction(std::uint32_t index) const { return *script_->by_index[index]; }

  // Of the steps that stand where it stood, the one that is most like it.
  void recognise_edited(const RunningStep& running) {
    if (running.index >= old_outline_.size() || alignment_.new_of(running.index)) return;
    const StepSketch& was = running.sketch;
    const Alignment::Gap gap = alignment_.gap_around(running.index);
    // As in a translation, where each line has other words.
    const bool one_for_one = gap.old_end - gap.old_first == gap.new_end - gap.new_first;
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
      const bool in_place = one_for_one && drift == 0;
      if ((score.first < least_similarity && !in_place) || (best && score <= best_score)) continue;
      best = i;
      best_score = score;
    }
    if (best) alignment_.pair(running.index, *best, is_in_gap(*best));
  }

  // One that gives the same flag another value is the same step: a new price is not paid again.
  void recognise_sets() {
    Alignment::Gap gap;
    for (std::uint32_t i = 0; i < old_outline_.size(); ++i) {
      if (alignment_.new_of(i)) continue;
      if (i >= gap.old_end) gap = alignment_.gap_around(i);
      for (std::uint32_t j = gap.new_first; j < gap.new_end; ++j) {
        if (((old_outline_[i] ^ script_->outline[j]) & flag_part_of_key) != 0 ||
            instruction(j).step->type != StepType::set || alignment_.old_of(j))
          continue;
        alignment_.pair(i, j, /*in_order=*/true);
        gap.new_first = j + 1;
        break;
      }
    }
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
      const StepTrace& trace = state_.trail[*step.index];
      const StepType type = step.step->type;
      // A call that is settled has been put ahead, by the patch before.
      const bool is_landmark =
          type == StepType::label || (type == StepType::call && !trace.settled);
      if (!is_landmark || trace.turn < replayed_from_) continue;
      label = step.index;
      replayed_from_ = trace.turn;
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

  bool starts_again(const RunningStep& running) const {
    const Instruction* outermost = running.instruction.get();
    while (outermost->parent) outermost = &instruction(*outermost->parent);
    const bool put_ahead =
        outermost->position >= state_.next && !alignment_.in_order(running.index);
    const bool replayed = state_.trail[running.index].turn >= replayed_from_;
    return (replayed || put_ahead) && !leaves_mark(running.step().type);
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
      repairs_.edited.push_back(running.id);
    }
    if (step.type == StepType::choice && running.phase == RunningStep::Phase::open) {
      running.offered.resize(step.options.size());
      std::iota(running.offered.begin(), running.offered.end(), 0U);
      if (running.cursor >= running.offered.size()) running.cursor = 0;
      repairs_.edited.push_back(running.id);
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

  void warn() {
    std::string where = "its start", file = script_->timeline.file;
    if (state_.reached) {
      const Instruction& from = instruction(*state_.reached);
      const bool is_label = from.step->type == StepType::label;
      const char* what = is_label ? "label" : from.closes ? "end of" : "start of";
      where = fmt::format("the {} \"{}\"", what, from.step->name);
      file = script_->scope_of(from).file;
    }
    repairs_.warning = {
        ErrorCode::not_found, file, "",
        "the step at which the game was saved is no longer there, so it goes on from " + where};
  }

  const std::shared_ptr<const Script>& script_;
  const std::vector<std::uint32_t>& old_outline_;
  RunState& state_;
  Alignment alignment_;
  std::vector<bool> replacements_;  // by index: it stands where a step that ran has gone
  Repairs repairs_{.script_changed = true};
  std::uint64_t replayed_from_ = UINT64_MAX;  // the turn that it has gone back to
};

}  // namespace

Repairs rejoin(SavedRun& saved, const std::shared_ptr<const Script>& script) {
  return Rejoiner(saved, script).run();
}

}  // namespace flipbook::core
