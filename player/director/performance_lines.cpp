// What a performance does for the open line: its voice, the backlog and auto-advance.
#include <algorithm>

#include "player/director/performance.hpp"

namespace flipbook::core {

void Performance::speak(const std::string& voice) {
  if (!replaying()) venue_.soundtrack.speak(voice, venue_.step_clock.now());
}

void Performance::resume_voice() {
  if (const RunningStep* line = runner.dialogue(); line && !skipping())
    venue_.soundtrack.speak(line->instruction->line.voice, venue_.step_clock.now(), line->heard());
}

void Performance::note_line(const RunningStep& line, const ChoiceOption* chosen) {
  venue_.backlog.note(runner.script().scope_of(*line.instruction).id, line, chosen);
}

// Fast-forward closes lines its own way, and one with a `duration` keeps to that.
Performance::Countdown Performance::countdown() const {
  const RunningStep* open = runner.dialogue();
  if (!venue_.auto_advance || !open || open->step().type != StepType::say ||
      open->step().duration || runner.fast_forward || skipping())
    return {};
  const Time voice = open->instruction->line.voice_length;
  // Never none, so that a loop of empty lines takes time.
  const Time to_read =
      std::max(open->reveal_time() + (voice > Time::zero() ? Time() : open->speech->reading_time),
               time_per_character);
  Countdown left;
  if (voice > open->heard()) left.voice = voice - open->heard();
  if (to_read > open->read) left.reading = to_read - open->read;
  left.is_delay = !left.voice && !left.reading;
  if (left.is_delay) left.reading = std::max(*venue_.auto_advance - open->lingered, Time());
  return left;
}

void Performance::pass_live() {
  const Countdown left = countdown();
  std::optional<Time> game = due(), reading = runner.reading_due();
  keep_least(game, left.voice);
  keep_least(reading, left.reading);
  const Time before = venue_.step_clock.now();
  const Slice slice = venue_.take_slice(game, reading, screen_.skippable());
  // A voice plays on the player's clock, which fast-forward does not hurry.
  if (RunningStep* line = runner.dialogue())
    line->unheard += slice.game - (venue_.step_clock.now() - before);
  pass(slice);
}

void Performance::linger(Time unscaled) {
  if (RunningStep* line = runner.dialogue())
    line->lingered = countdown().is_delay ? line->lingered + unscaled : Time();
}

}  // namespace flipbook::core
