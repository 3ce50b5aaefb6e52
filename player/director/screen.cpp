#include "player/director/screen.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

// What the scene will queue first, if it is left to play. `cue` is the first that will, if any.
std::optional<Request> expected_request(const Playback& playback, const TimedCommand* cue) {
  if (playback.rewinding()) return std::nullopt;
  if (cue) return request_of(*cue->command);
  for (const Command& command : playback.timeline().on_end) {
    if (auto request = request_of(command)) return request;
  }
  return std::nullopt;
}

// Whether this audio track is part of the music that watching would leave playing.
bool is_kept_track(const TimedCommand& cue) {
  return cue.kept && cue.command->sound()->bus == Bus::music;
}

// A SOUND from before a nested scene's offset is heard, but its token does not fire.
bool only_joins_sound(const TimedCommand& cue) {
  return cue.played > Time::zero() && std::holds_alternative<PlaySound>(cue.command->action);
}

}  // namespace

Time Screen::time() const {
  return playback ? playback->time() : script ? script->state().clock : Time();
}

bool Screen::skippable() const {
  if (playback) return playback->skippable();
  return script && !venue_.queue.inner && script->scope().skippable;
}

std::optional<EndReason> Screen::start(SceneLoad::Stage stage) {
  QueueItem& item = venue_.queue.innermost();
  if (item.load->timeline())
    playback.emplace(std::move(item.load), item.request, venue_.ignores_loops);
  read_tracks();
  if (stage == SceneLoad::Stage::failed) return EndReason::failed;
  venue_.report(EventKind::start, time()).id = playback->timeline().id;
  load_ahead();
  if (item.skip_asked && skippable()) return EndReason::skipped;
  if (item.advance_asked) playback->leave_loop();
  book_sounds();
  return std::nullopt;
}

bool Screen::leave_loop() {
  if (!playback && !venue_.queue.empty()) {
    QueueItem& loading = venue_.queue.innermost();
    loading.advance_asked = !loading.request.target.is_cutscene();
  }
  if (!playback || !playback->leave_loop()) return false;
  venue_.soundtrack.follow_laps(*playback, venue_.step_clock.now());
  return true;
}

std::optional<EndReason> Screen::settle() {
  const bool rushed = skipping() || venue_.events.replaying;
  while (const TimedCommand* cue = playback->take_cue(playback->position())) {
    if (!is_in_force(*cue, own_music()) || !lets_fire(*cue)) continue;
    if (rushed && !venue_.events.survives_rush(*cue->command)) continue;
    if (!only_joins_sound(*cue)) report_token(*cue->command, cue->time, rushed);
    if (!is_booked(*cue->command)) act(*cue->command, venue_.queue.innermost().id, cue->played);
    if (cue->sound && is_audible())
      venue_.soundtrack.book(*playback, *cue->sound, venue_.step_clock.now());
  }
  follow_flags();
  if (playback->remaining() > Time::zero() || playback->holding()) return std::nullopt;
  if (playback->timeline().end_mode == EndMode::hold && !playback->rewinding()) {
    playback->begin_hold();
    venue_.report(EventKind::hold, time()).id = playback->timeline().id;
    return std::nullopt;
  }
  if (skipping()) return EndReason::skipped;
  return playback->rewinding() ? EndReason::rewound : EndReason::finished;
}

std::optional<Playback> Screen::end(EndReason reason) {
  const TimedCommand* last_music = playback ? foresee(Sought::last_music) : nullptr;
  if (playback)
    venue_.soundtrack.leave(*playback, venue_.queue.innermost().id, venue_.step_clock.now());
  if (playback && reason != EndReason::stopped) {
    playback->jump_to_end();
    if (!playback->rewinding()) {
      if (skipping() && reason == EndReason::skipped) start_kept_tracks();
      fire_remaining_cues(last_music);
      fire_on_end();
    }
  }
  const Time at = playback ? playback->time() : Time();
  venue_.report_end(reason, at);
  venue_.ducking.note_end(at);
  return std::exchange(playback, std::nullopt);
}

