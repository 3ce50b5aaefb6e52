// The rules for conditions, flags, calls and the cast.
#include <fmt/core.h>

#include "tests/tools/check/checked.hpp"
#include "tools/check/path_explorer.hpp"

namespace flipbook::test {
namespace {

using core::Named;
using Words = std::vector<std::string>;

struct CheckedStory : Checked {
  void put_script(const std::string& id, const std::string& steps,
                  const std::string& fields = "") const {
    put("cutscenes/" + id + ".json", "{" + fields + R"("steps": [)" + steps + "]}");
  }

  // A step that fails, since its actor is spawned only after it.
  static std::string trap(const std::string& when) {
    return fmt::format(R"({{"type": "despawn", "actor": "dog", "when": "{}"}},
                          {{"type": "spawn", "actor": "dog", "at": [0, 0]}})",
                       when);
  }
  static std::string set(const std::string& flag, const std::string& to) {
    return fmt::format(R"({{"type": "set", "flag": "{}", "to": "{}"}},)", flag, to);
  }
  static std::string say(const std::string& when) {
    return fmt::format(R"({{"type": "say", "text": "Hi", "when": "{}"}},)", when);
  }
  static std::string call(const std::string& id) {
    return fmt::format(R"({{"type": "call", "cutscene": "{}"}},)", id);
  }
  static std::string label(const std::string& name) {
    return fmt::format(R"({{"type": "label", "name": "{}"}},)", name);
  }
  static std::string jump(const std::string& to, const std::string& when) {
    return fmt::format(R"({{"type": "goto", "label": "{}", "when": "{}"}},)", to, when);
  }
  const std::string done = R"({"type": "sync"})";

  // One finding for each of `expected`, which it holds.
  void finds(const Words& expected) const {
    const Words lines = findings();
    CAPTURE(lines, expected);
    REQUIRE(lines.size() == expected.size());
    for (std::size_t i = 0; i < lines.size(); ++i) CHECK_THAT(lines[i], has_text(expected[i]));
  }

