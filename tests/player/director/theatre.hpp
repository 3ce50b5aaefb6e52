// A project in memory, and a player on it that writes down all that it reports.
#pragma once

#include <fmt/core.h>

#include "player/engine/engine.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;

inline std::shared_ptr<MemoryFiles> stocked_files() {
  auto files = std::make_shared<MemoryFiles>();
  put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "c", 5, {4, 4},
                    R"("fps": 10)");
  files->put("half.wav", steady_wav(1000, 16384));
  files->put("quarter.wav", steady_wav(1000, 8192));
  files->put("flipbook.json",
             R"({"tokens": {"SHAKE": {"cosmetic": true}, "A": {}, "B": {}, "C": {}}})");
  return files;
}

struct Theatre {
  explicit Theatre(std::shared_ptr<MemoryFiles> project = stocked_files(), bool stand_ins = false)
      : files(std::move(project)),
        engine({files,
                {.frames = FramePolicy::none, .offline = true, .stand_ins = stand_ins},
                1,
                AudioOutput::Mode::offline}) {}

  void scene(const std::string& id, const std::string& fields) const {
    files->put("scenes/" + id + ".json", "{" + fields + "}");
  }

  void play(const std::string& id, std::optional<double> rewind = {}) {
    engine.direct([&](Director& director) { director.play({*engine.find(id), rewind}); });
  }
  void run(Time step) { REQUIRE_OK(engine.update(step, step)); }
  void skip() {
    engine.direct([](Director& director) { director.skip(); });
  }
  void advance() { engine.direct(std::mem_fn(&Director::advance)); }
  void stop() {
    engine.direct([](Director& director) { director.stop(); });
  }
  void hold_skip(bool down) {
    engine.direct([&](Director& director) { director.hold_skip(down); });
  }
  void seek(Time time) {
    engine.direct([&](Director& director) { director.seek(time); });
  }
  const Director& director() const { return engine.director(); }

  // The events since the last call: "duck start:a 5:TOKEN 9:SKIPPED* end:a:finished unduck".
  std::string heard() {
    std::string text;
    while (auto event = engine.poll()) {
      text += text.empty() ? "" : " ";
      if (event->command) {
        text += fmt::format("{}:{}{}", format_ms(event->time), event->command->text,
                            event->skipped ? "*" : "");
      } else {
        text += name_of(event->kind) + (event->id.empty() ? "" : ":" + event->id);
      }
      if (event->kind == EventKind::end) text += fmt::format(":{}", name_of(event->reason));
      events.push_back(std::move(*event));
    }
    return text;
  }

  // The left channel, from the start up to the player's clock.
  const std::vector<float>& mix() {
    std::vector<float> stereo(2 *
                              (FrameRate{48'000, 1}.index_at(director().clock()) - left.size()));
    REQUIRE_OK(engine.pull_audio(stereo));
    for (std::size_t i = 0; i < stereo.size(); i += 2) left.push_back(stereo[i]);
    return left;
  }
  float level(int ms) { return mix().at(48 * ms); }

  std::shared_ptr<MemoryFiles> files;
  Engine engine;
  std::vector<Event> events;
  std::vector<float> left;
};

}  // namespace flipbook::test
