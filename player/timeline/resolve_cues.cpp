// Cue tracks, audio tracks, the sound of sprites, and what nested scenes have of all three.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"
#include "player/timeline/resolver.hpp"
#include "player/timeline/sound_course.hpp"

namespace flipbook::core {
namespace {

// Bounds the memory of a whole resolving. It lets the most cues and sounds pass through every
// level.
constexpr std::size_t most_cue_weight = max_nested_cues * 2 * (max_nesting + 1);

bool is_audible_speed(double speed) {
  return speed >= min_sound_speed && speed <= max_sound_speed;
}

bool is_music_cue(const TimedCommand& cue) {
  const Action& action = cue.command->action;
  return std::holds_alternative<PlayMusic>(action) || std::holds_alternative<StopMusic>(action);
}

// Of a file that is `file_length` long.
Time heard_length(const SoundSpec& sound, Time file_length) {
  const Time rest = file_length - sound.trim_start;
  const Time pass = std::min(sound.length.value_or(rest), rest);
  if (pass <= Time::zero()) return {};
  if (sound.loop && !sound.until) return endless_sound;
  const Time end = sound.loop ? *sound.until : std::min(pass, sound.until.value_or(pass));
  return sound.at_speed(std::max(end - sound.from, Time()));
}

// Made from the exact values, since the token's text rounds them.
std::shared_ptr<const Command> scene_audio(const SoundSpec& sound, bool names_bus,
                                           Envelope envelope = {}) {
  const auto ms = [](Time time) { return format_ms(std::min(time, max_scene_duration)); };
  Token token{"SCENEAUDIO",
              {sound.src, ms(sound.trim_start), sound.length ? ms(*sound.length) : "",
               fmt::format("{}", sound.volume), ms(sound.fade_in), ms(sound.fade_out)}};
  const auto name = [&](bool is_set, const char* argument, std::string value) {
    if (is_set) token.named.emplace_back(argument, std::move(value));
  };
  name(sound.loop, "loop", "1");
  name(names_bus, "bus", std::string(bus_names[static_cast<int>(sound.bus)]));
  name(sound.speed != 1, "speed", fmt::format("{}", sound.speed));
  name(sound.from != Time::zero(), "from", ms(sound.from));
  name(sound.until.has_value(), "until", ms(sound.until.value_or(Time())));
  name(sound.duck != 1, "duck", fmt::format("{}", sound.duck));
  return std::make_shared<const Command>(
      Command{format_token(token), token, PlaySceneAudio{sound}, true, std::move(envelope)});
}

// Makes a SCENEAUDIO cue say what is left of it: from `skipped` into it until it has faded out
// after `room`, at `speed`. False when nothing is.
bool excerpt(TimedCommand& cue, Time skipped, Time room, double speed) {
  const Time length = cue.sound_length;
  if (skipped == Time::zero() && (length == Time::zero() || (room >= length && speed == 1)))
    return true;
  SoundSpec sound = *cue.command->sound();
  if (skipped >= std::min(length, room) || !is_audible_speed(sound.speed * speed)) return false;
  const Time end = std::min(length, room + sound.at_speed(sound.fade_out));
  const TrackClock file{.speed = sound.speed};
  const Time from = sound.from + file.scaled(skipped);
  if (end != endless_sound) sound.until = sound.from + file.scaled(end);
  sound.from = from;
  if (!sound.loop) {  // in the arguments that every game knows
    sound.trim_start += from;
    sound.length = sound.until.value_or(from) - from;
    sound.fade_in = std::max(sound.fade_in - from, Time());
    sound.from = {};
    sound.until.reset();
  }
  const Envelope envelope = cue.command->envelope.after(skipped, sound.speed);
  sound.speed *= speed;
  cue.sound_length = end == endless_sound ? end : time_to_cover(end - skipped, speed);
  cue.sound_length = std::min(cue.sound_length, endless_sound);
  cue.command = scene_audio(sound, sound.bus != Bus::music, envelope);
  return true;
}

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

std::optional<Resolver::Content> Resolver::add(const AudioTrack& track, const Site& site) {
  const Place& place = site.place;
  if (track.muted) return std::nullopt;
  const auto file_length = assets_.sound(track.src, place / "src");
  if (!file_length) return std::nullopt;
  if (track.trim_start >= *file_length) {
    diagnostics_.warnings.push_back(
        (place / "trimStart")
            .fault(fmt::format("{} is only {} ms long, so the track is silent",
                               assets_.locale.file(track.src), format_ms(*file_length))));
  }
  SoundSpec sound{.src = track.src,
                  .trim_start = track.trim_start,
                  .length = trimmed_length(track, *file_length),
                  .volume = track.vol,
                  .fade_in = track.fade_in,
                  .fade_out = track.fade_out,
                  .loop = track.loop,
                  .bus = track.bus.value_or(Bus::music),
                  .duck = track.duck_under_voice};
  sound.set_file(assets_.locale.file(sound.src));
  const Time at = times_(track.at);
  Envelope envelope;
  if (!track.keyframes.empty()) {
    envelope = {std::make_shared<const Curve>(curve(0, track.keyframes, &VolumeKeyframe::vol)),
                std::max(at, Time())};
    sound.volume = std::ranges::max(track.keyframes, {}, &VolumeKeyframe::vol).vol;  // its token's
  }
  schedule({at, scene_audio(sound, track.bus.has_value(), std::move(envelope)),
            heard_length(sound, *file_length)},
           place / "at");
  return std::nullopt;
}

std::optional<Resolver::Content> Resolver::add(const CueTrack& track, const Site& site) {
  for (std::size_t i = 0; i < track.cues.size(); ++i) {
    const Place cue_place = site.place / fmt::format("cues[{}]", i);
    auto timed = prepare(track.cues[i].token, cue_place / "token");
    if (!timed) continue;
    timed->time = times_(track.cues[i].t);
    schedule(std::move(*timed), cue_place / "t");
  }
  return std::nullopt;
}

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
  const int passes_a_round = clock.loop == Loop::none ? 0 : clock.loop == Loop::repeat ? 1 : 2;
  const Time round = scene.duration * passes_a_round;
  const bool repeats = round > Time::zero();
  const bool stays = !repeats && (scene.end_mode == EndMode::hold || scene.keep_music);
  const Passes passes{clock, out_, place, stays ? endless_sound : scene.duration, round, nest};
  if (!passes.is_heard() || !has_room(0, scene.sounds.size(), place)) return;

