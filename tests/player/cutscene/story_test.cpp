// Conditions, `set`, `once` and `call`.
#include <fmt/ranges.h>

#include "formats/base/names.hpp"
#include "tests/player/cutscene/playhouse.hpp"

using namespace flipbook::test;

namespace {

using Briefs = std::vector<std::string>;

// "set flag=gold;to=gold - 10" is that step. A value that starts as JSON does is left unquoted.
std::string step_from(std::string_view brief) {
  const auto parts = split_fields(brief, ' ', 2);
  std::string json = fmt::format(R"({{"type": "{}")", parts[0]);
  for (const std::string_view field : split_fields(parts.size() > 1 ? parts[1] : "", ';')) {
    const auto pair = split_fields(field, '=', 2);
    if (pair.size() < 2) continue;
    const bool is_json = pair[1].starts_with('[') || pair[1] == "true" || parse_number(pair[1]);
    json += fmt::format(R"(, "{}": {})", pair[0],
                        is_json ? pair[1] : format_json_line(Json(std::string(pair[1]))));
  }
  return json + "}";
}

std::string steps_from(const Briefs& briefs) {
  Briefs steps(briefs.size());
  std::ranges::transform(briefs, steps.begin(), step_from);
  return fmt::format("{}", fmt::join(steps, ","));
}

struct Teller : Playhouse {
  explicit Teller(std::shared_ptr<MemoryFiles> project = stocked_files())
      : Playhouse(std::move(project)) {
    files->put("flipbook.json", "{}");
  }

  void put(const std::string& id, const Briefs& briefs, const std::string& fields = "") const {
    files->put(cutscene_file(id),
               fmt::format(R"({{{} "steps": [{}]}})", fields, steps_from(briefs)));
  }
  void start(const char* id = "x") {
    play(id);
    run(0ms);
  }
  // Since the last call: tokens, lines, offers, faults and the way that it ended.
  std::string told() {
    Briefs words;
    while (const auto event = engine.poll()) {
      if (event->command) words.push_back(event->command->text);
      if (event->kind == EventKind::say) words.push_back(event->text);
      if (!event->options.empty())
        words.push_back(fmt::format("{}?", fmt::join(event->options, "/")));
      if (event->kind == EventKind::error || event->kind == EventKind::warning)
        words.push_back(fmt::format("({})", describe(event->error)));
      if (event->kind == EventKind::end) words.emplace_back(name_of(event->reason));
    }
    return fmt::format("{}", fmt::join(words, " "));
  }
  std::string read_on() {
    for (int turn = 0; turn < 100 && director().performing(); ++turn)
      runner().dialogue() ? close_line() : run(1s);
    return told();
  }
  void restore_from(Teller& other) {
    other.told();
    REQUIRE_OK(engine.restore(*other.engine.save()));
  }
  std::uint32_t played(const char* id) const { return director().facts().times_played(id); }
};

struct Tale {
  Briefs x, sub;
  const char* told = "";
};

}  // namespace

