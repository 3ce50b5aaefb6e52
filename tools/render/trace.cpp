
#include <cmath>

#include "tools/render/run.hpp"

namespace flipbook::core {
namespace {

// To three decimals, and never -0.
Json rounded(double value) {
  return std::round(value * 1000) / 1000 + 0.0;
}

Json point_json(Vec3 at) {
  Json json = Json::Object{{"x", rounded(at.x)}, {"y", rounded(at.y)}};
  if (at.z != 0) json.set("z", rounded(at.z));
  return json;
}

void add_stage(const StageState& stage, Json& state) {
  Json::Object actors;
  for (const auto& [name, actor] : stage.actors) {
    Json& json = actors.emplace_back(name, point_json(actor.at)).second;
    json.set("visible", actor.visible);
    json.set("facing", facing_names[static_cast<std::size_t>(actor.facing)]);
    json.set("animation", actor.animation);
    json.set("emote", actor.emote.empty() ? Json() : Json(actor.emote));
    json.set("opacity", rounded(actor.opacity));
  }
  Json camera = point_json(stage.camera.at);
  camera.set("zoom", rounded(stage.camera.zoom));
  state.set("actors", std::move(actors));
  state.set("camera", std::move(camera));
  state.set("fade", rounded(stage.fade.amount));
  state.set("letterbox", rounded(stage.letterbox));
}

Json event_json(const Event& event) {
  Json json = Json::Object{{"t", rounded(to_ms(event.time))}, {"event", name_of(event.kind)}};
  if (!event.id.empty()) json.set("id", event.id);
  if (event.command) json.set("token", event.command->text);
  if (event.kind == EventKind::say || event.kind == EventKind::choice)
    json.set("speaker", event.speaker);
  const Role& role = event.role;
  if (!role.cast.empty()) json.set("cast", role.cast);
  if (!role.mood.empty()) json.set("mood", role.mood);
  if (role.color) json.set("color", format_color(*role.color));
  // Goldens hold these lines, and those of a line with no cast have never had its portrait.
  if (!role.cast.empty() && !role.portrait.empty()) json.set("portrait", role.portrait);
  if (event.option > 0)
    json.set(event.kind == EventKind::chosen ? "option" : "skipBranch", event.option);
  if (event.kind >= EventKind::say && event.kind <= EventKind::chosen) json.set("text", event.text);
  if (!event.options.empty())
    json.set("options", Json::Array(event.options.begin(), event.options.end()));
  if (!event.voice.empty()) json.set("voice", event.voice);
  if (!event.actor.empty()) json.set("actor", event.actor);
  if (!event.prefab.empty()) json.set("prefab", event.prefab);
  if (event.skipped) json.set("skipped", true);
  if (event.kind == EventKind::end) json.set("reason", name_of(event.reason));
  if (event.kind == EventKind::error) {
    json.set("file", event.error.file);
    if (!event.error.place.empty()) json.set("place", event.error.place);
    json.set("message", event.error.message);
  }
  return json;
}

Json state_json(const Director& director) {
  Json::Object flags;
  for (const auto& [name, value] : director.flags) {
    flags.emplace_back(name, std::visit([](const auto& plain) { return Json(plain); }, value));
  }
  const SoundSpec* music = director.soundtrack.music();
  Json state = Json::Object{{"event", "state"},
                            {"flags", std::move(flags)},
                            {"music", music ? Json(music->src) : Json()}};
  if (director.cutscene()) add_stage(director.cutscene()->runner.state().stage, state);
  return state;
}

}  // namespace

Diagnostics trace(const RunOptions& options, std::optional<TypedTime> step,
                  const std::function<void(const std::string& line)>& print) {
  Run run(options, {.frames = FramePolicy::none}, [&](const Event& event) {
    if (event.kind != EventKind::warning) print(format_json_line(event_json(event)));
  });
  run.start();
  while (run.advance(step ? step->at(run.rate()) : Time::max())) {
  }
  run.explain_stop();
  print(format_json_line(state_json(run.engine().director())));
  return run.diagnostics();
}

}  // namespace flipbook::core
