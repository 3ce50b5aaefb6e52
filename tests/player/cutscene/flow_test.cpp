// The order of steps, dialogue, scenes, and what every way out promises.
#include "tests/player/cutscene/playhouse.hpp"
#include "tools/check/rehearsal.hpp"

using namespace flipbook::test;

namespace {

const std::string crossroads = R"(
  {"type": "choice", "text": "?", "options": [{"text": "key", "if": "key", "goto": "one"},
                                              {"text": "two", "goto": "two"}, {"text": "on"}]},
  {"type": "token", "token": "C"}, {"type": "end"},
  {"type": "label", "name": "one"}, {"type": "token", "token": "A"}, {"type": "end"},
  {"type": "label", "name": "two"}, {"type": "token", "token": "B"})";

std::string with_skip_branch(int number) {
  return fmt::format(R"({{"skipBranch": {}, {})", number,
                     crossroads.substr(crossroads.find('{') + 1));
}

}  // namespace

TEST_CASE_METHOD(Playhouse, "sync and the script's end wait for all that runs") {
  perform(R"({"type": "wait", "duration": 300, "parallel": true}, {"type": "token", "token": "A"},
             {"type": "sync"}, {"type": "token", "token": "B"},
             {"type": "wait", "duration": 200, "parallel": true}, {"type": "end"},
             {"type": "token", "token": "C"})");
  run(1s);
  CHECK(heard() == "lock start:x 0:A 300:B end:x:finished unlock");
  CHECK(events.back().time == 500ms);
  CHECK(events.back().late == 500ms);
}

TEST_CASE_METHOD(Playhouse, "if compares a flag and takes goto or else") {
  const auto [value, equals, expected] =
      GENERATE(table<std::string, std::string, std::string>({{"SETFLAG:f", "true", "A"},
                                                             {"CLEARFLAG:f", "true", "B"},
                                                             {"CLEARFLAG:f", "false", "A"},
                                                             {"SETFLAG:f|3", "3", "A"},
                                                             {"SETFLAG:f|3", "4", "B"},
                                                             {"SETFLAG:f|hi", "\"hi\"", "A"}}));
  perform(fmt::format(R"({{"type": "token", "token": "{}"}},
    {{"type": "if", "flag": "f", "equals": {}, "goto": "yes", "else": "no"}}, {{"type": "end"}},
    {{"type": "label", "name": "yes"}}, {{"type": "token", "token": "A"}}, {{"type": "goto", "label": "out"}},
    {{"type": "label", "name": "no"}}, {{"type": "token", "token": "B"}}, {{"type": "label", "name": "out"}})",
                      value, equals));
  CHECK(heard() == fmt::format("lock start:x 0:{} 0:{} end:x:finished unlock", value, expected));
}

TEST_CASE_METHOD(Playhouse, "a line reveals 45 characters a second in unscaled time") {
  perform(
      R"({"type": "say", "speaker": "Al", "text": "e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301"})");
  const auto revealed = [&] {
    return runner().dialogue()->speech->revealed(runner().dialogue()->read).plain;
  };
  REQUIRE_OK(engine.update(5s, 0s));
  CHECK(revealed() == 0);
  REQUIRE_OK(engine.update(0s, 200ms));
  CHECK(revealed() == 27);  // nine of three bytes
  advance();
  CHECK(revealed() == 30);
  CHECK(heard() == "lock start:x say");
  advance();
  CHECK(heard() == "end:x:finished unlock");
}

TEST_CASE_METHOD(Playhouse, "a line is translated and changes language while it is open") {
  files->put("strings/de.json", R"({"who": "Wache", "hi": "Hallo"})");
  perform(R"({"type": "say", "speaker": "Guard", "speakerLid": "who", "text": "Hi", "lid": "hi"})");
  heard();
  CHECK(events[2].speaker + events[2].text == "GuardHi");
  engine.set_language("de");
  run(0ms);
  CHECK(runner().dialogue()->instruction->line.speaker == "Wache");
  CHECK(runner().dialogue()->speech->plain_text == "Hallo");
}

TEST_CASE_METHOD(Playhouse, "a voice sounds until its line closes") {
  perform(
      R"({"type": "say", "text": "a", "voice": "half.wav"}, {"type": "wait", "duration": 900})");
  run(300ms);
  advance();
  run(300ms);
  CHECK(level(200) == Approx(0.5));
  CHECK(level(500) == 0);
}

