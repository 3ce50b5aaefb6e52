// A steady frame allocates nothing. This file replaces operator new for the whole program.
#include <cstdlib>

#include "tests/player/api/game.hpp"

namespace {
thread_local std::size_t allocations_made = 0;
}

// Not inlined, lest the compiler take free() for the wrong way to undo a new.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations_made;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations_made;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

TEST_CASE("a steady frame of a scene or a cutscene allocates nothing") {
  using namespace flipbook;
  using namespace flipbook::test;
  const auto pack = std::make_shared<Pack>();
  pack->clip("c", 5);
  pack->scene(
      "s",
      R"("duration": 60000, "tracks": [{"clip": "c", "loop": true}, {"kind": "text", "text": "Hi"},
      {"kind": "group", "alpha": 0.5, "mask": {"kind": "rect", "radius": 4},
       "transitionIn": {"type": "fade", "duration": 59000}, "tracks": [
         {"kind": "rect", "gradient": {"colors": ["#000", "#fff"]}}, {"kind": "text", "text": "Hi"}]}])");
  pack->scene("card", R"("duration": 60000, "tracks": [{"kind": "text", "markup": true, "lines": [
    {"in": 0, "text": "[b]{a value with a long name}[/b] has {gold}"},
    {"in": 0, "text": "and {n} {gold, plural, =0 {none} other {[i]#[/i] coins of {n, plural, other {#}}}}"}]}])");
  pack->scene("cards",
              R"("tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "SETFLAG:gold|2.5"}]},
    {"kind": "scene", "scene": "card", "values": {"a value with a long name": "\u05d3\u05df", "n": 3}},
    {"kind": "scene", "scene": "card"}])");
  pack->memory.put("triggers.json",
                   R"([{"cutscene": "x", "on": "zoneEnter", "zone": [0, 0, 1, 1]}])");
  pack->memory.put("cutscenes/x.json", R"({"steps": [
    {"type": "move", "actor": "an actor with a long name", "path": [[900, 0], [0, 900]], "parallel": true},
    {"type": "shake", "duration": 60000, "parallel": true}, {"type": "letterbox", "parallel": true},
    {"type": "say", "speaker": "Al", "text": "A line that is long enough to need the heap."}]})");
  Player player({.files = pack, .audio = Audio::off, .offline = true});
  REQUIRE(player.load_triggers());
  const flipbook_actor actor{.size = sizeof actor, .name = "an actor with a long name"};
  const auto frames = [&](int count) {
    const std::size_t before = allocations_made;
    for (int i = 0; i < count; ++i) {
      flipbook_set_actor(player.handle(), &actor);
      flipbook_report_room(player.handle(), "a room with a long name");
      flipbook_report_position(player.handle(), {5, 5, 0});
      flipbook_update(player.handle(), FLIPBOOK_SECOND / 60);
      flipbook_get_stage(player.handle());
      player.compose(320, 180);
    }
    return allocations_made - before;
  };
  REQUIRE(player.play(GENERATE("s", "cards", "x")));
  CHECK(frames(120) > 0);
  CHECK(frames(120) == 0);
  CHECK(player.state().phase == Phase::playing);
}
