// What a live player decodes ahead, and when it shows it, through laps and nested scenes.
#include <set>

#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

constexpr Time refresh = Time(1s) / 60;

// Its clip "film" has 90 frames at 30 fps, and streams through as few buffers as it may.
struct Projector {
  explicit Projector(const std::string& scene) {
    put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "film", 90, {4, 4},
                      R"("fps": 30, "stream": true)");
    files->put("scenes/card.json", R"({"duration": 1000, "tracks": [{"clip": "film"}]})");
    files->put("scenes/s.json", scene);
    files->before_read = [this](const std::string& path) { just_read.insert(path); };
    REQUIRE_OK(engine.play({*engine.find("s")}));
    do finish_work();
    while (engine.phase() == Phase::loading);
  }

  void finish_work() {
    do REQUIRE_OK(engine.update({}, {}));
    while (engine.has_work());
  }

  // The frames on screen after that step, each of which must have been decoded before it.
  std::vector<int> show_after(Time step, bool advances = false) {
    finish_work();
    just_read.clear();
    if (advances) engine.direct(std::mem_fn(&Director::advance));
    REQUIRE_OK(engine.update(step, step));
    std::vector<int> shown;
    for (const DrawItem& item : engine.draw_list().items) {
      const auto* sprite = std::get_if<SpriteItem>(&item);
      if (!sprite) continue;
      std::uint64_t late = 0;
      const Frame* frame = engine.owner_of(*sprite).frames->frame(*sprite, late);
      REQUIRE(late == 0);
      REQUIRE(frame != nullptr);
      shown.push_back(frame_number(frame->image.row(0)));
      REQUIRE_FALSE(just_read.contains(fmt::format("clips/film/{:06}.png", shown.back())));
    }
    return shown;
  }

  std::set<std::string> just_read;
  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  Engine engine{{files, {.memory_budget = 1}, Executor::no_threads}};
};

}  // namespace

TEST_CASE("a stream keeps its cadence round a loop and out of it at the last moment") {
  const char* tracks = GENERATE(R"({"clip": "film"})", R"({"kind": "scene", "scene": "card"})",
                                R"({"clip": "film", "out": 599.999},
                                   {"clip": "film", "in": 600, "offset": 600})");
  const Time wobble = GENERATE(Time(1ms) * 2 / 5, Time(-1ms) * 2 / 5);
  Projector projector(fmt::format(
      R"({{"duration": 900, "loopFrom": 300, "loopTo": 600, "tracks": [{}]}})", tracks));
  // Another track does not show before its `in`, so after an early refresh it runs one behind.
  const bool cuts_late =
      wobble < Time::zero() && projector.engine.director().playing()->timeline().viewers.size() > 1;
  // Three laps of frames 9 to 17. Every other refresh is just early or just late for its frame.
  constexpr int last_seam = 2 * 36;
  for (int i = 1; i < last_seam + 16; ++i) {
    INFO(tracks << ", refresh " << i << ", wobble " << wobble.count());
    const int passed = (cuts_late && i >= last_seam ? i - 1 : i) / 2;
    const int due = passed < 9 ? passed : passed < 36 ? 9 + passed % 9 : passed - 18;
    const Time step = refresh + (i == 1 ? Time() : i % 2 == 0 ? wobble : -wobble);
    REQUIRE(projector.show_after(step, /*advances=*/i == last_seam) == std::vector{due});
  }
}

TEST_CASE("several playings of a nested scene share one stream") {
  Projector projector(R"({"duration": 3000, "loopFrom": 500, "loopTo": 2000, "tracks": [
      {"kind": "scene", "scene": "card", "loop": true},
      {"kind": "scene", "scene": "card", "loop": true, "offset": 500},
      {"kind": "scene", "scene": "card", "loop": true, "offset": 200, "speed": 2}]})");
  projector.show_after(refresh / 4);
  for (int i = 1; i < 300; ++i) {
    INFO("refresh " << i);
    REQUIRE(projector.show_after(refresh) ==
            std::vector{i / 2 % 30, (i / 2 + 15) % 30, (i + 6) % 30});
  }
}

TEST_CASE("nothing is decoded for a track that is left out, once its scene has started") {
  Projector projector(R"({"duration": 1000, "tracks": [
      {"clip": "film"}, {"clip": "film", "offset": 2000, "when": "wide"}]})");
  projector.show_after(refresh / 4);
  int latest = 0;
  projector.files->before_read = [&](const std::string& path) {
    latest = std::max(latest, std::stoi(path.substr(path.rfind('/') + 1)));
  };
  for (int i = 1; i < 40; ++i) REQUIRE(projector.show_after(refresh) == std::vector{i / 2});
  CHECK((latest >= 20 && latest < 60));
}
