// What happens when even the budget is not there.
#include "tests/player/director/theatre.hpp"
#include "tests/support/display.hpp"

using namespace flipbook::test;

namespace {

constexpr Size picture_size{16, 8};

// A machine with room for so many frames, on which the next allocation fails.
struct SmallMachine {
  SmallMachine(std::uint64_t room, bool offline)
      : engine({files, {.memory_budget = red_ram_bytes, .offline = offline}, 2}) {
    put_clip(R"("fps": 10)");
    files->put("still.png", numbered_png(999, picture_size));
    files->put("scenes/s.json", R"({"tracks": [{"clip": "long"}, {"image": "still.png"}]})");
    files->before_read = [this, room](const std::string& path) {
      if (path.ends_with(".png") &&
          engine.resident_bytes().now() > room * frame_bytes(picture_size))
        throw std::bad_alloc();
    };
  }

  void put_clip(const std::string& fields) const {
    put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "long", 200,
                      picture_size, fields);
  }
  void play(const char* name) {
    engine.direct([&](Director& director) { director.play({*engine.find(name)}); });
  }
  bool comes_to_show(const std::vector<int>& wanted) {
    return eventually([&] {
      REQUIRE_OK(engine.update({}, {}));
      std::vector<int> numbers;
      for (const Layer& layer : engine.picture(picture_size).layers)
        numbers.push_back(frame_number(std::get<Quad>(layer).frame->image.row(0)));
      return numbers == wanted;
    });
  }

  std::shared_ptr<MemoryFiles> files = stocked_files();
  Engine engine;
};

}  // namespace

TEST_CASE("a clip streams when an allocation fails") {
  SmallMachine machine(GENERATE(100, 20, 6), GENERATE(true, false));
  machine.play("s");
  for (int frame = 0; frame < 200; ++frame) {
    REQUIRE(machine.comes_to_show({frame, 999}));
    REQUIRE_OK(machine.engine.update(100ms, 100ms));
  }
  while (const auto event = machine.engine.poll()) {
    CHECK(describe(event->error).empty());
    CHECK(event->reason == EndReason::finished);
  }
}

TEST_CASE("a stream narrows its window when an allocation fails") {
  SmallMachine machine(10, GENERATE(true, false));
  machine.put_clip(R"("fps": 10, "stream": true)");
  machine.play("long");
  for (int frame = 0; frame < 200; ++frame) {
    REQUIRE(machine.comes_to_show({frame}));
    REQUIRE_OK(machine.engine.update(100ms, 100ms));
  }
  while (const auto event = machine.engine.poll()) CHECK(describe(event->error).empty());
}

TEST_CASE("a scene that is loaded ahead gives its memory back before its turn") {
  SmallMachine machine(100, /*offline=*/false);
  machine.play("c");
  machine.play("s");
  const Tally& bytes = machine.engine.resident_bytes();
  CHECK(eventually([&] {
    REQUIRE_OK(machine.engine.update({}, {}));
    return bytes.peak() > 100 * frame_bytes(picture_size) &&
           bytes.now() < 50 * frame_bytes(picture_size);
  }));
  CHECK(machine.engine.director().current() == 1);
}