TEST_CASE_METHOD(Playhouse, "a choice offers the options whose flags are set") {
  perform(crossroads);
  CHECK(heard() == "lock start:x choice");
  CHECK(events[2].options == std::vector<std::string>{"two", "on"});
  CHECK(choose(3).error().message == "there is no option 3; the choice offers 2");
  REQUIRE_OK(choose(1));
  CHECK(heard() == "chosen 0:B end:x:finished unlock");
  CHECK(events[3].option == 2);

  engine.set_flag("key", true);
  perform(crossroads);
  select(-1);
  advance();
  CHECK(heard() == "lock start:x choice chosen 0:C end:x:finished unlock");
}

TEST_CASE_METHOD(Playhouse, "the game's dialog waits for the game and may name a label") {
  const std::string steps = R"({"type": "dialog", "id": "shop", "skipBranch": 2},
    {"type": "token", "token": "A"}, {"type": "label", "name": "paid"}, {"type": "token", "token": "B"})";
  const auto finish = [&](const char* label) {
    return engine.direct([&](Director& director) { return director.finish_dialog(label); });
  };
  perform(steps);
  advance();
  CHECK_THAT(finish("pad").error().message, has_text(R"(did you mean "paid"?)"));
  REQUIRE_OK(finish("paid"));
  CHECK(heard() == "lock start:x dialog:shop 0:B end:x:finished unlock");

  events.clear();
  perform(steps);
  skip();
  CHECK(heard() == "lock start:x dialog:shop closeDialog:shop 0:A* 0:B* end:x:skipped unlock");
  CHECK(events[3].option == 2);
  perform(steps);
  stop();
  CHECK(heard() == "lock start:x dialog:shop closeDialog:shop end:x:stopped unlock");
}

TEST_CASE_METHOD(Playhouse, "a timeline's clock stops for a wait unless that says otherwise") {
  const bool pause = GENERATE(true, false);
  perform(fmt::format(R"({{"type": "timeline", "tracks": [
    {{"actions": [{{"start": 300, "type": "token", "token": "B"}}, {{"start": 50, "type": "token", "token": "A"}}]}},
    {{"actions": [{{"start": 100, "type": "waitForInput", "pause": {}}}]}}]}})",
                      pause));
  run(1s);
  advance();
  run(1s);
  CHECK(heard() == fmt::format("lock start:x 50:A {}:B end:x:finished unlock", pause ? 1200 : 300));
}

TEST_CASE_METHOD(Playhouse, "advance finishes the awaited step and no other") {
  perform(R"({"type": "move", "actor": "b", "to": [1000, 0], "speed": 100, "parallel": true},
             {"type": "move", "actor": "a", "to": "gate"}, {"type": "token", "token": "A"},
             {"type": "wait", "duration": 500}, {"type": "token", "token": "B"})");
  run(1s);
  advance();
  CHECK(actor().at == Vec3{700, 200});
  CHECK(actor("b").at.x == Approx(100));
  run(1s);
  CHECK(heard() == "lock start:x 1000:A 1500:B");
}

TEST_CASE_METHOD(Playhouse,
                 "fast-forward closes lines and stops for choices and keeps a sound's length") {
  fast_forward(6);
  perform(R"({"type": "token", "token": "SOUND:half.wav"}, {"type": "wait", "duration": 600},
             {"type": "say", "text": "Hello"}, )" +
          crossroads);
  run(99ms);
  CHECK(heard() == "lock start:x 0:SOUND:half.wav");
  run(1ms);
  CHECK(heard() == "say");
  run(1min);
  CHECK(heard() == "choice");
  CHECK(level(950) == Approx(0.5));
}

TEST_CASE_METHOD(Playhouse, "a scene blocks and a skip during it is its own") {
  scene("s",
        R"("duration": 1000, "tracks": [{"kind": "cue", "cues": [{"t": 800, "token": "A"}]}])");
  perform(R"({"type": "playScene", "scene": "s"}, {"type": "rewindScene", "scene": "s", "speed": 4},
             {"type": "token", "token": "B"})");
  run(100ms);
  skip();
  CHECK(heard() == "lock start:x duck start:s 800:A* end:s:skipped unduck duck start:s");
  run(1s);
  CHECK(heard() == "end:s:rewound unduck 350:B end:x:finished unlock");
}

