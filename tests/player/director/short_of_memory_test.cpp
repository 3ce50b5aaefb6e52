// The default budget, and what happens when even that is not there.
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "player/platform/machine_memory.hpp"
#include "tests/player/director/theatre.hpp"
#include "tests/support/display.hpp"
#include "tests/support/workspace.hpp"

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

TEST_CASE("the default budget is half of the tightest cgroup") {
  const TempDir root;
  const std::uint64_t ram = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n0::/games/ours\n");
  root.write("sys/fs/cgroup/games/ours/memory.max", "max\n");
  CHECK(default_memory_budget(0, root.path()) == std::min(ram / 2, 3 * gibibyte));
  for (std::uint64_t limit = 400'000'000;
       const char* file : {"games/ours/memory.high", "games/memory.max", "memory.max",
                           "memory/old/memory.limit_in_bytes"}) {
    limit -= 1'000'000;
    root.write(std::string("sys/fs/cgroup/") + file, std::to_string(limit) + "\n");
    CHECK(default_memory_budget(0, root.path()) == limit / 2);
  }
}

TEST_CASE("the default budget is at most half of the address space that is left") {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_AS, &before) == 0);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + 400 * mebibyte, before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &tight) == 0);
  const std::uint64_t budget = default_memory_budget();
  REQUIRE(setrlimit(RLIMIT_AS, &before) == 0);
  CHECK(budget <= 200 * mebibyte);
  CHECK(budget > 190 * mebibyte);
}
