// What each step does to the stage: as it begins, at each moment, and as it leaves.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/base/limits.hpp"
#include "player/cutscene/runner.hpp"
#include "player/timeline/curve.hpp"

namespace flipbook::core {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds camera_time{1200}, emote_time{1000}, shake_time{500}, fade_time{500},
    letterbox_time{400}, flash_time{300};

bool places_actor(StepType type) {
  return type >= StepType::move && type <= StepType::despawn;
}

bool pans_camera(const ScriptStep& step) {
  return step.type == StepType::camera_back || step.to || step.by || !step.path.empty() ||
         !step.follow.empty();
}

bool zooms_camera(const ScriptStep& step) {
  return step.type == StepType::camera_back || step.zoom;
}

bool has_own_pace(const ScriptStep& step) {
  return !step.duration &&
         (step.speed || step.type == StepType::move || step.type == StepType::route);
}

double eased_progress(const RunningStep& running) {
  if (running.elapsed >= running.length) return 1;
  const ScriptStep& step = running.step();
  const Ease usual{has_own_pace(step) ? Ease::Curve::linear : Ease::Curve::smoothstep};
  return apply_ease(step.ease.value_or(usual), static_cast<double>(running.elapsed.count()) /
                                                   static_cast<double>(running.length.count()));
}

Time travel_time(double distance, double speed) {
  return from_ms(std::min(1000 * distance / speed, to_ms(max_scene_duration)));
}

// Waves whose periods never line up look random, and are the same on every run.
Vec2 tremor(Time elapsed) {
  const double turn = 2 * std::numbers::pi * to_seconds(elapsed);
  return {0.6 * std::sin(11.3 * turn) + 0.4 * std::sin(23.7 * turn + 1.9),
          0.6 * std::sin(13.9 * turn + 0.8) + 0.4 * std::sin(19.1 * turn + 4.1)};
}

Vec3 tiles_away(Vec3 from, Facing direction, double distance) {
  (direction == Facing::left || direction == Facing::right ? from.x : from.y) +=
      direction == Facing::left || direction == Facing::up ? -distance : distance;
  return from;
}

const char* gait(const Cutscene& cutscene, double speed) {
  return speed >= speed_of(cutscene, "run") && speed > speed_of(cutscene, "walk") ? "run" : "walk";
}

double pace_of(const Cutscene& cutscene, const ScriptStep& step) {
  return speed_of(cutscene, step.speed.value_or("walk")).value_or(1);
}

}  // namespace

// The file's marks and actors, where the stage has none of that name.
void ScriptRunner::add_stand_ins(const Scope& scope) {
  StageState& stage = state_.stage;
  const auto point_of = [](const Spot& spot) {
    return Vec3{spot.point.x, spot.point.y, spot.z.value_or(0)};
  };
  for (const auto& mark : scope.source->marks) {
    const std::string& name = mark.first;
    const bool is_new = stage.marks.emplace(name, point_of(mark.second)).second;
    if (is_new && scope.first > 0) state_.lent_marks.push_back(name);
    // One that a callee has left behind is no longer anyone's.
    bool is_free = std::ranges::count(state_.lent_marks, name) > 0;
    for (const Scope* link = &scope; link->first > 0 && is_free;) {
      link = &script_->scopes[link->outer];
      for (const auto& other : link->source->marks) is_free &= other.first != name;
    }
    if (is_free) stage.marks[name] = point_of(mark.second);
  }
  for (const auto& [name, stand_in] : scope.source->actors) {
    ActorState actor{.facing = stand_in.facing,
                     .animation = stand_in.animation,
                     .visible = stand_in.visible && stand_in.at};
    if (stand_in.at && !stage.actors.contains(name)) {
      const Instruction declaration{
          .place = "actors." + name,
          .scope = static_cast<std::uint32_t>(&scope - script_->scopes.data())};
      actor.at = locate(declaration, "at", *stand_in.at, 0).value_or(Vec3());
    }
    stage.actors.emplace(name, std::move(actor));
  }
}

