#include "player/director/saving.hpp"

#include "tests/player/director/props.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Props, "a restoration changes nothing until it is put in play") {
  start_scene();
  venue.set_flag("door", true);
  screen.playback->advance(300ms);
  screen.settle();
  drain(venue.events);

  Venue later(loader);
  Screen later_screen(later);
  Restoration restoration(*take_snapshot(venue, screen, nullptr), later, later_screen);
  REQUIRE_OK(restoration.reopen());
  CHECK(later.flags.empty());
  CHECK(later.queue.empty());

  std::unique_ptr<Performance> performance;
  restoration.put_in_play(performance);
  CHECK(is_set(later.flags, "door"));
  CHECK(later_screen.time() == 300ms);
  later_screen.end(EndReason::skipped);
  later.close_front(EndReason::skipped);
  CHECK(drain(later.events) == "600:B* 1000:C end:a unduck");
}

TEST_CASE_METHOD(Props, "a snapshot of a scene that is in no queue is refused") {
  Restoration restoration({.scene = Playback::Progress()}, venue, screen);
  const Status fits = restoration.reopen();
  REQUIRE_FALSE(fits);
  CHECK_THAT(fits.error().message, has_text("do not fit together"));
}
