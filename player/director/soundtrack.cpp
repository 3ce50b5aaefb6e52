#include "player/director/soundtrack.hpp"

#include <algorithm>

namespace flipbook::core {

bool is_booked(const Command& command) {
  return std::holds_alternative<PlaySound>(command.action) ||
         std::holds_alternative<PlaySceneAudio>(command.action);
}

bool outlasts_scene(const TimedCommand& cue, const Timeline& timeline) {
  const auto* track = std::get_if<PlaySceneAudio>(&cue.command.action);
  return track && (track->sound.loop || cue.time + cue.sound_length > timeline.duration);
}

VoiceId Soundtrack::start(const SoundSpec& sound, Time at, Time played) {
  commands.emplace_back(StartVoice{++last_voice_, at, played, sound});
  return last_voice_;
}

void Soundtrack::linger(Voice voice) {
  if (voice.sound.loop || voice.sound.bus == Bus::music) lingering_.push_back(std::move(voice));
}

void Soundtrack::book(const Playback& playback, Time now) {
  if (playback.rewinding()) return;
  const std::vector<TimedCommand>& cues = playback.timeline().cues;
  for (std::size_t i = 0; i < cues.size(); ++i) {
    if (!is_booked(cues[i].command)) continue;
    const SoundSpec& sound = *cues[i].command.sound();
    const Time ahead = cues[i].time - playback.position();
    if (!sound.loop && ahead + cues[i].sound_length <= Time::zero()) continue;
    booked_.push_back({start(sound, now + std::max(ahead, Time()), std::max(-ahead, Time())), i});
  }
}

void Soundtrack::unbook(Time now) {
  for (const Booking& booking : booked_) commands.emplace_back(StopVoice{booking.voice, now});
  booked_.clear();
}

void Soundtrack::leave(const Playback& playback, PlaybackId owner, Time now) {
  const Timeline& timeline = playback.timeline();
  for (const auto [voice, index] : booked_) {
    const TimedCommand& cue = timeline.cues[index];
    const SoundSpec& sound = *cue.command.sound();
    const bool fired = index < timeline.cues.size() - playback.cues_ahead().size();
    if (fired && std::holds_alternative<PlaySound>(cue.command.action)) continue;
    if (fired && timeline.keep_music && outlasts_scene(cue, timeline)) {
      linger({voice, sound, now - (playback.position() - cue.time)});
    } else {
      commands.emplace_back(StopVoice{voice, now, fired ? sound.fade_out : Time()});
    }
  }
  booked_.clear();
  if (music_ && music_->owner == owner && !timeline.keep_music) {
    // The one fade that MUSIC takes serves both ways.
    commands.emplace_back(StopVoice{music_->voice, now, music_->sound.fade_in});
    music_.reset();
  }
}

void Soundtrack::perform(const Command& command, PlaybackId owner, Time now, Time played) {
  if (const auto* stop = std::get_if<StopMusic>(&command.action)) {
    stop_music(now, stop->fade);
  } else if (const auto* next = std::get_if<PlayMusic>(&command.action)) {
    stop_music(now, next->sound.fade_in);
    music_ = {start(next->sound, now, played), next->sound, now - played, owner};
  } else if (const SoundSpec* sound = command.sound()) {
    linger({start(*sound, now, played), *sound, now - played});
  }
}

void Soundtrack::stop_music(Time now, Time fade) {
  if (music_) lingering_.push_back(*music_);
  for (const Voice& one : lingering_) commands.emplace_back(StopVoice{one.voice, now, fade});
  lingering_.clear();
  music_.reset();
}

void Soundtrack::speak(const std::string& path, Time now, Time played) {
  if (speech_ != 0) commands.emplace_back(StopVoice{speech_, now});
  speech_ = path.empty() ? 0 : start({.src = path, .bus = Bus::voice}, now, played);
}

std::vector<OngoingSound> Soundtrack::ongoing(Time now) const {
  std::vector<OngoingSound> sounds;
  if (music_) sounds.push_back({music_->sound, now - music_->began, music_->owner, true});
  for (const Voice& one : lingering_) {
    if (one.sound.loop || now - one.began < one.sound.length.value_or(Time::max()))
      sounds.push_back({one.sound, now - one.began});
  }
  return sounds;
}

void Soundtrack::resume(const std::vector<OngoingSound>& sounds, Time now) {
  stop_music(now, {});
  for (const auto& [sound, played, owner, is_music] : sounds) {
    const Voice voice{start(sound, now, played), sound, now - played, owner};
    if (is_music && !music_) {
      music_ = voice;
    } else {
      lingering_.push_back(voice);
    }
  }
}

}  // namespace flipbook::core
