#include "tests/player/director/props.hpp"

using namespace flipbook::test;

namespace {

// It waits for an input, plays the scene "s", and then waits for half a second.
std::shared_ptr<SceneLoad> short_script() {
  const auto script = std::make_shared<Script>();
  script->timeline.id = "x";
  script->source.steps = {{.type = StepType::wait_for_input},
                          {.type = StepType::play_scene, .name = "s"},
                          {.type = StepType::wait, .duration = 500ms}};
  for (std::uint32_t i = 0; i < script->source.steps.size(); ++i)
    script->steps.push_back({.step = &script->source.steps[i], .index = i, .position = i});
  for (const Instruction& step : script->steps) script->by_index.push_back(&step);
  script->scopes.push_back({&script->source, &script->once});
  auto load = std::make_shared<PropLoad>();
  load->steps = script;
  return load;
}

struct Rehearsed : Props {
  Rehearsed() {
    venue.queue.front().request.target = {Target::Kind::cutscene, "cutscenes/x.json"};
    performance.start(SceneLoad::Stage::ready);
  }

  std::optional<EndReason> run(Time step) {
    venue.step_clock.begin(step, step);
    return performance.advance();
  }

  Performance performance{venue, screen, venue.queue.front(), short_script(), {}};
};

}  // namespace

TEST_CASE_METHOD(Rehearsed, "a performance loads its scene ahead and plays it in its turn") {
  CHECK_FALSE(run(300ms));
  CHECK(loader.asked == "s");
  REQUIRE_OK(performance.take({Gesture::Kind::advance}));
  CHECK(run(2s) == EndReason::finished);
  CHECK(venue.step_clock.late() == 500ms);
  performance.end(EndReason::finished);
  CHECK(drain(venue.events) == "start:x duck start:s 200:A 600:B 1000:C end:s unduck end:x unlock");
  CHECK(loader.asked == "s");
  CHECK(venue.queue.empty());
}

TEST_CASE_METHOD(Rehearsed, "a performance skips on a clock of its own") {
  run({});
  REQUIRE_OK(performance.take({Gesture::Kind::skip}));
  CHECK(run({}) == EndReason::skipped);
  CHECK(performance.runner.state().clock == 1500ms);
  CHECK(venue.step_clock.now() == 0ms);
}

TEST_CASE_METHOD(Rehearsed, "a replay is silent and takes the inputs when they came") {
  run(300ms);
  REQUIRE_OK(performance.take({Gesture::Kind::advance}));
  run(1200ms);
  drain(venue.events);
  performance.seek(700ms);
  run({});
  CHECK(screen.time() == 400ms);
  CHECK(drain(venue.events) == "duck start:s");
}
