// Brings scenes and cutscenes into memory, off the game's thread.
#pragma once

#include <ranges>

#include "formats/base/limits.hpp"
#include "player/director/scene_load.hpp"
#include "player/engine/scene_frames.hpp"
#include "player/engine/sound_bank.hpp"
#include "player/picture/picture.hpp"
#include "player/platform/task_thread.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

// Each load takes a copy of these as it begins.
struct LoadSettings {
  std::string language;  // empty for the project's
  std::string hint_font;
  std::string dialogue_font;
  std::vector<std::string> step_types;         // the game's own
  std::optional<std::uint64_t> memory_budget;  // none for what suits the machine
  FramePolicy frames = FramePolicy::preload;
  bool offline = false;  // wait for every load, so that results repeat
  bool stand_ins = false;
};

// All that a scene or a cutscene holds in memory. The loading thread fills it, raising `stage` as
// it goes; the game's thread may use what the stage says is known.
struct LoadedScene {
  Request request;
  LoadSettings settings;
  std::atomic<SceneLoad::Stage> stage = SceneLoad::Stage::opening;
  std::atomic<bool> cancelled = false;

  std::optional<Scene> scene;        // as written; dropped once it is resolved
  std::optional<Cutscene> cutscene;  // likewise
  bool ducks = true;
  std::uint64_t fingerprint = 0;
  Diagnostics diagnostics;
  std::shared_ptr<const Timeline> timeline;
  std::shared_ptr<const Script> script;
  std::shared_ptr<const FontSet> fonts;
  std::vector<std::shared_ptr<const Sound>> sounds;
  std::optional<SceneFrames> frames;
  bool settled = false;
  std::vector<EffectUse> effects;
  bool effects_prepared = false;  // by a renderer

  // For a cutscene that takes its steps from code. The pictures follow the timeline's sequences.
  std::optional<ScriptResolver> resolver;
  HeldFrames late_pictures;
};

class Loader final : public SceneLoader {
 public:
  Loader(std::shared_ptr<const FileSource> files, int threads, LoadSettings initial);

  std::shared_ptr<SceneLoad> load(const Request& request, bool open_now) override;
  static LoadedScene& content_of(const SceneLoad& load);  // one that `load` gave

  // One more step for a cutscene that takes them from code. It reads what the step names, here.
  std::shared_ptr<const Instruction> load_step(LoadedScene& load, std::string_view json,
                                               Diagnostics& diagnostics);

  void forget(const std::string& path);  // see FrameIndex::forget

  // Freeing gigabytes takes longer than a frame, so the loading thread does it.
  void dispose(std::shared_ptr<void> memory);
  // Disposes of the scenes that were dropped. Until then their sounds can still be found, and a
  // new load takes over the frames that it has in common with them.
  void dispose_dropped();

  // Those that are past resolving, with no fault that keeps them from playing. The oldest is first.
  auto resolved() const {
    return live_ | std::views::filter([](const LoadedScene* load) {
             const SceneLoad::Stage stage = load->stage;
             return stage == SceneLoad::Stage::resolved || stage == SceneLoad::Stage::ready;
           });
  }

  DecodePool& pool() { return pool_; }
  const Ledger& ledger() const { return pool_.ledger(); }
  SoundBank& sounds() { return sounds_; }

  LoadSettings settings;
  bool waits_for_effects = false;  // a load is not ready until a renderer has prepared them

 private:
  class Handle;
  using Scenes = std::vector<std::shared_ptr<LoadedScene>>;

  void open(LoadedScene& load) const;
  void resolve(LoadedScene& load);
  std::shared_ptr<const Timeline> timeline_of(LoadedScene& load, const ResolveContext& context);
  void load_frames(LoadedScene& load, Scenes& dropped);
  void run(LoadedScene& load, Scenes& dropped);
  void check_frame_files(LoadedScene& load) const;

  // In order of dependence: the thread goes first, and the pool's ledger last.
  std::shared_ptr<const FileSource> files_;
  DecodePool pool_;
  FrameIndex index_{pool_.ledger()};  // the loading thread's
  SoundBank sounds_{files_};
  std::vector<LoadedScene*> live_;  // that have a handle
  Scenes dropped_;
  std::vector<std::shared_ptr<const Sound>> dropped_sounds_;
  TaskThread thread_;
};

}  // namespace flipbook::core