  for (TimedSound sound : scene.sounds) {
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
    if (has_room(1, is_new ? 8 + cue.command->text.size() / 32 : 0, passes.place))
      out_.cues.push_back(std::move(cue));
  };
  const TimedCommand* music = nullptr;  // its last change
  const auto join_music = [&] {
    if (!music || music->time >= entry || !music->command->sound() || entry >= end) return;
    TimedCommand cue = *music;
    cue.played += passes.outer_length(entry - cue.time);
    fire(std::move(cue), false);
  };

  bool has_entered = false;
  for (const TimedCommand& cue : cues) {
    if (cue.time > exit) break;
    if (cue.time >= entry && !std::exchange(has_entered, true)) join_music();
    if (is_music_cue(cue)) music = &cue;
    if (const auto* audio = std::get_if<PlaySceneAudio>(&cue.command->action)) {
      const Time cut = freezes && !audio->sound.loop ? std::min(end, exit) : end;
      TimedCommand part = cue;
      part.kept = cue.kept && passes.keeps(cue.time + cue.sound_length);
      if (excerpt(part, std::max(entry - cue.time, Time()),
                  cut == endless_sound ? cut : cut - cue.time, passes.clock.speed))
        fire(part, part.command != cue.command);
    } else if (cue.time >= entry) {
      fire(cue, false);
    }
  }
  if (!has_entered) join_music();

  const SoundSpec* playing = music ? music->command->sound() : nullptr;
  if (!playing || end > exit || (music->time < entry && entry >= end)) return;
  const bool all_ends = out_.end_mode != EndMode::hold && !out_.keep_music;
  if (all_ends && passes.when(start + end) == out_.duration) return;
  // The one fade that MUSIC takes serves both ways.
  auto stop = prepare("STOPMUSIC:fade=" + format_ms(playing->fade_in), passes.place);
  if (stop) fire({.time = end, .command = std::move(stop->command), .closes = true}, true);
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

void Resolver::order_cues() {
  stable_sort_by(out_.cues, &TimedCommand::time);
  // A nested scene stops only the music that is still its own.
  std::uint32_t owner = 0;
  for (TimedCommand& cue : out_.cues) {
    if (cue.closes && cue.nest != owner) {
      cue.command = nullptr;
    } else if (is_music_cue(cue)) {
      owner = cue.nest;
    }
  }
  std::erase_if(out_.cues, [](const TimedCommand& cue) { return !cue.command; });
}

std::optional<TimedCommand> Resolver::prepare(const std::string& text, const Place& place) {
  auto command = resolve_token(text, shared_.project, place, diagnostics_);
  if (!command) return std::nullopt;
  if (SoundSpec* sound = command->sound()) sound->set_file(assets_.locale.file(sound->src));
  TimedCommand timed{.command = std::make_shared<const Command>(std::move(*command))};
  if (const SoundSpec* sound = timed.command->sound())
    timed.sound_length = heard_length(*sound, assets_.sound(sound->src, place).value_or(Time()));
  return timed;
}

void Resolver::schedule(TimedCommand timed, const Place& place) {
  if (timed.time < Time::zero()) {
    diagnostics_.warnings.push_back(place.fault(fmt::format(
        "this is {} ms before the scene starts, so it fires at 0", format_ms(-timed.time))));
    timed.time = {};
  }
  if (timed.time > out_.duration) return;
  if (const SoundSpec* sound = timed.command->sound(); sound && !is_music_cue(timed)) {
    const bool is_track = std::holds_alternative<PlaySceneAudio>(timed.command->action);
    timed.kept = is_track && out_.keep_music &&
                 (sound->loop || timed.time + timed.sound_length > out_.duration);
    if (timed.sound_length > Time::zero()) {
      out_.sounds.push_back({.kind = is_track ? TimedSound::Kind::track : TimedSound::Kind::cue,
                             .kept = timed.kept,
                             .command = timed.command,
                             .clock = {.start = timed.time},
                             .length = timed.sound_length});
    }
  }
  out_.cues.push_back(std::move(timed));
}

}  // namespace flipbook::core