TEST_CASE("stories with numbers tell what arithmetic says") {
  const Briefs pay{"set flag=gold;to=gold - 10", "end when=gold > 10", "token token=POOR"};
  const std::vector<Tale> tales{
      {{"token token=A;when=gold >= 25", "token token=B;when=gold > 25",
        "wait duration=100;when=no", "label name=l;when=no", "say text=Hi;when=banned",
        "end when=not banned", "token token=C"},
       {},
       "A finished"},
      {{"if when=gold > 30;goto=rich;else=poor", "label name=rich", "token token=A",
        "label name=poor", "if flag=gold;equals=25;when=no;goto=rich", "token token=B"},
       {},
       "B finished"},
      {{R"(timeline tracks=[{"actions": [{"type": "token", "token": "A", "when": "n"},
           {"start": 50, "type": "set", "flag": "n", "to": 1},
           {"start": 100, "type": "token", "token": "B", "when": "n"}]}])"},
       {},
       "SETFLAG:n|1 B finished"},
      {{"set flag=a;to=gold / 5", "set flag=a;to=1 / 3", "set flag=a;to=-gold * 100000",
        "set flag=a;to=gold > 3", R"(set flag=a;to='x|y' + '=z')"},
       {},
       R"(SETFLAG:a|5 SETFLAG:a|0.3333333333333333 SETFLAG:a|-2500000 SETFLAG:a|true )"
       R"(SETFLAG:a|x\|y\=z finished)"},
      {{"set flag=a;to='5'", "set flag=b;to=''", "token token=A;when=a == '5' and not b"},
       {},
       "SETFLAG:a|5 SETFLAG:b| A finished"},
      {{"set flag=gold;to=gold / n", "token token=A;when=not (gold < 'x')",
        "token token=B;when=gold == 25"},
       {},
       R"x((cutscenes/x.json: steps[0].to: column 6 of "gold / n": cannot divide by zero) )x"
       R"x((cutscenes/x.json: steps[1].when: column 11 of "not (gold < 'x')": cannot compare text )x"
       "with a number) B finished"},
      {{R"(choice options=[{"text": "a", "when": "gold > 30"}, {"text": "b", "when": "gold", "if": "no"},
           {"text": "c", "when": "gold", "if": "gold"}, {"text": "d"}])"},
       {},
       "c/d? finished"},
      {{"call cutscene=sub", "token token=A", "call cutscene=sub",
        "call cutscene=sub;when=gold > 9",
        "token token=B;when=played('sub') == 2 and played('x') == 0"},
       pay,
       "SETFLAG:gold|15 A SETFLAG:gold|5 POOR B finished"},
      {{"label name=top", "call cutscene=sub", "if when=played('sub') < 3;goto=top"},
       {"goto label=top", "token token=NEVER", "label name=top", "token token=A"},
       "A A A finished"},
      {{"call cutscene=sub", "token token=B"},
       {R"(timeline parallel=true;tracks=[{"actions": [{"start": 90, "type": "token", "token": "A"}]}])"},
       "A B finished"},
      {{"call cutscene=sub"},
       {"face actor=zed;direction=up"},
       R"((cutscenes/sub.json: steps[0].actor: unknown actor "zed") failed)"},
      {{"token token=A", "call cutscene=sub"},
       {"call cutscene=x"},
       R"((cutscenes/sub.json: steps[0].cutscene: cannot call "x": it would call itself )"
       "(x → sub → x); use a goto to repeat steps) failed"},
      {{"token token=A", "call cutscene=sub"},
       {"goto label=l"},
       R"((cutscenes/sub.json: steps[0].label: unknown label "l") (cutscenes/x.json: )"
       R"(steps[1].cutscene: cannot call "sub": cutscenes/sub.json has errors) failed)"},
      {{"call cutscene=sub;parallel=true"},
       {},
       "(cutscenes/x.json: steps[0].parallel: a call cannot run in parallel; it returns before the "
       "next step starts) failed"},
      {{"label name=top", "set flag=i;to=i + 1", "goto label=top"},
       {},
       "SETFLAG:i|1 SETFLAG:i|2 "
       R"((cutscenes/x.json: steps[2]: the loop back to "top" takes no time and no input) failed)"}};
  for (const Tale& tale : tales) {
    INFO(steps_from(tale.x));
    Teller teller;
    teller.put("x", tale.x);
    teller.put("sub", tale.sub);
    teller.engine.set_flag("gold", 25.0);
    teller.start();
    CHECK(teller.read_on() == tale.told);
  }
}

TEST_CASE_METHOD(Teller, "a loop that counts runs to its end or to a limit") {
  put("x", {"label name=top", "set flag=i;to=i + 1", "set flag=sum;to=sum + i",
            "if when=i != last;goto=top"});
  engine.set_flag("last", 1000.0);
  start();
  CHECK(told().ends_with("SETFLAG:sum|500500 finished"));
  start();  // and now it counts on from there
  CHECK(told().ends_with("takes no time and no input, and has not ended after 10000 laps) failed"));
}

TEST_CASE_METHOD(Teller, "the tools stop watching a loop that counts for ever") {
  const auto [last, laps] =
      GENERATE(std::pair("goto label=top", 2), std::pair("if when=i < 90;goto=top", 90),
               std::pair("if when=i > 0;goto=top", 101));
  put("x", {"label name=top", "wait duration=10000", "set flag=i;to=i + 1", last});
  engine.direct([](Director& director) { director.halt_at_repeat = true; });
  start();
  while (const auto wait = director().time_to_turning_point()) run(*wait);
  CHECK(director().clock() == laps * 10s);
}

TEST_CASE_METHOD(Teller, "a skip buys until it cannot and stops at a callee that forbids it") {
  put("x", {"call cutscene=shop", "say text=Bye", "call cutscene=vow", "say text=Go"});
  put("vow", {"say text=Swear"}, R"("skippable": false,)");
  put("shop", {"label name=top",
               R"(choice skipBranch=1;options=[{"text": "Buy", "when": "gold >= 10"},
                                               {"text": "Leave", "goto": "out"}])",
               "set flag=gold;to=gold - 10", "goto label=top", "label name=out"});
  engine.set_flag("gold", 25.0);
  start();
  skip();
  CHECK(told() == "Buy/Leave? SETFLAG:gold|15 SETFLAG:gold|5 Leave?");
  REQUIRE_OK(choose(1));
  skip();
  CHECK(told() == "Bye Swear");
  CHECK_FALSE(director().skippable());
  close_line();
  CHECK(director().skippable());
}

