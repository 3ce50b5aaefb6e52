#include "player/timeline/sound_course.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace flipbook::core {
namespace {

// A file's length is seldom a round number of milliseconds, and `loopTo` is.
constexpr Time seam_tolerance = std::chrono::milliseconds(1);

// The time of the scene that holds a sound, as it would go with no hold.
struct SceneTime {
  Time time{};
  double rate = 1;
  bool sounding = true;       // neither it nor one around it has ended, or is on its way back
  Time to_end = Time::max();  // of the playhead's travel, until one does
};

SceneTime nested_time(const Timeline& timeline, const Playhead& playhead, std::uint32_t nest) {
  const auto& [clock, parent] = timeline.nests[nest];
  const Timeline& scene = *clock.scene;
  const Course outer = course_at(timeline, playhead, parent);
  SceneTime now = parent == 0 ? SceneTime() : nested_time(timeline, playhead, parent);
  now.time = clock.read(outer.moment);
  now.rate = outer.rate_of(clock);
  if (clock.round() > Time::zero()) {
    now.time %= clock.round();
  } else if (scene.end_mode == EndMode::hold || scene.keep_music) {
    return now;
  }
  now.sounding = now.sounding && now.time < scene.duration;
  if (now.sounding)
    now.to_end = std::min(now.to_end, time_to_cover(scene.duration - now.time, now.rate));
  return now;
}

// Whether a sound of the outermost scene itself answers to its seam. If not, it runs on.
bool goes_back(const TimedSound& sound, const Lap& loop) {
  const Time start = sound.clock.start;
  return sound.kind == TimedSound::Kind::track && !sound.command->sound()->loop &&
         start < loop.to && (start >= loop.from || start + sound.length + seam_tolerance > loop.to);
}

bool plays_straight(const Timeline& timeline, const TimedSound& sound) {
  if (sound.nest != 0 || sound.kind == TimedSound::Kind::clip) return false;
  const auto& loop = timeline.loop;
  if (!loop) return !sound.command->envelope.curve || timeline.end_mode != EndMode::hold;
  return !sound.command->envelope.curve && sound.clock.start < loop->to && !goes_back(sound, *loop);
}

// Each of these three gives how far into the sound it is, in its scene's time, or nothing.

std::optional<Time> follow_clip(const TimedSound& sound, Course& course) {
  course.enter(sound.clock.window);
  const double rate = course.rate_of(sound.clock);
  if (!course.shown || rate <= 0) return std::nullopt;
  const Time time = sound.clock.read(course.moment);
  if (sound.clock.loop != Loop::pingpong) return time;
  const Time phase = time % sound.round;
  course.limit((phase < sound.length ? sound.length : sound.round) - phase, rate);
  return phase < sound.length ? std::optional(phase) : std::nullopt;
}

std::optional<Time> follow_nested(const TimedSound& sound, const SceneTime& scene, Course& course) {
  const Time start = sound.clock.start;
  if (scene.time < start) {
    course.limit(start - scene.time, scene.rate);
    return std::nullopt;
  }
  const bool loops = sound.command->sound()->loop;
  if ((loops ? course.running_rate : scene.rate) <= 0) return std::nullopt;
  return loops ? course.moment.since(start) : scene.time - start;
}

std::optional<Time> follow_own(const TimedSound& sound, const std::optional<Lap>& loop,
                               Course& course) {
  const Moment& now = course.moment;
  const bool returns = loop && goes_back(sound, *loop);
  const Time start = sound.clock.start;
  const Time time = returns ? now.running - now.lapped - start : now.since(start);
  if (time >= Time::zero()) return time;
  course.limit(-time, 1);
  // It rings over the seam until it starts again.
  if (returns && now.lapped > Time::zero()) return time + loop->period();
  return std::nullopt;
}

Time at_pace(Time time, double pace) {
  return pace == 1 ? time : Time(std::llround(static_cast<double>(time.count()) / pace));
}

}  // namespace

SoundCourse sound_course_at(const Timeline& timeline, const TimedSound& sound,
                            const Playhead& playhead) {
  Course course = course_at(timeline, playhead, sound.nest);
  const bool is_nested = sound.nest != 0;
  const SceneTime scene = is_nested ? nested_time(timeline, playhead, sound.nest) : SceneTime();
  std::optional<Time> time;
  if (course.shown && scene.sounding) {
    time = sound.kind == TimedSound::Kind::clip ? follow_clip(sound, course)
           : is_nested                          ? follow_nested(sound, scene, course)
                                                : follow_own(sound, timeline.loop, course);
  }
  SoundCourse found{time.has_value(),    at_pace(time.value_or(Time()), sound.pace),
                    course.moment.keyed, course.keyed_rate,
                    course.steady_for,   scene.to_end - sliver < course.steady_for};
  if (sound.kind == TimedSound::Kind::cue) found.played += sound.clock.offset;
  // As with any music that outlives its scene, its keyframes go on.
  if (is_nested && timeline.nests[sound.nest].clock.scene->end_mode != EndMode::hold) {
    found.keyed = scene.time;
    found.keyed_rate = scene.rate;
  }
  return found;
}

SoundSpec spec_of(const TimedSound& sound) {
  SoundSpec spec = *sound.command->sound();
  if (sound.kind != TimedSound::Kind::cue) spec.speed *= sound.pace;
  return spec;
}

std::optional<StartVoice> voice_for(Score score) {
  const TimedSound& sound = *score.sound;
  StartVoice voice{.at = score.at, .sound = spec_of(sound), .envelope = sound.command->envelope};
  if (plays_straight(*score.timeline, sound)) {
    const Time ahead = sound.clock.start - score.playhead.position;
    voice.at += std::max(ahead, Time());
    voice.played = std::max(-ahead, Time()) + sound.clock.offset;
    voice.envelope = voice.envelope.after(voice.played, 1);
    if (ahead + sound.length <= sound.clock.offset) return std::nullopt;
    return voice;
  }
  const SoundCourse course = sound_course_at(*score.timeline, sound, score.playhead);
  voice.played = course.played;
  if (!course.on && course.steady_for != Time::max()) voice.at += course.steady_for;
  voice.score = std::move(score);
  return voice;
}

}  // namespace flipbook::core
