#include "player/engine/engine.hpp"

namespace flipbook::core {

Engine::Engine(EngineOptions options)
    : files_(options.files), loader_(options.files, options.threads, std::move(options.load)) {
  if (options.audio) audio_.emplace(*options.audio, options.sample_rate);
}

Status Engine::fire(std::string_view token) {
  auto command = make_command(token, Project());
  if (!command) return Error{ErrorCode::usage, "", "", command.error().message};
  std::shared_ptr<const Sound> held;  // until the mixer has it
  if (const SoundSpec* spec = command->sound(); spec && audio_) {
    const auto sound = loader_.sounds().load(spec->src);
    if (!sound) return sound.error();
    held = *sound;
  }
  director_.fire(std::make_shared<const Command>(std::move(*command)));
  follow();
  return {};
}

Status Engine::update(Time step, Time unscaled) {
  if (step < Time::zero() || unscaled < Time::zero()) {
    return Error{ErrorCode::usage, "", "", "a step cannot be negative; to go back, seek or rewind"};
  }
  if (step > max_step || unscaled > max_step) {
    return Error{ErrorCode::limit, "", "", "a step is longer than the limit of 30 days"};
  }
  // A chain does not wait, since a gap would be worse than a slow frame.
  loader_.waits_for_effects =
      std::exchange(drawn_, false) && !loader_.settings.offline && !director_.playing();
  director_.update(step, unscaled);
  loader_.waits_for_effects = false;
  // One that is loaded ahead must not keep the game short of memory until its turn.
  for (LoadedScene* load : loader_.resolved()) {
    if (load->frames) load->frames->recover();
  }
  follow(step);
  loader_.dispose_dropped();
  if (audio_) {
    audio_->sync(director_.clock(), director_.paused);
    if (auto warning = audio_->take_warning())
      director_.notify(EventKind::warning, std::move(*warning));
  }
  return {};
}

std::optional<Event> Engine::poll() {
  return director_.events.poll();
}

void Engine::report(const Error& error) {
  director_.notify(EventKind::error, error);
}

bool Engine::game_is_behind() const {
  return director_.locked() &&
         std::ranges::any_of(director_.events.unpolled(),
                             [](const Event& event) { return event.stage != nullptr; });
}

void Engine::register_step(const std::string& name, std::shared_ptr<OwnStepType> type) {
  director_.own_types[name] = std::move(type);
  loader_.settings.step_types.push_back(name);
}

Status Engine::run_step(std::string_view json) {
  const Performance* performance = director_.performing();
  if (!performance || !performance->runner.wants_step())
    return Error{ErrorCode::usage, "", "", "no cutscene is ready for a step"};
  Diagnostics found;
  const auto step = loader_.load_step(Loader::content_of(*performance->load), json, found);
  if (!step) return *std::ranges::find(found.errors, false, &Error::minor);
  for (const Error& error : found.errors) report(error);
  for (Error& warning : found.warnings) director_.notify(EventKind::warning, std::move(warning));
  direct([&](Director& director) { director.run_step(step); });
  return {};
}

Status Engine::load_triggers() {
  Diagnostics found;
  auto triggers = read_triggers(*files_, found);
  for (Error& warning : found.warnings) director_.notify(EventKind::warning, std::move(warning));
  for (const Error& error : found.errors) report(error);
  if (!triggers) return found.errors[0];
  director_.triggers.set_triggers(std::move(*triggers));
  director_.triggers.review(director_.flags);
  return {};
}

Result<std::string> Engine::save() const {
  auto snapshot = director_.save();
  if (!snapshot) return snapshot.error();
  return write_snapshot(std::move(*snapshot));
}

Status Engine::restore(std::string_view snapshot) {
  auto saved = read_snapshot(snapshot);
  if (!saved) return saved.error();
  // Held until the mixer has them. One that has gone since is no reason to lose a saved game.
  std::vector<std::shared_ptr<const Sound>> held;
  std::vector<Error> lost;
  for (const OngoingSound& ongoing : audio_ ? saved->sounds : std::vector<OngoingSound>()) {
    const auto sound = loader_.sounds().load(ongoing.sound.src);
    // What is still playing reports its own.
    const bool has_owner = (!saved->queue.empty() && ongoing.owner == saved->queue[0].id) ||
                           (saved->inner && ongoing.owner == saved->inner->id);
    if (sound) held.push_back(*sound);
    if (!sound && !has_owner) lost.push_back(sound.error());
  }
  Status restored = direct([&](Director& director) { return director.restore(std::move(*saved)); });
  if (!restored) return restored;
  for (const Error& error : lost) report(error);
  return {};
}

void Engine::set_language(std::string language) {
  if (loader_.settings.language == language) return;
  loader_.settings.language = std::move(language);
  direct([](Director& director) { director.reload(); });
}

void Engine::set_skip_style(SkipStyle style) {
  overlay_.style = std::move(style);
  if (std::exchange(loader_.settings.hint_font, overlay_.style.font) == overlay_.style.font) return;
  direct([](Director& director) { director.reload(); });
}

void Engine::set_cutscene_look(CutsceneLook look) {
  look_ = std::move(look);
  if (std::exchange(loader_.settings.dialogue_font, look_.font) == look_.font) return;
  direct([](Director& director) { director.reload(); });
}

void Engine::follow(Time step) {
  const Playback* paced = loader_.settings.offline ? nullptr : director_.playing();
  pacer_.follow(paced ? paced->load()->timeline() : nullptr, paced ? paced->position() : Time(),
                step);
  follow_sound();
  follow_frames();
}

void Engine::follow_sound() {
  std::vector<SoundCommand>& commands = director_.soundtrack.commands;
  if (audio_) {
    // The device opens while the frames decode, so that the first sound keeps its opening.
    const SceneLoad* loading = director_.loading();
    const LoadedScene* next = loading ? &Loader::content_of(*loading) : nullptr;
    if (next && next->stage == SceneLoad::Stage::resolved && !next->sounds.empty())
      audio_->prepare();
    for (const SoundCommand& command : commands) {
      if (const auto* stop = std::get_if<StopVoice>(&command)) {
        audio_->stop(*stop);
      } else if (auto sound = loader_.sounds().find(std::get<StartVoice>(command).sound.src)) {
        audio_->start(std::get<StartVoice>(command), std::move(sound));
      }
    }
  }
  commands.clear();
}

void Engine::follow_frames() {
  LoadedScene* scene = shown_scene();
  if (!scene || !scene->frames) return;
  if (!director_.playing() && !std::exchange(scene->settled, true)) {
    loader_.dispose(scene->frames->settle(director_.shown()->position(), director_.clock()));
  }
  // Offline, many updates may pass between two pictures, so it is the picture that asks.
  if (!loader_.settings.offline)
    scene->frames->aim(shown_playhead(), director_.clock(), pacer_.leads());
  while (const auto error = scene->frames->take_stream_error()) report(*error);
}

LoadedScene* Engine::shown_scene() const {
  return director_.shown() ? &Loader::content_of(*director_.shown()->load()) : nullptr;
}

Playhead Engine::shown_playhead() const {
  Playhead playhead = director_.shown()->playhead();
  playhead.rate *= director_.playing() ? director_.fast_forward() : 0;
  return playhead;
}

double Engine::load_progress() const {
  const SceneLoad* loading = director_.loading();
  if (!loading && (director_.playing() || director_.performing())) return 1;
  const LoadedScene* scene = loading ? &Loader::content_of(*loading) : nullptr;
  return scene && scene->stage >= SceneLoad::Stage::resolved && scene->frames
             ? scene->frames->progress()
             : 0;
}

}  // namespace flipbook::core
