// Cutscenes as a game meets them.
#include <atomic>

#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

struct Adventure {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  Player player = another();

  Player another(bool offline = true) const {
    return Player({.files = pack, .audio = Audio::off, .offline = offline});
  }
  void write(const std::string& steps) const {
    pack->memory.put("cutscenes/x.json", R"({"steps": [)" + steps + "]}");
  }
  void perform(const std::string& steps) {
    write(steps);
    REQUIRE(player.play("x"));
    REQUIRE(player.update(0s));
  }
};

// Writes down its calls, and is over after three updates.
struct Countdown final : StepType {
  explicit Countdown(Player& owner) : player(owner) {}

  bool start(const Step& step) override {
    log += "start:" + step.fields.at("door") + step.fields.at("by") + (step.skipping ? "* " : " ");
    left = 3;
    return false;
  }
  bool update(const Step& /*step*/) override { return --left == 0; }
  void finish(const Step& step) override {
    log += step.stopped ? "stopped" : "finish";
    CHECK(player.stop().error.code == ErrorCode::usage);
    CHECK_FALSE(player.poll());
    CHECK(player.set_flag("opened"));
  }
  std::string save(const Step& /*step*/) override { return std::to_string(left); }
  void restore(const Step& /*step*/, const std::string& saved) override { left = std::stoi(saved); }

  Player& player;
  std::string log;
  int left = 0;
};

std::vector<std::uint64_t> image_ids(Player& player) {
  const Picture* picture = player.compose(960, 540);
  std::vector<std::uint64_t> ids;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count))
    ids.push_back(layer->image ? layer->image->id : 0);
  return ids;
}

// The sum of the alpha of all that is drawn.
std::uint64_t ink_of(Player& player) {
  const Picture* picture = player.compose(960, 540);
  std::uint64_t ink = 0;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    const flipbook_image& image = *layer->image;
    for (int i = 0; i < image.width * image.height; ++i) ink += image.pixels[4 * i + 3];
  }
  return ink;
}

}  // namespace

TEST_CASE_METHOD(Adventure, "a game supplies its world and copies the stage back") {
  player.set_actor("hero", {.at = {10, 20, 3}, .opacity = 0.5});
  player.set_mark("door", {110, 20, 3});
  player.set_camera({{5, 5}, 2});
  perform(R"({"type": "move", "actor": "hero", "to": "door", "speed": 100, "parallel": true},
             {"type": "fade", "color": "#f00", "duration": 1000, "parallel": true},
             {"type": "camera", "to": [25, 5], "duration": 1000})");
  player.update(500ms);
  CHECK(player.state().locked);
  CHECK(player.state().time == 500ms);
  CHECK_THAT(player.seek(0s).error.message, has_text("cannot be sought"));
  const Stage half = player.stage().value();
  CHECK(half.actors.at("hero").at == Point{60, 20, 3});
  CHECK(half.actors.at("hero").facing == Facing::right);
  CHECK(half.actors.at("hero").animation_time == 500ms);
  CHECK(half.actors.at("hero").opacity == 0.5);
  CHECK(half.camera.at == Point{15, 5});
  CHECK(half.fade == std::array{1.0F, 0.0F, 0.0F, 0.5F});

  player.input(Action::skip);
  CHECK_FALSE(player.state().locked);
  CHECK(player.stage().value().ended);
  CHECK(player.stage().value().actors.at("hero").at == Point{110, 20, 3});
  CHECK(player.stage().value().camera.at == Point{5, 5});
  CHECK(player.stage().value().fade[3] == 1);
  player.stop();
  CHECK(player.stage().value().fade[3] == 0);
}

TEST_CASE_METHOD(Adventure, "a choice is on the stage and under the mouse") {
  perform(
      R"({"type": "choice", "speaker": "Al", "text": "Which?", "options": [{"text": "p"}, {"text": "q"}]})");
  CHECK(events_of(player, EventKind::choice).at(0).options == std::vector<std::string>{"p", "q"});
  player.input(Action::down);
  const Dialogue open = player.stage().value().dialogue.value();
  CHECK(open.speaker + open.text == "AlWhich?");
  CHECK(open.revealed == 6);
  CHECK(open.selected == 2);

  player.compose(960, 1000);
  std::vector<int> from_top(1000);
  for (int y = 0; y < 1000; ++y) from_top[y] = player.option_at(480, y);
  from_top.erase(std::ranges::unique(from_top).begin(), from_top.end());
  CHECK(from_top == std::vector{0, 1, 2, 0});
  player.set_cutscene_style({.hide_dialogue = true});
  player.set_skip_style({.hide_hint = true});
  CHECK(image_ids(player).empty());
  REQUIRE(player.choose(2));
  CHECK(events_of(player, EventKind::chosen).at(0).text == "q");
}

TEST_CASE_METHOD(Adventure, "each character that is revealed adds ink and nothing else does") {
  perform(R"({"type": "say", "text": "HH\nH H."})");
  std::vector<std::uint64_t> added;
  for (std::uint64_t before = ink_of(player); added.size() < 6;) {
    player.update(Time(1s) / 45);
    const std::uint64_t now = ink_of(player);
    added.push_back(now - std::exchange(before, now));
  }
  REQUIRE(added[0] > 0);
  for (const std::size_t letter : {1, 3, 5}) CHECK(added[letter] == Approx(added[0]).epsilon(0.05));
  CHECK(added[2] + added[4] == 0);
}