  struct Case {
    std::string steps;
    Words expected;
  };
  void try_each(const std::vector<Case>& cases) const {
    for (const auto& [steps, expected] : cases) {
      CAPTURE(steps);
      put_script("a", steps);
      finds(expected);
    }
  }
};

TEST_CASE_METHOD(CheckedStory, "a path is found to the near side of each comparison") {
  const Named<std::string> values_by_condition{
      {"gold >= 10", "gold=10"},
      {"gold > 10", "gold=11"},
      {"-5 > gold", "gold=-6"},
      {"gold == 1234567", "gold=1234567"},
      {"speed > 0.25", "speed=0.26"},
      {"share > 0 and share < 1", "share=0.9"},
      {"gold * 2 == 5", "gold=2.5"},
      {"gold - price * 2 > 3 and price == 7", "gold=18, price=7"},
      {"(turn + 3) % 100 == 99", "turn=96"},
      {"not turn % 2 == 0", "turn=1"},
      {"gold * gold > 1000", "gold=32"},
      {"wide * high > 10", "high=11, wide=1"},
      {"a + b == 10 and a - b == 2", "a=6, b=4"},
      {"a > b and b > c and c > 40", "a=43, b=42, c=41"},
      {"a > 5 and b == 'x' and not c and d", "a=6, b=x, d=true"},
      {"mood and mood != 'calm'", "mood=other"},
      {"'Sir ' + name == 'Sir Kay'", "name=Kay"},
      {"played('a') == 3", R"x(played("a")=3)x"},
      {"played('a')", R"x(played("a")=1)x"},
      {"flag('door-open')", "door-open=true"},
  };
  for (const auto& [when, values] : values_by_condition)
    try_each({{trap(when), {"unknown actor \"dog\" (with " + values + ")"}}});
}

TEST_CASE_METHOD(CheckedStory, "both edges of a comparison are played, and an equation's three") {
  const Named<std::set<std::string>> starts_by_condition{
      {"gold >= 10", {"", "with gold=9", "with gold=10"}},
      {"gold != 10", {"", "with gold=9", "with gold=10", "with gold=11"}},
      {"speed <= 0.5", {"", "with speed=0.5", "with speed=0.6"}},
      {"mood == 'sad'", {"", "with mood=sad", "with mood=other"}},
      {"played('a') > 2",
       {"", R"x(with played("a")=1)x", R"x(with played("a")=2)x", R"x(with played("a")=3)x"}},
  };
  for (const auto& [when, expected] : starts_by_condition) {
    put_script("a", say(when) + done);
    core::Rehearser rehearser(files, "");
    const auto survey = survey_story(options);
    core::PathExplorer explorer(rehearser, {core::Target::Kind::cutscene, "cutscenes/a.json"},
                                *survey);
    std::set<std::string> starts;
    while (const auto path = explorer.next()) starts.insert(describe_outset(path->start.outset));
    CHECK(starts == expected);
  }
}

TEST_CASE_METHOD(CheckedStory, "paths follow sets, jumps, choices and earlier conditions") {
  const std::string shop = label("top") + R"({"type": "choice", "options": [
      {"text": "Buy", "when": "gold >= 10"}, {"text": "Bye", "goto": "out"}]},)" +
                           set("gold", "gold - 10") + set("bought", "bought + 1") +
                           R"({"type": "goto", "label": "top"},)" + label("out");
  try_each({
      {set("gold", "gold - 10") + trap("gold >= 10"), {"(with gold=20)"}},
      {set("left", "gold - 10") + set("rich", "left * 2 > 10") + trap("rich"), {"(with gold=16)"}},
      {set("gold", "3") + trap("gold >= 10"), {}},
      {R"({"type": "token", "token": "CLEARFLAG:gold"},)" + trap("gold >= 10"), {}},
      {set("left", "gold - 10") + R"({"type": "if", "flag": "left", "equals": 5, "else": "out"},)" +
           trap("true") + "," + label("out") + done,
       {"(with gold=15)"}},
      {say("a > 5") + say("b") + trap("a > 7 and b"), {"(with a=8, b=true)"}},
      {jump("out", "gold >= 10") + trap("gold >= 20") + "," + label("out") + done, {}},
      {set("bought", "0") + shop + trap("bought == 7"),
       {"(with gold=70 on answering 1, 1, 1, 1, 1, 1, 1, 2)"}},
      {R"({"type": "choice", "options": [{"text": "Who?", "once": true, "goto": "out"},
           {"text": "Why?", "once": true, "goto": "out"}]},)" +
           trap("true") + "," + label("out") + done,
       {R"((with "Who?" taken before, "Why?" taken before))"}},
  });
}

TEST_CASE_METHOD(CheckedStory, "each side is tried before any are combined") {
  std::string steps;
  for (int i = 0; i < 60; ++i) steps += say(fmt::format("item{} > 3", i));
  try_each({{steps + trap("gold == 77"), {"gold=77"}}});
}

TEST_CASE_METHOD(CheckedStory, "loops with counters") {
  const std::string wait = R"({"type": "wait", "duration": 100000},)";
  const std::string shop = label("top") + R"({"type": "choice", "skipBranch": 1, "options": [
      {"text": "Buy", "when": "gold >= 10"}, {"text": "Bye", "goto": "out"}]},)";
  const std::string again = R"({"type": "goto", "label": "top"},)" + label("out") + done;
  try_each({
      {shop + set("gold", "gold - 10") + again, {}},
      {shop + again, {"short of the end (with gold=10); does a skipBranch lead back to its own"}},
      {label("top") + jump("out", "stock == 0") + set("stock", "stock - 1") + again, {}},
      {label("top") + set("n", "n + 1") + jump("top", "n < 50") + done, {}},
      {label("top") + wait + set("n", "n + 1") + jump("out", "ready") + again, {}},
      {label("top") + jump("top", "gold > 9") + done, {"no time and no input (with gold=10)"}},
      {label("top") + set("n", "n + 1") + R"({"type": "goto", "label": "top"})", {"takes no time"}},
      {label("top") + wait + set("n", "n + 1") + R"({"type": "goto", "label": "top"})",
       {"has no way out"}},
      {label("top") + wait +
           R"({"type": "end", "when": "ready"}, {"type": "goto", "label": "top"})",
       {}},
      {R"({"type": "label", "name": "top", "when": "ready"})", {"no effect on a label"}},
  });
}

