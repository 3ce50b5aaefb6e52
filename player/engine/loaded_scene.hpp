// All that a scene or a cutscene holds in memory.
#pragma once

#include <set>

#include "player/audio/sound.hpp"
#include "player/clips/scene_frames.hpp"
#include "player/director/scene_load.hpp"
#include "player/engine/remote_files.hpp"
#include "player/picture/picture.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

// A scene in memory, which takes the place of its file.
struct Draft {
  std::string file;
  std::shared_ptr<const Scene> scene;
};

// Each load takes a copy of these as it begins.
struct LoadSettings {
  std::string language;  // empty for the project's
  std::string hint_font;
  std::string dialogue_font;
  bool draws_dialogue = true;
  std::vector<std::string> step_types;         // the game's own
  std::optional<std::uint64_t> memory_budget;  // none for what suits the machine
  FramePolicy frames = FramePolicy::preload;
  bool offline = false;  // wait for every load, so that results repeat
  bool stand_ins = false;
  bool forgiving = false;  // play without whatever is missing or damaged, and say nothing of it
  // Each request is loaded once, and so reports its faults once. Of a sound it keeps the length.
  bool rehearses = false;
  Draft draft;
};

// Loading fills it in the background, raising `stage` as it goes; the game's thread may use what
// the stage says is known.
struct LoadedScene {
  Request request;
  LoadSettings settings;
  std::atomic<SceneLoad::Stage> stage = SceneLoad::Stage::opening;
  std::atomic<bool> cancelled = false;

  Missed missed;  // of a remote pack, which its loading waits for
  bool ducks = true;
  std::uint64_t fingerprint = 0;
  Diagnostics diagnostics;
  std::shared_ptr<const Timeline> timeline;
  std::shared_ptr<const Script> script;
  std::shared_ptr<const FontSet> fonts;
  std::vector<std::shared_ptr<const Sound>> sounds;
  std::optional<SceneFrames> frames;
  std::vector<EffectUse> effects;
  bool effects_prepared = false;  // by a renderer
  bool outdated = false;  // its pack has been replaced, so that its streams are bound to fail
  std::set<std::string> absent_parts;  // that it has warned of

  std::optional<ScriptResolver> resolver;  // for a cutscene that takes its steps from code

  // And it has no fault that keeps it from playing.
  bool is_resolved() const {
    const SceneLoad::Stage now = stage;
    return now == SceneLoad::Stage::resolved || now == SceneLoad::Stage::ready;
  }
};

using LoadedScenes = std::vector<std::shared_ptr<LoadedScene>>;

}  // namespace flipbook::core
