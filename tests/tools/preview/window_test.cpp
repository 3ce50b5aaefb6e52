// The preview in a real window, under real keys.
#include <algorithm>

#include "tests/support/assets.hpp"
#include "tests/support/display.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::test;
using flipbook::core::Image;

namespace {

struct Desk {
  TempDir root;
  Display display{{640, 360}};
  std::optional<Process> preview;
  std::string window;

  // A frame lasts a minute, so that what is on screen does not depend on how fast the test runs.
  Desk() {
    put_numbered_clip([&](auto& path, auto text) { root.write(path, text); }, "c", 5, {320, 180},
                      R"("fps": "1/60")");
    root.write("flipbook.json", R"({"width": 320, "height": 180})");
  }

  void open(std::vector<std::string> args) {
    args.insert(args.begin(), program("sceneplay"));
    display.xdotool({"mousemove", "100", "40"});
    preview.emplace(display.command(args, root.path()));
    window = display.wait_for_window("sceneplay");
    display.xdotool({"windowmove", "--sync", window, "0", "0"});
  }

  void key(const char* name) const { display.xdotool({"key", name}); }
  int number_at(int x, int y) const { return frame_number(display.screenshot().row(y) + 4 * x); }
  bool comes_to_show(int frame, int x = 5, int y = 100) const {
    // Blue tells frame 0 from an empty window.
    return eventually(
        [&] { return number_at(x, y) == frame && display.screenshot().row(y)[4 * x + 2] != 0; });
  }
  bool comes_to_print(const std::string& text) const {
    return eventually([&] {
      return (preview->out_so_far() + preview->err_so_far()).find(text) != std::string::npos;
    });
  }
};

}  // namespace

TEST_CASE_METHOD(Desk,
                 "the window shows a frame bit for bit and steps and seeks and resizes and quits") {
  open({"c", "--from", "2f"});
  const Image expected = read_png(root / "clips/c/000002.png");
  const auto shows_expected = [&] {
    const Image screen = display.screenshot();
    for (int y = 0; y < 180; ++y) {
      if (!std::equal(expected.row(y), expected.row(y + 1), screen.row(y))) return false;
    }
    return true;
  };
  CHECK(eventually(shows_expected));
  key("period");
  CHECK(comes_to_show(3));
  key("Left");
  CHECK(comes_to_show(2));
  key("comma");
  CHECK(comes_to_show(1));
  key("s");
  REQUIRE(comes_to_print("saved c-60000ms.png"));
  CHECK(std::ranges::equal(read_png(root / "c-60000ms.png").bytes(),
                           read_png(root / "clips/c/000001.png").bytes()));

  display.xdotool({"windowsize", window, "640", "180"});
  CHECK(comes_to_show(1, 470));
  CHECK(eventually([&] { return number_at(150, 100) == 0; }));
  key("Home");
  CHECK(comes_to_show(0, 470));
  key("q");
  CHECK(preview->wait().status == 0);
}

TEST_CASE_METHOD(Desk, "the scrubber seeks and holding Enter skips to the end") {
  root.write(
      "scenes/a.json",
      R"({"onEnd": ["BYE"], "tracks": [{"clip": "c"}, {"kind": "cue", "cues": [{"t": 0, "token": "HELLO"}]}]})");
  open({"a"});
  CHECK(comes_to_print("HELLO"));
  REQUIRE(comes_to_show(0, 300, 175));
  display.xdotool({"mousemove", "130", "154"});
  REQUIRE(eventually([&] { return number_at(300, 175) != 0; }));  // the bar is there
  display.xdotool({"click", "1"});
  CHECK(eventually([&] { return number_at(5, 100) >= 2; }));
  display.xdotool({"keydown", "Return"});
  CHECK(comes_to_print("BYE"));
  CHECK(preview->wait().status == 0);
}