TEST_CASE_METHOD(CheckedStory, "faults in expressions") {
  const std::string at = "error: cutscenes/a.json: steps[";
  try_each({
      {say("gold / 0 > 1") + done, {at + R"(0].when: column 6 of "gold / 0 > 1": cannot divide)"}},
      {set("each", "10 / (heads - 4)") + done, {"cannot divide by zero (with heads=4)"}},
      {say("heads > 0 and 10 / heads > 2") + set("each", "10 % (level + 1)") + done, {}},
      {set("name", "'Kay'") + say("gold > 3 and name > 3") + done,
       {"cannot compare text with a number (with gold=4)"}},
      {say("thing == 'key'") + say("thing > 3") + set("next", "thing + 1") + done, {}},
      {set("who", "flag('hero')") + say("who == 'Kay'") + done, {}},
      {say("gold > 9 and gold < 5") + say("seen and not seen") + say("played('a') < 0") +
           say("mood == 'a' and mood == 'b'") + say("false") + say("mood == 'a' or 1 > 2") + done,
       {"is never true", "is never true", "is never true", "is never true"}},
  });

  put_script("a", set("name", "'Kay'") + done);
  put_tracks(R"({"image": "images/dot.png", "when": "name >= 3"},
      {"kind": "cue", "cues": [{"t": 0, "token": "GO", "when": "gold + 1 == 'x'"}]})");
  put("triggers.json", R"x([{"cutscene": "a", "on": "event", "name": "e", "when": "played('b')"},
                            {"cutscene": "a", "on": "event", "name": "f", "when": "played('s')"}])x");
  put("scenes/s.json", "{}");
  finds({"error: scenes/a.json: tracks[1].cues[0].when: column 10",
         R"(number; the project only ever sets "name" to text)", R"(there is no cutscene "b")",
         R"("s" is a scene)"});
}

TEST_CASE_METHOD(CheckedStory, "paths go through the cues and tracks of scenes") {
  put_tracks(R"({"kind": "cue", "when": "level > 2",
                 "cues": [{"t": 10, "token": "SETFLAG:won", "when": "score >= 50"}]})");
  try_each({{set("won", "false") + R"({"type": "playScene", "scene": "a"},)" + trap("won"),
             {"(with level=3, score=50)"}}});
}

TEST_CASE_METHOD(CheckedStory, "a scene on its own has paths through its tracks and cues") {
  const auto cue = [](int time, const std::string& token, const std::string& when,
                      const std::string& tracks_when = "true") {
    return fmt::format(R"({{"kind": "cue", "when": "{}",
                           "cues": [{{"t": {}, "token": "{}", "when": "{}"}}]}})",
                       tracks_when, time, token, when);
  };
  const std::string edge = "gold>=10 and 10/(gold-10)>1", share = cue(20, "GO", "10 / heads > 1");
  const std::vector<Case> cases{
      {cue(0, "GO", edge), {"cannot divide by zero (with gold=10)"}},
      {cue(0, "GO", "true", edge), {"error: scenes/a.json: tracks[0].when: column 16"}},
      {cue(0, "GO", "heads > 0 and 10 / heads > 1"), {}},
      {cue(0, "GO", "10 / heads > 1", "heads > 0"), {}},
      {cue(0, "GO", "10 / heads > 1", "level == 3"), {"by zero (with level=3)"}},
      {cue(0, "GO", "gold / 0 > 1"), {"cannot divide by zero"}},
      {share + "," + cue(10, "SETFLAG:heads|4", "true"), {}},
      {share + "," + cue(30, "SETFLAG:heads|4", "true"), {"tracks[0].cues[0].when"}},
      {share + "," + cue(10, "SETFLAG:heads|4", "gold < 7"), {"by zero (with gold=7)"}},
      {cue(0, "SETFLAG:heads|4", "true") + "," + cue(10, "CLEARFLAG:heads", "lost") + "," + share,
       {"by zero (with lost=true)"}},
      {cue(0, "SETFLAG:name|Kay", "met") + "," + cue(10, "GO", "name > 3"),
       {"cannot compare text with a number (with met=true)"}},
  };
  for (const auto& [tracks, expected] : cases) {
    CAPTURE(tracks);
    put_tracks(tracks);
    finds(expected);
  }

  // Once, whatever plays it; and with what they set, unless it may start by itself.
  const std::string play = R"({"type": "playScene", "scene": "a"})";
  put_tracks(cue(0, "GO", edge));
  put("scenes/b.json", R"({"tracks": [{"kind": "scene", "scene": "a"}]})");
  try_each({{play, {"(with gold=10)"}}});
  put_tracks(share);
  put("scenes/b.json", R"({"tracks": [)" + cue(0, "SETFLAG:heads|2", "true") +
                           R"(, {"kind": "scene", "scene": "a"}]})");
  try_each({{set("heads", "4") + play, {}},
            {set("heads", "gold + 0") + play, {"by zero, when cutscenes/a.json plays it"}},
            {set("heads", "4") + R"({"type": "token", "token": "PLAYSCENE:a"})", {"by zero"}}});
}