TEST_CASE_METHOD(Adventure, "a game's own step is finished once by every way out") {
  const auto type = std::make_shared<Countdown>(player);
  REQUIRE(player.register_step("open", type));
  const std::string way = GENERATE("finish", "skip", "stop", "restore");
  perform(R"({"type": "wait", "duration": 100}, {"type": "open", "door": "red", "by": [1, 2]})");
  if (way == "skip") {
    player.input(Action::skip);
    CHECK(type->log == "start:red[1,2]* finish");
    return;
  }
  player.update(100ms);
  player.update(1s);
  if (way == "restore") {
    Player later = another();
    const auto again = std::make_shared<Countdown>(later);
    REQUIRE(later.register_step("open", again));
    REQUIRE(later.restore(player.save().snapshot));
    for (int i = 0; i < 2; ++i) later.update(1s);
    CHECK(again->log == "finish");
  }
  way == "stop" ? player.stop() : player.update(1s);
  CHECK(player.busy() == (way != "stop"));
  player.update(1s);
  CHECK(type->log == (way == "stop" ? "start:red[1,2] stopped" : "start:red[1,2] finish"));
  CHECK(player.flag("opened"));
}

TEST_CASE_METHOD(Adventure, "steps from code keep exact time and run at once in a skip") {
  pack->memory.put("face.png", numbered_png(7, clip_size));
  player.set_actor("hero", {});
  REQUIRE(player.begin_cutscene("coded"));
  const std::vector<std::string> steps{
      R"({"type": "wait", "duration": 100})", R"({"type": "wait", "duration": 100})",
      R"({"type": "say", "text": "Hi", "portrait": "face.png"})",
      R"({"type": "move", "actor": "hero", "to": [80, 0]})", R"({"type": "end"})"};
  std::vector<Event> asked;
  const auto serve = [&] {
    while (const auto event = player.poll()) {
      if (event->kind != EventKind::ready) continue;
      CHECK_THAT(player.run_step(R"({"type": "wiat"})").error.text,
                 has_text(R"(did you mean "wait"?)"));
      REQUIRE(player.run_step(steps.at(asked.size())));
      asked.push_back(*event);
    }
  };
  player.update(250ms);
  serve();
  REQUIRE(asked.size() == 3);
  CHECK(asked[2].time == 200ms);
  CHECK(player.stage().value().time == 250ms);
  CHECK(frames_shown(player) == std::vector{7});
  CHECK(player.run_step(steps[0]).error.code == ErrorCode::usage);
  CHECK(player.save().error.code == ErrorCode::usage);

  player.input(Action::skip);
  serve();
  CHECK(asked.back().skipped);
  CHECK_FALSE(player.busy());
  CHECK(player.stage().value().actors.at("hero").at.x == 80);
}

TEST_CASE_METHOD(Adventure, "a live player is triggered and saved and restored inside a scene") {
  pack->clip("c", 10);
  pack->scene("s", R"("tracks": [{"clip": "c"}])");
  write(R"({"type": "playScene", "scene": "s"}, {"type": "token", "token": "DONE"})");
  pack->memory.put("triggers.json",
                   R"([{"cutscene": "x", "on": "zoneEnter", "zone": [0, 0, 9, 9]}])");
  player = another(/*offline=*/false);
  REQUIRE(player.load_triggers());
  REQUIRE(player.report_position({1, 1}));
  wait_until_loaded(player);
  player.update(450ms);
  CHECK(events_of(player, EventKind::lock).size() == 1);

  Player later = another(/*offline=*/false);
  REQUIRE(later.load_triggers());
  REQUIRE(later.restore(player.save().snapshot));
  wait_until_loaded(later);
  CHECK(frames_shown(later) == std::vector{4});
  CHECK(later.times_played("x") == 1);
  later.update(1s);
  CHECK(events_of(later, EventKind::token).at(0).time == 1s);
  CHECK_FALSE(later.busy());
}

TEST_CASE_METHOD(Adventure,
                 "a chained cutscene starts where the last left off and the game hears both") {
  write(
      R"({"type": "spawn", "actor": "imp", "at": [1, 2]}, {"type": "token", "token": "PLAYCUTSCENE:y"},
           {"type": "camera", "to": [9, 9], "parallel": true}, {"type": "move", "actor": "hero", "to": [80, 0]})");
  pack->memory.put("cutscenes/y.json",
                   R"({"steps": [{"type": "say", "text": "", "portrait": "slow.png"}]})");
  pack->memory.put("slow.png", numbered_png(0, clip_size));
  std::atomic<bool> held = true;
  pack->memory.before_read = [&](const std::string& path) {
    if (path == "slow.png") eventually([&] { return !held; });
  };
  Player live = another(/*offline=*/false);
  live.set_actor("hero", {});
  live.set_camera({{5, 5}});
  live.play("x");
  wait_until_loaded(live);
  live.input(Action::skip);
  CHECK(live.state().locked);
  CHECK_FALSE(live.stage());
  live.set_actor("hero", {.at = {3, 0}});  // as a game that has not polled yet still has them
  live.set_camera({{6, 6}});
  held = false;
  wait_until_loaded(live);
  CHECK(events_of(live, EventKind::unlock).at(0).stage.value().actors.at("imp").at == Point{1, 2});
  CHECK(live.stage().value().actors.at("hero").at.x == 80);
  CHECK(live.stage().value().camera.at == Point{5, 5});

  REQUIRE(live.restore(live.save().snapshot));
  CHECK_FALSE(events_of(live, EventKind::unlock).at(0).stage);
}
