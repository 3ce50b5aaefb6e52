// A whole player: the director joined to loading, frames, text and sound. The public API is a thin
// layer over it, and the offscreen tools use it directly.
#pragma once

#include "player/audio/audio_output.hpp"
#include "player/director/overlay.hpp"
#include "player/engine/loader.hpp"
#include "player/engine/targets.hpp"
#include "player/picture/composer.hpp"
#include "player/scenery/backstage.hpp"
#include "player/scenery/dialogue_box.hpp"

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
  auto direct(Change change) {
    if constexpr (std::is_void_v<decltype(change(director_))>) {
      change(director_);
      follow();
    } else {
      auto result = change(director_);
      follow();
      return result;
    }
  }
  const Director& director() const { return director_; }

  Result<Target> find(std::string_view name) const { return find_target(*files_, name); }
  Status fire(std::string_view token);
  Status update(Time step, Time unscaled);
  std::optional<Event> poll();
  void report(const Error& error);  // as an event of the scene that is showing

  // These move neither sound nor frames, so a step's callback may change a flag.
  void set_flag(const std::string& name, const std::optional<FlagValue>& value) {
    director_.set_flag(name, value);
  }
  GameWorld& world() { return director_.world; }
  // A cutscene is about to start from where the last left off, which the game has yet to hear.
  bool game_is_behind() const;
  int option_at(Vec2 pixel) const;  // of the last picture

  void register_step(const std::string& name, std::shared_ptr<OwnStepType> type);
  Status run_step(std::string_view json);
  Status load_triggers();
  Result<std::string> save() const;
  Status restore(std::string_view snapshot);

  void set_language(std::string language);
  void set_memory_budget(std::optional<std::uint64_t> bytes) {
    loader_.settings.memory_budget = bytes;
  }
  void set_skip_style(SkipStyle style);
  void set_cutscene_look(CutsceneLook look);
  void forget(const std::string& path) { loader_.forget(path); }

  // Each is valid until the next call to the engine.
  const DrawList& draw_list();
  const Picture& picture(Size target);
  // For a renderer, at each draw: has it prepare the effects of what is loaded or loading, which
  // then waits for that. `prepare` returns whether it had work to do.
  void prepare_effects(const std::function<bool(const EffectUse&)>& prepare);

  double load_progress() const;  // 0 to 1
  std::uint64_t late_frames() const { return late_frames_; }
  const Tally& resident_bytes() const { return loader_.ledger().resident; }
  AudioOutput* audio() { return audio_ ? &*audio_ : nullptr; }

  bool captions = true;

 private:
  void follow(Time step = {});
  void follow_sound();
  void follow_frames();
  LoadedScene* shown_scene() const;
  LoadedScene* shown_script() const;
  Playhead shown_playhead() const;
  void draw_backstage(const ScriptRunner& runner);

  std::shared_ptr<const FileSource> files_;
  Loader loader_;
  Director director_{loader_};
  std::optional<AudioOutput> audio_;

  Pacer pacer_;
  bool drawn_ = false;  // by a renderer, since the last update

  Overlay overlay_;
  CutsceneLook look_;
  Backstage backstage_;
  DialogueBox dialogue_box_;
  DrawList draw_list_;
  DrawList behind_;  // a cutscene's part of it, under its scene
  StageFit fit_;     // of the last picture
  Composer composer_;
  Picture nothing_;
  std::uint64_t late_frames_ = 0;
};

}  // namespace flipbook::core
