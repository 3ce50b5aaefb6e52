// Cue tracks and audio tracks, and the order in which all cues fire.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/sort.hpp"
#include "player/timeline/resolver.hpp"
#include "player/timeline/scene_audio.hpp"

namespace flipbook::core {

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
    auto timed = prepare(track.cues[i].token, cue_place / "token",
                         make_condition(track.cues[i].when, cue_place));
    if (!timed) continue;
    timed->time = times_(track.cues[i].t);
    schedule(std::move(*timed), cue_place / "t");
  }
  return std::nullopt;
}

void Resolver::order_cues() {
  stable_sort_by(out_.cues, &TimedCommand::time);
  // A nested scene stops only the music that is still its own. These number the changes of music.
  std::uint32_t latest = 1, latest_certain = 1;
  std::vector<std::uint32_t> latest_of_nest(out_.nests.size());
  for (TimedCommand& cue : out_.cues) {
    if (!changes_music(*cue.command)) continue;
    if (cue.closes && latest_of_nest[cue.nest] < latest_certain) {
      cue.command = nullptr;
      continue;
    }
    cue.in_doubt |= cue.closes && latest != latest_certain;
    latest_of_nest[cue.nest] = ++latest;
    if (cue.is_certain()) latest_certain = latest;
  }
  std::erase_if(out_.cues, [](const TimedCommand& cue) { return !cue.command; });

  for (TimedCommand& cue : out_.cues) {
    if (!cue.command->when) continue;
    out_.has_conditional_cues = true;
    if (!is_booked(*cue.command) || cue.sound_length == Time::zero()) continue;
    cue.sound = static_cast<std::uint32_t>(out_.sounds.size());
    add_sound(cue);
  }
}

void Resolver::add_sound(const TimedCommand& cue) {
  const bool is_track = std::holds_alternative<PlaySceneAudio>(cue.command->action);
  out_.sounds.push_back({.kind = is_track ? TimedSound::Kind::track : TimedSound::Kind::cue,
                         .kept = cue.kept,
                         .command = cue.command,
                         .clock = {.start = cue.time, .offset = cue.played},
                         .length = cue.sound_length,
                         .gate = cue.gate});
}

std::optional<TimedCommand> Resolver::prepare(const std::string& text, const Place& place,
                                              std::shared_ptr<const Condition> when) {
  auto command = resolve_token(text, shared_.project, place, diagnostics_);
  if (!command) return std::nullopt;
  if (SoundSpec* sound = command->sound()) sound->set_file(assets_.locale.file(sound->src));
  command->when = std::move(when);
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
  timed.kept = std::holds_alternative<PlaySceneAudio>(timed.command->action) && out_.keep_music &&
               (timed.command->sound()->loop || timed.time + timed.sound_length > out_.duration);
  if (is_booked(*timed.command) && !timed.command->when && timed.sound_length > Time::zero())
    add_sound(timed);
  out_.cues.push_back(std::move(timed));
}

}  // namespace flipbook::core