TEST_CASE_METHOD(Teller, "a callee has its own tiles and speeds and fills in marks") {
  put("x", {"call cutscene=one", "call cutscene=two"},
      R"("marks": {"well": [1, 0]}, "actors": {"a": {"at": [0, 0]}},)");
  put("one", {"move actor=a;to=[10, 0];unit=tiles", "place actor=b;at=well"},
      R"("tileSize": 8, "speeds": {"walk": 40}, "marks": {"well": [2, 0], "door": [3, 0]},
         "actors": {"b": {"at": "door"}},)");
  put("two", {"spawn actor=c;at=door"}, R"("marks": {"door": [4, 0]},)");
  start();
  run(5s);
  CHECK(heard() == "lock start:x spawn end:x:finished unlock");
  CHECK(clock() == 2s);
  CHECK(std::array{actor("a").at.x, actor("b").at.x, actor("c").at.x} ==
        std::array{80.0, 1.0, 4.0});
}

TEST_CASE_METHOD(Teller, "calls that are missing or too many or too deep are refused at load") {
  const auto [files_in_chain, calls, cause] =
      GENERATE(std::tuple(0, 1, R"(cutscenes/x.json: steps[1].cutscene: cannot call "c0": )"),
               std::tuple(25, 2, "more than 100000 steps"), std::tuple(40, 1, "more than 32 deep"));
  put("x", {"token token=A", "call cutscene=c0"});
  for (int i = 0; i < files_in_chain; ++i) {
    put(fmt::format("c{}", i),
        Briefs(i + 1 < files_in_chain ? calls : 0, fmt::format("call cutscene=c{}", i + 1)));
  }
  start();
  CHECK_THAT(told(), Catch::StartsWith("(") && Catch::Contains(cause) && Catch::EndsWith("failed"));
  CHECK(played("x") == 0);
}

TEST_CASE_METHOD(Teller, "steps from code have conditions and can call") {
  put("sub", {"say text=Hi", "set flag=n;to=n + 1", "end", "token token=NEVER"});
  REQUIRE_OK(
      engine.play({.target = {Target::Kind::cutscene_text, "code", "{}"}, .open_ended = true}));
  run(0ms);
  const char* ask = R"(choice options=[{"text": "a", "once": true}, {"text": "b"}])";
  for (const char* brief : {"call cutscene=sub", ask, "token token=A;when=n == 2",
                            "call cutscene=sub", ask, "token token=B;when=n == 2"}) {
    REQUIRE_OK(engine.run_step(step_from(brief)));
    if (runner().dialogue()) close_line();
  }
  CHECK_FALSE(engine.run_step(step_from("call cutscene=none")));
  REQUIRE_OK(engine.run_step(step_from("end")));
  CHECK(told() == "Hi SETFLAG:n|1 a/b? Hi SETFLAG:n|2 b? B finished");
  CHECK(played("sub") == 2);
}

TEST_CASE_METHOD(Teller, "a game keeps its own set and call and when") {
  put("x",
      {"set volume=3", "call who=mum;when=500", "bow when=after dark", "bow when=no;duration=500"},
      R"("stepTypes": ["set", "call", "bow"],)");
  start();
  CHECK_THAT(told(), Catch::StartsWith("(cutscenes/x.json: steps[2].when: column 7") &&
                         Catch::EndsWith("so the step always runs) finished"));
}

TEST_CASE("an option that was taken once stays away through saves and edits") {
  const auto menu = [](std::string_view prompt, std::string_view options) {
    return fmt::format(R"(choice text={};options=[{}, {{"text": "Bye"}}])", prompt, options);
  };
  const auto once = [](std::string_view text, std::string_view more = "") {
    return fmt::format(R"({{"text": "{}", "once": true{}}})", text, more);
  };
  const std::string king = once("The kng"), ring = once("The ring");
  const std::string first = menu("Well?", king + "," + ring), second = menu("And?", king);
  const std::vector<std::pair<Briefs, const char*>> edits{
      {{first, second}, "The ring/Bye? The kng/Bye? finished"},
      {{second, "say text=Hm", menu("Well?", ring + "," + king)},
       "The kng/Bye? Hm The ring/Bye? finished"},
      {{menu("Well?", once("The king") + "," + ring), menu("And?", once("The king"))},
       "The ring/Bye? The king/Bye? finished"},
      {{menu("Well!", once("The kng", R"(, "lid": "k")") + "," + ring), second},
       "The ring/Bye? The kng/Bye? finished"},
      {{menu("Well?", once("The weather") + "," + ring), second},
       "The weather/The ring/Bye? The kng/Bye? finished"},
      {{second}, "The kng/Bye? finished"}};
  Teller before;
  before.put("x", {"call cutscene=inn"});
  before.put("inn", {first, second});
  before.start();
  REQUIRE_OK(before.choose(1));
  REQUIRE_OK(before.choose(2));
  before.files->put("strings/en.json", R"({"k": "The king"})");
  for (const auto& [steps, told] : edits) {
    INFO(steps_from(steps));
    Teller after(before.files);
    after.put("inn", steps);
    after.restore_from(before);
    after.start("inn");
    CHECK(after.read_on() == told);
  }
  before.put("inn", {first});
  before.engine.direct([](Director& director) { director.triggers.forget("inn", director.flags); });
  before.start();
  CHECK(before.told() == "The kng/The ring/Bye?");
}