TEST_CASE_METHOD(Playhouse, "a skip drops what is cosmetic and leaves the last music") {
  scene("s", R"("duration": 1000, "endMode": "hold", "onEnd": ["C"],
    "tracks": [{"kind": "cue", "cues": [{"t": 5, "token": "SHAKE"}, {"t": 800, "token": "B"}]}])");
  perform(R"({"type": "wait", "duration": 100}, {"type": "token", "token": "MUSIC:half.wav"},
             {"type": "token", "token": "SOUND:half.wav"}, {"type": "token", "token": "A"},
             {"type": "say", "text": "Unheard"}, {"type": "playScene", "scene": "s"},
             {"type": "token", "token": "MUSIC:quarter.wav"}, {"type": "move", "actor": "a", "to": "gate"})");
  skip();
  CHECK(heard() ==
        "lock start:x 100:A* duck start:s 800:B* hold:s 1000:C end:s:skipped unduck "
        "1100:MUSIC:quarter.wav* end:x:skipped unlock");
  CHECK(actor().at == Vec3{700, 200});
  run(500ms);
  CHECK(level(100) == Approx(0.25));
}

TEST_CASE_METHOD(Playhouse, "a skip takes skipBranch and stops where it has none") {
  const std::string opening = R"({"type": "wait", "duration": 100}, )";
  perform(opening + with_skip_branch(2));
  skip();
  CHECK(heard() == "lock start:x chosen 100:B* end:x:skipped unlock");
  for (const std::string& choice : {crossroads, with_skip_branch(1)}) {  // which is not on offer
    perform(opening + choice);
    skip();
    CHECK(heard() == "lock start:x choice");
    REQUIRE_OK(choose(1));
    CHECK(heard() == "chosen 100:B end:x:finished unlock");
  }
}

TEST_CASE_METHOD(Playhouse,
                 "a skip stops at an unskippable scene and spares an unskippable cutscene") {
  scene("s", R"("duration": 1000, "skippable": false)");
  perform(R"({"type": "wait", "duration": 100}, {"type": "playScene", "scene": "s"})");
  skip();
  skip();
  CHECK(heard() == "lock start:x duck start:s");
  run(1s);
  CHECK(heard() == "end:s:finished unduck end:x:finished unlock");
  perform(R"({"type": "wait", "duration": 100})", R"("skippable": false,)");
  skip();
  CHECK(heard() == "lock start:x");
}

TEST_CASE_METHOD(Playhouse, "holding the skip input skips after 1100 ms") {
  perform(R"({"type": "waitForInput"})");
  hold_skip(true);
  run(1099ms);
  CHECK(director().hint_visible());
  CHECK(heard() == "lock start:x");
  run(1ms);
  CHECK(heard() == "end:x:skipped unlock");
}

TEST_CASE_METHOD(Playhouse, "a loop without time is an error") {
  const char* body = GENERATE(R"({"type": "sync"})", R"({"type": "wait", "duration": 0})",
                              R"({"type": "wait", "duration": 0.00001})",
                              R"({"type": "wait", "duration": 500, "parallel": true})");
  perform(fmt::format(
      R"({{"type": "label", "name": "top"}}, {}, {{"type": "goto", "label": "top"}})", body));
  run(1s);
  CHECK(first_error() ==
        R"(cutscenes/x.json: steps[2]: the loop back to "top" takes no time and no input)");
  CHECK(events.back().kind == EventKind::unlock);
}

TEST_CASE_METHOD(Playhouse, "a loop that a flag ends at once is no error") {
  perform(R"({"type": "label", "name": "top"}, {"type": "if", "flag": "f", "goto": "out"},
             {"type": "token", "token": "SETFLAG:f"}, {"type": "goto", "label": "top"},
             {"type": "label", "name": "out"})");
  CHECK(heard() == "lock start:x 0:SETFLAG:f end:x:finished unlock");
}

