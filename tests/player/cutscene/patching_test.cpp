// A game that was saved in a cutscene, and is loaded after a patch has changed it.
#include <fmt/ranges.h>

#include "tests/player/cutscene/playhouse.hpp"

using namespace flipbook::test;

namespace {

using Steps = std::vector<std::string>;

std::string say(const std::string& text) {
  return R"({"type": "say", "text": ")" + text + R"("})";
}
std::string token(const std::string& text, const std::string& more = "") {
  return R"({"type": "token", "token": ")" + text + '"' + more + "}";
}
std::string label(const std::string& name) {
  return R"({"type": "label", "name": ")" + name + R"("})";
}
std::string timeline(const Steps& actions) {
  return fmt::format(R"({{"type": "timeline", "tracks": [{{"actions": [{}]}}]}})",
                     fmt::join(actions, ","));
}
const std::string play_s = R"({"type": "playScene", "scene": "s"})";

struct Patched : Playhouse {
  std::optional<Playhouse> later;

  Patched() {
    files->put("flipbook.json", "{}");
    scene("s", R"("duration": 1000, "tracks": [{"kind": "cue", "cues": [
      {"t": 100, "token": "EARLY"}, {"t": 900, "token": "LATE"}]}])");
  }

  void read_lines(const Steps& steps, int count) {
    perform(fmt::format("{}", fmt::join(steps, ",")));
    for (int i = 0; i < count; ++i) close_line();
  }

  void load_saved_game() {
    heard();
    const std::string saved = *engine.save();
    REQUIRE_OK(later.emplace(files).engine.restore(saved));
  }
  void patch(const Steps& steps) {
    write(fmt::format("{}", fmt::join(steps, ",")));
    load_saved_game();
  }

  // Reads on to the end, taking each choice's first option. Gives the open line and each later one,
  // with the tokens and warnings.
  std::string rest() {
    std::string text;
    while (true) {
      while (const auto event = later->engine.poll()) {
        if (event->command) text += event->command->text + ' ';
        if (event->kind == EventKind::warning) text += "(" + event->error.message + ") ";
        if (event->kind == EventKind::error) FAIL(describe(event->error));
      }
      if (!later->director().performing()) return text + "end";
      if (const RunningStep* open = later->runner().dialogue()) {
        text += "'" + open->speech->plain_text + "' ";
        if (!later->choose(1)) later->close_line();
      } else {
        later->run(1s);
      }
    }
  }
};

const std::string gone =
    "(the step at which the game was saved is no longer there, so it goes on from ";

}  // namespace

TEST_CASE_METHOD(Patched, "a cutscene goes on at the step that it was saved at") {
  const auto [patched, expected] = GENERATE(table<Steps, std::string>({
      // A typo in the open line, alone or among other edits.
      {{token("A"), say("Who goes there?"), token("B"), say("A friend."), token("C")},
       "'A friend.' C end"},
      {{say("Halt!"), token("A"), token("B"), say("Er..."), say("A friend."), say("Ah."),
        token("C")},
       "'A friend.' 'Ah.' C end"},
      // Tokens that cross it, and one that is new on either side.
      {{say("Who goes there?"), say("A freind."), token("A"), token("B"), token("C")},
       "'A freind.' C end"},
      {{token("C"), token("A"), say("Who goes there?"), token("B"), say("A freind.")},
       "C 'A freind.' end"},
      {{token("D"), token("A"), token("B"), say("A freind."), token("C"), token("B")},
       "D 'A freind.' C B end"},
      // The line itself moves.
      {{say("A freind."), token("A"), say("Who goes there?"), token("B"), token("C")},
       "'A freind.' 'Who goes there?' C end"},
      {{token("A"), say("Who goes there?"), token("B"), token("C"), say("A freind.")},
       "C 'A freind.' end"},
  }));
  read_lines({token("A"), say("Who goes there?"), token("B"), say("A freind."), token("C")}, 1);
  patch(patched);
  CHECK(rest() == expected);
}

TEST_CASE_METHOD(Patched, "a line is known by its lid however it is rewritten or moved") {
  const auto line = [](const char* text) {
    return fmt::format(R"({{"type": "say", "lid": "k", "text": "{}"}})", text);
  };
  read_lines({say("One"), line("Two"), say("Three")}, 1);
  patch({say("One"), say("Three"), line("Something else"), say("Four")});
  CHECK(rest() == "'Something else' 'Four' end");
}

