// What a sprite with sound or a nested scene fires and sounds, in each of its passes.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/timeline/resolver.hpp"
#include "player/timeline/scene_audio.hpp"
#include "player/timeline/sound_course.hpp"

namespace flipbook::core {
namespace {

// Bounds the memory of a whole resolving. It lets the most cues and sounds pass through every
// level.
constexpr std::size_t most_cue_weight = max_nested_cues * 2 * (max_nesting + 1);

}  // namespace

// The forward passes of a track through its clip or its scene, between this scene's start and end.
struct Resolver::Passes {
  const TrackClock& clock;
  const Timeline& outer;
  const Place& place;
  Time length{};  // of one, to where its sounds stop; endless_sound when they do not
  Time round{};   // from one to the next; 0 when there is only one
  std::uint32_t nest = 0;

  Window open = clock.window.within({Time(), outer.duration});
  Time first = clock.offset + clock.scaled(open.in - clock.start);  // these two on its own clock
  Time last = clock.offset + clock.scaled(open.out_inclusive - clock.start);
  bool goes_out = open.out_inclusive < outer.duration;

  bool is_heard() const { return clock.speed > 0 && open.in <= open.out_inclusive; }
  // What its clock takes to cover that.
  Time outer_length(Time inner) const {
    const double flicks = std::ceil(static_cast<double>(inner.count()) / clock.speed);
    const auto most = static_cast<double>(endless_sound.count());
    return Time(static_cast<std::int64_t>(std::clamp(flicks, -most, most)));
  }
  // When its clock reads `time`, or the nearest moment at which it shows.
  Time when(Time time) const {
    return std::clamp(clock.start + outer_length(time - clock.offset), open.in, open.out_inclusive);
  }
  // Of a sound that its own scene keeps, and that would end at that time of its clock.
  bool keeps(Time end) const {
    return outer.keep_music && round == Time::zero() && !goes_out && end > last;
  }
};

void Resolver::add_clip_sound(const SpriteTrack& track, const std::optional<ClipClock>& clip,
                              const Place& place) {
  if (track.clip.empty()) {
    diagnostics_.warnings.push_back(place.fault("an image has no sound; add an audio track"));
    return;
  }
  shared_.heard_clips.push_back(assets_.locale.clip(clip_folder(track.clip)));
  if (!clip) return;
  const Sequence& sequence = assets_.sequences[clip->sequence];
  if (!sequence.audio) {
    diagnostics_.warnings.push_back(
        place.fault(fmt::format("{} has no sound, so the track is silent", sequence.path)));
    return;
  }
  const auto file_length = assets_.sound(*sequence.audio, place);
  if (!file_length || !is_audible_speed(track.speed)) return;

  // As `locate` has it.
  const Time length = sequence.length();
  const std::size_t frames = sequence.picture_of.size();
  TrackClock clock = *clip;  // NOLINT(cppcoreguidelines-slicing)
  if (clock.loop == Loop::pingpong && frames <= 2) clock.loop = Loop::repeat;
  const bool repeats = clock.loop == Loop::repeat;
  const bool turns = clock.loop == Loop::pingpong;
  if (repeats) clock.offset %= length;
  const Time round = turns ? length + sequence.starts[frames - 1] - sequence.starts[1] : Time();

  SoundSpec sound{
      .src = *sequence.audio, .length = repeats ? length : *file_length, .loop = repeats};
  sound.set_file(assets_.locale.file(sound.src));
  const TimedCommand cue{{}, scene_audio(sound, false), heard_length(sound, *file_length)};
  const Passes passes{clock, out_, place, turns ? length : endless_sound, round};
  if (!passes.is_heard()) return;
  out_.sounds.push_back(
      {TimedSound::Kind::clip, false, 0, cue.command, clock, length, round, clock.speed});
  add_passes(passes, {&cue, 1});
}

void Resolver::add_nested_sounds(std::uint32_t nest, const Place& place) {
  const SceneClock& clock = out_.nests[nest].clock;
  const Timeline& scene = *clock.scene;
  const Time round = clock.round();
  const bool repeats = round > Time::zero();
  const bool stays = !repeats && (scene.end_mode == EndMode::hold || scene.keep_music);
  const Passes passes{clock, out_, place, stays ? endless_sound : scene.duration, round, nest};
  if (!passes.is_heard() || !has_room(0, scene.sounds.size(), place)) return;

  for (TimedSound sound : scene.sounds) {
    if (sound.command->when) continue;  // it goes with its cue, in each pass
    const bool is_cue = sound.kind == TimedSound::Kind::cue;
    Time& start = sound.clock.start;
    if (is_cue && sound.nest == 0 && !repeats) {
      // It fires once, as one of this scene's own would.
      sound.clock.offset += passes.outer_length(std::max(passes.first - start, Time()));
      if (start > passes.last || sound.clock.offset >= sound.length) continue;
      start = passes.when(start);
    } else {
      // A pass never shows its very end.
      if (is_cue && sound.nest == 0) start = std::min(start, scene.duration - 16 * sliver);
      sound.kept =
          sound.kept && passes.keeps(sound.nest == 0 ? start + sound.length : endless_sound);
      sound.nest += nest;
      sound.pace *= clock.speed;
      if (!is_audible_speed(sound.pace * (is_cue ? 1 : sound.command->sound()->speed))) continue;
    }
    // Past that many, most are cues that a loop never reaches.
    if (++nested_sounds_ > max_tracks + max_nested_cues && !has_room(1, 0, place)) return;
    out_.sounds.push_back(std::move(sound));
  }
  add_passes(passes, scene.cues);
}

// Each pass that plays forwards fires them, as a rewind fires none.
void Resolver::add_passes(const Passes& passes, std::span<const TimedCommand> cues) {
  const Time round = passes.round;
  Time start = round > Time::zero() ? passes.first - passes.first % round : Time();
  // One that would start at `out` does not.
  const Time too_late = passes.last - passes.clock.scaled(Time(1)) - Time(1);
  while (!cues.empty() && has_room(0, cues.size(), passes.place)) {
    add_pass(passes, cues, start);
    start += round;
    if (round == Time::zero() || start >= too_late) return;
  }
}

void Resolver::add_pass(const Passes& passes, std::span<const TimedCommand> cues, Time start) {
  const Time entry = passes.first - start;
  const Time exit = passes.last - start;
  const Time end = passes.goes_out ? std::min(passes.length, exit) : passes.length;
  const bool freezes = out_.end_mode == EndMode::hold && passes.round == Time::zero();
  const auto fire = [&](TimedCommand cue, bool is_new) {
    cue.time = passes.when(start + cue.time);
    cue.nest = passes.nest;
    cue.sound.reset();
    if (has_room(1, is_new ? 8 + cue.command->text.size() / 32 : 0, passes.place))
      out_.cues.push_back(std::move(cue));
  };
  std::vector<const TimedCommand*> music;  // its last change, or each that conditions may make so
  const auto join_music = [&] {
    bool is_silent = true;
    for (const TimedCommand* change : music) {
      is_silent = is_silent && !change->command->sound();
      if (is_silent || entry >= end) continue;
      TimedCommand cue = *change;
      cue.played += passes.outer_length(entry - cue.time);
      fire(std::move(cue), false);
    }
  };

  bool has_entered = false;
  for (const TimedCommand& cue : cues) {
    if (cue.time > exit) break;
    if (cue.time >= entry && !std::exchange(has_entered, true)) join_music();
    if (changes_music(*cue.command)) {
      if (cue.is_certain()) music.clear();
      music.push_back(&cue);
    }
    if (const auto* audio = std::get_if<PlaySceneAudio>(&cue.command->action)) {
      const Time cut = freezes && !audio->sound.loop ? std::min(end, exit) : end;
      TimedCommand part = cue;
      part.kept = cue.kept && passes.keeps(cue.time + cue.sound_length);
      if (excerpt(part, std::max(entry - cue.time, Time()),
                  cut == endless_sound ? cut : cut - cue.time, passes.clock.speed))
        fire(part, part.command != cue.command);
    } else if (cue.time >= entry) {
      fire(cue, false);
    } else if (cue.command->when && is_booked(*cue.command) && entry < end) {
      // Its sound may be under way, so its condition is read where the scene comes in.
      TimedCommand joined = cue;
      joined.played += passes.outer_length(entry - cue.time);
      if (joined.played < joined.sound_length) fire(std::move(joined), false);
    }
  }
  if (!has_entered) join_music();

  const bool all_ends = out_.end_mode != EndMode::hold && !out_.keep_music;
  if (end > exit || (all_ends && passes.when(start + end) == out_.duration)) return;
  for (const TimedCommand* change : music) {
    const SoundSpec* playing = change->command->sound();
    if (!playing || (change->time < entry && entry >= end)) continue;
    // The one fade that MUSIC takes serves both ways.
    auto stop = prepare("STOPMUSIC:fade=" + format_ms(playing->fade_in), passes.place);
    if (!stop) continue;
    fire(
        {.time = end, .command = std::move(stop->command), .closes = playing, .gate = change->gate},
        true);
  }
}

// Counts cues that are fired, and what they and others cost in time and memory.
bool Resolver::has_room(std::size_t cues, std::size_t weight, const Place& place) {
  const auto fits = [&] {
    return nested_cues_ <= max_nested_cues && shared_.cue_weight <= most_cue_weight;
  };
  if (!fits()) return false;
  nested_cues_ += cues;
  shared_.cue_weight += weight;
  if (fits()) return true;
  diagnostics_.errors.push_back(place.fault(
      "in all their passes, nested scenes and sprites have more than the limit of 100,000 cues",
      ErrorCode::limit));
  return false;
}

}  // namespace flipbook::core
