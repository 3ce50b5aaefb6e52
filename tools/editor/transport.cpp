#include "tools/editor/transport.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core::editor {

Transport::Transport(std::shared_ptr<const FileSource> files, std::uint64_t memory_budget)
    : engine({.files = std::move(files),
              .load = {.memory_budget = memory_budget,
                       .frames = FramePolicy::stream,
                       .forgiving = true},
              .audio = AudioOutput::Mode::device}) {
  engine.set_skip_style({.show_hint = false});
  engine.direct([](Director& director) {
    director.paused = director.plays_one = director.ignores_loops = true;
    director.assume(Flags());  // so that every track shows, whatever its `when`
  });
}

std::shared_ptr<const Resolved> Transport::set_scene(const Draft& draft,
                                                     const std::string& language) {
  engine.set_language(language);
  const bool goes_on = std::exchange(file_, draft.file) == draft.file && playing();
  if (!goes_on) engine.direct(std::mem_fn(&Director::stop));
  engine.set_draft(draft);
  goes_on ? engine.finish_loading() : cue_up(playhead_, /*plays=*/false);

  const LoadedScene& loaded = *engine.shown_scene();
  Resolved resolved{draft.scene, loaded.timeline, {}, loaded.fonts};
  editing::TimeByName lengths;
  for (const Track& track : draft.scene->tracks) {
    const auto* audio = std::get_if<AudioTrack>(&track);
    if (const auto sound = audio ? engine.load_sound(audio->src) : Error())
      lengths[audio->src] = resolved.sounds.emplace_back(*sound)->length();
  }
  resolved.timing = editing::timing_of(*loaded.timeline, std::move(lengths));
  return std::make_shared<const Resolved>(std::move(resolved));
}

// A scene that is stopped lets its sounds fade and ring on, but here they are cut at once.
void Transport::cue_up(Time at, bool plays, std::optional<double> rewind_speed) {
  playhead_ = at;
  rewind_speed_ = rewind_speed;
  engine.set_silent(true);
  engine.direct([&](Director& director) {
    director.stop();
    director.paused = !plays;
  });
  engine.set_silent(!plays);
  std::ignore = engine.play({{Target::Kind::scene, file_}, rewind_speed, at});
  engine.finish_loading();
  if (!engine.shown_scene()) throw std::bad_alloc();  // nothing else fails a forgiving load
}

void Transport::play() {
  began_at_ = playhead_ < timeline().duration ? playhead_ : Time();
  cue_up(began_at_, /*plays=*/true);
}

void Transport::rewind() {
  const Time end = timeline().duration;
  began_at_ = playhead_ > Time::zero() ? std::min(playhead_, end) : end;
  cue_up(began_at_, /*plays=*/true, default_rewind_speed);
}

void Transport::pause() {
  if (playing()) cue_up(rate.start_of(frame()), /*plays=*/false);
}

void Transport::stop() {
  cue_up(playing() ? began_at_ : Time(), /*plays=*/false);
}

void Transport::seek(Time to) {
  pause();
  playhead_ = std::clamp(to, Time(), max_scene_duration);
  // A time that was tidied for a file lies just before the frame that it means.
  const Time next_frame = rate.start_of(frame() + 1);
  if (editing::tidy(next_frame) == playhead_) playhead_ = next_frame;
  std::ignore = engine.seek(playhead_);  // which fails only before the first scene
}

void Transport::step(int frames) {
  const std::int64_t from = frames > 0 ? frame() : rate.index_at(playhead_ - Time(1)) + 1;
  seek(rate.start_of(std::max<std::int64_t>(from + frames, 0)));
}

void Transport::update(Time step) {
  // The end of a lap must reach the mixer together with the start of the next, or there is a gap.
  const Playback* lap = playing() && loops ? engine.director().playing() : nullptr;
  if (lap && lap->remaining() <= step && timeline().end_mode != EndMode::hold) {
    engine.direct([&](Director& director) { director.update(step, step); });
  } else {
    std::ignore = engine.update(step, step);
  }
  if (!playing()) return;
  if (const Playback* playback = engine.director().playing()) {
    playhead_ = moment_at(timeline(), playback->playhead()).keyed;
    return;
  }
  const Time end = rewind_speed_ ? Time() : timeline().duration;
  const bool again = loops && end > Time::zero();
  cue_up(again ? Time() : end, again);
}

}  // namespace flipbook::core::editor
