#include "player/engine/loader.hpp"

#include <algorithm>

#include "player/cutscene/fingerprint.hpp"
#include "player/director/playback.hpp"
#include "player/engine/targets.hpp"
#include "player/platform/machine_memory.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core {

using Stage = SceneLoad::Stage;

namespace {

void move_diagnostics(Diagnostics& from, Diagnostics& to) {
  std::ranges::move(std::exchange(from.errors, {}), std::back_inserter(to.errors));
  std::ranges::move(std::exchange(from.warnings, {}), std::back_inserter(to.warnings));
}

std::vector<EffectUse> effects_of(const Timeline& timeline, const Request& request) {
  const auto over_stage =
      timeline.background.a == 255 ? std::nullopt : std::optional(Blend::normal);
  std::vector<EffectUse> uses;
  for (const TimelineLayer& layer : timeline.layers) {
    const auto* sprite = std::get_if<SpriteLayer>(&layer.content);
    if (sprite && sprite->effect.preset) uses.push_back({sprite->effect.preset, sprite->blend});
    if (const auto* fx = std::get_if<FxLayer>(&layer.content))
      uses.push_back({fx->effect.preset, over_stage});
  }
  if (request.rewind_speed) uses.push_back({rewind_preset(), over_stage});
  return uses;
}

}  // namespace

// The game's thread's end of a load.
class Loader::Handle final : public SceneLoad {
 public:
  Handle(Loader& loader, std::shared_ptr<LoadedScene> loaded)
      : content(std::move(loaded)), loader_(loader) {
    loader_.live_.push_back(content.get());
  }

  ~Handle() override {
    std::erase(loader_.live_, content.get());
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
    if (load.script || load.frames->load_errors().empty()) {
      if (loader_.waits_for_effects && !load.effects.empty() && !load.effects_prepared)
        return Stage::resolved;
      std::ranges::copy(load.frames->load_errors(), std::back_inserter(load.diagnostics.errors));
      return load.stage = Stage::ready;
    }
    load.diagnostics.errors.push_back(load.frames->load_errors()[0]);
    load.frames->cancel();
    return load.stage = Stage::failed;
  }

  void wait_until_resolved() override { loader_.thread_.wait_until_idle(); }
  bool ducks() const override { return content->ducks; }
  std::shared_ptr<const Timeline> timeline() const override { return content->timeline; }
  std::shared_ptr<const Script> script() const override { return content->script; }
  std::uint64_t fingerprint() const override { return content->fingerprint; }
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
  if (target.kind != Target::Kind::clip) {
    auto json =
        target.is_text() ? parse_json(target.json, target.path) : read_json(*files_, target.path);
    if (json) load.fingerprint = fingerprint_of(format_json_line(*json));
    if (!json) {
      load.diagnostics.errors.push_back(json.error());
    } else if (target.is_cutscene()) {
      load.cutscene =
          read_cutscene(std::move(*json), target.path, load.diagnostics, load.settings.step_types);
    } else {
      load.scene = read_scene(std::move(*json), target.path, load.diagnostics);
    }
  }
  load.ducks = !load.scene || load.scene->duck;
  load.stage = Stage::opened;
}

// Null when the target's own file could not be read.
std::shared_ptr<const Timeline> Loader::timeline_of(LoadedScene& load,
                                                    const ResolveContext& context) {
  const Target& target = load.request.target;
  if (load.cutscene) {
    ScriptResolver& resolver = load.resolver.emplace(context, target.path);
    load.script = resolver.resolve(std::move(*load.cutscene), target.id(), load.settings.stand_ins);
    move_diagnostics(resolver.diagnostics, load.diagnostics);
    if (!load.request.open_ended) load.resolver.reset();
    return {load.script, &load.script->timeline};
  }
  std::optional<Timeline> timeline;
  if (load.scene) {
    timeline = resolve_scene(*load.scene, target.path, context, load.diagnostics);
  } else if (target.kind == Target::Kind::scene && !target.is_text()) {
    check_presets_of_invalid_scene(context.files, target.path, load.diagnostics);
  }
  if (target.kind == Target::Kind::clip)
    timeline = resolve_clip(target.path, context, load.diagnostics);
  if (!timeline) return nullptr;
  timeline->id = target.id();
  if (timeline->is_clip) load.fingerprint = fingerprint_of(format_ms(timeline->duration));
  return std::make_shared<const Timeline>(std::move(*timeline));
}