void ScriptRunner::set_stage(const GameWorld& world) {
  StageState& stage = state_.stage = {world.actors, world.marks};
  add_stand_ins(script_->scopes[0]);
  for (auto& [name, actor] : stage.actors) actor.animation_start = {};
  const Size size = script_->timeline.stage;
  stage.camera = state_.home =
      world.camera.value_or(CameraState{{size.width / 2.0, size.height / 2.0}});
}

ActorState* ScriptRunner::actor_of(const Instruction& at, const char* field,
                                   const std::string& name) {
  Actors& actors = state_.stage.actors;
  if (const auto found = actors.find(name); found != actors.end()) return &found->second;
  fault(at, field, unknown("actor", name, actors));
  return nullptr;
}

std::optional<Vec3> ScriptRunner::locate(const Instruction& at, const char* field, const Spot& spot,
                                         double z) {
  if (spot.name.empty()) {
    const bool in_tiles = at.step && at.step->unit == StepUnit::tiles;
    const double unit = in_tiles ? script_->scope_of(at).source->tile_size : 1;
    return Vec3{spot.point.x * unit, spot.point.y * unit, spot.z.value_or(z)};
  }
  const StageState& stage = state_.stage;
  if (const auto mark = stage.marks.find(spot.name); mark != stage.marks.end()) return mark->second;
  if (const auto actor = stage.actors.find(spot.name); actor != stage.actors.end())
    return actor->second.at;
  fault(at, field, unknown("mark or actor", spot.name, stage.marks, stage.actors));
  return std::nullopt;
}

void ScriptRunner::animate(ActorState& actor, const std::string& animation) const {
  if (std::exchange(actor.animation, animation) != animation) actor.animation_start = state_.clock;
}

// Whatever was moving the same thing ends where it is.
void ScriptRunner::take_over(const ScriptStep& by) {
  std::vector<RunningStep>& all = state_.running;
  for (std::size_t i = all.size(); i-- > 0;) {
    RunningStep& other = all[i];
    const ScriptStep& step = other.step();
    bool ends = places_actor(by.type) ? places_actor(step.type) : step.type == by.type;
    if (moves_camera(by.type) && moves_camera(step.type)) {
      other.pans &= !pans_camera(by);
      other.zooms &= !zooms_camera(by);
      ends = !other.pans && !other.zooms;
    }
    if (ends && step.actor == by.actor) finish(i);
  }
}

bool ScriptRunner::begin(RunningStep& running) {
  const ScriptStep& step = running.step();
  running.length = step.duration.value_or(Time());
  if (uses_box(step.type) || plays_scene(step.type)) running.phase = Phase::queued;
  if (step.type == StepType::wait_for_input) running.phase = Phase::open;
  if (moves_camera(step.type)) return begin_camera(running);
  if (step.type >= StepType::shake && step.type <= StepType::letterbox) begin_effect(running);
  if (step.type == StepType::own) {
    OwnStepType* type = host_->own_type(step.own_type);
    if (type && !step.duration) running.phase = Phase::open;
    if (type && type->start({running, is_rushed()})) running.phase = Phase::done;
  }
  if (step.actor.empty()) return true;
  ActorState* actor = step.type == StepType::spawn
                          ? &state_.stage.actors[step.actor]
                          : actor_of(*running.instruction, "actor", step.actor);
  return actor && begin_actor_step(running, *actor);
}

