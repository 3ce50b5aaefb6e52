// Cutscenes, triggers and snapshots: read, and then played.
#include <cmath>

#include "formats/write/documents.hpp"
#include "player/engine/engine.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using namespace std::chrono_literals;

// The seeds of the snapshot target were taken of this project, so it has to stay as it is.
std::shared_ptr<MemoryFiles> script_project() {
  const auto seed = [](const char* name) {
    return read_text(source_dir() / "tests/fuzz/corpus" / name);
  };
  static const std::string every_step = seed("cutscene/every_step.json"),
                           story = seed("cutscene/story.json"),
                           conditions = seed("scene/conditions.json");
  static const std::string image = numbered_png(0, {4, 4}), sound = steady_wav(20, 100);
  auto files = std::make_shared<MemoryFiles>();
  files->put("cutscenes/a.json", every_step);
  files->put("cutscenes/b.json", R"({"steps": [{"type": "token", "token": "SETFLAG:f"}]})");
  files->put("cutscenes/ask.json", R"({"steps": [{"type": "label", "name": "top"},
      {"type": "choice", "text": "Well?", "skipBranch": 3, "options": [
        {"text": "Why?", "once": true, "goto": "top"}, {"text": "Pay", "when": "gold > 9"},
        {"text": "No"}]}]})");
  files->put("scenes/s.json", R"({"duration": 300, "endMode": "hold", "onEnd": ["SETFLAG:seen"],
      "tracks": [{"clip": "c"}, {"kind": "audio", "src": "a.wav", "loop": true},
                 {"kind": "cue", "cues": [{"t": 100, "token": "CUE"}]}]})");
  files->put("cutscenes/story.json", story);
  files->put("scenes/conditions.json", conditions);
  files->put("clips/c/0.png", image);
  files->put("i.png", image);
  files->put("a.wav", sound);
  return files;
}

class Audience {
 public:
  explicit Audience(std::shared_ptr<MemoryFiles> files)
      : engine({std::move(files),
                {.frames = FramePolicy::none, .offline = true, .stand_ins = true},
                1}) {}

  // Watches, answers and skips by turns, and then stops whatever is left.
  void sit_through() {
    for (int turn = 0; turn < 24 && engine.director().current() != 0; ++turn) {
      // A loop of tiny waits would take long over a step of any set length.
      const Time step =
          engine.director().time_to_turning_point().value_or(Time(1)) / (1 + turn % 2);
      expect(bool(engine.update(step, step)), "a step forwards is taken");
      look();
      engine.direct([&](Director& director) {
        if (turn % 3 == 1) director.move_selection(1);
        if (turn % 3 == 2) director.advance();
        if (turn >= 20) director.skip();
      });
    }
    expect(bool(read_snapshot(snapshot())), "a snapshot that was written can be read");
    engine.direct([](Director& director) { director.stop(); });
    look();
  }

  std::string snapshot() const { return write_snapshot(*engine.director().save()); }

  Engine engine;
  int locks = 0;  // less unlocks

 private:
  void look() {
    while (const auto event = engine.poll())
      locks += event->kind == EventKind::lock ? 1 : event->kind == EventKind::unlock ? -1 : 0;
    engine.draw_list();
    const Performance* cutscene = engine.director().cutscene();
    if (!cutscene) return;
    const StageState& stage = cutscene->runner.state().stage;
    double sum = stage.camera.at.x + stage.camera.at.y + stage.shake.x + stage.letterbox;
    for (const auto& [name, actor] : stage.actors) sum += actor.at.x + actor.at.y + actor.at.z;
    expect(std::isfinite(sum), "the camera and the actors are somewhere");
  }
};

}  // namespace

void fuzz_cutscene(std::string_view input) {
  const std::string file = "cutscenes/a.json";
  const auto files = script_project();
  files->put(file, input);
  Diagnostics found;
  const auto cutscene = read_cutscene(*files, file, found);
  expect(cutscene.has_value() == found.errors.empty(), "a cutscene is refused only with a reason");
  if (!cutscene) return;
  expect(read_cutscene(write_cutscene(*cutscene), file, found) == cutscene,
         "a saved cutscene reads back the same");

  Audience audience(files);
  audience.engine.direct(
      [&](Director& director) { director.play({{Target::Kind::cutscene, file}}); });
  audience.sit_through();
  expect(audience.locks == 0, "each lock has its unlock");
}

void fuzz_triggers(std::string_view input) {
  MemoryFiles files;
  files.put(triggers_file, input);
  Diagnostics found;
  const auto triggers = read_triggers(files, found);
  expect(triggers.has_value() == found.errors.empty(), "triggers are refused only with a reason");
  if (!triggers) return;

  // A game that does, twice over, whatever each trigger waits for.
  TriggerBoard board;
  board.set_triggers(*triggers);
  Flags flags;
  for (std::size_t i = 0; i < 2 * triggers->size(); ++i) {
    const Trigger& wanted = (*triggers)[i % triggers->size()];
    flags[wanted.flag] = true;
    board.enter_room(wanted.room, flags);
    if (!wanted.zone.empty()) board.move_to({wanted.zone[0], wanted.zone[1]}, flags);
    board.review(flags);
    board.raise(wanted.name, flags);
    board.pass(board.time_to_next_cooldown().value_or(1s), flags);
    const auto id = board.take_next();
    if (!id) continue;
    const auto repeats = [&](const Trigger& one) { return one.cutscene == *id && one.repeat; };
    expect(!board.state.journal.contains(*id) || std::ranges::any_of(*triggers, repeats),
           "a cutscene is triggered once, unless it may repeat");
    board.note_start(*id);
    board.note_end(*id);
  }
}

bool restores_and_plays(std::string_view snapshot) {
  const auto saved = read_snapshot(snapshot);
  if (!saved) return false;
  const std::string text = write_snapshot(*saved);
  const auto again = read_snapshot(text);
  expect(again && write_snapshot(*again) == text, "a snapshot reads back the same");

  Audience audience(script_project());
  const std::string before = audience.snapshot();
  Status restored;
  audience.engine.direct([&](Director& director) { restored = director.restore(*saved); });
  expect(restored || audience.snapshot() == before, "a snapshot that is refused changes nothing");
  audience.sit_through();
  return bool(restored);
}

void fuzz_snapshot(std::string_view input) {
  restores_and_plays(input);
}

}  // namespace flipbook::test
