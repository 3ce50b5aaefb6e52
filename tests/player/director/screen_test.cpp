#include "tests/player/director/props.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Props, "a screen fires what is due and says when its scene is over") {
  CHECK_FALSE(start_scene());
  screen.playback->advance(599ms);
  CHECK_FALSE(screen.settle());
  CHECK(drain(venue.events) == "duck start:a 200:A");
  screen.playback->advance(401ms);
  CHECK(screen.settle() == EndReason::finished);
  CHECK(screen.end(EndReason::finished)->time() == 1s);
  CHECK(drain(venue.events) == "600:B 1000:C end:a");
  CHECK_FALSE(screen.playback);
}

TEST_CASE_METHOD(Props, "a skip fires what is left of a scene and a stop does not") {
  start_scene();
  screen.end(EndReason::skipped);
  CHECK(drain(venue.events) == "duck start:a 200:A* 600:B* 1000:C end:a");
  start_scene();
  screen.end(EndReason::stopped);
  CHECK(drain(venue.events) == "start:a end:a");
}

TEST_CASE_METHOD(Props, "a screen takes a new version of its scene unless that fails") {
  start_scene();
  drain(venue.events);
  const auto first = screen.playback->load();
  loader.next.reached = SceneLoad::Stage::failed;
  screen.reload();
  screen.finish_reload();
  CHECK(screen.playback->load() == first);

  loader.next.reached = SceneLoad::Stage::ready;
  screen.reload();
  screen.finish_reload();
  screen.finish_reload();
  CHECK(screen.playback->load() != first);
  CHECK(drain(venue.events) == "reloaded:a");
}
