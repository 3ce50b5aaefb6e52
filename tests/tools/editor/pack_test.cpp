// Export's Pack.
#include "tests/support/assets.hpp"
#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {
namespace {

TEST_CASE_METHOD(Artist, "Pack saves the scene first and shows a fault or what it packed") {
  root.write("logo.png", numbered_png(7, {8, 8}));
  root.write("scenes/broken.json", R"({"tracks": [{"clip": "nowhere"}]})");
  root.write("renders/game.fbpack", "");
  open({"fresh"});
  choose("timeline/Sprite", "timeline/logo.png");
  find("timeline/tracks[0]/bar");
  press("ctrl+e");
  click("dialog/Pack");
  click("dialog/Medium");
  click("dialog/Save and export");
  find("dialog/fault");
  CHECK(read_text(root / "renders/game.fbpack").empty());

  std::filesystem::remove(root / "scenes/broken.json");
  click("dialog/Replace");
  find("dialog/packed");
  find("dialog/logo.png");
  CHECK_THAT(notice(), has_text("Packed renders/game.fbpack"));
  const auto entry = [&](const char* name) {
    return run({{"unzip", "-p", root / "renders/game.fbpack", name}}).out;
  };
  CHECK_THAT(entry("scenes/fresh.json"), has_text("logo.png"));
  CHECK_THAT(entry("flipbook-pack.json"), has_text("medium"));
  click("dialog/Close");
  wait_until_gone("dialog/Pack");
}

}  // namespace
}  // namespace flipbook::test
