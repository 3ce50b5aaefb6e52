// What a game may ask of the engine, and when.
#include "formats/base/names.hpp"
#include "formats/project.hpp"
#include "player/engine/engine.hpp"

namespace flipbook::core {
namespace {

Status check_seekable(const Director& director) {
  if (director.current() == 0)
    return usage_error("nothing is playing, so there is nothing to seek");
  if (director.locked()) return usage_error("a cutscene cannot be sought, only replayed");
  return {};
}

// Looked up first, so that a name that is set every frame allocates nothing.
template <class Map>
auto& entry_of(Map& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? found->second : map[std::string(name)];
}

}  // namespace

Status Engine::open_root() const {
  const Attempt opening = attempt();
  const auto found = files().size(project_file);
  if (Status arrived = opening.status(); !arrived) return arrived;
  if (!found && found.error().code != ErrorCode::not_found) return found.error();
  if (found || !files().list("").empty()) return {};
  return Error{ErrorCode::not_found, "", "", "there is no pack or project there"};
}

Result<Target> Engine::find(std::string_view name) const {
  const Attempt finding = attempt();
  auto target = find_target(files(), name);
  // Only then is the language asked, for which a remote pack may have to fetch its settings.
  if (target && !target_exists(files(), *target)) target = find_target(files(), name, locale());
  if (const Status arrived = finding.status(); !arrived) return arrived.error();
  return target;
}

Result<PlaybackId> Engine::play(Request request) {
  if (const auto speed = request.rewind_speed) {
    if (!(*speed >= min_rewind_speed && *speed <= max_rewind_speed))
      return usage_error("a rewind's speed must be from 0.01 to 1000");
    if (request.target.is_cutscene()) return usage_error("a cutscene cannot be rewound");
  }
  return direct([&](Director& director) { return director.play(std::move(request)); });
}

Status Engine::fire(std::string_view token) {
  auto command = make_command(token, Project());
  if (!command) return usage_error(command.error().message);
  std::shared_ptr<const Sound> held;  // until the mixer has it
  if (SoundSpec* spec = command->sound(); spec && audio_) {
    if (!stand_in_has_arrived(*spec)) return not_arrived(spec->file());
    const auto sound = load_sound(spec->file());
    if (!sound) return sound.error();
    held = *sound;
  }
  director_->fire(std::make_shared<const Command>(std::move(*command)));
  follow();
  return {};
}

Status Engine::seek(Time position) {
  if (Status seekable = check_seekable(*director_); !seekable) return seekable;
  director_->seek(position);
  follow();
  return {};
}

Status Engine::step_frames(int count) {
  if (Status seekable = check_seekable(*director_); !seekable) return seekable;
  const Playback* playing = director_->playing();
  if (!playing) return usage_error("nothing is playing, so there is no frame to step from");
  return seek(playing->timeline().step_frames(playing->time(), count));
}

Status Engine::replay(Time position) {
  const Performance* performance = director_->performing();
  if (!performance || performance->runner.open_ended())
    return usage_error("no cutscene with a script is playing, so there is nothing to replay");
  director_->seek(position);
  follow();
  return {};
}

Status Engine::set_fast_forward(int factor) {
  if (factor < 1 || factor > max_fast_forward)
    return usage_error("the factor must be from 1 to 100");
  director_->set_fast_forward(factor);
  follow();
  return {};
}

Status Engine::set_auto_advance(std::optional<Time> delay) {
  if (delay && (*delay < Time::zero() || *delay > max_auto_advance))
    return usage_error("auto-advance's delay must be from 0 to 10 minutes");
  director_->auto_advance = delay;
  return {};
}

Result<std::vector<WordedLine>> Engine::backlog() const {
  const Attempt reading = attempt();
  auto lines =
      word_backlog(director_->backlog, files(), loader_.settings.language, director_->flags);
  if (const Status arrived = reading.status(); !arrived) return arrived.error();
  return lines;
}

void Engine::reload(std::span<const std::string> changed) {
  if (!files().refresh()) return load_again(changed);
  for (LoadedScene* load : loader_.resolved()) load->outdated = true;
  load_again({{""}});
}

void Engine::load_again(std::span<const std::string> changed) {
  loader_.forget(changed);
  knows_locale_ = false;
  sounds_may_change_ = audio_.has_value();
  direct(std::mem_fn(&Director::reload));
}

void Engine::set_draft(Draft draft) {
  loader_.settings.draft = std::move(draft);
  direct(std::mem_fn(&Director::reload));
}

void Engine::set_language(const std::string& language) {
  if (std::exchange(loader_.settings.language, language) != language) load_again();
}

void Engine::set_skip_style(SkipStyle style) {
  overlay_.style = std::move(style);
  if (std::exchange(loader_.settings.hint_font, overlay_.style.font) != overlay_.style.font)
    load_again();
}

void Engine::set_cutscene_look(CutsceneLook look) {
  look_ = std::move(look);
  loader_.settings.draws_dialogue = look_.show_dialogue;
  if (std::exchange(loader_.settings.dialogue_font, look_.font) != look_.font) load_again();
}

bool Engine::game_is_behind() const {
  return director_->locked() &&
         std::ranges::any_of(director_->events.unpolled(),
                             [](const Event& event) { return event.stage != nullptr; });
}

ActorState* Engine::actor_to_set(std::string_view name) {
  if (game_is_behind() && world().actors.contains(name)) return nullptr;
  return &entry_of(world().actors, name);
}

void Engine::set_camera(const CameraState& camera) {
  if (!game_is_behind()) world().camera = camera;
}

void Engine::set_mark(std::string_view name, Vec3 at) {
  entry_of(world().marks, name) = at;
}

Status Engine::register_step(const std::string& name, std::shared_ptr<OwnStepType> type) {
  const auto is_it = [&](const std::string& other) { return equal_ignoring_case(name, other); };
  if ((std::ranges::any_of(step_type_names(), is_it) && !may_be_own_type(name)) ||
      director_->own_types.contains(name))
    return usage_error("there is already a step type \"" + name + '"');
  director_->own_types[name] = std::move(type);
  loader_.settings.step_types.push_back(name);
  return {};
}

Status Engine::run_step(std::string_view json) {
  const Performance* performance = director_->performing();
  if (!performance || !performance->runner.wants_step())
    return usage_error("no cutscene is ready for a step");
  Diagnostics found;
  const auto step = loader_.load_step(Loader::content_of(*performance->load), json, found);
  if (!step) return *std::ranges::find(found.errors, false, &Error::minor);
  const auto is_in_file = [](const RunningStep& one) { return one.instruction->index.has_value(); };
  if (step->brings && std::ranges::any_of(performance->runner.state().running, is_in_file))
    return usage_error("a call must wait for the cutscene's own steps; give it a sync first");
  report({std::exchange(found.errors, {})});
  report(std::move(found));
  direct([&](Director& director) { director.run_step(step); });
  // Nothing could foresee this line's portrait and icons, should they stream.
  const LoadedScene* script = shown_script();
  if ((step->brings || !step->line.stills.empty()) && script && script->frames) {
    executor_.wait_until([&] {
      aim_frames();
      return script->frames->has_current_frames();
    });
  }
  return {};
}

Status Engine::load_triggers() {
  if (!files().has_arrived(triggers_file, {})) return not_arrived(triggers_file);
  Diagnostics found;
  auto triggers = read_triggers(files(), found);
  report(found);
  if (!triggers) return found.errors[0];
  const auto json = read_json(files(), triggers_file);
  director_->triggers.set_triggers(std::move(*triggers), json && json->object() ? "triggers" : "");
  director_->triggers.review(director_->flags);
  return {};
}

Status Engine::tell_triggers(const std::function<void(TriggerBoard&, const Flags&)>& news) {
  if (!director_->triggers.loaded()) return usage_error("the triggers have not been loaded");
  news(director_->triggers, director_->flags);
  return {};
}

Result<std::string> Engine::save() const {
  auto snapshot = director_->save();
  if (!snapshot) return snapshot.error();
  return write_snapshot(std::move(*snapshot));
}

Status Engine::restore(std::string_view snapshot) {
  auto saved = read_snapshot(snapshot);
  if (!saved) return saved.error();
  bool has_arrived = true;
  if (saved->cutscene && !saved->queue.empty())
    has_arrived &= loader_.can_resolve(saved->queue[0].request);
  if (saved->scene && !saved->queue.empty())
    has_arrived &= loader_.can_resolve(saved->innermost().request);
  for (OngoingSound& ongoing : saved->sounds)
    has_arrived &= !audio_ || stand_in_has_arrived(ongoing.sound);
  if (!has_arrived) return not_arrived("");
  // Held until the mixer has them. One that has gone since is no reason to lose a saved game.
  std::vector<std::shared_ptr<const Sound>> held;
  Diagnostics lost;
  for (const OngoingSound& ongoing : saved->sounds) {
    if (!audio_) break;
    const auto sound = load_sound(ongoing.sound.src);
    // What is still playing reports its own.
    const bool has_owner = (!saved->queue.empty() && ongoing.owner == saved->queue[0].id) ||
                           (saved->inner && ongoing.owner == saved->inner->id);
    if (sound) held.push_back(*sound);
    if (!sound && !has_owner) lost.errors.push_back(sound.error());
  }
  Status restored = direct([&](Director& director) { return director.restore(std::move(*saved)); });
  if (restored) report(std::move(lost));
  return restored;
}

}  // namespace flipbook::core
