// The rules for cutscenes and triggers.
#include "tests/tools/check/checked.hpp"

using namespace flipbook::test;

namespace {

const std::string error_at = "error: cutscenes/a.json: ";
const std::string warning_at = "warning: cutscenes/a.json: ";

// A hero and a gate, and a move that is still under way when the line after it opens.
struct CheckedScript : Checked {
  const std::string stroll =
      R"({"type": "move", "actor": "hero", "to": "gate", "duration": 5000, "parallel": true},
         {"type": "say", "text": "Hi"},)";
  const std::string mark_spot = R"({"type": "spawn", "actor": "dog", "at": "hero"})";

  void put_steps(const std::string& steps, const std::string& fields = "") const {
    put("cutscenes/a.json",
        R"({"marks": {"gate": [100, 0]}, "actors": {"hero": {"at": [0, 0]}}, )" + fields +
            R"("steps": [)" + steps + "]}");
  }
};

}  // namespace

TEST_CASE_METHOD(CheckedScript, "a sound cutscene has no findings") {
  put_tracks(R"({"clip": "c"})", R"("endMode": "hold", "onEnd": ["SETFLAG:seen"],)");
  put("triggers.json", R"([{"cutscene": "a", "on": "event", "name": "bell"}])");
  put_steps(stroll + R"({"type": "sync"},)" + mark_spot + R"(,
      {"type": "label", "name": "ask"},
      {"type": "choice", "portrait": "images/dot.png", "voice": "audio/half.wav", "skipBranch": 2,
       "options": [{"text": "Again", "goto": "ask"}, {"text": "On"}, {"text": "Key", "if": "key"}]},
      {"type": "camera", "follow": "dog"}, {"type": "playScene", "scene": "a"},
      {"type": "label", "name": "poll"}, {"type": "wait", "duration": 100},
      {"type": "if", "flag": "ready", "else": "poll"})");
  finds_nothing();
}

TEST_CASE_METHOD(CheckedScript, "unknown labels, marks, actors, scenes, assets and tokens") {
  const auto [step, field, words] = GENERATE(table<std::string, std::string, std::string>({
      {R"("if", "flag": "f", "goto": "out")", "goto", R"(unknown label "out")"},
      {R"("move", "actor": "hero", "to": "gaet")", "to", R"("gaet"; did you mean "gate"?)"},
      {R"("place", "actor": "hero", "at": "summit")", "at", R"(stand-in under "marks")"},
      {R"("camera", "path": ["hero", "summit"])", "path[1]", R"(unknown mark or actor "summit")"},
      {R"("despawn", "actor": "heor")", "actor", R"(unknown actor "heor"; did you mean "hero"?)"},
      {R"("camera", "follow": "gate")", "follow", R"(stand-in under "actors")"},
      {R"("timeline", "tracks": [{"actions": [{"type": "despawn", "actor": "nobody"}]}])",
       "tracks[0].actions[0].actor", "nobody"},
      {R"("playScene", "scene": "intro")", "scene", R"(there is no scene "intro")"},
      {R"("say", "text": "Hi", "portrait": "images/face.png")", "portrait", "images/face.png"},
      {R"("say", "text": "Hi", "portrait": "images/Dot.png")", "portrait", "letter case"},
      {R"("say", "text": "Hi", "voice": "audio/hi.wav")", "voice", "audio/hi.wav"},
      {R"("token", "token": "SOUND:audio/hi.wav")", "token", "audio/hi.wav"},
      {R"("token", "token": "PLAYCUTSCENE:outro")", "token", R"(no cutscene "outro")"},
  }));
  put_steps(R"({"type": )" + step + "}");
  finds_only(error_at + "steps[0]." + field + ": ", words);
}