TEST_CASE_METHOD(Patched,
                 "without its step it goes on at the last label that it passed or at its start") {
  read_lines({token("A"), label("k"), say("One"), label("l"), token("B"), say("Two"), say("Three"),
              label("m"), token("C")},
             2);
  SECTION("the last") {
    patch({token("A"), label("k"), say("One"), label("l"), token("B"), say("Two"), label("m"),
           token("C")});
    CHECK(rest() == gone + "the label \"l\") 'Two' C end");
  }
  SECTION("the last that is still there") {
    patch({token("A"), label("k"), say("One"), token("B"), say("Two"), label("m"), token("C")});
    CHECK(rest() == gone + "the label \"k\") 'One' 'Two' C end");
  }
  SECTION("none") {
    patch({token("A"), say("One"), token("B"), token("D"), label("m"), token("C")});
    CHECK(rest() == gone + "its start) 'One' D C end");
  }
}

TEST_CASE_METHOD(Patched, "going back repeats no scene or move and takes the same branches") {
  Steps steps{
      R"({"type": "if", "flag": "met", "goto": "done"})",
      token("SETFLAG:met"),
      token("MUSIC:half.wav"),
      R"({"type": "route", "actor": "a", "route": [{"type": "move", "direction": "right"}]})",
      play_s,
      R"({"type": "choice", "text": "Pay?", "options": [{"text": "Yes", "if": "coin"}, {"text": "No", "goto": "done"}]})",
      token("CLEARFLAG:coin"),
      say("Thanks."),
      token("REWARD"),
      label("done")};
  engine.set_flag("coin", true);
  read_lines(steps, 0);
  run(5s);
  REQUIRE_OK(choose(1));
  std::erase(steps, say("Thanks."));
  patch(steps);
  CHECK(rest() == gone + "its start) 'Pay?' REWARD end");
  CHECK(later->actor().at == Vec3{132, 200});
  CHECK(later->director().soundtrack.music()->src == "half.wav");
}

TEST_CASE_METHOD(Patched, "a new token fires only on the branch that was taken") {
  const std::string branch = R"({"type": "if", "flag": "f", "goto": "yes"})";
  const std::string leave = R"({"type": "goto", "label": "both"})";
  const bool set = GENERATE(false, true);
  engine.set_flag("f", set);
  read_lines({branch, leave, label("yes"), label("both"), say("Hi")}, 0);
  patch({branch, token("NO"), leave, label("yes"), token("YES"), label("both"), say("Hi")});
  CHECK(rest() == (set ? "YES 'Hi' end" : "NO 'Hi' end"));
}

TEST_CASE_METHOD(Patched, "a loop fires its token at each lap after a patch") {
  const auto shop = [](const char* text) {
    return Steps{label("shop"),         say(text),
                 token("BUY"),          R"({"type": "if", "flag": "done", "goto": "out"})",
                 token("SETFLAG:done"), R"({"type": "goto", "label": "shop"})",
                 label("out")};
  };
  read_lines(shop("Welcom"), 1);
  patch(shop("Welcome"));
  CHECK(rest() == "'Welcome' BUY end");
}

TEST_CASE_METHOD(Patched, "a timeline goes on at its time with each token once") {
  const auto at = [](const char* text, int ms) {
    return token(text, fmt::format(R"(, "start": {})", ms));
  };
  read_lines({timeline({at("A", 100), at("B", 200), at("C", 800), at("D", 900)})}, 0);
  run(500ms);
  patch({timeline({at("A", 100), at("B", 700), at("C", 300), at("D", 900), at("E", 400)})});
  later->run(1s);
  CHECK(later->heard() == "500:C 500:E 900:D end:x:finished unlock");
}

TEST_CASE_METHOD(Patched, "an edited step takes its new values") {
  const auto steps = [](const char* to, int ms, const char* options) {
    return Steps{
        fmt::format(
            R"({{"type": "move", "actor": "a", "to": {}, "duration": {}, "ease": "linear", "parallel": true}})",
            to, ms),
        fmt::format(R"({{"type": "choice", "text": "Which way now?", "options": [{}]}})", options)};
  };
  read_lines(steps("[200, 200]", 1000, R"({"text": "p"}, {"text": "q"}, {"text": "r"})"), 0);
  run(500ms);
  select(2);
  patch(steps(R"("gate")", 2000, R"({"text": "p"}, {"text": "q"})"));
  CHECK(later->actor().at.x == Approx(100 + 600 / 4.0));
  CHECK(later->runner().dialogue()->offered.size() == 2);
  later->advance();
  later->run(1500ms);
  CHECK(later->heard() == "chosen end:x:finished unlock");
  CHECK(later->actor().at == Vec3{700, 200});
}