TEST_CASE_METHOD(CheckedStory, "a trigger has paths through its condition") {
  put_script("a", done);
  const Named<Words> findings_by_fields{
      {R"("on": "event", "name": "e", "when": "gold/heads>1")",
       {R"(error: triggers.json: [0].when: column 5 of "gold/heads>1": cannot divide by zero)"}},
      {R"("on": "event", "name": "e", "when": "gold > 3 and gold / 0")", {"(with gold=4)"}},
      {R"x("on": "event", "name": "e", "when": "1 % (played('a') - 2)")x", {R"(("a")=2)"}},
      {R"("on": "event", "name": "e", "when": "heads and gold/heads>1")", {}},
      {R"("on": "flagSet", "flag": "heads", "when": "gold/heads>1")", {}},
      {R"("on": "flagSet", "flag": "met", "when": "gold/heads>1")", {"(with met=true)"}},
  };
  for (const auto& [fields, expected] : findings_by_fields) {
    CAPTURE(fields);
    put("triggers.json", R"([{"cutscene": "a", )" + fields + "}]");
    finds(expected);
  }
}

TEST_CASE_METHOD(CheckedStory, "a set to a text without its quotes") {
  const std::string mira = set("name", "Mira"), quotes = "a text needs its own quotes";
  try_each({
      {mira + done, {R"(steps[0].to: column 1 of "Mira": Mira is read as a flag)"}},
      {mira + set("friend", " Mira") + set("foe", "Kira") + done, {quotes, quotes, quotes}},
      {mira + say("name == 'Mira'") + done, {"write 'Mira'"}},
      {set("gold", "1") + set("purse", "glod") + done, {R"(did you mean "gold"?)"}},
      {mira + say("Mira") + done, {}},
      {mira + set("Mira", "1") + done, {}},
      {set("name", "'Mira'") + set("who", "flag('hero')") + set("on", "true") + done, {}},
  });
}

TEST_CASE_METHOD(CheckedStory, "a condition where the name of a flag belongs") {
  const auto option = [](const std::string& flag) {
    return R"({"type": "choice", "options": [{"text": "A"}, {"text": "B", "if": ")" + flag +
           "\"}]}";
  };
  const std::string advice = R"(which is never set; a condition goes in "when")";
  try_each({
      {option("gold >= 10"), {R"(steps[0].options[1].if: "gold >= 10" is read as the name)"}},
      {option("not met") + "," + option("!met") + "," + option("played('a')"),
       {advice, advice, advice}},
      {R"({"type": "if", "flag": "a and b", "goto": "out"},)" + label("out") + done, {advice}},
      {option("door-open") + "," + option("quest/done") + "," + option("met the king"), {}},
      {set("salt and pepper", "true") + option("salt and pepper"), {}},
      {say("flag('salt and pepper')") + done, {}},
  });
  put("triggers.json", R"([{"cutscene": "a", "on": "flagSet", "flag": "gold>9"}])");
  try_each({{done, {R"(warning: triggers.json: [0].flag: "gold>9" is read as the name)"}}});
}

TEST_CASE_METHOD(CheckedStory, "a text or a number alone beside and or or") {
  try_each({
      {say("mood == 'sad' or 'angry'") + done,
       {R"(column 18 of "mood == 'sad' or 'angry'": this text alone is always true)"}},
      {say("level == 1 or -2") + done, {"this number alone is always true"}},
      {say("0 and met") + done, {R"(always false; give each side of "and" its own comparison)"}},
      {set("name", "nick or 'Kay'") + done, {"this text alone"}},
      {say("mood == 'sad' or mood == 'angry'") + say("met or true") + done, {}},
  });
}