TEST_CASE_METHOD(CheckedScript, "a cutscene's tokens follow the game's declarations") {
  put("flipbook.json", R"({"tokens": {"GO": {"inScenes": false,
      "args": [{"name": "room", "values": ["hall"]}]}}})");
  put_steps(R"({"type": "token", "token": "GO:hall"})");
  finds_nothing();
  put_steps(R"({"type": "token", "token": "GO:moon"})");
  finds_only(error_at + "steps[0].token", R"(cannot be "moon")");
  put_steps(R"({"type": "token", "token": "FLY"})");
  finds_only(warning_at + "steps[0].token", "FLY");
}

TEST_CASE_METHOD(CheckedScript, "stand-ins that are missing or damaged") {
  put_steps("", R"("backdrop": "images/yard.png",)");
  finds_only(error_at + "backdrop", "images/yard.png");
  put("cutscenes/a.json", R"({"actors": {"hero": {"clips": {"idle": "rest"}}}, "steps": []})");
  finds_only(error_at + "actors.hero.clips.idle", "rest");
  put("cutscenes/a.json", R"({"actors": {"hero": {"at": "gate"}}, "steps": []})");
  finds_only(error_at + "actors.hero.at", "gate");
  put("images/torn.png", numbered_png(0, {8, 8}).substr(0, 50));
  put_steps("", R"("backdrop": "images/torn.png",)");
  finds_only("error: ", "images/torn.png");
}

TEST_CASE_METHOD(CheckedScript, "steps that nothing leads to") {
  const std::string tail = R"(, {"type": "end"}, {"type": "label", "name": "x"}, {"type": "sync"})";
  put_steps(R"({"type": "sync"})" + tail);
  finds_only(warning_at + "steps[2]: ", "the 2 steps from here are unreachable");
  put_steps(R"({"type": "choice", "options": [{"text": "A", "goto": "x"}]})" + tail);
  finds_only(warning_at + "steps[1]: ", "this step is unreachable");

  // The game may name any label, an option may not be on offer, and a timeline may jump.
  put_steps(
      GENERATE(
          R"({"type": "dialog", "id": "shop"})",
          R"({"type": "choice", "options": [{"text": "A", "goto": "x", "if": "f"}]})",
          R"({"type": "timeline", "tracks": [{"actions": [{"type": "goto", "label": "x"}]}]})") +
      tail);
  finds_nothing();
}

TEST_CASE_METHOD(CheckedScript, "loops without time or without a way out") {
  const auto put_loop = [&](const std::string& body, const std::string& jump) {
    put_steps(R"({"type": "label", "name": "top"}, )" + body + ", " + jump);
  };
  const std::string always = R"({"type": "goto", "label": "top"})";
  put_loop(R"({"type": "wait", "duration": 100, "parallel": true})", always);
  finds_only(error_at + "steps[2]: ", R"(the loop back to "top" takes no time and no input)");
  put_loop(R"({"type": "say", "text": "Hi"})", always);
  finds_only(warning_at + "steps[2]: ", "has no way out");

  const std::string if_two = R"({"type": "if", "flag": "coins", "equals": 2, "goto": "top"})";
  put_loop(R"({"type": "sync"})", if_two);
  finds_only(error_at + "steps[2]: ", "takes no time and no input (with coins=2)");
  put_loop(R"({"type": "token", "token": "CLEARFLAG:coins"})", if_two);
  finds_nothing();
}

TEST_CASE_METHOD(CheckedScript, "an actor that one path has not spawned") {
  put_steps(R"({"type": "choice", "options": [{"text": "A"}, {"text": "B", "goto": "on"}]},)" +
            mark_spot +
            R"(, {"type": "label", "name": "on"}, {"type": "despawn", "actor": "dog"})");
  finds_only(error_at + "steps[3].actor: ", "(on answering 2)");
}

