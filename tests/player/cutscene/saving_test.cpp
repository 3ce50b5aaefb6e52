// Triggers, their journal and snapshots.
#include "tests/player/cutscene/playhouse.hpp"

using namespace flipbook::test;

namespace {

// Each of its cutscenes, x and y, lasts 100 ms.
struct Realm : Playhouse {
  using Playhouse::Playhouse;

  void load(const std::string& triggers) {
    write(R"({"type": "wait", "duration": 100})");
    files->put("cutscenes/y.json", R"({"steps": [{"type": "wait", "duration": 100}]})");
    files->put("triggers.json", "[" + triggers + "]");
    REQUIRE_OK(engine.load_triggers());
  }
  void enter(const char* room) {
    engine.direct([&](Director& director) { director.triggers.enter_room(room, director.flags); });
  }
  void stand(double x, double y) {
    engine.direct([&](Director& director) { director.triggers.move_to({x, y}, director.flags); });
  }
  void raise(const char* event) {
    engine.direct([&](Director& director) { director.triggers.raise(event, director.flags); });
  }
  std::string started_within(Time time) {
    run(time);
    events.clear();
    heard();
    std::string ids;
    for (const Event& event : events) ids += event.kind == EventKind::start ? event.id : "";
    return ids;
  }
};

const std::string zone =
    R"({"cutscene": "x", "on": "zoneEnter", "room": "yard", "zone": [10, 10, 5, 5])";

}  // namespace

TEST_CASE_METHOD(Realm, "a zone triggers in its room once or at each entry") {
  const bool repeat = GENERATE(false, true);
  load(zone + fmt::format(R"(, "repeat": {}}})", repeat));
  stand(12, 12);
  CHECK(started_within(1s).empty());
  enter("yard");
  CHECK(started_within(1s).empty());  // that position was in another room
  stand(15, 12);
  CHECK(started_within(1s).empty());
  stand(10, 10);
  CHECK(started_within(1s) == "x");
  stand(11, 11);
  CHECK(started_within(1s).empty());
  stand(0, 0);
  stand(11, 11);
  CHECK(started_within(1s) == (repeat ? "x" : ""));
}

TEST_CASE_METHOD(Realm, "rooms and flags and events trigger a cutscene once between them") {
  load(R"({"cutscene": "x", "on": "firstVisit", "room": "yard"},
          {"cutscene": "x", "on": "event", "name": "won"},
          {"cutscene": "y", "on": "flagSet", "flag": "f"})");
  raise("lost");
  engine.set_flag("f", false);
  CHECK(started_within(1s).empty());
  engine.set_flag("f", true);
  GENERATE(true, false) ? enter("yard") : raise("won");
  CHECK(started_within(1s) == "yx");
  enter("hall");
  enter("yard");
  raise("won");
  CHECK(started_within(1s).empty());
  engine.direct([](Director& director) { director.triggers.forget("y", director.flags); });
  CHECK(started_within(1s) == "y");
}

TEST_CASE_METHOD(Realm, "a trigger is due while its when holds too") {
  load(R"j({"cutscene": "x", "on": "firstVisit", "room": "yard", "when": "gold >= 10"},
           {"cutscene": "y", "on": "firstVisit", "room": "yard", "when": "played('x') > 0"})j");
  enter("yard");
  engine.set_flag("gold", 10.0);
  engine.set_flag("gold", 9.0);
  CHECK(started_within(1s).empty());
  engine.set_flag("gold", 10.0);
  CHECK(started_within(1s) == "xy");
}

TEST_CASE_METHOD(Realm, "an event's when is read as it comes and tells two triggers apart") {
  load(R"({"cutscene": "x", "on": "event", "name": "e", "repeat": true, "when": "n == 1"},
          {"cutscene": "x", "on": "event", "name": "e", "repeat": true, "when": "n == 2"})");
  raise("e");
  engine.set_flag("n", 2.0);
  CHECK(started_within(1s).empty());
  raise("e");
  engine.set_flag("other", true);
  CHECK(started_within(1s) == "x");
  raise("e");
  engine.set_flag("n", 3.0);
  CHECK(started_within(1s).empty());
}

