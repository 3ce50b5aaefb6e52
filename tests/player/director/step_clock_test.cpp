#include "player/director/step_clock.hpp"

#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

TEST_CASE("a slice ends at what is due first and takes the same share of both clocks") {
  StepClock clock;
  clock.begin(100ms, 200ms);
  CHECK(clock.next_slice({}, {}).game == 100ms);
  CHECK(clock.next_slice(30ms, 100ms).unscaled == 60ms);
  CHECK(clock.next_slice(30ms, 40ms).game == 20ms);

  clock.take(clock.next_slice(30ms, {}));
  CHECK(clock.now() == 30ms);
  CHECK(clock.late() == 70ms);
}

TEST_CASE("slices of a hurried step add up to the real one") {
  StepClock clock;
  clock.fast_forward = 7;
  clock.begin(Time(100), Time(100));
  CHECK(clock.hurried(Time(10)) == Time(70));
  Time real{};
  int slices = 0;
  for (; !clock.spent(); ++slices) real += clock.take(clock.next_slice(Time(3), {}));
  CHECK(slices == 234);
  CHECK(real == Time(100));
  CHECK(clock.now() == Time(100));
}

TEST_CASE("time that is put off comes back once the game's code no longer holds it up") {
  StepClock clock;
  clock.begin(40ms, 40ms);
  clock.awaits_code = true;
  clock.put_off();
  clock.begin({}, {});
  CHECK(clock.spent());
  clock.begin(10ms, 10ms);
  CHECK(clock.left().game == 50ms);
}