TEST_CASE_METHOD(CheckedStory, "a skip that is only long is not blamed on a choice") {
  put_script("ask", R"({"type": "choice", "skipBranch": 1, "options": [{"text": "Go"}]})");
  std::string leaf;
  for (int i = 0; i < 101; ++i) leaf += label(fmt::format("l{}", i));
  put_script("leaf", leaf + done);
  std::string calls = say("true");  // at which the skip begins
  for (int i = 0; i < 100; ++i) calls += call("leaf");
  calls += say("true");
  const std::string too_long = "short of the end; the script runs more than 10000 steps";
  try_each({{calls + done, {too_long}}, {call("ask") + call("ask") + calls + done, {too_long}}});
}

TEST_CASE_METHOD(CheckedStory, "a check of the whole project goes into sub-folders") {
  put_script("a", say("glod") + done);
  put_script("town/inn", set("gold", "1") + trap("level == 3"));
  put("scenes/one/two/s.json", R"({"duration": 900, "tracks": [{"image": "images/no.png"}]})");
  put_script("town/own", done);
  put("locales/de/cutscenes/town/own.json", R"({"steps": [{"type": "goto", "label": "x"}]})");
  put("scenes/data/map.json", R"({"tiles": [1, 2]})");
  put("scenes/data/music.json", R"({"tracks": ["a.ogg"]})");
  put("scenes/data/torn.json", "{");
  put("scenes/.old/s.json", R"({"tracks": [{}]})");
  put("scenes/other/flipbook.json", "{}");
  put("scenes/other/scenes/s.json", R"({"tracks": [{}]})");
  finds({"images/no.png", "error: cutscenes/town/inn.json: steps[1].actor",
         "error: locales/de/cutscenes/town/own.json", "warning: scenes/data/torn.json",
         R"(did you mean "gold"?)"});
}

TEST_CASE_METHOD(CheckedStory, "a flag that is one letter from another") {
  const std::string gold = set("gold", "5");
  const std::string meant = R"(is never set; did you mean "gold"?)";
  try_each({
      {gold + say("glod > 1") + done, {R"(steps[1].when: the flag "glod" )" + meant}},
      {gold + say("Gold") + say("golds") + say("god") + say("goal") + done, {meant, meant, meant}},
      {gold + R"({"type": "choice", "options": [{"text": "A", "if": "gol"}]})", {meant}},
      {say("gold") + say("gold > 2") + say("golt") + done, {R"("golt" )" + meant}},
      {gold + set("glod", "1") + say("glod") + done, {}},
      {set("größe", "1") + say("gröse") + done, {R"(did you mean "größe"?)"}},
      {say("key1 and key2 and door_a and door_b and hp > mp") + set("x", "y + 1") + done, {}},
      {set("key1", "true") + say("key2") + done, {R"(did you mean "key1"?)"}},
      {set("door-open", "true") + say("door-open") + done, {"write flag('door-open')"}},
      {set("mood", "'angry'") + say("mood == angry") + done, {"write 'angry'"}},
      {say("purse > 1") + R"({"type": "say", "markup": true, "text": "{purse}"})", {}},
  });

  put_script("a", say("glod") + done);
  put_script("b", say("gol") + done);
  put_token("SETFLAG:gold|3");
  options.targets = {{core::Target::Kind::cutscene, "cutscenes/a.json"}};
  finds({meant});
  put("tests/t.json", R"({"target": "a", "flags": {"glod": 1}})");
  finds({});
}