TEST_CASE_METHOD(Desk, "the transport bar makes way while Enter is held") {
  root.write("scenes/a.json", R"({"skippable": false, "tracks": [{"clip": "c"}]})");
  open({"a", "--from", "150s"});
  REQUIRE(comes_to_show(2, 300, 175));
  display.xdotool({"mousemove", "130", "154"});  // resting on the bar, which would keep it up
  REQUIRE(eventually([&] { return number_at(300, 175) != 2; }));
  display.xdotool({"keydown", "Return"});
  CHECK(comes_to_show(2, 300, 175));
}

TEST_CASE_METHOD(
    Desk, "a save reloads in place and a broken one shows its error over the last good picture") {
  const auto save = [&](const std::string& offset) {
    root.write("scenes/a.json",
               R"({"duration": 900000, "tracks": [{"clip": "c", "offset": )" + offset + "}]}");
  };
  save("0");
  open({"a", "--from", "1:00"});
  CHECK(comes_to_show(1));
  save("120000");
  CHECK(comes_to_show(3));
  save("oops");
  CHECK(comes_to_print("line 1"));
  CHECK(eventually([&] { return number_at(2, 2) != 3; }));
  CHECK(comes_to_show(3, 5, 170));
  root.write("clips/c/000001.png", numbered_png(77, {320, 180}));
  save("0");
  CHECK(comes_to_show(77, 2, 2));
  key("Escape");
  CHECK(preview->wait().status == 0);
}

TEST_CASE_METHOD(Desk, "a loop goes on through a save of a nested scene until Enter leaves it") {
  root.write("scenes/a.json", R"({"duration": 200, "loopFrom": 50, "loopTo": 150,
      "onEnd": ["BYE"], "tracks": [{"kind": "scene", "scene": "card"}]})");
  root.write("scenes/card.json", R"({"tracks": [{"clip": "c", "offset": 60000}]})");
  open({"a"});
  CHECK(comes_to_show(1));
  root.write("scenes/card.json", R"({"tracks": [{"clip": "c", "offset": 180000}]})");
  CHECK(comes_to_show(3));
  key("Return");
  CHECK(preview->wait().out == "   0.200s  BYE\n");
}

TEST_CASE_METHOD(Desk, "the preview exits when its target ends and loops when asked to") {
  root.write("scenes/a.json", R"({"duration": 100, "onEnd": ["LAP"]})");
  const Outcome once = run(display.command({program("sceneplay"), "a"}, root.path()));
  CHECK(once.out == "   0.100s  LAP\n");
  CHECK(once.status == 0);
  open({"a", "--loop"});
  CHECK(comes_to_print(once.out + once.out + once.out));
}

TEST_CASE_METHOD(Desk, "a cutscene takes keys and clicks and reloads with the answers it had") {
  const auto save = [&](const std::string& last) {
    root.write("cutscenes/x.json", R"({"steps": [{"type": "token", "token": "ASKING"},
      {"type": "choice", "options": [{"text": "no", "goto": "out"}, {"text": "by keys"}]},
      {"type": "choice", "options": [{"text": "no", "goto": "out"}, {"text": "by digit"}]},
      {"type": "token", "token": "WAITING"}, {"type": "dialog", "id": "shop"},
      {"type": "choice", "options": [{"text": "no", "goto": "out"}, {"text": "by mouse"}]},
      {"type": "token", "token": ")" + last +
                                       R"("}, {"type": "say", "text": "Bye"},
      {"type": "label", "name": "out"}]})");
  };
  save("OLD");
  open({"x"});
  REQUIRE(comes_to_print("ASKING"));
  for (const char* name : {"s", "Return", "2"}) key(name);
  REQUIRE(comes_to_print("WAITING"));
  save("NEW");
  REQUIRE(comes_to_print("reloaded x"));
  key("Return");
  REQUIRE(eventually([&] { return number_at(200, 118) != number_at(200, 132); }));  // a row is lit
  display.xdotool({"mousemove", "200", "132", "click", "1"});
  CHECK(comes_to_print("NEW"));
  key("a");  // auto-advance, which alone closes the last line
  CHECK(preview->wait().status == 0);
}
