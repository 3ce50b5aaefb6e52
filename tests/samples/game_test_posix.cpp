// The sample game, played on the sample project.
// Not on Windows: this sample needs OpenAL, which is not among the libraries that we build for it.
#include "tests/samples/sample_window.hpp"

using namespace flipbook::test;

namespace {

// Colours are those of samples/art, at points where they are flat.
constexpr int shore_path = 0xa87880, logo_card = 0xfff8ec, name_tab = 0xf6c869;

const std::string greeting =
    "Keeper: Forty years I have kept that light, and tonight the lake is dark.";

struct SampleGame : SampleWindow {
  // In this copy of the project the logo stays up, so that a slow machine cannot miss it.
  SampleGame() {
    const auto project = source_dir() / "samples/project";
    for (const auto& entry : std::filesystem::directory_iterator(project)) {
      const std::string name = entry.path().filename();
      name == "scenes" ? copy(entry, folder / name) : create_symlink(entry, folder / name);
    }
    std::string logo = read_text(project / "scenes/logo.json");
    folder.write("scenes/logo.json", logo.replace(logo.find("3000"), 4, "3000000"));
  }

  void launch() { open({"sample_game", "."}, "Lantern Lake"); }

  void start() {
    launch();
    await("start logo");
  }

  void quit() {
    press("q");
    const Outcome outcome = process->wait();
    CHECK_THAT(outcome.err, !has_text(".json"));
    CHECK(outcome.status == 0);
  }
};

}  // namespace

TEST_CASE_METHOD(SampleGame, "the game plays over its world and ducks, warps and rewinds") {
  launch();
  await("wind at 20%");  // it ducks while the logo loads, so this may come before its start
  CHECK(comes_to_show(165, 55, logo_card, 12));
  CHECK(comes_to_show(120, 146, shore_path, 30));
  press("Escape");
  await("wind at 100%");

  press("t");
  await("start title");
  hold_until("Return", "room shore");
  await("end title");

  press("r");
  await("start title");
  await("end title");
  const std::string log = process->out_so_far();
  CHECK(log.find("room shore") == log.rfind("room shore"));  // a rewind fires no token
  quit();
}

TEST_CASE_METHOD(SampleWindow, "the game plays from the pack that it ships with") {
  CHECK_FALSE(exists(build_dir() / "bin/lantern-lake/scenes"));
  open({"sample_game"}, "Lantern Lake");
  await("start logo");
  press("Escape");
  await("end logo");
  CHECK(comes_to_show(120, 146, shore_path, 30));
  press("t");
  await("start title");
  hold_until("Return", "room shore");
  await("end title");
  press("q");
  const Outcome outcome = process->wait();
  CHECK_THAT(outcome.err, !has_text("/"));  // it names no file
  CHECK(outcome.status == 0);
}

TEST_CASE_METHOD(SampleGame, "a game that is saved in a cutscene carries on in a new process") {
  start();
  press("Escape");
  hold_until("Right", "start keeper");
  await(greeting);
  CHECK(comes_to_show(83, 120, name_tab, 12));
  press("F5");
  await("saved lantern-lake.save");
  quit();

  start();
  press("F9");
  await("loaded lantern-lake.save");
  CHECK(comes_to_show(83, 120, name_tab, 12));
  press_until("Return", "Keeper: A moth as wide as a sail came down and drank it, flame and all.");
  press("Escape");
  await("end keeper");
  CHECK_THAT(process->out_so_far(), !has_text(greeting) && !has_text("start keeper"));
  quit();
}

TEST_CASE_METHOD(SampleGame, "the hero walks into all four cutscenes") {
  start();
  press("Escape");
  display.xdotool({"keydown", "Right"});
  for (const std::string id : {"keeper", "guards", "town", "boss"}) {
    await("start " + id);
    press("Escape");
    await("end " + id);
  }
  display.xdotool({"keyup", "Right"});
  press("F5");
  await("saved lantern-lake.save");
  quit();

  // Those who were spawned stand on their last marks, in their rooms.
  const std::string saved = read_text(folder / "lantern-lake.save");
  CHECK_THAT(saved, has_text(R"("captain" "captain" 1 860 606)"));
  CHECK_THAT(saved, has_text(R"("moth" "moth" 3 1090 440)"));
  CHECK_THAT(saved, has_text("boss_awake") && !has_text("baker"));
}