TEST_CASE_METHOD(CheckedStory, "calls") {
  const std::string hero = R"("actors": {"hero": {"at": [0, 0]}},)";
  const auto finds_with = [&](const std::string& caller, const std::string& callee,
                              const Words& expected) {
    CAPTURE(caller, callee);
    put_script("a", caller, hero);
    put_script("shop", callee);
    options.targets.clear();
    finds(expected);
    options.targets = {{core::Target::Kind::cutscene, "cutscenes/a.json"}};
    finds(expected);
  };
  const std::string shop = call("shop"),
                    bow = R"({"type": "animate", "animation": "bow", "actor": )";
  finds_with(call("shpo") + done, done, {R"(there is no cutscene "shpo"; did you mean "shop"?)"});
  finds_with(shop + done, call("a") + done, {"it would call itself"});
  finds_with(shop + done, R"({"type": "goto", "label": "x"})", {"shop.json: steps[0].label"});
  finds_with(shop + done, bow + R"("heor"})", {R"("heor"; did you mean "hero"?)"});
  finds_with(shop + bow + R"("dog"})", R"({"type": "spawn", "actor": "dog", "at": "hero"})", {});
  finds_with(shop + shop + done, trap("gold == 4"), {"shop.json: steps[0].actor"});
  finds_with(set("heads", "4") + shop + done, set("each", "8 / heads") + done, {});
  finds_with(set("heads", "gold - 4") + shop + done, set("each", "8 / heads") + done,
             {"by zero (with gold=4), when cutscenes/a.json plays it"});
  finds_with(label("top") + shop + R"({"type": "goto", "label": "top"})",
             set("n", "1") + R"({"type": "label", "name": "x"})", {"takes no time"});
  finds_with(shop + done, R"({"type": "token", "token": "PLAYCUTSCENE:a"})", {"never ends"});
  finds_with(shop + done, R"({"type": "token", "token": "PLAYCUTSCENE:a", "when": "again"})", {});

  // It may lean on its caller only as long as nothing starts it by itself.
  finds_with(shop + done, bow + R"("hero"})", {});
  options.targets = {{core::Target::Kind::cutscene, "cutscenes/shop.json"}};
  finds({});
  put("triggers.json", R"([{"cutscene": "shop", "on": "event", "name": "bell"}])");
  finds({R"(unknown actor "hero")"});
}

TEST_CASE_METHOD(CheckedStory, "a ring of scenes that a condition can leave is no fault") {
  put_tracks(R"({"kind": "cue", "cues": [{"t": 0, "token": "PLAYSCENE:a", "when": "again"}]},
                {"kind": "cue", "when": "again", "cues": [{"t": 0, "token": "PLAYSCENE:a"}]})");
  finds({});
}

TEST_CASE_METHOD(CheckedStory, "the cast and its lines") {
  const auto put_guard = [&](const std::string& fields) {
    put("flipbook.json", R"({"cast": {"guard": {)" + fields + "}}}");
  };
  const auto line = [](const std::string& fields) {
    return R"({"type": "say", "text": "Hi", )" + fields + "}";
  };
  put_guard(R"("portraits": {"angry": "images/dot.png"})");
  try_each({
      {line(R"("speaker": "guard", "mood": "angry")"), {}},
      {line(R"("speaker": "guard", "mood": "angyr")"),
       {R"(error: cutscenes/a.json: steps[0].mood: "guard" has no portrait for the mood "angyr"; did)"}},
      {line(R"("speaker": "Guard", "mood": "angry")"), {R"(cast; did you mean "guard"?)"}},
      {line(R"("speaker": "gaurd")"), {R"(cast; did you mean "guard"?)"}},
      {line(R"("speaker": "Kay", "mood": "angry")"), {R"("Kay" is not in the cast)"}},
      {line(R"("speaker": "Kay")"), {}},
  });

  put_guard(R"("name": "Old Tom")");
  try_each({
      {line(R"("speaker": "Old Tom")"), {R"(a speaker is a key; did you mean "guard"?)"}},
      {line(R"("speaker": "old tom")"), {R"(steps[0].speaker: "old tom" is a name in the cast)"}},
      {line(R"("speaker": "Tom")"), {}},
  });

  put("images/torn.png", numbered_png(0, {8, 8}).substr(0, 50));
  const Named<std::string> finding_by_fields{
      {R"("portraits": {"calm": "images/face.png"})",
       "error: flipbook.json: cast.guard.portraits.calm"},
      {R"("portraits": {"calm": "images/Dot.png"})", "letter case"},
      {R"("portraits": {"calm": "images/torn.png"})", "error: images/torn.png"},
      {R"("name": "Guard")", "U+3044, U+306F in the text in de"},
  };
  for (const auto& [fields, finding] : finding_by_fields) {
    const bool is_named = fields.starts_with(R"("name")");
    put("strings/de.json", is_named ? R"({"who": "はい"})" : "{}");
    put_guard(is_named ? fields + R"(, "lid": "who")" : fields);
    try_each({{line(R"("speaker": "guard")"), {finding}}, {done, {finding}}});
  }
}

}  // namespace
}  // namespace flipbook::test
