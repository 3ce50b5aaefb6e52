// Scenes and scripts made in code, for testing the director's parts with no file and no engine.
#pragma once

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/director/performance.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;

inline Command command_for(std::string_view token) {
  return *make_command(token, Project());
}

inline Request request_for(std::string_view scene) {
  return {{Target::Kind::scene, scene_file(scene)}};
}

// Polls them all: "start:a 5:TOKEN 9:SKIPPED* end:a".
inline std::string drain(EventLog& events) {
  std::string text;
  while (const auto event = events.poll()) {
    text += text.empty() ? "" : " ";
    text += event->command ? fmt::format("{}:{}{}", format_ms(event->time), event->command->text,
                                         event->skipped ? "*" : "")
                           : name_of(event->kind) + (event->id.empty() ? "" : ":" + event->id);
  }
  return text;
}

struct PropLoad final : SceneLoad {
  Stage stage() override { return reached; }
  void wait_until_resolved() override {}
  bool ducks() const override { return true; }
  std::shared_ptr<const Timeline> timeline() const override { return scene; }
  std::shared_ptr<const Script> script() const override { return steps; }
  std::uint64_t fingerprint() const override { return 0; }
  Diagnostics take_diagnostics() override { return std::exchange(found, {}); }

  Stage reached = Stage::ready;
  std::shared_ptr<const Timeline> scene;
  std::shared_ptr<const Script> steps;
  Diagnostics found;
};

// Every scene lasts a second, has the token A at 200 ms and B at 600 ms, and ends with C.
struct PropLoader final : SceneLoader {
  std::shared_ptr<SceneLoad> load(const Request& request, bool /*open_now*/) override {
    asked += request.target.id();
    auto made = std::make_shared<PropLoad>(next);
    made->scene = std::make_shared<Timeline>(
        Timeline{.id = request.target.id(),
                 .duration = 1s,
                 .on_end = {command_for("C")},
                 .cues = {{200ms, std::make_shared<Command>(command_for("A"))},
                          {600ms, std::make_shared<Command>(command_for("B"))}}});
    return made;
  }

  PropLoad next;      // what each load starts as
  std::string asked;  // their ids, run together
};

// A scene "a" at the front of the queue, which has yet to load.
struct Props {
  Props() { venue.queue.add(request_for("a"), /*notes_ancestors=*/false); }

  std::optional<EndReason> start_scene() { return screen.start(*venue.await(false, {})); }

  PropLoader loader;
  Venue venue{loader};
  Screen screen{venue};
};

}  // namespace flipbook::test
