#include "tests/player/director/props.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Props, "an item ducks while it loads and its faults are told once") {
  const Error fault{.message = "gone"};
  loader.next.reached = SceneLoad::Stage::opened;
  loader.next.found = {.errors = {fault, fault}, .warnings = {fault}};
  CHECK_FALSE(venue.await(/*skipping=*/false, {}));
  CHECK(drain(venue.events) == "duck");

  static_cast<PropLoad&>(*venue.queue.front().load).reached = SceneLoad::Stage::resolved;
  venue.step_clock.begin(20ms, 20ms);
  CHECK_FALSE(venue.await(/*skipping=*/false, {}));
  CHECK(venue.await(/*skipping=*/true, {}));
  CHECK(drain(venue.events) == "warning error");
  CHECK(venue.step_clock.spent());
}

TEST_CASE_METHOD(Props, "tokens set flags and queue scenes but a replay queues none") {
  CHECK_FALSE(venue.act(command_for("SETFLAG:door"), 1));
  CHECK(is_set(venue.flags, "door"));
  CHECK(venue.act(command_for("PLAYSCENE:b"), 1));
  venue.events.replaying = true;
  venue.act(command_for("PLAYSCENE:c"), 1);
  CHECK(venue.queue.items.back().request == request_for("b"));
}

TEST_CASE_METHOD(Props, "a slice ends where the skip bar is full in real time") {
  venue.skip_input.set(true, /*has_item=*/true);
  venue.step_clock.fast_forward = 2;
  venue.step_clock.begin(5s, 5s);
  CHECK(venue.take_slice(1s, {}, /*skippable=*/false).game == 1s);
  CHECK(venue.take_slice({}, {}, /*skippable=*/true).game == 2200ms);
  CHECK(venue.skip_input.full());
}