bool ScriptRunner::begin_actor_step(RunningStep& running, ActorState& actor) {
  const ScriptStep& step = running.step();
  if (places_actor(step.type) || step.type == StepType::emote) take_over(step);
  if (step.direction) actor.facing = *step.direction;
  if (step.type == StepType::move) {
    if (!begin_travel(running, actor.at, {})) return false;
    const char* usual =
        step.duration ? "walk" : gait(source_of(running), pace_of(source_of(running), step));
    animate(actor, step.animation.empty() ? usual : step.animation);
    return true;
  }
  if (step.type == StepType::route) {
    running.speed = pace_of(source_of(running), step);
    return true;  // its first leg is due at once
  }
  if (step.type == StepType::emote) {
    actor.emote = step.emote;
    actor.emote_start = state_.clock;
    running.length = step.duration.value_or(emote_time);
    return true;
  }
  if (step.type == StepType::animate) animate(actor, step.animation);
  if (step.to) {
    const bool turns = step.type == StepType::face;
    const auto to = locate(*running.instruction, turns ? "to" : "at", *step.to, actor.at.z);
    if (!to) return false;
    if (turns)
      actor.facing = facing_of({to->x - actor.at.x, to->y - actor.at.y}).value_or(actor.facing);
    if (!turns) actor.at = *to;
  }
  if (step.type == StepType::spawn || step.type == StepType::despawn) {
    actor.visible = step.type == StepType::spawn;
    if (actor.visible) actor.prefab = step.prefab;
    Event& event = host_->report_step(actor.visible ? EventKind::spawn : EventKind::despawn);
    event.actor = step.actor;
    event.prefab = step.prefab;
    event.skipped = is_rushed();
  }
  return false;
}

// Lays out the way from `from`, and how long it takes.
bool ScriptRunner::begin_travel(RunningStep& running, Vec3 from, Time usual) {
  const ScriptStep& step = running.step();
  std::vector<Vec3>& points = running.points = {from};
  const auto add = [&](const char* field, const Spot& spot, double z) {
    const auto point = locate(*running.instruction, field, spot, z);
    if (point) points.push_back(*point);
    return point.has_value();
  };
  for (const Spot& spot : step.path) {
    if (!add("path", spot, points.back().z)) return false;
  }
  if (step.to && !add("to", *step.to, from.z)) return false;
  if (step.by && add("by", *step.by, 0))
    points[1] = {from.x + points[1].x, from.y + points[1].y, from.z + points[1].z};
  if (step.type == StepType::camera_back) points.push_back(state_.home.at);
  if (!step.follow.empty()) {
    const ActorState* actor = actor_of(*running.instruction, "follow", step.follow);
    if (!actor) return false;
    points.push_back(actor->at);
  }
  running.way = Way(points);
  running.length = has_own_pace(step) && points.size() > 1
                       ? travel_time(running.way.length(), pace_of(source_of(running), step))
                       : step.duration.value_or(usual);
  return true;
}

bool ScriptRunner::begin_camera(RunningStep& running) {
  const ScriptStep& step = running.step();
  show_camera();
  if (!begin_travel(running, state_.stage.camera.at, camera_time)) return false;
  take_over(step);
  running.pans = pans_camera(step);
  running.zooms = zooms_camera(step);
  running.from = state_.stage.camera.zoom;
  running.to = step.zoom.value_or(state_.home.zoom);
  if (running.pans) state_.following = step.follow;
  return true;
}

void ScriptRunner::begin_effect(RunningStep& running) {
  const ScriptStep& step = running.step();
  StageState& stage = state_.stage;
  const bool was_moving =
      first([&](const RunningStep& one) { return one.step().type == step.type; });
  take_over(step);
  Time usual = shake_time;
  if (step.type == StepType::fade) {
    usual = fade_time;
    running.from = step.fade_to == FadeTo::in && !was_moving ? 1 : stage.fade.amount;
    running.to = step.fade_to == FadeTo::out ? 1 : 0;
    const bool goes_on = stage.fade.amount > 0;
    stage.fade.color = step.color.value_or(goes_on ? stage.fade.color : black);
  } else if (step.type == StepType::flash) {
    usual = flash_time;
    running.from = 1;
    stage.flash.color = step.color.value_or(white);
  } else if (step.type == StepType::letterbox) {
    usual = letterbox_time;
    const double whole = script_->timeline.stage.height;
    running.from = stage.letterbox;
    if (step.on) running.to = std::min(step.height * (step.height < 1 ? whole : 1), whole / 2);
  } else {
    running.from = step.intensity;
  }
  running.length = step.duration.value_or(usual);
}

