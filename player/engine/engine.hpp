// A whole player: the director joined to loading, frames, text and sound. Games drive it through
// the C functions, and the tools directly.
#pragma once

#include "player/audio/audio_output.hpp"
#include "player/director/overlay.hpp"
#include "player/engine/loader.hpp"
#include "player/engine/targets.hpp"
#include "player/gl/renderer.hpp"
#include "player/picture/composer.hpp"
#include "player/scenery/backstage.hpp"
#include "player/scenery/dialogue_box.hpp"

namespace flipbook::core {

// What an update may spend on background work when there are no threads.
inline constexpr auto work_per_update = std::chrono::milliseconds(4);

struct EngineOptions {
  std::shared_ptr<const FileSource> files;
  LoadSettings load;
  int threads = 0;                         // see Executor
  std::optional<AudioOutput::Mode> audio;  // none for silence
  int sample_rate = 48'000;
  std::shared_ptr<const RemoteFiles> remote;     // what holds `files`, if they download
  std::shared_ptr<const FileSource> font_files;  // see LateFonts
};

enum class Phase { idle, loading, playing, holding };

class Engine {
 public:
  explicit Engine(EngineOptions options);
  ~Engine() { executor_.close(); }

  // ---- engine.cpp: time, and what follows the director
  Status update(Time step, Time unscaled);
  void finish_loading();  // waits until all that is loading has been read, and updates by nothing
  std::optional<Event> poll() { return director_->events.poll(); }
  // Changes the director, then has sound and frames follow it.
  template <class Change>
  auto direct(Change change) {
    if constexpr (std::is_void_v<decltype(change(*director_))>) {
      change(*director_);
      follow();
    } else {
      auto result = change(*director_);
      follow();
      return result;
    }
  }
  const Director& director() const { return *director_; }
  void start_afresh() { director_.emplace(loader_); }  // as if nothing had played

  Phase phase() const;
  double load_progress() const;  // 0 to 1
  bool buffering() const;
  bool has_work() const { return has_worked_ || executor_.has_work(); }
  std::uint64_t late_frames() const { return late_frames_; }
  const Tally& resident_bytes() const { return loader_.stores.scheduler.ledger.resident; }
  LoadedScene* shown_scene() const;
  LoadedScene& owner_of(const SpriteItem& sprite) const {  // one of the last draw list
    return *(sprite.viewer == script_viewer ? shown_script() : shown_scene());
  }

  Status set_volume(Bus bus, double volume);
  void set_silent(bool silent);  // cuts all that sounds, and starts nothing meanwhile
  Status pull_audio(std::span<float> interleaved);            // from any one thread
  bool revise_audio(std::size_t queued, std::size_t delay) {  // from that thread
    return audio_ && audio_->revise(queued, delay);
  }
  LoadedSound load_sound(const std::string& path) {
    return loader_.stores.sounds.load(locale().file(path));
  }

  // ---- engine_controls.cpp: what a game asks for, and when it may
  const FileSource& files() const { return *loader_.stores.files; }
  Status open_root() const;
  Result<Target> find(std::string_view name) const;
  Result<PlaybackId> play(Request request);
  Status fire(std::string_view token);
  Status seek(Time position);
  Status step_frames(int count);
  Status replay(Time position);
  Status set_fast_forward(int factor);
  Status set_auto_advance(std::optional<Time> delay);  // none for off
  Result<std::vector<WordedLine>> backlog() const;     // it reads the cast and the strings
  // Frames and sounds in memory are kept, except those in the `changed` files and folders, or in a
  // pack that has been replaced.
  void reload(std::span<const std::string> changed = {});
  void set_draft(Draft draft);  // what plays is reloaded, and keeps all that it has in memory
  void set_language(const std::string& language);
  void set_skip_style(SkipStyle style);
  void set_cutscene_look(CutsceneLook look);
  void set_memory_budget(std::optional<std::uint64_t> bytes) {
    loader_.settings.memory_budget = bytes;
  }

  // These move neither sound nor frames, so a step's callback may change a flag.
  void set_flag(const std::string& name, const std::optional<FlagValue>& value) {
    director_->set_flag(name, value);
  }
  GameWorld& world() { return director_->world; }
  // A cutscene may be about to start from where the last left off, which the game has yet to hear.
  // Its actors and camera are then out of date, and are not taken: the first gives null.
  ActorState* actor_to_set(std::string_view name);
  void set_camera(const CameraState& camera);
  void set_mark(std::string_view name, Vec3 at);

  Status register_step(const std::string& name, std::shared_ptr<OwnStepType> type);
  Status run_step(std::string_view json);
  Status load_triggers();
  Status tell_triggers(const std::function<void(TriggerBoard&, const Flags&)>& news);
  Result<std::string> save() const;
  Status restore(std::string_view snapshot);

  // ---- engine_locale.cpp
  const Locale& locale() const;                        // valid until the next reload
  bool knows_locale() const { return knows_locale_; }  // else that awaits a remote pack

  // ---- engine_picture.cpp. Each result is valid until the next call to the engine.
  const DrawList& draw_list();
  const DrawList& last_draw_list() const { return draw_list_; }
  const Picture& picture(Size target, Grouping grouping = Grouping::exact);
  bool has_current_frames() const;  // none of the picture's is late
  // Has the renderer prepare the effects of what is loaded or loading, which then waits for that.
  void prepare_effects(GlRenderer& renderer, const RenderTarget& target);
  Status draw(GlRenderer& renderer, const RenderTarget& target);  // each error is an event once
  int option_at(Vec2 pixel) const;                                // of the last picture

  bool captions = true;
  bool reduced_flashing = false;

 private:
  Attempt attempt() const { return Attempt(loader_.stores.remote.get()); }
  void load_again(std::span<const std::string> changed = {});
  bool stand_in_has_arrived(SoundSpec& sound) const;  // which it gives the sound
  void change_over_sounds();
  void report(Diagnostics found);
  void report_once(const Error& error);  // that each picture would have
  bool game_is_behind() const;
  void follow(Time step = {});
  void follow_sound();
  void follow_frames();
  void aim_frames();
  LoadedScene* shown_script() const;
  void fill_draw_list();
  void draw_backstage(const ScriptRunner& runner);

  Executor executor_;
  Loader loader_;
  std::optional<Director> director_;  // always there
  const bool is_pulled_;
  std::optional<AudioOutput> audio_;
  bool silent_ = false;
  bool has_worked_ = false;  // in the last update, so that the next has something to take in
  mutable Locale locale_;
  mutable bool knows_locale_ = false;
  bool sounds_may_change_ = false;  // one that plays may not be of the language

  Pacer pacer_;
  Outlook outlook_;  // scratch
  // By a renderer, since the last update. A page starts to load before its first frame.
  bool drawn_ = is_webgl;
  std::set<std::string> draw_errors_;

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
