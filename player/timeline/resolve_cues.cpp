// Cue tracks, audio tracks, and what nested scenes have of both.
#include <algorithm>

#include <fmt/core.h>

#include "player/timeline/resolver.hpp"

namespace flipbook::core {

std::optional<Resolver::Content> Resolver::add(const AudioTrack& track, const Site& site) {
  const Place& place = site.place;
  if (track.muted) return std::nullopt;
  const auto file_length = assets_.sound(track.src, place / "src");
  if (!file_length) return std::nullopt;
  if (track.trim_start >= *file_length) {
    diagnostics_.warnings.push_back(
        (place / "trimStart")
            .fault(fmt::format("{} is only {} ms long, so the track is silent", track.src,
                               format_ms(*file_length))));
  }
  const SoundSpec sound{track.src,
                        track.trim_start,
                        trimmed_length(track, *file_length),
                        track.vol,
                        track.fade_in,
                        track.fade_out,
                        track.loop,
                        track.bus.value_or(Bus::music)};
  Token token{
      "SCENEAUDIO",
      {sound.src, format_ms(sound.trim_start), format_ms(*sound.length),
       fmt::format("{}", sound.volume), format_ms(sound.fade_in), format_ms(sound.fade_out)}};
  if (track.loop) token.named.emplace_back("loop", "1");
  if (track.bus) token.named.emplace_back("bus", bus_names[static_cast<int>(*track.bus)]);
  // Made from the exact values, since the token's text rounds them.
  schedule(
      {times_(track.at), {format_token(token), token, PlaySceneAudio{sound}, true}, *sound.length},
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

// Each pass that plays forwards fires them, as a rewind fires none.
void Resolver::add_nested_cues(const SceneClock& clock, const Place& place) {
  const Timeline& scene = *clock.scene;
  const Window open = clock.window.within({std::min(clock.start, Time()), out_.duration});
  if (clock.speed <= 0 || scene.cues.empty() || open.out_inclusive < open.in) return;
  const Time first = clock.offset + clock.scaled(open.in - clock.start);
  const Time last = clock.offset + clock.scaled(open.out_inclusive - clock.start);
  const int passes_a_round = clock.loop == Loop::none ? 0 : clock.loop == Loop::repeat ? 1 : 2;
  const Time round = scene.duration * passes_a_round;
  Time pass = round > Time::zero() ? first - first % round : Time();
  do {
    for (const TimedCommand& cue :
         std::span(scene.cues).subspan(scene.first_cue_from(first - pass))) {
      if (pass + cue.time > last) return;
      if (nested_cues_++ == max_nested_cues) {
        diagnostics_.errors.push_back(place.fault(
            "in all their passes, nested scenes fire more than the limit of 100,000 cues",
            ErrorCode::limit));
      }
      if (nested_cues_ > max_nested_cues) return;
      const Time run = time_to_cover(pass + cue.time - clock.offset, clock.speed);
      out_.cues.push_back(cue);
      out_.cues.back().time =
          std::max(clock.start + std::min(run, open.out_inclusive - clock.start), Time());
    }
    pass += round;
  } while (round > Time::zero() && pass < last);  // a pass that would start at `out` does not
}

std::optional<TimedCommand> Resolver::prepare(const std::string& text, const Place& place) {
  auto command = resolve_token(text, shared_.project, place, diagnostics_);
  if (!command) return std::nullopt;
  TimedCommand timed{.command = std::move(*command)};
  if (const SoundSpec* sound = timed.command.sound()) {
    const Time rest = assets_.sound(sound->src, place).value_or(Time()) - sound->trim_start;
    timed.sound_length = std::min(sound->length.value_or(rest), rest);
  }
  return timed;
}

void Resolver::schedule(TimedCommand timed, const Place& place) {
  if (timed.time < Time::zero()) {
    diagnostics_.warnings.push_back(place.fault(fmt::format(
        "this is {} ms before the scene starts, so it fires at 0", format_ms(-timed.time))));
    timed.time = {};
  }
  if (timed.time <= out_.duration) out_.cues.push_back(std::move(timed));
}

}  // namespace flipbook::core