TEST_CASE_METHOD(Playhouse, "a skip goes back to normal play after 10000 steps") {
  perform(R"({"type": "label", "name": "top"}, {"type": "wait", "duration": 100},
             {"type": "token", "token": "A"}, {"type": "goto", "label": "top"})");
  skip();
  heard();
  CHECK(std::ranges::count(events, true, &Event::skipped) == 10'000 / 4);
  run(100ms);
  CHECK(heard() == "250200:A");
}

TEST_CASE_METHOD(Playhouse, "every way out releases the stage and only a bad one clears the fade") {
  const std::string way = GENERATE("finished", "skipped", "stopped", "failed");
  perform(fmt::format(R"({{"type": "fade", "duration": 0}}, {{"type": "letterbox", "duration": 0}},
    {{"type": "camera", "follow": "a", "zoom": 2, "duration": 0}},
    {{"type": "shake", "parallel": true}}, {{"type": "say", "text": ""}},
    {{"type": "face", "actor": "{}", "direction": "up"}})",
                      way == "failed" ? "nobody" : "a"));
  run(100ms);
  way == "skipped" ? skip() : way == "stopped" ? stop() : advance();
  run(1s);
  CHECK_THAT(heard(), has_text("end:x:" + way + " unlock"));
  CHECK(stage().camera == CameraState{{960, 540}, 1});
  CHECK(stage().shake == Vec2{});
  CHECK(stage().letterbox == 0);
  CHECK_FALSE(runner().dialogue());
  CHECK(stage().fade.amount == (way == "finished" || way == "skipped" ? 1 : 0));
}

TEST_CASE_METHOD(Playhouse, "a fault names its place and the lasting tokens still fire") {
  const auto [step, message] = GENERATE(table<std::string, std::string>(
      {{R"({"type": "move", "actor": "a", "to": "gaet"})",
        R"(steps[0].to: unknown mark or actor "gaet"; did you mean "gate"?)"},
       {R"({"type": "emote", "actor": "cat", "emote": "!"})",
        R"(steps[0].actor: unknown actor "cat")"}}));
  perform(step + R"(, {"type": "token", "token": "A"})");
  CHECK_THAT(heard(), has_text("0:A* end:x:failed unlock"));
  CHECK_THAT(first_error(), has_text(message));
}

TEST_CASE_METHOD(Playhouse, "a missing cutscene or scene strands nobody") {
  play("cutscene:none");
  run(0ms);
  CHECK(heard() == "lock error start:none end:none:failed unlock");
  perform(R"({"type": "playScene", "scene": "none"}, {"type": "token", "token": "A"})");
  CHECK(heard() == "lock start:x duck error end:none:failed unduck 0:A end:x:finished unlock");
}

TEST_CASE_METHOD(Playhouse,
                 "what a token queues starts after the cutscene with the time left over") {
  scene("s", R"("duration": 1000)");
  perform(R"({"type": "token", "token": "PLAYSCENE:s"}, {"type": "wait", "duration": 100})");
  run(130ms);
  CHECK(heard() == "lock start:x 0:PLAYSCENE:s end:x:finished unlock duck start:s");
  CHECK(director().playing()->time() == 30ms);
}

TEST_CASE_METHOD(Playhouse, "a replay and a reload come to the same moment by the same answers") {
  const auto steps = [](int x) {
    return fmt::format(
        R"({{"type": "choice", "options": [{{"text": "no", "goto": "out"}}, {{"text": "yes"}}]}},
      {{"type": "token", "token": "SETFLAG:went"}},
      {{"type": "move", "actor": "b", "to": [{}, 0], "duration": 1000, "ease": "linear"}},
      {{"type": "label", "name": "out"}})",
        x);
  };
  perform(steps(100));
  run(200ms);
  REQUIRE_OK(choose(2));
  run(800ms);
  heard();
  seek(700ms);
  CHECK(actor("b").at.x == Approx(50));
  write(steps(1000));
  engine.direct(std::mem_fn(&Director::reload));
  run(0ms);
  CHECK(actor("b").at.x == Approx(500));
  CHECK(heard() == "reloaded:x");
  seek(100ms);
  CHECK(director().flags.empty());
  CHECK(runner().dialogue());
  seek(300ms);
  CHECK(actor("b").at.x == Approx(100));
  seek(100ms);
  run(1ms);  // now it may be answered otherwise
  seek(300ms);
  CHECK(runner().dialogue());
}

