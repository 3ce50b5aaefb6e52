#include "player/api/loader.hpp"

#include <algorithm>

#include "player/api/targets.hpp"
#include "player/director/playback.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core {

using Stage = SceneLoad::Stage;

// The game's thread's end of a load.
class Loader::Handle final : public SceneLoad {
 public:
  Handle(Loader& loader, std::shared_ptr<LoadedScene> loaded)
      : content(std::move(loaded)), loader_(loader) {}

  ~Handle() override {
    content->cancelled = true;
    if (content->stage >= Stage::resolved) {
      if (content->frames) content->frames->cancel();
      std::ranges::move(content->sounds, std::back_inserter(loader_.dropped_sounds_));
    }
    loader_.dropped_.push_back(std::move(content));
  }

  Stage stage() override {
    LoadedScene& load = *content;
    if (load.settings.offline && load.stage < Stage::resolved) loader_.thread_.wait_until_idle();
    if (const Stage now = load.stage; now != Stage::resolved) return now;
    if (!load.frames) return load.stage = Stage::ready;
    if (load.settings.offline) loader_.pool_.wait_until([&] { return load.frames->loaded(); });
    if (!load.frames->loaded()) return Stage::resolved;
    if (!load.frames->load_error()) return load.stage = Stage::ready;
    load.diagnostics.errors.push_back(*load.frames->load_error());
    load.frames->cancel();
    return load.stage = Stage::failed;
  }

  bool ducks() const override { return content->ducks; }
  std::shared_ptr<const Timeline> timeline() const override { return content->timeline; }
  Diagnostics take_diagnostics() override { return std::exchange(content->diagnostics, {}); }

  std::shared_ptr<LoadedScene> content;

 private:
  Loader& loader_;
};

Loader::Loader(std::shared_ptr<const FileSource> files, int threads, LoadSettings initial)
    : settings(std::move(initial)), files_(std::move(files)), pool_(*files_, threads) {}

LoadedScene& Loader::content_of(const SceneLoad& load) {
  return *static_cast<const Handle&>(load).content;
}

std::shared_ptr<SceneLoad> Loader::load(const Request& request, bool open_now) {
  const auto load = std::make_shared<LoadedScene>();
  load->request = request;
  load->settings = settings;
  if (open_now) open(*load);
  thread_.post(
      [this, load, dropped = std::exchange(dropped_, {})]() mutable { run(*load, dropped); });
  return std::make_shared<Handle>(*this, load);
}

void Loader::open(LoadedScene& load) const {
  const Target& target = load.request.target;
  std::vector<Error>& errors = load.diagnostics.errors;
  if (target.kind == Target::Kind::scene) {
    load.scene = read_scene(*files_, target.path, load.diagnostics);
  } else if (target.kind == Target::Kind::scene_text) {
    if (auto json = parse_json(target.json, target.path)) {
      load.scene = read_scene(std::move(*json), target.path, load.diagnostics);
    } else {
      errors.push_back(json.error());
    }
  } else if (target.kind == Target::Kind::cutscene) {
    errors.push_back({files_->size(target.path) ? ErrorCode::unsupported : ErrorCode::not_found,
                      target.path, "",
                      "this version of Flipbook plays scenes and clips, but no cutscenes"});
  }
  load.ducks = !load.scene || load.scene->duck;
  load.stage = Stage::opened;
}

void Loader::resolve(LoadedScene& load) {
  const Target& target = load.request.target;
  Diagnostics& diagnostics = load.diagnostics;
  const Project project = read_project(*files_, diagnostics).value_or(Project());
  const auto sound_length = [&](const std::string& path) -> Result<Time> {
    const auto sound = sounds_.load(path);
    if (!sound) return sound.error();
    return load.sounds.emplace_back(*sound)->length();
  };
  const ResolveContext context{*files_, project, load.settings.language, sound_length};
  std::optional<Timeline> timeline;
  if (load.scene) timeline = resolve_scene(*load.scene, target.path, context, diagnostics);
  if (target.kind == Target::Kind::clip) timeline = resolve_clip(target.path, context, diagnostics);
  load.scene.reset();
  if (!timeline) {
    for (Error& error : diagnostics.errors) {
      if (error.code == ErrorCode::not_found && error.file == target.path)
        error = target_not_found(*files_, target);
    }
    return;
  }

  timeline->id = target.id();
  timeline->fonts.push_back(load.settings.hint_font);
  if (const auto fonts = load_fonts(*files_, timeline->fonts, project.fonts)) {
    load.fonts = *fonts;
  } else {
    diagnostics.errors.push_back(fonts.error());
  }
  load.timeline = std::make_shared<const Timeline>(std::move(*timeline));
}

// Without decoding, this finds the scenes that would fail to preload for want of a file.
void Loader::check_frame_files(LoadedScene& load) const {
  for (const Sequence& clip : load.timeline->sequences) {
    if (clip.stream) continue;
    for (const std::string& file : clip.files) {
      if (const auto size = files_->size(file); !size)
        return load.diagnostics.errors.push_back(size.error());
    }
  }
}

void Loader::load_frames(LoadedScene& load, Scenes& dropped) {
  // What is not inherited goes first, so that it does not count against the budget.
  HeldFrames inherited;
  for (const Sequence& clip : load.timeline->sequences) {
    for (const std::string& file : clip.files) inherited.push_back(index_.find(file, clip.size));
  }
  dropped.clear();
  index_.drop_released();
  load.frames.emplace(load.timeline, load.settings.frames, load.settings.memory_budget,
                      first_playhead(*load.timeline, load.request), pool_, index_);
}

void Loader::run(LoadedScene& load, Scenes& dropped) {
  std::vector<Error>& errors = load.diagnostics.errors;
  try {
    if (load.cancelled) return;
    if (load.stage == Stage::opening) open(load);
    resolve(load);
    if (load.cancelled) return;
    if (errors.empty() && load.settings.frames == FramePolicy::none) {
      check_frame_files(load);
    } else if (errors.empty()) {
      load_frames(load, dropped);
    }
  } catch (const std::exception& failure) {  // no memory, or no more threads
    errors.push_back({ErrorCode::limit, load.request.target.path, "",
                      std::string("the system ran short while loading it: ") + failure.what()});
  }
  load.stage = errors.empty() ? Stage::resolved : Stage::failed;
}

void Loader::forget(const std::string& path) {
  sounds_.forget(path);
  thread_.post([this, path] { index_.forget(path); });
}

void Loader::dispose(std::shared_ptr<void> memory) {
  thread_.post([memory = std::move(memory)] {});
}

void Loader::dispose_dropped() {
  if (dropped_.empty() && dropped_sounds_.empty()) return;
  thread_.post(
      [scenes = std::exchange(dropped_, {}), sounds = std::exchange(dropped_sounds_, {})] {});
}

}  // namespace flipbook::core
