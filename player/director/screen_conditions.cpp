// The `when` of a scene's tracks, read as it starts, and of its cues, read as each is due.
#include <utility>

#include "player/director/screen.hpp"

namespace flipbook::core {
namespace {

// The facts as they will be once some tokens have fired.
struct FactsToCome final : Facts {
  explicit FactsToCome(const Venue& now) : venue(now) {}

  const FlagValue* flag(std::string_view name) const override {
    const auto found = flags.find(name);
    return found == flags.end() ? nullptr : &found->second;
  }
  std::uint32_t times_played(std::string_view cutscene) const override {
    return venue.times_played(cutscene);
  }
  void fire(const Action& action) {
    if (const auto* set = std::get_if<SetFlag>(&action))
      flags.insert_or_assign(set->name, set->value);
    if (const auto* clear = std::get_if<ClearFlag>(&action)) flags.erase(clear->name);
  }

  const Venue& venue;
  Flags flags;
};

}  // namespace

bool Screen::would_hold(const Condition& when, const Facts& facts) const {
  if (assumed) {
    const auto found = assumed->find(when.expression.source);
    return found == assumed->end() || is_set(found->second);
  }
  const Result<bool> answer = holds(when.expression, facts);
  return answer && *answer;
}

bool Screen::allows(const Condition& when, Time time) {
  return assumed ? would_hold(when, venue_)
                 : venue_.allows(when.expression, when.file, when.place, time);
}

void Screen::read_tracks() {
  if (!playback) return;
  playback->answers.read_tracks(playback->timeline(),
                                [this](const Condition& when) { return allows(when, time()); });
}

bool Screen::is_in_force(const TimedCommand& cue, const SoundSpec* music) {
  return !cue.in_doubt || (music && music->src == cue.closes->src);
}

const SoundSpec* Screen::own_music() const {
  const Soundtrack& soundtrack = venue_.soundtrack;
  return soundtrack.music_owner() == venue_.queue.innermost().id ? soundtrack.music() : nullptr;
}

bool Screen::lets_fire(const TimedCommand& cue) {
  if (is_shut(playback->answers.shut, cue.gate)) return false;
  const bool fires = !cue.command->when || allows(*cue.command->when, cue.time);
  if (cue.sound) playback->answers.note(cue, fires);
  return fires;
}

const TimedCommand* Screen::foresee(Sought sought) const {
  const bool reads_flags = playback->timeline().has_conditional_cues;
  FactsToCome facts(venue_);
  if (reads_flags) facts.flags = venue_.flags;
  const TimedCommand* last_music = nullptr;
  const SoundSpec* music = own_music();
  for (const TimedCommand& cue : playback->cues_ahead()) {
    const Command& command = *cue.command;
    if (!playback->is_armed(cue) || is_shut(playback->answers.shut, cue.gate) ||
        !is_in_force(cue, music) || (command.when && !would_hold(*command.when, facts)))
      continue;
    if (reads_flags) facts.fire(command.action);
    if (sought == Sought::first_request && request_of(command)) return &cue;
    if (!changes_music(command)) continue;
    last_music = &cue;
    music = command.sound();
  }
  return sought == Sought::last_music ? last_music : nullptr;
}

// A cue that a seek has armed again will be read again. One that it has leapt over has never been
// read, and its sound may be under way.
void Screen::review_sounds() {
  Answers& answers = playback->answers;
  for (const TimedCommand& cue : playback->timeline().cues) {
    if (!cue.sound || playback->rewinding()) continue;
    if (playback->is_armed(cue)) {
      answers.note(cue, std::nullopt);
    } else if (!answers.of(cue)) {
      answers.note(cue, would_hold(*cue.command->when, venue_));
    }
  }
}

// A flag that the game sets may change which scene comes next. It may set one in every frame, so
// nothing is allocated unless that changes a condition.
void Screen::follow_flags() {
  if (script || !playback->timeline().has_conditional_cues ||
      std::exchange(seen_flags_, venue_.flags_digest) == venue_.flags_digest)
    return;
  std::uint64_t digest = 0;
  for (const TimedCommand& cue : playback->cues_ahead()) {
    if (cue.command->when) digest = digest * 3 + (would_hold(*cue.command->when, venue_) ? 1 : 2);
  }
  if (digest != seen_conditions_) load_ahead();
  seen_conditions_ = digest;
}

}  // namespace flipbook::core
