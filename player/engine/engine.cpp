#include "player/engine/engine.hpp"

#include "player/engine/sightings.hpp"

namespace flipbook::core {

Engine::Engine(EngineOptions options)
    : executor_(options.threads),
      loader_(std::move(options.files), executor_, std::move(options.load)),
      director_(loader_),
      is_pulled_(options.audio && options.audio != AudioOutput::Mode::device) {
  loader_.stores.remote = std::move(options.remote);
  loader_.stores.late_fonts.files = std::move(options.font_files);
  if (options.audio) audio_.emplace(executor_, *options.audio, options.sample_rate);
}

Status Engine::update(Time step, Time unscaled) {
  if (step < Time::zero() || unscaled < Time::zero())
    return usage_error("a step cannot be negative; to go back, seek or rewind");
  if (step > max_step || unscaled > max_step)
    return limit_error("a step is longer than the limit of 30 days");
  // A chain does not wait, since a gap would be worse than a slow frame.
  loader_.waits_for_effects = drawn_ && !loader_.settings.offline && !director_->playing();
  // Updates that only get on with the work come between frames, and no draw is due after them.
  if (step > Time::zero() || unscaled > Time::zero() || !has_work()) drawn_ = false;
  if (buffering()) step = {};
  director_->update(step, unscaled);
  loader_.waits_for_effects = false;
  loader_.recover_memory();
  follow(step);
  if (sounds_may_change_) change_over_sounds();
  loader_.free_dropped();
  // Last, so that it is the frames of this very moment that are decoded first.
  has_worked_ = executor_.work_for(work_per_update);
  if (audio_) {
    audio_->sync(director_->clock(), director_->paused || buffering());
    if (auto warning = audio_->take_warning())
      director_->notify(EventKind::warning, std::move(*warning));
  }
  return {};
}

void Engine::finish_loading() {
  executor_.wait_until_idle(Lane::serial);
  std::ignore = update({}, {});
}

void Engine::report(Diagnostics found) {
  for (Error& warning : found.warnings) director_->notify(EventKind::warning, std::move(warning));
  for (Error& error : found.errors) director_->notify(EventKind::error, std::move(error));
}

void Engine::follow(Time step) {
  const Playback* paced = loader_.settings.offline ? nullptr : director_->playing();
  pacer_.follow(paced ? paced->load()->timeline() : nullptr, paced ? paced->playhead() : Playhead(),
                step);
  follow_sound();
  follow_frames();
  loader_.fetch_ahead();
}

void Engine::follow_sound() {
  std::vector<SoundCommand>& commands = director_->soundtrack.commands;
  if (!audio_) return commands.clear();
  // The device opens while the frames decode, so that the first sound keeps its opening.
  const SceneLoad* loading = director_->loading();
  const LoadedScene* next = loading ? &Loader::content_of(*loading) : shown_scene();
  if (next && next->is_resolved() && !next->sounds.empty()) audio_->prepare();
  if (silent_) commands.clear();
  for (const SoundCommand& command : commands) {
    if (const auto* stop = std::get_if<StopVoice>(&command)) {
      audio_->send(*stop);
    } else if (const auto* steer = std::get_if<SteerVoice>(&command)) {
      audio_->send(*steer);
    } else if (auto sound =
                   loader_.stores.sounds.find(std::get<StartVoice>(command).sound.file())) {
      audio_->send(StartSound{std::get<StartVoice>(command), std::move(sound)});
      // What has yet to be loaded again still starts the sounds of the language before.
      for (const LoadedScene* load : {shown_scene(), shown_script()})
        sounds_may_change_ |= load && load->settings.language != loader_.settings.language;
    }
  }
  commands.clear();
}

void Engine::follow_frames() {
  LoadedScene* scene = shown_scene();
  if (scene && scene->frames && !director_->playing())
    scene->frames->settle(director_->shown()->playhead(), director_->clock());
  // Offline, many updates may pass between two pictures, so it is the picture that asks.
  if (!loader_.settings.offline) aim_frames();
  for (LoadedScene* load : {scene, shown_script()}) {
    while (auto error = load && load->frames ? load->frames->take_stream_error() : std::nullopt) {
      // Its download has broken off, and so every later frame would fail too.
      const bool is_cut_off =
          loader_.stores.remote && error->code == ErrorCode::io && load == scene;
      if (!load->outdated) director_->notify(EventKind::error, std::move(*error));
      if (is_cut_off) return director_->fail_scene();
    }
  }
}

void Engine::aim_frames() {
  outlook_.sightings.clear();
  if (LoadedScene* scene = shown_scene(); scene && scene->frames) {
    outlook_.playhead = director_->shown()->playhead();
    outlook_.playhead.rate *= director_->playing() ? director_->fast_forward() : 0;
    outlook_.shut = director_->shown()->answers.shut;
    scene->frames->aim(outlook_, director_->clock(), pacer_.shifts());
  }
  if (LoadedScene* script = shown_script(); script && script->frames && script->frames->streams()) {
    const ScriptRunner& runner = director_->shown_cutscene()->runner;
    behind_.stage = runner.script().timeline.stage;
    behind_.items.clear();
    backstage_.draw(runner, look_, behind_);
    sight(runner, behind_, outlook_.sightings);
    script->frames->aim(outlook_, director_->clock());
  }
}

LoadedScene* Engine::shown_scene() const {
  return director_->shown() ? &Loader::content_of(*director_->shown()->load()) : nullptr;
}

LoadedScene* Engine::shown_script() const {
  const Performance* shown = director_->shown_cutscene();
  return shown ? &Loader::content_of(*shown->load) : nullptr;
}

Phase Engine::phase() const {
  if (director_->current() == 0) return Phase::idle;
  const Playback* playing = director_->playing();
  if (director_->loading() || (!playing && !director_->performing())) return Phase::loading;
  return playing && playing->holding() ? Phase::holding : Phase::playing;
}

bool Engine::buffering() const {
  const LoadedScene* scene = director_->playing() ? shown_scene() : nullptr;
  return scene && scene->frames && scene->frames->buffering();
}

double Engine::load_progress() const {
  if (phase() > Phase::loading) return 1;
  const SceneLoad* loading = director_->loading();
  const LoadedScene* scene = loading ? &Loader::content_of(*loading) : nullptr;
  return scene && scene->stage >= SceneLoad::Stage::resolved && scene->frames
             ? scene->frames->progress()
             : 0;
}

Status Engine::set_volume(Bus bus, double volume) {
  if (!(volume >= 0 && volume <= max_volume)) return usage_error("a volume must be from 0 to 10");
  if (audio_) audio_->send(SetVolume{bus, volume});
  return {};
}

void Engine::set_silent(bool silent) {
  silent_ = silent;
  if (silent && audio_) audio_->send(StopVoice{every_voice, director_->clock()});
}

Status Engine::pull_audio(std::span<float> interleaved) {
  if (!is_pulled_) return usage_error("this player's sound is not pulled");
  audio_->pull(interleaved);
  return {};
}

}  // namespace flipbook::core