TEST_CASE_METHOD(Playhouse, "a rehearsal follows a path and shows where reading speed matters") {
  write(
      R"({"type": "timeline", "parallel": true, "tracks": [{"actions": [{"start": 500, "type": "token", "token": "SETFLAG:late"}]}]},
           {"type": "say", "text": "Hm"}, )" +
      with_skip_branch(2));
  Rehearser rehearser(files, "");
  const Target target = *engine.find("x");
  using Tokens = std::vector<std::string>;
  CHECK(rehearser.rehearse(target, {}).offered == std::vector{2, 3});
  CHECK(rehearser.rehearse(target, {.answers = {3}}).tokens == Tokens{"SETFLAG:late", "C"});
  CHECK(rehearser.rehearse(target, {.answers = {3}, .hasty = true}).tokens ==
        Tokens{"C", "SETFLAG:late"});
  const Rehearsal skipped = rehearser.rehearse(target, {.skip_after = 0});
  CHECK(skipped.reason == EndReason::skipped);
  CHECK(skipped.answers == std::vector{2});
  CHECK(skipped.tokens == Tokens{"SETFLAG:late", "B"});
}

TEST_CASE_METHOD(Playhouse, "a scene that loops is left by advance or a skip and in a replay") {
  scene("t", R"("duration": 800, "loopFrom": 200, "loopTo": 500, "duck": false,
                "tracks": [{"kind": "cue", "cues": [{"t": 600, "token": "A"}]}])");
  perform(R"({"type": "wait", "duration": 100},
             {"type": "say", "text": "Hm", "parallel": true},
             {"type": "playScene", "scene": "t"}, {"type": "token", "token": "B"})");
  const auto scene_time = [&] { return director().playing()->time(); };
  heard();
  SECTION("a line takes the advance first") {
    run(1300ms);
    close_line();
    CHECK(director().looping());
    CHECK(director().performing()->awaits_advance());
    advance();
    CHECK_FALSE(director().performing()->awaits_advance());
    run(250ms);
    CHECK(scene_time() == 550ms);
    seek(1000ms);
    CHECK(director().looping());
    seek(1550ms);
    CHECK(scene_time() == 550ms);
    heard();
    run(250ms);
    CHECK(heard() == "600:A end:t:finished 1800:B end:x:finished unlock");
  }
  SECTION("a skip") {
    skip();
    CHECK(heard() == "start:t 600:A* end:t:skipped 900:B* end:x:skipped unlock");
  }
  SECTION("a rehearsal") {
    const Rehearsal watched = Rehearser(files, "").rehearse(*engine.find("x"), {});
    CHECK(watched.stop == Rehearsal::Stop::ended);
    CHECK(watched.tokens == std::vector<std::string>{"A", "B"});
  }
}

TEST_CASE("a cutscene's file is checked as a whole") {
  const auto [step, message] = GENERATE(table<std::string, std::string>({
      {R"({"type": "mvoe"})", R"(steps[1].type: unknown step type "mvoe"; did you mean "move"?)"},
      {R"({"type": "goto", "label": "tpo"})", R"(steps[1].label: unknown label "tpo")"},
      {R"({"type": "label", "name": "top"})", "already a label"},
      {R"({"type": "move", "actor": "a"})", R"(needs either "to" or "path")"},
      {R"({"type": "move", "actor": "a", "to": [1], "speed": "wlak"})", "expected [x, y]"},
      {R"({"type": "camera", "to": [1, 2], "speed": "wlak"})", R"(did you mean "walk"?)"},
      {R"({"type": "choice", "options": []})", "at least one option"},
      {R"({"type": "choice", "options": [{"text": "a"}], "skipBranch": 2})", "from 1 to 1"},
      {R"({"type": "timeline", "tracks": [{"actions": [{"type": "sync"}]}]})",
       "cannot be in a timeline"},
      {R"({"type": "wait", "duration": 1.5})", "for 1.5 seconds, write 1500"},
  }));
  Diagnostics found;
  const std::string text = script_text(R"({"type": "LABEL", "name": "top"}, )" + step);
  const bool is_warning = message.ends_with("1500");
  CHECK(read_cutscene(*parse_json(text, ""), "x.json", found).has_value() == is_warning);
  CHECK_THAT(describe((is_warning ? found.warnings : found.errors).at(0)), has_text(message));
}
