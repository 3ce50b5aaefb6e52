// A whole player: the director joined to loading, frames, text and sound. The public API is a thin
// layer over it, and the offscreen tools use it directly.
#pragma once

#include "player/api/loader.hpp"
#include "player/api/targets.hpp"
#include "player/audio/audio_output.hpp"
#include "player/director/overlay.hpp"
#include "player/picture/composer.hpp"

namespace flipbook::core {

struct EngineOptions {
  std::shared_ptr<const FileSource> files;
  LoadSettings load;
  int threads = 0;                         // that decode; 0 for one a core
  std::optional<AudioOutput::Mode> audio;  // none for silence
  int sample_rate = 48'000;
};

class Engine {
 public:
  explicit Engine(EngineOptions options);

  // Changes the director, then has sound and frames follow it.
  template <class Change>
  void direct(Change change) {
    change(director_);
    follow();
  }
  const Director& director() const { return director_; }

  Result<Target> find(std::string_view name) const { return find_target(*files_, name); }
  Status fire(std::string_view token);
  Status update(Time step, Time unscaled);
  std::optional<Event> poll();
  void report(const Error& error);  // as an event of the scene that is showing

  void set_language(std::string language);
  void set_memory_budget(std::uint64_t bytes) { loader_.settings.memory_budget = bytes; }
  void set_skip_style(SkipStyle style);
  void forget(const std::string& path) { loader_.forget(path); }

  // Each is valid until the next call to the engine.
  const DrawList& draw_list();
  const Picture& picture(Size target);

  double load_progress() const;  // 0 to 1
  std::uint64_t late_frames() const { return late_frames_; }
  const Tally& resident_bytes() const { return loader_.ledger().resident; }
  AudioOutput* audio() { return audio_ ? &*audio_ : nullptr; }

  bool captions = true;

 private:
  void follow();
  void follow_sound();
  void follow_frames();
  LoadedScene* shown_scene() const;
  Playhead shown_playhead() const;

  std::shared_ptr<const FileSource> files_;
  Loader loader_;
  Director director_{loader_};
  std::optional<AudioOutput> audio_;
  std::size_t polled_ = 0;  // of the director's events

  Overlay overlay_;
  DrawList draw_list_;
  Composer composer_;
  Picture nothing_;
  std::uint64_t late_frames_ = 0;
};

}  // namespace flipbook::core
