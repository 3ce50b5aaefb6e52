// Windows does not move or replace a file that is open, unless whoever opened it allows that.
#include "tests/support/display.hpp"
#include "tests/windows/workplace.hpp"

namespace flipbook::test {
namespace {

// A clip whose frames and sound are both read while they play.
struct Streaming : TempDir {
  Streaming() {
    write("flipbook.json", R"({"width": 320, "height": 180})");
    write("scenes/a.json", R"({"duration": 900000, "tracks": [{"clip": "v", "loop": true},
        {"kind": "audio", "src": "clips/v/audio.flac", "loop": true}]})");
    film(*this / "v.mkv", 1, 60);
    output_of({bake, path()});
    film(*this / "v.mkv", 2, 60);
  }

  const std::vector<std::string> bake{program("sceneimport"), "v.mkv", "--stream", "--force"};
};

}  // namespace

TEST_CASE_METHOD(Streaming, "a clip is swapped under the preview which then shows the new one") {
  const Display display({640, 360});
  Process preview(display.command({program("sceneplay"), "a"}, path()));
  display.xdotool({"windowmove", display.wait_for_window("sceneplay"), "0", "0"});
  const auto comes_to_show = [&](int number) {
    return eventually([&] { return frame_number(display.screenshot().row(90) + 40) == number; });
  };
  REQUIRE(comes_to_show(1));
  output_of(display.command(bake, path()));
  CHECK(comes_to_show(2));
  CHECK(std::distance(fs::directory_iterator(*this / "clips"), {}) == 1);
}

TEST_CASE_METHOD(Streaming, "a clip or a pack is replaced while a game plays it") {
  const Command pack{{program("sceneimport"), "pack", "-o", "game.fbpack", "--quality", "exact"},
                     path()};
  output_of(pack);
  const Options options{
      .root = *this / GENERATE(".", "game.fbpack"), .audio = Audio::pull, .offline = true};
  const auto start = [](Player& player) {
    REQUIRE(player.play("a"));
    REQUIRE(player.update(100ms));
    return number_shown(player);
  };
  Player playing(options);
  CHECK(start(playing) == 1);
  output_of({bake, path()});
  output_of(pack);
  CHECK(playing.update(10s));
  Player next(options);
  CHECK(start(next) == 2);
}

}  // namespace flipbook::test
