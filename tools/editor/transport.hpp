// The playhead, in an engine that always has the scene up: playing, or paused and silent.
#pragma once

#include "player/engine/engine.hpp"
#include "tools/editor/resolved.hpp"

namespace flipbook::core::editor {

class Transport {
 public:
  Transport(std::shared_ptr<const FileSource> files, std::uint64_t memory_budget);

  // What is missing or damaged is left out; it is for `check` to say so.
  std::shared_ptr<const Resolved> set_scene(const Draft& draft, const std::string& language);
  void update(Time step);

  void play();
  void rewind();  // as REWINDSCENE does
  void pause();
  void stop();         // and goes back to where it began to play
  void seek(Time to);  // which may be past the end, for there is where a scene grows
  void step(int frames);

  Time playhead() const { return playhead_; }
  std::int64_t frame() const { return rate.index_at(playhead_); }
  bool playing() const { return !engine.director().paused; }
  bool rewinding() const { return playing() && rewind_speed_; }

  Engine engine;
  FrameRate rate{30, 1};  // of steps and snapping
  bool loops = false;

 private:
  const Timeline& timeline() const { return *engine.director().shown_timeline(); }
  void cue_up(Time at, bool plays, std::optional<double> rewind_speed = {});

  std::string file_;
  std::optional<double> rewind_speed_;
  Time playhead_{};
  Time began_at_{};
};

}  // namespace flipbook::core::editor