// Does a route's items up to the next that takes time. False when none is left.
bool ScriptRunner::begin_leg(RunningStep& running) {
  const std::vector<RouteItem>& route = running.step().route;
  ActorState& actor = state_.stage.actors[running.step().actor];
  const auto walks = [&] { return !running.points.empty(); };
  while (running.cursor < route.size()) {
    const RouteItem& item = route[running.cursor++];
    using Type = RouteItem::Type;
    if (item.type == Type::move || item.type == Type::turn) actor.facing = item.direction;
    if (item.type == Type::speed)
      running.speed = speed_of(source_of(running), item.speed).value_or(1);
    if (item.type == Type::see_through) actor.opacity = item.on ? item.opacity : 1;
    if (item.type == Type::animate || (item.type == Type::wait && walks())) {
      animate(actor, item.type == Type::animate ? item.animation : "idle");
      running.points.clear();
    }
    if (item.type != Type::move && item.type != Type::wait) continue;
    running.elapsed = {};
    running.length = item.duration;
    if (item.type == Type::move) {
      const double distance = item.steps * source_of(running).tile_size;
      running.points = {actor.at, tiles_away(actor.at, item.direction, distance)};
      running.way = Way(running.points);
      running.length = travel_time(distance, running.speed);
      animate(actor, gait(source_of(running), running.speed));
    }
    return true;
  }
  return false;
}

void ScriptRunner::show(const RunningStep& running) {
  const ScriptStep& step = running.step();
  StageState& stage = state_.stage;
  if (step.type < StepType::move || step.type > StepType::letterbox) return;
  const double progress = eased_progress(running);
  const double value = std::lerp(running.from, running.to, progress);
  if (places_actor(step.type) && !running.points.empty()) {
    ActorState& actor = stage.actors[step.actor];
    actor.at = running.way.at(progress);
    actor.facing = facing_of(running.way.heading(progress)).value_or(actor.facing);
  }
  if (running.zooms) stage.camera.zoom = std::clamp(value, min_zoom, max_zoom);
  if (running.pans && step.follow.empty()) stage.camera.at = running.way.at(progress);
  if (step.type == StepType::fade) stage.fade.amount = std::clamp(value, 0.0, 1.0);
  if (step.type == StepType::flash) stage.flash.amount = std::clamp(value, 0.0, 1.0);
  if (step.type == StepType::letterbox) stage.letterbox = std::max(value, 0.0);
  if (step.type == StepType::shake) {
    const Vec2 offset = tremor(running.elapsed);
    stage.shake = {value * offset.x, value * offset.y};
  }
}

// Apart from show(), because the actor that it follows must have moved first.
void ScriptRunner::show_camera() {
  const auto actor = state_.stage.actors.find(state_.following);
  if (actor == state_.stage.actors.end()) return;
  const RunningStep* easing = first([](const RunningStep& running) { return running.pans; });
  state_.stage.camera.at =
      easing ? blend_points(easing->points[0], actor->second.at, eased_progress(*easing))
             : actor->second.at;
}

void ScriptRunner::leave(const RunningStep& running) {
  const ScriptStep& step = running.step();
  StageState& stage = state_.stage;
  if (places_actor(step.type) && (!running.points.empty() || !step.end_animation.empty()))
    animate(stage.actors[step.actor], step.end_animation.empty() ? "idle" : step.end_animation);
  if (step.type == StepType::emote) stage.actors[step.actor].emote.clear();
  if (step.type == StepType::shake) stage.shake = {};
  if (step.type == StepType::flash) stage.flash = {};
  if (running.announced && !step.voice.empty()) host_->speak("");
}

}  // namespace flipbook::core
