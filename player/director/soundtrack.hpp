// Decides which voices sound, and tells a mixer through a list of commands.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "player/director/playback.hpp"
#include "player/timeline/event.hpp"
#include "player/timeline/sound_command.hpp"

namespace flipbook::core {

// A sound that no cue will start again, as a snapshot keeps it.
struct OngoingSound {
  SoundSpec sound;
  Time played{};
  PlaybackId owner = 0;
  bool is_music = false;  // what MUSIC started
  // Its keyframes, and where it stands on them. No time is negative.
  std::vector<Curve::Key> keys;
  Time keyed{};
};

// Every `now` is on the player's clock.
class Soundtrack {
 public:
  // Books the scene's sounds from where it stands, those that are under way included. A mixer that
  // hears of a sound only when its cue fires would lose its attack.
  void book(const Playback& playback, Time now);
  // One of Timeline::sounds. That of a cue with a `when` cannot be booked before its time.
  void book(const Playback& playback, std::size_t sound, Time now);
  void unbook(Time now);                                 // before it books again
  void follow_laps(const Playback& playback, Time now);  // once its loop is to be left

  // The way out of a scene. Sounds that have fired may ring on; the rest are cancelled.
  void leave(const Playback& playback, PlaybackId owner, Time now);

  // Acts on a sound verb that is not booked. `owner` is the scene that it stops with, or 0.
  // `played` is how far in it starts.
  void perform(const Command& command, PlaybackId owner, Time now, Time played = {});

  // Stops the music and whatever else has outlived its scene.
  void stop_music(Time now, Time fade);

  // A cutscene's line. It stops the one before; an empty path is silence.
  void speak(const std::string& path, Time now, Time played = {});

  std::vector<OngoingSound> ongoing(Time now) const;
  void resume(const std::vector<OngoingSound>& sounds, Time now);  // in place of those it has

  // Offers `change` each sound that no scene has booked, with how long it has played. Where that
  // gives true, the sound goes on from there in the file that it has been given.
  void change_files(Time now, const std::function<bool(SoundSpec&, Time played)>& change);

  PlaybackId music_owner() const { return music_ ? music_->owner : 0; }
  const SoundSpec* music() const { return music_ ? &music_->sound : nullptr; }

  std::vector<SoundCommand> commands;  // the mixer's owner empties it

 private:
  struct Booking {
    VoiceId voice = 0;
    std::size_t sound = 0;
    bool has_score = false;
  };
  struct Voice {
    VoiceId voice = 0;
    SoundSpec sound;
    Time began{};  // when its first sample was, or would have been, heard
    PlaybackId owner = 0;
    Envelope envelope;  // from then
  };

  Voice start(const SoundSpec& sound, Time at, Time played, const Envelope& envelope = {});
  void linger(Voice voice);
  bool keep(const Playback& playback, const Booking& booking, Time now);

  VoiceId last_voice_ = 0;
  VoiceId speech_ = 0;
  std::vector<Booking> booked_;
  std::optional<Voice> music_;
  std::vector<Voice> lingering_;  // audio tracks that were kept; the next music replaces them
  std::vector<Voice> ringing_;    // the last few others that a verb started, which may be over
};

}  // namespace flipbook::core
