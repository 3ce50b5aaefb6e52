// The steps that wait: lines, choices, the game's dialogs and scenes, and the input that ends them.
#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/runner.hpp"

namespace flipbook::core {
namespace {

template <class Steps, class Test>
auto* first_open(Steps& steps, Test is_of_kind) {
  const auto found = std::ranges::find_if(steps, [&](const RunningStep& running) {
    return running.phase == RunningStep::Phase::open && is_of_kind(running.step().type);
  });
  return found == steps.end() ? nullptr : &*found;
}

bool is_input_wait(StepType type) {
  return type == StepType::wait_for_input;
}

// From 1; 0 when the step has none, or a label.
int skip_number(const ScriptStep& step) {
  const double* number = step.skip_branch ? std::get_if<double>(&*step.skip_branch) : nullptr;
  return number ? static_cast<int>(*number) : 0;
}

}  // namespace

const RunningStep* ScriptRunner::dialogue() const {
  return first_open(state_.running, uses_box);
}

RunningStep* ScriptRunner::dialogue() {
  return first_open(state_.running, uses_box);
}

const RunningStep* ScriptRunner::input_wait() const {
  return first_open(state_.running, is_input_wait);
}

const Instruction* ScriptRunner::scene() const {
  const RunningStep* open = first_open(state_.running, plays_scene);
  return open && !aborted_ ? open->instruction.get() : nullptr;
}

bool ScriptRunner::scene_is_overdue() const {
  return scene() && first_open(state_.running, plays_scene)->overdue;
}

bool ScriptRunner::awaits_advance() const {
  const RunningStep* open = dialogue();
  if (!open) return input_wait() != nullptr;
  if (open->step().type == StepType::dialog) return script_->stand_ins;
  return open->step().type == StepType::say && open->read >= open->reveal_time();
}

RunningStep* ScriptRunner::open_choice() {
  return first_open(state_.running, [](StepType type) { return type == StepType::choice; });
}

// There is one box and one screen, so steps that need either take turns.
bool ScriptRunner::open_next() {
  const bool box_is_free = !dialogue(), screen_is_free = !scene();
  RunningStep* next = first([&](const RunningStep& running) {
    return running.phase == Phase::queued &&
           (uses_box(running.step().type) ? box_is_free : screen_is_free);
  });
  if (!next) return false;
  next->phase = Phase::open;
  if (uses_box(next->step().type)) open_dialogue(*next);
  return true;
}

void ScriptRunner::fill_line(RunningStep& running) {
  keep_named_flags(running.instruction->line, host_->script_flags(), running.named);
  running.speech = std::make_shared<const Speech>(running.instruction->line, running.named);
}

void ScriptRunner::open_dialogue(RunningStep& running) {
  fill_line(running);
  const std::vector<ChoiceOption>& options = running.step().options;
  std::vector<std::uint32_t>& offered = running.offered = options_on_offer(*running.instruction);
  // The option that was taken before a patch may have cleared its own flag.
  StepTrace& trace = trace_of(*running.instruction);
  const std::uint32_t taken = trace.outcome - 1;
  if (std::exchange(trace.settled, false) && taken < options.size() &&
      !std::ranges::binary_search(offered, taken)) {
    offered.insert(std::ranges::lower_bound(offered, taken), taken);
  }
  if (!options.empty() && offered.empty()) {
    running.phase = Phase::done;
  } else if (!state_.skipping) {
    announce(running);
  } else if (stops_skip(running)) {
    end_skip();
  }
}

void ScriptRunner::announce(RunningStep& running) {
  if (std::exchange(running.announced, true)) return;
  const ScriptStep& step = running.step();
  if (step.type == StepType::dialog) {
    host_->report_step(EventKind::dialog).id = step.name;
    return;
  }
  Event& event =
      host_->report_step(step.type == StepType::say ? EventKind::say : EventKind::choice);
  const SpokenLine& line = running.instruction->line;
  event.speaker = line.speaker;
  event.role = line.role;
  event.text = running.speech->plain_text;
  event.voice = line.voice;
  for (const std::uint32_t option : running.offered)
    event.options.push_back(running.speech->plain_options[option]);
  running.unheard = running.elapsed;
  host_->speak(line.voice);
  host_->note_line(running, nullptr);
}

void ScriptRunner::close_dialog(const RunningStep& running, bool skipped) {
  Event& event = host_->report_step(EventKind::close_dialog);
  event.id = running.step().name;
  event.skipped = skipped;
  event.option = skipped ? skip_number(running.step()) : 0;
}

void ScriptRunner::pick(RunningStep& running, std::uint32_t option) {
  Event& event = host_->report_step(EventKind::chosen);
  event.option = static_cast<int>(option) + 1;
  event.text = running.speech->plain_options[option];
  event.skipped = state_.skipping;
  if (running.announced) host_->note_line(running, &running.step().options[option]);
  trace_of(*running.instruction).outcome = option + 1;
  if (running.step().options[option].once) was_taken(*running.instruction, option) = true;
  running.phase = Phase::done;
  jump(*running.instruction, running.step().options[option].go_to);
}

std::optional<Time> ScriptRunner::reading_due(const RunningStep& running) const {
  if (!fast_forward || running.phase != Phase::open || state_.skipping) return std::nullopt;
  const StepType type = running.step().type;
  const bool closes = type == StepType::say || is_input_wait(type) ||
                      (type == StepType::dialog && script_->stand_ins);
  if (!closes) return std::nullopt;
  const Time shown_for = running.reveal_time() + fast_forward_linger;
  return std::max(shown_for - running.read, Time());
}

bool ScriptRunner::reveal() {
  RunningStep* open = first_open(state_.running, uses_box);
  if (!open || open->read >= open->reveal_time()) return false;
  open->read = open->reveal_time();
  return true;
}

void ScriptRunner::advance() {
  if (state_.skipping || reveal()) return;
  note_input();
  RunningStep* open = first_open(state_.running, uses_box);
  if (!open) open = first_open(state_.running, is_input_wait);
  if (!open) return hurry();
  const StepType type = open->step().type;
  if (type == StepType::choice) {
    pick(*open, open->offered[open->cursor]);
  } else if (type != StepType::dialog || script_->stand_ins) {
    open->phase = Phase::done;
  }
}

void ScriptRunner::close_line() {
  RunningStep* open = dialogue();
  if (!open || open->step().type != StepType::say) return;
  open->phase = Phase::done;
  jumps_now_ = {};  // it took time, though the game's may have stood still
}

void ScriptRunner::move_selection(int by) {
  RunningStep* open = open_choice();
  if (!open) return;
  const auto count = static_cast<int>(open->offered.size());
  open->cursor = (static_cast<int>(open->cursor) + by % count + count) % count;
  reveal();
}

Status ScriptRunner::choose(int number) {
  RunningStep* open = open_choice();
  if (!open) return usage_error("no choice is open");
  if (number < 1 || number > std::ssize(open->offered)) {
    return Error{
        ErrorCode::usage, "", "",
        fmt::format("there is no option {}; the choice offers {}", number, open->offered.size())};
  }
  note_input();
  pick(*open, open->offered[number - 1]);
  return {};
}

Status ScriptRunner::finish_dialog(const std::string& label) {
  RunningStep* open = first_open(state_.running, uses_box);
  if (!open || open->step().type != StepType::dialog) return usage_error("no dialog step is open");
  const Scope& own = script_->scope_of(*open->instruction);
  if (!label.empty() && !own.labels.contains(label)) {
    return Error{ErrorCode::not_found, own.file, open->instruction->place,
                 unknown("label", label, own.labels)};
  }
  note_input();
  open->phase = Phase::done;
  jump(*open->instruction, label);
  return {};
}

void ScriptRunner::finish_scene(bool by_input) {
  if (by_input) note_input();
  if (RunningStep* open = first_open(state_.running, plays_scene)) open->phase = Phase::done;
}

bool ScriptRunner::stops_skip(const RunningStep& running) const {
  return running.step().type == StepType::choice &&
         std::ranges::count(running.offered, skip_number(running.step()) - 1U) == 0;
}

void ScriptRunner::begin_skip() {
  if (!std::exchange(state_.skipping, true)) state_.skipped_steps = 0;
  note_input();
  if (const RunningStep* open = dialogue(); open && stops_skip(*open)) end_skip();
}

void ScriptRunner::end_skip() {
  aborted_ |= state_.failed;
  if (aborted_) return;
  state_.skipping = false;
  if (RunningStep* open = first_open(state_.running, uses_box)) announce(*open);
}

bool ScriptRunner::answer() {
  RunningStep* open = first_open(state_.running, uses_box);  // in the order that advance takes them
  if (!open) open = first_open(state_.running, [](StepType type) { return !plays_scene(type); });
  if (!open) return false;
  const ScriptStep& step = open->step();
  note_input();
  open->phase = Phase::done;
  if (step.type == StepType::choice) pick(*open, skip_number(step) - 1);
  if (step.type != StepType::dialog) return true;
  close_dialog(*open, /*skipped=*/true);
  if (const auto* label = step.skip_branch ? std::get_if<std::string>(&*step.skip_branch) : nullptr)
    jump(*open->instruction, *label);
  return true;
}

}  // namespace flipbook::core
