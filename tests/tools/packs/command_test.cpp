// sceneplay's commands, given a pack in place of a project.
#include "tests/support/display.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/zips.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

// The folder "loose" and game.fbpack. A frame lasts a minute, so that a preview stays on it.
struct Packed : ProjectFolder {
  Packed() {
    const auto put = [&](const std::string& path, auto text) { root.write("loose/" + path, text); };
    put("flipbook-pack.json", plain_manifest);
    put("flipbook.json", R"({"width": 96, "height": 54})");
    put("scenes/a.json", R"({"tracks": [{"clip": "c"}], "onEnd": ["DONE"]})");
    put("extra.png", "for the game's own code");
    put_numbered_clip(put, "c", 3, {96, 54}, R"("fps": "1/60")");
    root.write("game.fbpack", zip_of(root / "loose"));
  }
};

}  // namespace

TEST_CASE_METHOD(Packed, "render and trace and profile and check take a pack in either form") {
  const std::string pack = GENERATE("game.fbpack", "loose");
  sceneplay(0, {"render", "a", "--project", pack, "-o", "shot.png", "--at", "2:30"});
  CHECK(frame_number(read_png(root / "shot.png").row(0)) == 2);
  CHECK_THAT(sceneplay(0, {"trace", "scenes/a.json", "--project", pack}), has_text("DONE"));
  CHECK_THAT(sceneplay(0, {"profile", "a", "--project", pack, "--until", "50ms", "--json"}),
             has_text("firstFrameMs"));
  CHECK(sceneplay(0, {"check", "--strict", "--project", pack, "-q"}).empty());
  CHECK(sceneplay(0, {"check", "--strict", pack, "-q"}).empty());
}

TEST_CASE_METHOD(Packed, "what cannot be done with a pack says what can") {
  const std::string pack = GENERATE("game.fbpack", "loose");
  CHECK_THAT(sceneplay(2, {pack}), has_text("as in: sceneplay a --project " + pack));
  CHECK_THAT(sceneplay(2, {"edit", "--project", pack}), has_text("run edit on the project"));
  CHECK_THAT(sceneplay(2, {"strings", "de", "--project", pack}), has_text("this is a pack"));
  CHECK_THAT(sceneplay(2, {"test", "--project", pack}), has_text("--pack"));
  CHECK_THAT(sceneplay(1, {"a", "--project", "gone.fbpack"}), has_text("no such pack"));
  CHECK_THAT(sceneplay(1, {"a", "--project", "flipbook.json"}), has_text("nor a pack"));
}

TEST_CASE_METHOD(Packed, "no output replaces the pack") {
  const std::string before = read_text(root / "game.fbpack");
  make_symlink("game.fbpack", root / "link.png");
  CHECK_THAT(sceneplay(1, {"render", "a", "--project", "game.fbpack", "-o", "link.png"}),
             has_text("the pack that is being played"));
  CHECK_THAT(sceneplay(1, {"render", "a", "--project", "loose", "-o", "loose/extra.png"}),
             has_text("an entry of the pack"));
  root.write("tests/t.json", R"({"target": "a"})");
  CHECK_THAT(sceneplay(1, {"test", "--pack", "game.fbpack", "--junit", "game.fbpack"}),
             has_text("the pack that is being played"));
  CHECK(read_text(root / "game.fbpack") == before);
}

TEST_CASE_METHOD(Packed, "check names each damaged entry once, whether it is used or not") {
  const std::string entry = GENERATE("extra.png", "scenes/a.json", "clips/c/000001.png",
                                     "flipbook.json", "flipbook-pack.json");
  root.write("game.fbpack",
             flipped_in(read_text(root / "game.fbpack"), read_text(root / "loose" / entry)));
  CHECK(
      sceneplay(1, {"check", "--project", "game.fbpack", "-q"}) ==
      entry +
          ": whole file: error: this entry of game.fbpack is damaged: its content does not match " +
          "its checksum\n");
}

TEST_CASE_METHOD(Packed, "check names a file that a loose pack has lost, though nothing uses it") {
  root.write("loose/flipbook-pack.json", R"({"version": 1, "files": ["extra.png", "data/a.txt"]})");
  CHECK(sceneplay(1, {"check", "--project", "loose", "-q"}) ==
        "data/a.txt: whole file: error: the pack lists this file, but has lost it\n");
}

TEST_CASE_METHOD(Packed, "a trace of a pack that is cut short has the error and the end") {
  const std::string whole = read_text(root / "game.fbpack");
  root.write("game.fbpack", whole.substr(0, whole.find("own code")));
  const std::string said = sceneplay(1, {"trace", "a", "--project", "game.fbpack"});
  CHECK_THAT(said, has_text(R"("event":"error","file":"extra.png")"));
  CHECK_THAT(said, has_text(R"("reason":"failed")"));
}

TEST_CASE_METHOD(Packed, "the preview reloads when its pack is replaced") {
  const Display display({320, 180});
  const Process preview(display.command(
      {program("sceneplay"), "a", "--project", "game.fbpack", "--from", "1:01"}, root.path()));
  display.xdotool({"windowmove", display.wait_for_window("sceneplay"), "0", "0"});
  const auto comes_to_show = [&](int frame) {
    return eventually([&] { return frame_number(display.screenshot().row(20) + 200) == frame; });
  };
  REQUIRE(comes_to_show(1));
  root.write("loose/clips/c/000001.png", numbered_png(77, {96, 54}));
  root.write("next", zip_of(root / "loose"));
  fs::rename(root / "next", root / "game.fbpack");
  CHECK(comes_to_show(77));
}

}  // namespace flipbook::test
