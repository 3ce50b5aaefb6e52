#include "player/app/tools/trace.hpp"

#include <cmath>

namespace flipbook::core {
namespace {

Json event_json(const Event& event) {
  Json json = Json::Object{{"t", std::round(to_ms(event.time) * 1000) / 1000},
                           {"event", name_of(event.kind)}};
  if (!event.id.empty()) json.set("id", event.id);
  if (event.command) json.set("token", event.command->text);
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
  return Json::Object{{"event", "state"},
                      {"flags", std::move(flags)},
                      {"music", music ? Json(music->src) : Json()}};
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
  print(format_json_line(state_json(run.engine().director())));
  return run.diagnostics();
}

}  // namespace flipbook::core
