// Nothing is lost: not to a save, a crash, another program or a slip of the hand.
#include "tests/support/assets.hpp"
#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {
namespace {

TEST_CASE_METHOD(Artist, "comments and another program's changes are kept through a save") {
  const std::string commented = "{ // the opening\n \"duration\": 500, \"x-by\": \"art\" }";
  root.write("scenes/s.json", commented);
  open();
  press("m");
  press("ctrl+s");
  click("dialog/OK");
  CHECK(read_text(root / "scenes/s.json.bak") == commented);
  CHECK_THAT(read_text(root / "scenes/s.json"), has_text("x-by") && has_text("marker1"));

  press("m");
  const std::string theirs = R"({"duration": 700})";
  root.write("scenes/s.json", theirs);
  press("ctrl+s");
  find("dialog/The file has changed on disk");
  CHECK(read_text(root / "scenes/s.json") == theirs);
  click("dialog/Overwrite");
  CHECK(scene_on_disk("s").markers.size() == 2);
  CHECK(read_text(root / "scenes/s.json.2.bak") == theirs);
}

TEST_CASE_METHOD(Artist, "work comes back after a crash and quitting with it asks") {
  open({"fresh"});
  click("timeline/Text");
  REQUIRE(
      eventually([&] { return std::filesystem::exists(root / ".recovery/scenes/fresh.json"); }));
  crash();

  open();
  click("dialog/Recover");
  find("timeline/tracks[0]/bar");
  press("ctrl+q");
  click("dialog/Cancel");
  CHECK_FALSE(std::filesystem::exists(root / "scenes/fresh.json"));
  press("ctrl+q");
  const core::Vec2 save_button = find("dialog/Save").at();
  display.xdotool({"mousemove", std::to_string(std::lround(save_button.x)),
                   std::to_string(std::lround(save_button.y)), "click", "1"});
  CHECK(wait_for_exit().status == 0);
  CHECK(scene_on_disk("fresh").tracks.size() == 1);
  CHECK_FALSE(std::filesystem::exists(root / ".recovery"));
}

TEST_CASE_METHOD(Artist, "an export does not replace a picture that only the unsaved scene uses") {
  const std::string logo = numbered_png(7, {8, 8});
  root.write("logo.png", logo);
  open({"fresh"});
  choose("timeline/Sprite", "timeline/logo.png");
  find("timeline/tracks[0]/bar");
  press("ctrl+e");
  click("dialog/Still");
  fill("dialog/path", "logo.png");
  click("dialog/Replace");
  find("dialog/fault");
  CHECK(read_text(root / "logo.png") == logo);

  fill("dialog/path", "shot.png");
  click("dialog/Export");
  REQUIRE(eventually([&] { return std::filesystem::exists(root / "shot.png"); }));
  CHECK(frame_number(read_png(root / "shot.png").row(90) + 4 * 160) == 7);
}

TEST_CASE("the editor says why it cannot start") {
  SKIP_ON_WINDOWS("Windows always has a display");
  const TempDir root;
  const Outcome outcome =
      run({{program("sceneplay"), "edit"}, root.path(), {"DISPLAY", "WAYLAND_DISPLAY"}});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, has_text("needs a display"));
}

}  // namespace
}  // namespace flipbook::test