TEST_CASE_METHOD(Patched, "steps that are deleted under way leave nothing half done") {
  read_lines({R"({"type": "fade", "to": "in", "parallel": true})",
              R"({"type": "shake", "parallel": true})",
              R"({"type": "move", "actor": "a", "to": "gate", "parallel": true})", say("Hi")},
             0);
  run(250ms);
  patch({say("Hi")});
  CHECK(later->stage().fade.amount == 0);
  CHECK(later->stage().shake == Vec2{});
  CHECK(later->actor().animation == "idle");
}

TEST_CASE_METHOD(Patched, "a patch may bring in an actor before the saved step") {
  read_lines({say("Hi")}, 0);
  patch({R"({"type": "spawn", "actor": "cat", "at": "gate"})", say("Hi"),
         R"({"type": "move", "actor": "cat", "to": [1, 2]})"});
  CHECK(rest() == "'Hi' end");
  CHECK(later->actor("cat").at == Vec3{1, 2});
}

TEST_CASE_METHOD(Patched, "a scene that a patch puts behind is skipped for its tokens") {
  read_lines({say("Hi")}, 0);
  patch({play_s, say("Hi")});
  CHECK(later->heard() == "duck start:s 100:EARLY* 900:LATE* end:s:skipped unduck");
  CHECK(rest() == "'Hi' end");
}

TEST_CASE_METHOD(Patched, "a scene that was watched is not played again under a new name") {
  read_lines({play_s, say("Hi")}, 0);
  run(1s);
  scene("renamed", R"("tracks": [{"kind": "cue", "cues": [{"t": 100, "token": "EARLY"}]}])");
  patch({R"({"type": "playScene", "scene": "renamed"})", say("Hi")});
  CHECK(rest() == "'Hi' end");
}

TEST_CASE_METHOD(Patched, "a scene in a cutscene goes on or ends with its step") {
  read_lines({token("A"), play_s, token("B")}, 0);
  run(500ms);
  SECTION("kept") {
    patch({say("New"), token("A"), play_s, token("B")});
    later->run(1s);
    CHECK(later->heard() == "900:LATE end:s:finished unduck 1000:B end:x:finished unlock");
  }
  SECTION("deleted") {
    patch({token("A"), token("B")});
    CHECK(later->heard() == "end:s:stopped unduck warning 500:B end:x:finished unlock");
  }
  SECTION("without its file") {
    files->remove("scenes/s.json");
    load_saved_game();
    CHECK(later->heard() == "error end:s:failed unduck 500:B end:x:finished unlock");
  }
}

TEST_CASE_METHOD(Patched, "a cutscene that is gone fails and unlocks and the rest comes back") {
  files->put("cutscenes/y.json", R"({"steps": []})");
  play("y");
  const bool has_token_left = GENERATE(false, true);
  read_lines({token("MUSIC:half.wav"), token("SETFLAG:f"), say("Hi"),
              has_token_left ? token("A") : say("Bye")},
             0);
  GENERATE(true, false) ? files->remove("cutscenes/x.json") : write("{");
  load_saved_game();
  CHECK(later->heard() == "error end:x:failed unlock");
  CHECK_FALSE(later->director().locked());
  CHECK(is_set(later->director().flags, "f"));
  CHECK(later->director().triggers.state.journal.contains("y"));
  CHECK(later->director().triggers.state.journal.contains("x") != has_token_left);
  later->run(200ms);
  CHECK(later->level(100) == Approx(0.5));
}

TEST_CASE_METHOD(Patched, "a snapshot is refused until the game has registered its step types") {
  struct Idle final : OwnStepType {
    bool start(const OwnStep& /*step*/) override { return false; }
    bool update(const OwnStep& /*step*/) override { return false; }
    void finish(const OwnStep& /*step*/) override {}
    std::string save(const OwnStep& /*step*/) override { return ""; }
    void restore(const OwnStep& /*step*/) override {}
  };
  REQUIRE_OK(engine.register_step("idle", std::make_shared<Idle>()));
  REQUIRE_OK(engine.register_step("set", std::make_shared<Idle>()));  // as it could in 0.1.0
  files->put("cutscenes/y.json", R"({"steps": [{"type": "idle"}]})");
  const std::string idle = GENERATE(R"({"type": "idle"})", R"({"type": "call", "cutscene": "y"})");
  read_lines({idle}, 0);
  later.emplace(files);
  CHECK_THAT(describe(later->engine.restore(*engine.save()).error()), has_text("idle"));
  stop();
  read_lines({R"({"type": "set", "volume": 3})"}, 0);
  CHECK(runner().state().running.at(0).step().own_type == "set");
  CHECK(later->heard().empty());
}
