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

TEST_CASE_METHOD(Props, "the scene that is loaded ahead is the one that conditions will choose") {
  const auto cue = [](std::string_view token, std::string_view when) {
    Command command = command_for(token);
    command.when = std::make_shared<Condition>(Condition{*parse_expression(when)});
    return TimedCommand{900ms, std::make_shared<Command>(std::move(command))};
  };
  const auto load = std::make_shared<PropLoad>();
  load->scene = std::make_shared<Timeline>(
      Timeline{.duration = 1s,
               .cues = {cue("SETFLAG:won", "not hurt"), cue("PLAYSCENE:l", "not won"),
                        cue("PLAYSCENE:w", "won")},
               .has_conditional_cues = true});
  venue.queue.front().load = load;
  start_scene();
  venue.set_flag("hurt", true);
  screen.settle();
  CHECK(loader.asked == "wl");
}