TEST_CASE_METHOD(Realm, "a fault in a trigger's when is told once") {
  load(R"({"cutscene": "x", "on": "flagSet", "flag": "f", "when": "8 / n > 1"})");
  for (int i = 0; i < 3; ++i) {
    engine.set_flag("f", true);
    run(1s);
  }
  CHECK(heard() == "error");
  CHECK(first_error() ==
        R"(triggers.json: [0].when: column 3 of "8 / n > 1": cannot divide by zero)");
  engine.set_flag("n", 4.0);
  CHECK(started_within(1s) == "x");
}

TEST_CASE_METHOD(Realm, "a cooldown runs from the cutscene's end") {
  load(R"({"cutscene": "x", "on": "flagSet", "flag": "f", "repeat": true, "cooldown": 400})");
  engine.set_flag("f", true);
  CHECK(started_within(999ms) == "xx");
  CHECK(started_within(1ms) == "x");
}

TEST_CASE_METHOD(Realm, "a trigger waits its turn and is dropped when its zone is left") {
  const bool leaves = GENERATE(false, true);
  load(zone + "}");
  enter("yard");
  play("y");
  stand(11, 11);
  CHECK(started_within(50ms) == "y");
  if (leaves) stand(0, 0);
  CHECK(started_within(1s) == (leaves ? "" : "x"));
}

TEST_CASE_METHOD(Realm, "the journal and what is due are part of a snapshot") {
  load(
      R"({"cutscene": "x", "on": "event", "name": "a"}, {"cutscene": "y", "on": "event", "name": "b"})");
  raise("a");
  raise("b");
  CHECK(started_within(50ms) == "x");
  Realm later(files);
  REQUIRE_OK(later.engine.load_triggers());
  REQUIRE_OK(later.engine.restore(*engine.save()));
  later.raise("a");
  CHECK(later.started_within(1s) == "y");
}

TEST_CASE_METHOD(Realm, "a wrong trigger is refused by its place") {
  files->put(
      "triggers.json",
      R"([{"cutscene": "x", "on": "zoneEntre"}, {"cutscene": "x", "on": "zoneEnter", "zone": [1, 2]}])");
  CHECK_THAT(describe(engine.load_triggers().error()),
             has_text(R"([0].on: unknown trigger "zoneEntre"; did you mean "zoneEnter"?)"));
  CHECK(heard() == "error error");
}

TEST_CASE_METHOD(Playhouse,
                 "a snapshot is small and goes on with its sounds and its unpolled events") {
  perform(R"({"type": "token", "token": "MUSIC:quarter.wav"}, {"type": "wait", "duration": 100},
             {"type": "token", "token": "A"}, {"type": "say", "text": "Hi", "voice": "half.wav"})");
  heard();
  run(700ms);
  const std::string saved = *engine.save();
  CHECK(saved.starts_with(R"({"flipbook":"snapshot","version":1,)"));
  CHECK(saved.size() < 1200);
  Playhouse later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(later.heard() == "100:A say");
  CHECK(later.director().locked());
  later.run(600ms);
  CHECK(later.level(350) == Approx(0.75));
  CHECK(later.level(450) == Approx(0.25));  // the voice had 400 ms left
}

TEST_CASE_METHOD(Playhouse, "ten thousand rounds of saving and restoring use up no ids") {
  scene("s",
        R"("duration": 1000, "tracks": [{"kind": "cue", "cues": [{"t": 500, "token": "A"}]}])");
  perform(R"({"type": "token", "token": "MUSIC:half.wav"}, {"type": "playScene", "scene": "s"})");
  play("s");
  for (int round = 1; round <= 10'000; ++round) {
    heard();
    events.clear();
    if (!engine.restore(*engine.save()) || director().current() != 3U * round + 1) FAIL(round);
  }
  heard();
  run(2s);
  CHECK(
      heard() ==
      "500:A end:s:finished unduck end:x:finished unlock duck start:s 500:A end:s:finished unduck");
}

