#include "player/director/skip_input.hpp"

#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

TEST_CASE_METHOD(SkipInput, "a press with nothing to skip does not count later") {
  set(true, /*has_item=*/false);
  set(true, /*has_item=*/true);
  CHECK_FALSE(held());
  CHECK_FALSE(wants_hint(2999ms));
  CHECK(wants_hint(3s));
}

TEST_CASE_METHOD(SkipInput, "the bar fills in 1.1 s and a release empties it") {
  set(true, /*has_item=*/true);
  fill(550ms);
  CHECK(progress() == Approx(0.5));
  CHECK_FALSE(full());
  fill(time_to_full());
  CHECK(full());
  set(false, /*has_item=*/true);
  CHECK(progress() == 0);
  CHECK(wants_hint({}));
}

TEST_CASE_METHOD(SkipInput, "a press goes on to the next item unless it has been used") {
  set(true, /*has_item=*/true);
  fill(1s);
  leave_item(/*carries=*/true);
  CHECK(held());
  CHECK(progress() == 0);
  use_up();
  leave_item(/*carries=*/true);
  CHECK_FALSE(held());
  CHECK_FALSE(wants_hint({}));
}
