// The short samples.
#include "tests/samples/sample_window.hpp"
#include "tests/support/assets.hpp"

using namespace flipbook::test;

namespace {

constexpr const char* no_physfs =
    "this sample needs PhysFS, which is not among the libraries that we build for it";

// Its clip has no clip.json, so it is found by listing. Its sound is long enough to stream.
void make_project(const TempDir& root) {
  root.write("flipbook.json", R"({"width": 320, "height": 180})");
  for (int i = 0; i < 12; ++i)
    root.write("clips/c/" + std::to_string(i) + ".png", numbered_png(100 + i, {320, 180}));
  root.write("hum.wav", steady_wav(60'000, 1000));
  root.write("scenes/a.json", R"({"duration": 500, "endMode": "hold", "onEnd": ["BYE"], "tracks": [
      {"clip": "c"}, {"kind": "audio", "src": "hum.wav", "trimStart": 50000}]})");
}

void watch_and_skip(SampleWindow& sample) {
  CHECK(eventually([&] { return frame_number(sample.display.screenshot().row(90) + 40) == 111; }));
  sample.press("Escape");
  const Outcome outcome = sample.wait();
  CHECK_THAT(outcome.out, has_text("\nBYE\n"));
  CHECK_THAT(outcome.err, !has_text("hum.wav"));
  CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE_METHOD(SampleWindow, "the SDL2 sample plays and skips and names a missing scene") {
  make_project(folder);
  open({"sample_sdl", ".", "a"}, "SDL2");
  watch_and_skip(*this);

  const Outcome missing = run(display.command({program("sample_sdl"), folder.path(), "nope"}));
  CHECK_THAT(missing.err, has_text("nope"));
  CHECK(missing.status == 1);
}

TEST_CASE_METHOD(SampleWindow, "the SDL2 sample's hero walks into a cutscene") {
  folder.write("flipbook.json", R"({"width": 320, "height": 180})");
  folder.write("scenes/logo.json", R"({"duration": 100, "tracks": []})");
  folder.write("scenes/title.json", R"({"duration": 100, "tracks": [], "onEnd": ["WALK"]})");
  folder.write("triggers.json",
               R"([{"cutscene": "meet", "on": "zoneEnter", "zone": [350, 0, 1600, 720]}])");
  folder.write("cutscenes/meet.json", R"({"steps": [
      {"type": "fade", "color": "#00ff00", "duration": 50}, {"type": "token", "token": "MET"},
      {"type": "waitForInput"}, {"type": "token", "token": "PARTED"}]})");
  open({"sample_sdl", "."}, "SDL2");
  await("WALK");
  hold_until("Right", "MET");
  CHECK(comes_to_show(160, 40, 0x00ff00));
  press_until("Return", "PARTED");
}

TEST_CASE_METHOD(SampleWindow, "the zip sample plays a project that is only in a zip") {
  SKIP_ON_WINDOWS(no_physfs);
  {
    const TempDir project;
    make_project(project);
    REQUIRE(run({{CMAKE_PROGRAM, "-E", "tar", "cf", folder / "pack.zip", "--format=zip", "clips",
                  "scenes", "flipbook.json", "hum.wav"},
                 project.path()})
                .status == 0);
  }
  open({"sample_zip", "pack.zip", "a"}, "from a zip");
  watch_and_skip(*this);

  folder.write("torn.zip", read_text(folder / "pack.zip").substr(0, 1000));
  const Outcome torn = run(display.command({program("sample_zip"), folder / "torn.zip", "a"}));
  CHECK_THAT(torn.err, has_text("torn.zip: "));
  CHECK(torn.status == 1);
}

TEST_CASE_METHOD(SampleWindow, "the zip sample plays a pack that is one file of its archive") {
  SKIP_ON_WINDOWS(no_physfs);
  {
    const TempDir project;
    make_project(project);
    REQUIRE(run({{program("sceneimport"), "pack", "-o", "game.fbpack", "--quality", "exact"},
                 project.path()})
                .status == 0);
    REQUIRE(run({{"zip", "-0", folder / "data.zip", "game.fbpack"}, project.path()}).status == 0);
  }
  open({"sample_zip", "data.zip", "a", "game.fbpack"}, "from a zip");
  watch_and_skip(*this);
}

TEST_CASE_METHOD(SampleWindow, "the coroutine gets its answer and runs to its end on a skip") {
  open({"sample_coroutine", source_dir() / "samples/project"}, "coroutine");
  await("The boat is yours for 6 coins.");
  press("Down");
  press("Return");
  await("The boat is yours for 4 coins.");
  press("Escape");
  const Outcome outcome = wait();
  CHECK_THAT(outcome.out, has_text("\nDone.\n6 coins left\n"));
  CHECK(outcome.status == 0);
}
