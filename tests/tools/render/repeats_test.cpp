// Where a run that would go on for ever stops.
#include <fmt/core.h>

#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

TEST_CASE("a trace follows a ring for as long as conditions may lead out of it") {
  // A hub of 10 s with these cues, and a cutscene with these steps, which leads back to it.
  const std::string visit = R"({"t": 9, "token": "PLAYCUTSCENE:side")";
  const auto visit_when = [&](const std::string& when) {
    return fmt::format(R"({}, "when": "{}"}})", visit, when);
  };
  const std::string see = R"({"type": "token", "token": "SETFLAG:seen"},)";
  const std::string count = R"({"type": "set", "flag": "n", "to": "n + 1"},)";
  const std::string leave_at_3 = R"({"type": "if", "flag": "n", "equals": 3, "else": "on"},
      {"type": "end"}, {"type": "label", "name": "on"},)";
  const std::string leave_if_seen = R"({"type": "if", "flag": "seen", "else": "on"},
      {"type": "end"}, {"type": "label", "name": "on"},)";
  const std::string count_for_ever = R"({"type": "label", "name": "top"},
      {"type": "wait", "duration": 10000}, {"type": "set", "flag": "n", "to": "n + 1"},
      {"type": "if", "when": "n > 0", "goto": "top"},)";
  const auto [cues, steps, hubs, warning] =
      GENERATE_REF(table<std::string, std::string, int, std::string>({
          {visit + "}", see + count, 1, ""},
          {visit + "}", leave_if_seen + see, 1, ""},
          {visit + "}", count + leave_at_3, 3, ""},
          {visit_when("true"), "", 1, ""},
          {visit_when("true"), see, 2, ""},
          {visit_when("not seen"), see, 2, ""},
          {visit_when("n < 4"), count, 5, ""},
          {visit_when("played('side') < 3"), "", 4, ""},
          {visit_when("played('side') or true"), "", 2, ""},
          {visit_when("true"), count, 101, "1010s, where a chain of scenes is still counting"},
          {visit + "}", count_for_ever, 1, "1020s, where a loop in the cutscene is still counting"},
      }));
  const TempDir root;
  root.write("flipbook.json", R"({"width": 16, "height": 8})");
  root.write("scenes/hub.json",
             R"({"duration": 10000, "tracks": [{"kind": "cue", "cues": [)" + cues + "]}]}");
  root.write("cutscenes/side.json",
             R"({"steps": [)" + steps + R"({"type": "token", "token": "PLAYSCENE:hub"}]})");
  const Outcome traced = run(
      {{"sh", "-c", "PATH=$0:$PATH; sceneplay trace hub | grep -c 'start.*hub'", shell_programs()},
       root.path()});
  CAPTURE(cues, steps, traced.err);
  CHECK(traced.out == fmt::format("{}\n", hubs));
  CHECK((warning.empty() ? traced.err.empty() : traced.err.find(warning) != std::string::npos));
}

}  // namespace flipbook::test
