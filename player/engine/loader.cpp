#include "player/engine/loader.hpp"

#include <algorithm>

#include "formats/script/cast.hpp"
#include "player/engine/parts.hpp"

namespace flipbook::core {

using Stage = SceneLoad::Stage;

namespace {

// Asks for all that it names, and that its callees do, apart from those that are `seen`.
bool files_have_arrived(const FileSource& files, const ScriptStep& step, const LoadedScene& load,
                        ScriptResolver& resolver, std::set<std::string>& seen) {
  bool all = true;
  const auto ask = [&](const std::string& path) {
    all &= files.has_arrived(resolver.locale().file(path), {});
  };
  ask(portrait_of(step, resolver.project()).path);
  ask(step.voice);
  std::ranges::for_each(resolver.files_in_markup(step), ask);
  if (const auto command = make_command(step.token, Project()); command && command->sound())
    ask(command->sound()->src);
  for (const auto& track : step.tracks) {
    for (const ScriptStep& action : track.actions)
      all &= files_have_arrived(files, action, load, resolver, seen);
  }
  if (step.type != StepType::call || !seen.insert(step.name).second) return all;
  const std::string file = resolver.locale().file(cutscene_file(step.name));
  if (!files.has_arrived(file, {})) return false;
  Diagnostics ignored;  // resolving it tells of them
  if (const auto callee = read_cutscene(files, file, ignored, load.settings.step_types)) {
    for (const ScriptStep& called : callee->steps)
      all &= files_have_arrived(files, called, load, resolver, seen);
  }
  return all;
}

}  // namespace

// The game's thread's end of a load.
class Loader::Handle final : public SceneLoad {
 public:
  Handle(Loader& loader, std::shared_ptr<LoadedScene> loaded)
      : content(std::move(loaded)),
        loader_(loader),
        entry_(loader.live_.insert(loader.live_.end(), content.get())) {}

  ~Handle() override {
    loader_.live_.erase(entry_);
    content->cancelled = true;
    if (content->stage >= Stage::resolved) {
      if (content->frames) content->frames->cancel();
      std::ranges::move(content->sounds, std::back_inserter(loader_.dropped_sounds_));
    }
    loader_.dropped_.push_back(std::move(content));
  }

  Stage stage() override {
    LoadedScene& load = *content;
    if (load.settings.offline && load.stage < Stage::resolved) wait_until_resolved();
    if (const Stage now = load.stage; now != Stage::resolved) return now;
    if (!load.frames) return load.stage = Stage::ready;
    if (load.settings.offline)
      loader_.stores.executor.wait_until([&] { return load.frames->loaded(); });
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

  void wait_until_resolved() override { loader_.stores.executor.wait_until_idle(Lane::serial); }
  bool ducks() const override { return content->ducks; }
  std::shared_ptr<const Timeline> timeline() const override { return content->timeline; }
  std::shared_ptr<const Script> script() const override { return content->script; }
  std::uint64_t fingerprint() const override { return content->fingerprint; }
  Diagnostics take_diagnostics() override { return std::exchange(content->diagnostics, {}); }

  std::shared_ptr<LoadedScene> content;

 private:
  Loader& loader_;
  std::list<LoadedScene*>::iterator entry_;
};

LoadedScene& Loader::content_of(const SceneLoad& load) {
  return *static_cast<const Handle&>(load).content;
}

std::shared_ptr<SceneLoad> Loader::load(const Request& request, bool open_now) {
  for (auto [known, end] = kept_.equal_range(request.target.path); known != end; ++known) {
    if (content_of(*known->second).request == request) return known->second;
  }
  const auto load = std::make_shared<LoadedScene>(request, settings);
  const auto loading = std::make_shared<Loading>(stores, load, std::exchange(dropped_, {}));
  if (open_now) loading->open();
  go_on_with(loading);
  auto handle = std::make_shared<Handle>(*this, load);
  if (settings.rehearses) kept_.emplace(request.target.path, handle);
  return handle;
}

void Loader::go_on_with(std::shared_ptr<Loading> loading) {
  stores.executor.repeat(Lane::serial, [this, loading = std::move(loading)] {
    if (loading->go_on()) return true;
    if (loading->waits()) waiting_.push_back(loading);
    return false;
  });
}

void Loader::fetch_ahead() {
  if (!stores.remote) return;
  for (LoadedScene* load : resolved()) load->frames->fetch_ahead();
  std::erase_if(waiting_, [&](const std::shared_ptr<Loading>& loading) {
    if (!loading->stop_waiting()) return false;
    go_on_with(loading);
    return true;
  });
}

bool Loader::can_resolve(const Request& request) {
  if (!stores.remote) return true;
  const auto trial = std::make_shared<LoadedScene>(request, settings);
  trial->settings.frames = FramePolicy::none;
  for (Loading loading(stores, trial, {}); loading.go_on();) {
  }
  return trial->missed.empty();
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
  std::set<std::string> seen;
  if (!files_have_arrived(*stores.files, *step, load, *load.resolver, seen)) {
    diagnostics.errors.push_back(not_arrived(name));
    return nullptr;
  }
  auto instruction = load.resolver->resolve(std::move(*step), *load.script);
  diagnostics.take(load.resolver->diagnostics);
  if (!instruction) return nullptr;
  add_markup_fonts(*stores.files, load.resolver->locale(), load.resolver->take_markup_fonts(),
                   load.fonts, diagnostics);
  warn_of_absent_parts(
      load, instruction->brings ? instruction->brings->by_index : Instructions{instruction.get()},
      diagnostics);

  const std::vector<Sequence>& sequences = load.resolver->sequences();
  while (load.frames && load.frames->size() < sequences.size()) {
    load.frames->add(sequences[load.frames->size()]);
    stores.executor.wait_until([&] { return load.frames->loaded(); });
    for (Error error : load.frames->load_errors()) {
      error.minor = true;
      diagnostics.errors.push_back(std::move(error));
    }
  }
  return diagnostics.can_play() ? instruction : nullptr;
}

void Loader::forget(std::span<const std::string> paths) {
  for (const std::string& path : paths) stores.sounds.forget(path);
  stores.executor.post(Lane::serial, [this, all = std::vector(paths.begin(), paths.end())] {
    stores.fonts = {};
    for (const std::string& path : all) stores.scheduler.forget(path);
  });
}

void Loader::recover_memory() {
  if (settings.frames == FramePolicy::none) return;
  for (LoadedScene* load : resolved()) load->frames->recover();
}

void Loader::free_dropped() {
  stores.scheduler.discard(std::exchange(dropped_sounds_, {}));
  if (dropped_.empty()) return;
  auto free_one = [scenes = std::exchange(dropped_, {}), litter = Litter()]() mutable {
    if (litter.empty()) litter = take_apart(std::move(scenes));
    if (!litter.empty()) litter.pop_back();
    return !litter.empty();
  };
  stores.executor.repeat(Lane::serial, std::move(free_one));
}

}  // namespace flipbook::core
