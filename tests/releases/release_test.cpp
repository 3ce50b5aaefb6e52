// What was written with an earlier release, or against it, keeps working.
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::test;
namespace fs = std::filesystem;

namespace {

struct OldProject {
  const Path release = source_dir() / "tests/releases/0.1.0";
  TempDir copy;

  OldProject() { output_of({{"cp", "-r", release / "project/.", copy.path()}}); }

  static std::string output_of(const Command& command) {
    const Outcome outcome = run(command);
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  std::string game(const std::string& build, const std::string& snapshot = "") const {
    Command command{{program("game_" + build), copy.path()}};
    if (!snapshot.empty()) command.args.push_back(release / "snapshots" / (snapshot + ".json"));
    return without_returns(output_of(command));
  }

  std::string transcript(const std::string& name) const {
    return read_text(release / "transcripts" / (name + ".txt"));
  }

  void patch(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = read_text(copy / file);
    copy.write(file, text.replace(text.find(from), from.size(), to));
  }
};

// Takes the one warning out of a transcript, and gives it.
std::string take_warning(std::string& transcript) {
  const std::size_t start = transcript.find("event 8 ");
  REQUIRE(start != std::string::npos);
  const std::string line = transcript.substr(start, transcript.find('\n', start) + 1 - start);
  transcript.erase(start, line.size());
  return line;
}

}  // namespace

TEST_CASE_METHOD(OldProject, "games written for 0.1.0 print what they did") {
  const std::string language = GENERATE("c", "cpp");
  CHECK(game(language + GENERATE("_then", "_now")) == transcript("game." + language));
}

TEST_CASE_METHOD(OldProject, "snapshots of 0.1.0 go on as they did") {
  const std::string name = GENERATE("scene", "between", "choice", "scene_in_cutscene", "inflated");
  CHECK(game("c_then", name) == transcript(name));
}

TEST_CASE_METHOD(OldProject, "a snapshot of 0.1.0 goes on in a scene that has been patched") {
  patch("scenes/intro.json", "gaet", "gate");
  patch("scenes/intro.json", R"({ "t": 200,)", R"({ "t": 100, "token": "SPARKLE" }, { "t": 200,)");
  CHECK(game("c_now", "scene") == transcript("scene"));
}

TEST_CASE_METHOD(OldProject, "a snapshot of 0.1.0 goes on in a cutscene that has been patched") {
  const std::string name = GENERATE("choice", "scene_in_cutscene", "inflated");
  patch("cutscenes/gate.json", "pasword", "password");
  if (GENERATE(false, true)) {
    patch("cutscenes/gate.json", R"("steps": [)",
          R"("steps": [{ "type": "say", "text": "Psst." }, { "type": "wait", "duration": 500 },)");
  }
  std::string printed = game("c_now", name);
  CHECK_THAT(take_warning(printed), has_text("cutscenes/gate.json: it has changed"));
  CHECK(printed == transcript(name));
}

TEST_CASE_METHOD(OldProject, "a snapshot of 0.1.0 whose step is gone goes on at its label") {
  std::string text = read_text(copy / "cutscenes/gate.json");
  const std::size_t start = text.find(R"({ "type": "choice")");
  copy.write("cutscenes/gate.json", text.erase(start, text.find("] },", start) + 4 - start));
  std::string printed = game("c_now", "choice");
  CHECK_THAT(take_warning(printed), has_text(R"(goes on from the label "ask")"));
  CHECK_THAT(printed, !has_text("GIVE:letter") && has_text("GIVE:key") && has_text("hero at 240") &&
                          has_text("flag gate_open: 1"));
}

TEST_CASE_METHOD(OldProject, "the clip and the goldens of 0.1.0 pass") {
  CHECK_THAT(output_of({{program("sceneplay"), "test"}, copy.path()}),
             has_text("2 passed, 0 failed"));
  output_of({{program("sceneplay"), "check", "--json"}, copy.path()});
  output_of({{program("sceneimport"), "update"}, copy.path()});
  CHECK_THAT(output_of({{program("sceneplay"), "test"}, copy.path()}),
             has_text("2 passed, 0 failed"));
}
