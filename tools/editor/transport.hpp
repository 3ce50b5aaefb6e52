// The playhead. While it runs, the player's own director moves it and books the sound.
#pragma once

#include "player/audio/audio_output.hpp"
#include "player/director/overlay.hpp"
#include "tools/editor/assets.hpp"

namespace flipbook::core::editor {

class Transport final : private SceneLoader {
 public:
  void set_scene(std::shared_ptr<const Resolved> resolved);
  void update(Time step);

  void play();
  void rewind();  // as REWINDSCENE does
  void pause();
  void stop();         // and goes back to where it began to play
  void seek(Time to);  // which may be past the end, for there is where a scene grows
  void step(int frames);

  Time playhead() const { return playhead_; }
  std::int64_t frame() const { return rate.index_at(playhead_); }
  bool playing() const { return director_.current() != 0; }
  bool rewinding() const { return playing() && rewind_speed_; }
  Playhead motion() const;  // of the picture, which runs on through a hold

  void describe_picture(DrawList& out);

  FrameRate rate{30, 1};  // of steps and snapping
  bool loops = false;

 private:
  std::shared_ptr<SceneLoad> load(const Request& request, bool open_now) override;
  void start(Time from, std::optional<double> rewind_speed);
  void send_sound();

  std::shared_ptr<const Resolved> resolved_;
  Director director_{*this};
  Overlay overlay_;
  AudioOutput audio_{AudioOutput::Mode::device};
  std::vector<VoiceId> voices_;  // that may be sounding
  std::optional<double> rewind_speed_;
  Time playhead_{};
  Time began_at_{};
};

}  // namespace flipbook::core::editor