TEST_CASE_METHOD(CheckedScript, "a result that depends on how fast the player reads") {
  put_steps(stroll + mark_spot);
  finds_only(warning_at + "steps: ", R"(leaves "dog" at [0, 0] in idle, and a skip at [100, 0])");
  put_steps(stroll + mark_spot, R"("skippable": false,)");
  finds_nothing();
  put_steps(stroll + R"({"type": "move", "actor": "hero", "to": [100, 20]})");
  finds_nothing();

  put_steps(R"({"type": "timeline", "parallel": true, "tracks": [{"actions": [
                  {"start": 900, "type": "token", "token": "LATE"}]}]},
               {"type": "waitForInput"}, {"type": "token", "token": "EARLY"})");
  finds_only(warning_at + "steps: ", "watching fires EARLY next, and a skip LATE");
}

TEST_CASE_METHOD(CheckedScript, "the walk tries every option before it tries them in combination") {
  std::string steps;
  for (int i = 0; i < 30; ++i)
    steps += R"({"type": "choice", "skipBranch": 1, "options": [{"text": "A"}, {"text": "B"}]},)";
  steps += R"({"type": "choice", "skipBranch": 1,
               "options": [{"text": "A", "goto": "out"}, {"text": "B"}]},)";
  put_steps(steps + stroll + mark_spot + R"(, {"type": "label", "name": "out"})");
  finds_only(warning_at + "steps: ", "1, 1, 2): watching leaves");
}

TEST_CASE_METHOD(CheckedScript, "a skip that goes round") {
  put_steps(R"({"type": "label", "name": "ask"}, {"type": "say", "text": "Well?"},
               {"type": "choice", "skipBranch": 1,
                "options": [{"text": "Again", "goto": "ask"}, {"text": "Bye"}]})");
  finds_only(warning_at + "steps: ", "a skip gives up after 10000 steps");
}

TEST_CASE_METHOD(CheckedScript, "a cutscene and a scene that always queue each other") {
  put("scenes/b.json", R"({"duration": 100, "onEnd": ["PLAYCUTSCENE:a"], "tracks": []})");
  const std::string again = R"({"type": "token", "token": "PLAYSCENE:b"})";
  put_steps(again);
  finds_only("warning: ", "the chain a -> b -> a never ends");
  put_steps(R"({"type": "if", "flag": "done", "goto": "out"},)" + again +
            R"(, {"type": "label", "name": "out"})");
  finds_nothing();
}

TEST_CASE_METHOD(CheckedScript, "lines, names and options are translated and can be drawn") {
  put_steps(R"({"type": "choice", "speaker": "Ash", "speakerLid": "who", "text": "Well?",
                "lid": "ask", "options": [{"text": "Yes", "lid": "yes"}]})");
  put("strings/de.json", R"({"who": "Esche", "ask": "Nun?", "yes": "Ja"})");
  finds_nothing();
  put("strings/de.json", R"({"who": "Esche", "ask": "Nun?"})");
  finds_only(warning_at + "steps[0].options[0].lid", R"("yes" is missing from strings/de.json)");
  put("strings/de.json", R"({"ask": "Nun?", "yes": "Ja"})");
  finds_only(warning_at + "steps[0].speakerLid", R"("who" is missing)");
  put("strings/de.json", R"({"who": "Esche", "ask": "Nun?", "yes": "はい"})");
  finds_only(warning_at + "steps[0].options[0]", "U+3044, U+306F in the text in de");
}

TEST_CASE_METHOD(CheckedScript, "triggers that are wrong") {
  put_steps("");
  put("triggers.json", R"([{"cutscene": "boss", "on": "event", "name": "bell"}])");
  finds_only("error: triggers.json: [0].cutscene: ", R"(there is no cutscene "boss")");
  put("triggers.json", R"({"triggers": [{"cutscene": "A", "on": "flagSet", "flag": "f"}]})");
  finds_only("error: triggers.json: triggers[0].cutscene: ", "letter case");
  put("triggers.json", R"([{"cutscene": "a", "on": "zoneEnter", "zone": [0, 0, 0, 5]}])");
  finds_only("error: triggers.json: [0].zone: ", "above 0");
}
