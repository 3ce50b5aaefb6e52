#include "player/timeline/scene_audio.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"

namespace flipbook::core {

Time heard_length(const SoundSpec& sound, Time file_length) {
  const Time rest = file_length - sound.trim_start;
  const Time pass = std::min(sound.length.value_or(rest), rest);
  if (pass <= Time::zero()) return {};
  if (sound.loop && !sound.until) return endless_sound;
  const Time end = sound.loop ? *sound.until : std::min(pass, sound.until.value_or(pass));
  return sound.at_speed(std::max(end - sound.from, Time()));
}

std::shared_ptr<const Command> scene_audio(const SoundSpec& sound, bool names_bus,
                                           Envelope envelope,
                                           std::shared_ptr<const Condition> when) {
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
  return std::make_shared<const Command>(Command{format_token(token), token, PlaySceneAudio{sound},
                                                 true, std::move(envelope), std::move(when)});
}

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
  cue.command = scene_audio(sound, sound.bus != Bus::music, envelope, cue.command->when);
  return true;
}

}  // namespace flipbook::core
