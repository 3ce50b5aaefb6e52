#include "player/cutscene/run_state.hpp"

#include <algorithm>

namespace flipbook::core {

bool RunningStep::is_possible() const {
  const ScriptStep& step = *instruction->step;
  const bool waits = uses_box(step.type) || plays_scene(step.type);
  const bool is_camera = moves_camera(step.type);
  const bool phase_fits =
      phase == Phase::done ||
      (phase == Phase::queued ? waits
       : phase == Phase::timed
           ? !waits
           : waits || step.type == StepType::wait_for_input || step.type == StepType::own);
  const std::size_t cursors =
      step.type == StepType::choice && phase == Phase::open
          ? offered.size()
          : instruction->actions.size() + step.route.size() + step.options.size() + 1;
  const auto is_option = [&](std::uint32_t option) { return option < step.options.size(); };
  return phase_fits && parent < id && cursor < cursors &&
         (phase != Phase::queued || (cursor == 0 && offered.empty())) &&
         std::ranges::all_of(offered, is_option) && points.size() <= step.path.size() + 2 &&
         (!pans || (is_camera && !points.empty())) && (step.type != StepType::route || speed > 0) &&
         elapsed >= Time::zero() && length >= Time::zero() && read >= Time::zero();
}

bool leaves_mark(StepType type) {
  const bool passes = type == StepType::emote || type == StepType::shake ||
                      type == StepType::flash || type == StepType::timeline;
  return type == StepType::set || type == StepType::call || (type >= StepType::token && !passes);
}

}  // namespace flipbook::core