TEST_CASE_METHOD(Playhouse, "a new player keeps the ids of a snapshot") {
  perform("");
  perform(R"({"type": "wait", "duration": 100})");
  Playhouse later(files);
  REQUIRE_OK(later.engine.restore(*engine.save()));
  CHECK(later.director().current() == 2);
}

TEST_CASE_METHOD(Playhouse,
                 "an event that is not polled between a save and its restore comes once") {
  perform(R"({"type": "token", "token": "A"})");
  for (int round = 0; round < 3; ++round) REQUIRE_OK(engine.restore(*engine.save()));
  CHECK(heard() == "lock start:x 0:A end:x:finished unlock");
}

TEST_CASE_METHOD(Realm,
                 "a cutscene that fails short of its tokens is triggered again but not in a loop") {
  const std::string repeat =
      GENERATE("", R"(, "repeat": true)", R"(, "repeat": true, "cooldown": 10)");
  load(R"({"cutscene": "x", "on": "flagSet", "flag": "f")" + repeat + "}");
  const std::string token = R"({"type": "token", "token": "A"})";
  switch (GENERATE(0, 1, 2)) {
    case 0:
      files->remove("cutscenes/x.json");
      break;
    case 1:
      write(token + ",,");
      break;
    default:  // its rush to the end stops at the choice
      write(R"({"type": "face", "actor": "nobody", "to": "a"},
               {"type": "choice", "options": [{"text": "p"}]}, )" +
            token);
  }
  engine.set_flag("f", true);
  CHECK(started_within(1s) == "x");
  CHECK(started_within(1s).empty());
  CHECK(director().triggers.state.journal.empty());

  write(token + R"(, {"type": "wait", "duration": 5000})");
  SECTION("when its condition comes about again") {
    engine.set_flag("f", false);
    engine.set_flag("f", true);
  }
  SECTION("when the game is loaded") {
    REQUIRE_OK(engine.restore(*engine.save()));
  }
  SECTION("when the project is read again") {
    engine.direct(std::mem_fn(&Director::reload));
  }
  CHECK(started_within(1s) == "x");
  CHECK(director().triggers.state.journal.at("x").times == 1);
}

TEST_CASE_METHOD(Realm, "a cutscene that fails but fires its tokens stays in the journal") {
  load(R"({"cutscene": "x", "on": "event", "name": "e"})");
  write(R"({"type": "face", "actor": "nobody", "to": "a"}, {"type": "token", "token": "A"})");
  for (const char* started : {"x", ""}) {
    raise("e");
    CHECK(started_within(1s) == started);
  }
}

TEST_CASE_METHOD(Playhouse, "a damaged or newer snapshot is refused") {
  perform(R"({"type": "wait", "duration": 100})");
  const auto edited = [saved = *engine.save()](const std::string& from, const std::string& to) {
    return std::string(saved).replace(saved.find(from), from.size(), to);
  };
  const auto refusal = [&](const std::string& text) {
    return describe(engine.restore(text).error());
  };
  CHECK(refusal("{}") == "this is not a snapshot");
  CHECK_THAT(refusal(edited(R"("version":1)", R"("version":2)")), has_text("version 2"));
  CHECK_THAT(refusal(edited(R"("next":1)", R"("next":-1)")),
             has_text("cutscene.next: this value is damaged"));
  CHECK_THAT(refusal(edited(R"("next":1)", R"("next":9)")), has_text("do not fit"));
  CHECK_THAT(refusal(edited("cutscenes/x.json", "../x.json")), has_text("damaged"));
}

TEST_CASE_METHOD(Playhouse, "a cutscene that follows a restored one has the game's world") {
  engine.world().actors["hero"].at = {1, 2};
  engine.world().marks["door"] = {3, 4};
  files->put("cutscenes/y.json",
             R"({"steps": [{"type": "place", "actor": "hero", "at": "door"}]})");
  perform(R"({"type": "token", "token": "PLAYCUTSCENE:y"}, {"type": "wait", "duration": 100})");
  Playhouse later(files);
  REQUIRE_OK(later.engine.restore(*engine.save()));
  later.run(1s);
  CHECK(later.actor("hero").at == Vec3{3, 4});
}