TEST_CASE_METHOD(Teller, "a replay takes back what was paid and taken and called") {
  put("sub", {"set flag=gold;to=gold - 10"});
  put("x", {"call cutscene=sub", R"(choice options=[{"text": "a", "once": true}, {"text": "b"}])",
            "wait duration=1000"});
  engine.set_flag("gold", 25.0);
  start();
  REQUIRE_OK(choose(1));
  run(500ms);
  Teller later(files);
  later.restore_from(*this);
  for (Teller* teller : {static_cast<Teller*>(this), &later}) {
    REQUIRE_OK(teller->engine.replay(0ms));
    CHECK(teller->director().flags == Flags{{"gold", 15.0}});
    CHECK(teller->played("sub") == 1);
    CHECK(teller->runner().dialogue()->offered.size() == 2);
  }
  put("sub", {"set flag=gold;to=gold - 20"});
  engine.reload();
  run(0ms);
  CHECK(director().flags == Flags{{"gold", 5.0}});
}

TEST_CASE("a patch to a callee or its caller has the gold paid once") {
  const std::string call = "call cutscene=sub;when=gold >= 20", pay = "set flag=gold;to=gold - 10";
  const std::string give = "token token=GIVE", line = "say text=Thanks", bye = "say text=Bye";
  const std::vector<Tale> patches{
      {{call, bye}, {pay, line, give}, "GIVE Bye finished"},
      {{call, bye}, {"set flag=gold;to=gold - 15", line, give}, "GIVE Bye finished"},
      {{call, bye}, {line, pay, give}, "GIVE Bye finished"},
      {{pay, call, bye}, {give, line}, "GIVE Bye finished"},
      {{pay, line, give, bye}, {}, "GIVE Bye finished"},
      {{call, bye}, {"set flag=gold;to=gold + 1", pay, line}, "SETFLAG:gold|16 Bye finished"},
      {{"call cutscene=tip;when=no", "call cutscene=tip;when=gold", call},
       {pay, line},
       "TIP finished"},
      {{call, bye},
       {pay, "wait duration=50", give},
       R"((cutscenes/x.json: the step at which the game was saved is no longer there, so it goes )"
       R"(on from the start of "sub") GIVE Bye finished)"},
      {{"say text=Hello", "call cutscene=tip;when=no", "token token=A;when=gold == 15"},
       {},
       "(cutscenes/x.json: the step at which the game was saved is no longer there, so it goes on "
       "from its start) Hello A finished"}};
  Teller before;
  before.put("x", {call, bye});
  before.put("sub", {pay, line, give});
  before.put("tip", {"token token=TIP"});
  before.engine.set_flag("gold", 25.0);
  before.start();
  for (const Tale& patch : patches) {
    INFO(steps_from(patch.x) << " and " << steps_from(patch.sub));
    Teller after(before.files);
    after.put("x", patch.x);
    after.put("sub", patch.sub);
    after.restore_from(before);
    CHECK(after.read_on() == patch.told);
  }
}

TEST_CASE_METHOD(Teller, "a condition comes out as it did when a patch sends the run back") {
  const Briefs toll{"goto label=out;when=gold < 20", "token token=POOR;when=gold < 20",
                    "set flag=gold;to=gold - 10"};
  const auto with = [&](const char* step) {
    Briefs all = toll;
    all.insert(all.end(), {step, "token token=OPEN", "label name=out"});
    return all;
  };
  put("x", with("say text=Paid"));
  engine.set_flag("gold", 25.0);
  start();
  put("x", with("wait duration=50"));
  Teller later(files);
  later.restore_from(*this);
  CHECK(later.read_on().ends_with("from its start) OPEN finished"));
}
