#include "tests/player/director/props.hpp"

using namespace flipbook::test;

TEST_CASE("a chain ducks for its first scene and unducks at the end of its last") {
  const StepClock clock;
  EventLog events(clock);
  Ducking ducking;
  ducking.unduck(events);
  ducking.duck(1, events);
  ducking.note_end(300ms);
  ducking.duck(2, events);
  ducking.note_end(500ms);
  ducking.unduck(events);
  ducking.unduck(events);

  REQUIRE(events.unpolled().size() == 2);
  CHECK(events.unpolled()[0].playback == 1);
  CHECK(events.unpolled()[1].playback == 2);
  CHECK(events.unpolled()[1].time == 500ms);
  CHECK(drain(events) == "duck unduck");
}