void Loader::resolve(LoadedScene& load) {
  const Target& target = load.request.target;
  Diagnostics& diagnostics = load.diagnostics;
  const Project project = read_project(*files_, diagnostics).value_or(Project());
  const auto sound_length = [this, &load](const std::string& path) -> Result<Time> {
    const auto sound = sounds_.load(path);
    if (!sound) return sound.error();
    return load.sounds.emplace_back(*sound)->length();
  };
  const auto timeline = timeline_of(load, {*files_, project, load.settings.language, sound_length});
  load.scene.reset();
  load.cutscene.reset();
  if (!timeline) {
    for (Error& error : diagnostics.errors) {
      const bool is_own_file = error.file == target.path && error.place.empty();
      if (error.code == ErrorCode::not_found && is_own_file && !target.is_text())
        error = target_not_found(*files_, target);
    }
    return;
  }

  std::vector<std::string> paths = timeline->fonts;
  paths.insert(paths.end(), {load.settings.hint_font, load.settings.dialogue_font});
  if (const auto fonts = load_fonts(*files_, paths, project.fonts)) {
    load.fonts = *fonts;
    for (const Error& warning : load.fonts->warnings()) diagnostics.warnings.push_back(warning);
  } else {
    load.fonts = std::make_shared<const FontSet>();
    diagnostics.errors.push_back(fonts.error());
  }
  load.effects = effects_of(*timeline, load.request);
  load.timeline = timeline;
}

std::shared_ptr<const Instruction> Loader::load_step(LoadedScene& load, std::string_view json,
                                                     Diagnostics& diagnostics) {
  const std::string& name = load.request.target.path;
  auto parsed = parse_json(json, name);
  if (!parsed) {
    diagnostics.errors.push_back(parsed.error());
    return nullptr;
  }
  auto step =
      read_step(std::move(*parsed), load.script->source, name, diagnostics, settings.step_types);
  if (!step) return nullptr;
  auto instruction = load.resolver->resolve(std::move(*step));
  move_diagnostics(load.resolver->diagnostics, diagnostics);

  const std::size_t known = load.timeline->sequences.size() + load.late_pictures.size();
  HeldFrames added;
  for (const Sequence& image : std::span(load.resolver->sequences()).subspan(known))
    added.push_back(std::make_shared<HeldFrame>(image.files[0], image.size, pool_.ledger()));
  load.late_pictures.insert(load.late_pictures.end(), added.begin(), added.end());
  if (!diagnostics.can_play()) return nullptr;
  if (!added.empty() && load.frames) {
    const auto preload = std::make_shared<Preload>(std::move(added), Preload::OnError::go_on);
    pool_.add(preload, /*urgent=*/true);
    pool_.wait_until([&] { return preload->finished(); });
    std::ranges::copy(preload->errors(), std::back_inserter(diagnostics.errors));
  }
  return instruction;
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
  const std::optional<std::uint64_t> budget = load.settings.memory_budget;
  if (!load.script) {
    load.frames.emplace(load.timeline, load.settings.frames,
                        budget ? *budget : default_memory_budget(ledger().resident.now()),
                        first_playhead(*load.timeline, load.request), pool_, index_);
    return;
  }
  std::uint64_t bytes = 0;
  for (const Sequence& clip : load.timeline->sequences)
    bytes += frame_bytes(clip.size) * clip.files.size();
  if (bytes > std::max(budget.value_or(0), red_ram_bytes)) {
    return load.diagnostics.errors.push_back(
        {ErrorCode::limit, load.request.target.path, "",
         "its portraits and stand-ins are past the limit of 3 GiB; play long footage as a scene"});
  }
  load.frames.emplace(load.timeline, pool_, index_);
}

void Loader::run(LoadedScene& load, Scenes& dropped) {
  try {
    if (load.cancelled) return;
    if (load.stage == Stage::opening) open(load);
    resolve(load);
    if (load.cancelled) return;
    if (load.diagnostics.can_play() && load.settings.frames == FramePolicy::none) {
      check_frame_files(load);
    } else if (load.diagnostics.can_play()) {
      load_frames(load, dropped);
    }
  } catch (const std::exception& failure) {  // no memory, or no more threads
    load.diagnostics.errors.push_back(
        {ErrorCode::limit, load.request.target.path, "",
         std::string("the system ran short while loading it: ") + failure.what()});
  }
  load.stage = load.diagnostics.can_play() ? Stage::resolved : Stage::failed;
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
