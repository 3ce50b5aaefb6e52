#include "player/director/soundtrack.hpp"

#include <algorithm>

#include "player/timeline/sound_course.hpp"

namespace flipbook::core {

// `envelope` is from the sound's start.
Soundtrack::Voice Soundtrack::start(const SoundSpec& sound, Time at, Time played,
                                    const Envelope& envelope) {
  commands.emplace_back(
      StartVoice{++last_voice_, at, played, sound, envelope.after(played, sound.speed)});
  return {last_voice_, sound, at - played, 0, envelope};
}

void Soundtrack::linger(Voice voice) {
  constexpr std::size_t most_ringing = 16;
  const bool lasts = voice.sound.loop || voice.sound.bus == Bus::music;
  if (!lasts && ringing_.size() == most_ringing) ringing_.erase(ringing_.begin());
  (lasts ? lingering_ : ringing_).push_back(std::move(voice));
}

void Soundtrack::book(const Playback& playback, Time now) {
  if (playback.rewinding()) return;
  const Timeline& timeline = playback.timeline();
  for (std::size_t i = 0; i < timeline.sounds.size(); ++i) {
    const TimedSound& sound = timeline.sounds[i];
    if (!sound.command->when && !is_shut(playback.answers.shut, sound.gate)) book(playback, i, now);
  }
  for (const TimedCommand& cue : timeline.cues) {
    if (cue.sound && playback.is_heard(cue)) book(playback, *cue.sound, now);
  }
}

void Soundtrack::book(const Playback& playback, std::size_t sound, Time now) {
  const std::shared_ptr<const Timeline> timeline = playback.load()->timeline();
  auto voice = voice_for({timeline, &timeline->sounds[sound], playback.playhead(), now});
  if (!voice) return;
  voice->voice = ++last_voice_;
  booked_.push_back({voice->voice, sound, voice->score.timeline != nullptr});
  commands.emplace_back(std::move(*voice));
}

void Soundtrack::unbook(Time now) {
  for (const Booking& booking : booked_) commands.emplace_back(StopVoice{booking.voice, now});
  booked_.clear();
}

void Soundtrack::follow_laps(const Playback& playback, Time now) {
  for (const Booking& booking : booked_) {
    if (booking.has_score)
      commands.emplace_back(SteerVoice{booking.voice, now, playback.playhead().laps});
  }
}

// Lets an audio track outlive its scene, if it is being heard.
bool Soundtrack::keep(const Playback& playback, const Booking& booking, Time now) {
  const TimedSound& sound = playback.timeline().sounds[booking.sound];
  Playhead playhead = playback.playhead();
  // At the scene's very end, the clock of a nested one has stopped.
  const Time earlier = sound.nest == 0 ? Time() : std::min(sliver, playhead.position);
  playhead.position -= earlier;
  const SoundCourse course = sound_course_at(playback.timeline(), sound, playhead);
  if (!course.on) return false;
  const SoundSpec spec = spec_of(sound);
  const Envelope envelope{sound.command->envelope.curve, course.keyed};
  linger({booking.voice, spec, now - earlier - course.played, 0,
          envelope.after(-course.played, spec.speed)});
  return true;
}

void Soundtrack::leave(const Playback& playback, PlaybackId owner, Time now) {
  const auto ahead = playback.cues_ahead();
  for (const Booking& booking : booked_) {
    const TimedSound& sound = playback.timeline().sounds[booking.sound];
    // Any other knows by its score whether it is being heard.
    const bool fired = sound.nest != 0 || ahead.empty() || sound.clock.start < ahead[0].time;
    const bool is_cue = sound.kind == TimedSound::Kind::cue;
    if (!fired || !(is_cue || (sound.kept && keep(playback, booking, now)))) {
      const SoundSpec spec = spec_of(sound);
      commands.emplace_back(
          StopVoice{booking.voice, now, fired ? spec.at_speed(spec.fade_out) : Time()});
    } else if (booking.has_score) {
      commands.emplace_back(SteerVoice{booking.voice, now});
    }
  }
  booked_.clear();
  if (music_ && music_->owner == owner && !playback.timeline().keep_music) {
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
    music_ = start(next->sound, now, played);
    music_->owner = owner;
  } else if (const SoundSpec* sound = command.sound()) {
    linger(start(*sound, now, played, command.envelope));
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
  speech_ = path.empty() ? 0 : start({.src = path, .bus = Bus::voice}, now, played).voice;
}

void Soundtrack::change_files(Time now, const std::function<bool(SoundSpec&, Time)>& change) {
  const auto offer = [&](Voice& one) {
    SoundSpec sound = one.sound;
    if (!change(sound, now - one.began)) return;
    commands.emplace_back(StopVoice{one.voice, now});
    one.voice = start(sound, now, now - one.began, one.envelope).voice;
    one.sound = std::move(sound);
  };
  if (music_) offer(*music_);
  std::ranges::for_each(lingering_, offer);
  std::ranges::for_each(ringing_, offer);
}

std::vector<OngoingSound> Soundtrack::ongoing(Time now) const {
  std::vector<OngoingSound> sounds;
  if (music_) sounds.push_back({music_->sound, now - music_->began, music_->owner, true});
  for (const Voice& one : lingering_) {
    const SoundSpec& sound = one.sound;
    const Time played = now - one.began;
    const std::optional<Time> end = sound.loop ? sound.until : sound.length;
    if (end && played >= sound.at_speed(*end - sound.from)) continue;
    OngoingSound& saved = sounds.emplace_back(OngoingSound{sound, played});
    if (!one.envelope.curve) continue;
    saved.keys = one.envelope.curve->keys();
    const Time zero = std::min(saved.keys[0].time, Time());
    for (Curve::Key& key : saved.keys) key.time -= zero;
    saved.keyed = one.envelope.after(played, sound.speed).time - zero;
  }
  return sounds;
}

void Soundtrack::resume(const std::vector<OngoingSound>& sounds, Time now) {
  stop_music(now, {});
  for (const auto& [sound, played, owner, is_music, keys, keyed] : sounds) {
    const Envelope envelope{keys.empty() ? nullptr : std::make_shared<const Curve>(0, keys), keyed};
    Voice voice = start(sound, now, played, envelope.after(-played, sound.speed));
    voice.owner = owner;
    if (is_music && !music_) {
      music_ = voice;
    } else {
      lingering_.push_back(voice);
    }
  }
}

}  // namespace flipbook::core