void Screen::report_token(const Command& command, Time time, bool skipped) {
  Event& event = venue_.report(EventKind::token, time);
  event.command = playback->share(command);
  event.skipped = skipped;
}

void Screen::act(const Command& command, PlaybackId owner, Time played) {
  if (venue_.act(command, owner, played)) load_ahead();
}

// A scene that a cutscene's skip ran through has started no sound, not even those that it keeps.
void Screen::start_kept_tracks() {
  const Timeline& timeline = playback->timeline();
  for (const TimedCommand& cue : timeline.cues) {
    if (!is_kept_track(cue) || !playback->is_heard(cue)) continue;
    report_token(*cue.command, timeline.duration, true);
    act(*cue.command, 0, timeline.duration - cue.time);
  }
}

void Screen::fire_remaining_cues(const TimedCommand* last_change) {
  const Timeline& timeline = playback->timeline();
  // It goes to the mixer first, lest it stop the audio tracks that are kept.
  if (last_change && timeline.keep_music)
    act(*last_change->command, 0, timeline.duration - last_change->time + last_change->played);
  // A cutscene promises the music of watching, where this scene would have ended what was playing.
  const bool silences = last_change && !timeline.keep_music && script;
  if (silences) venue_.soundtrack.stop_music(venue_.step_clock.now(), {});
  while (const TimedCommand* cue = playback->take_cue(Time::max())) {
    if (!lets_fire(*cue)) continue;
    const bool is_final_music = cue == last_change
                                    ? timeline.keep_music || (silences && !cue->command->sound())
                                    : is_kept_track(*cue);
    if (cue->command->cosmetic && !is_final_music) continue;
    report_token(*cue->command, cue->time, true);
    if (cue != last_change) act(*cue->command, 0, timeline.duration - cue->time);
  }
}

void Screen::fire_on_end() {
  for (std::size_t i = 0; const Command& command : playback->timeline().on_end) {
    if (playback->has_fired_on_end(i++)) continue;
    report_token(command, time(), false);
    act(command, 0);
  }
}

// The mixer keeps to the player's clock, which a hurried scene leaves behind.
bool Screen::is_audible() const {
  const bool hurried = venue_.step_clock.fast_forward > 1 || skipping() || venue_.events.replaying;
  return !hurried && !venue_.queue.resuming();
}

void Screen::book_sounds() {
  venue_.soundtrack.unbook(venue_.step_clock.now());
  if (!playback) return;
  review_sounds();
  if (is_audible()) venue_.soundtrack.book(*playback, venue_.step_clock.now());
}

void Screen::load_ahead() {
  if (!playback && !script) return;
  seen_conditions_ = 0;
  std::optional<Request> request;
  if (const Instruction* next = script ? script->next_scene() : nullptr) {
    request = scene_request(*next->step);
  } else if (!venue_.queue.load_second() && !script && !venue_.plays_one) {
    request = expected_request(*playback, foresee(Sought::first_request));
  }
  if (request || !skipping()) venue_.queue.expect(request);
}

void Screen::reload() {
  if (!playback) return;
  QueueItem& item = venue_.queue.innermost();
  Request request = item.request;
  request.from = time();
  request.laps = playback->progress().laps;
  item.load = venue_.queue.loader.load(request, /*open_now=*/false);
}

void Screen::finish_reload() {
  if (!playback) return;
  std::shared_ptr<SceneLoad>& load = venue_.queue.innermost().load;
  if (!load || load->stage() < SceneLoad::Stage::ready) return;
  venue_.report(load->take_diagnostics(), time());
  if (load->stage() == SceneLoad::Stage::ready) {
    playback->replace(load);
    read_tracks();
    venue_.report(EventKind::reloaded, time()).id = playback->timeline().id;
    book_sounds();
  }
  load.reset();
  load_ahead();
}

}  // namespace flipbook::core
