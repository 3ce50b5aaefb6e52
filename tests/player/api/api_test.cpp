#include <clocale>
#include <locale>
#include <thread>

#include "tests/player/api/game.hpp"
#include "tests/support/process.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

struct Game {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  Player player{{.files = pack, .audio = Audio::pull, .offline = true}};

  std::size_t layers() { return player.compose(640, 360)->layer_count; }
};

}  // namespace

TEST_CASE_METHOD(Game, "a scene from a string reports parsed tokens with their playback") {
  const Started started = player.play_json(
      "mine",
      R"({"markers": {"m": 3}, "tracks": [{"kind": "cue", "cues": [{"t": 10, "token": "SAY:a\\|b|mood=glad"}]}]})");
  REQUIRE(started);
  player.update(std::chrono::duration<float>(0.25F));
  const Event token = events_of(player, EventKind::token).at(0);
  CHECK(token.playback == started.playback);
  CHECK(token.verb == "SAY");
  CHECK(token.args == std::vector<std::string>{"a|b"});
  CHECK(token.named_args.at(0) == std::pair<std::string, std::string>("mood", "glad"));
  CHECK(token.time == 10ms);
  CHECK(token.late == 240ms);
  CHECK(player.state().id == "mine");
  CHECK(player.markers().at(0).time == 3ms);
  CHECK(player.markers().at(1).is_cue);

  player.play_json("bad", "{\n  nope");
  player.update(0s);
  const Error error = events_of(player, EventKind::error).at(0).error;
  CHECK(error.code == ErrorCode::invalid);
  CHECK(error.text.starts_with("bad: line 2, column 4: "));
}

TEST_CASE_METHOD(Game, "flags go both ways") {
  player.set_flag("keys", 2.0);
  player.set_flag("name", "Ada");
  player.set_flag("gone");
  player.fire("SETFLAG:door|false");
  player.clear_flag("gone");
  using Flags = std::vector<std::pair<std::string, FlagValue>>;
  CHECK(player.flags() == Flags{{"door", false}, {"keys", 2.0}, {"name", "Ada"}});
  CHECK(player.flag("keys") == FlagValue(2.0));
  CHECK_FALSE(player.flag("gone"));
  CHECK(player.fire("SETFLAG").error.code == ErrorCode::usage);
  CHECK(player.fire("SOUND:absent.wav").error.file == "absent.wav");
}

TEST_CASE_METHOD(Game, "a target is a scene before it is a clip and may be a path") {
  pack->clip("x", 3);
  pack->scene("x", R"("duration": 7)");
  for (const auto& [target, duration] :
       std::map<std::string, Time>{{"x", 7ms},
                                   {"scene:x", 7ms},
                                   {"scenes/x.json", 7ms},
                                   {"clip:x", 300ms},
                                   {"clips/x/", 300ms},
                                   {"clips\\x\\clip.json", 300ms}}) {
    REQUIRE(player.play(target));
    player.update(1s);
    CHECK(player.state().duration == duration);
  }
  CHECK(player.play("../x.json").error.code == ErrorCode::usage);
}

TEST_CASE_METHOD(Game, "a new language takes effect in the scene that is playing") {
  pack->memory.put("strings/de.json", R"({"t": "iiiiiiiiiiii"})");
  player.play_json("s",
                   R"({"duration": 900, "tracks": [{"kind": "text", "text": "i", "lid": "t"}]})");
  player.update(500ms);
  const auto width = [&] {
    const Picture* picture = player.compose(640, 360);
    return picture->layers[picture->layer_count - 1]->corners[1].x -
           picture->layers[0]->corners[0].x;
  };
  const float english = width();
  player.set_language("de-AT");
  player.update(0ms);
  CHECK(width() > 3 * english);
  CHECK(player.state().time == 500ms);
}

TEST_CASE_METHOD(Game, "the hint and the bar can be restyled or hidden") {
  player.play_json("s", R"({"duration": 9000})");
  player.update(0s);
  CHECK(layers() == 0);
  player.input(Action::skip_press);
  player.update(550ms);
  CHECK(layers() == 3);
  player.set_skip_style({.hide_hint = true, .bar_color = 0xFF0000FF});
  REQUIRE(layers() == 2);
  const Picture* picture = player.compose(640, 360);
  const auto length = [&](int i) {
    return picture->layers[i]->corners[1].x - picture->layers[i]->corners[0].x;
  };
  CHECK(length(1) == Approx(length(0) / 2));
  CHECK(std::vector(picture->layers[1]->color, picture->layers[1]->color + 4) ==
        std::vector<float>{1, 0, 0, 1});
  player.set_skip_style({.hide_hint = true, .hide_bar = true});
  CHECK(layers() == 0);
  CHECK(player.state().hint_visible);
}

TEST_CASE_METHOD(
    Game, "another graphics API gets quads in the target's pixels and effects with their params") {
  pack->clip("c", 5);
  pack->scene(
      "a",
      R"("tracks": [{"clip": "c", "size": [8, 4], "x": 2, "y": 1, "anchor": "top-left", "alpha": 0.5, "blend": "add"},
    {"kind": "fx", "preset": "blur", "params": {"radius": 3}}])");
  player.play("a");
  player.update(0s);
  player.step_frames(7);  // thirtieths of a second
  const Picture& picture = *player.compose(160, 100);
  CHECK(std::vector{picture.x, picture.y, picture.width, picture.height} ==
        std::vector{0, 10, 160, 80});
  REQUIRE(picture.layer_count == 2);
  const flipbook_layer& quad = *picture.layers[0];
  CHECK(frame_number(quad.image->pixels) == 2);
  CHECK(std::vector{quad.corners[0].x, quad.corners[0].y, quad.corners[2].x, quad.corners[2].y,
                    quad.corners[2].u,
                    quad.color[3]} == std::vector<float>{20, 20, 100, 60, 1, 0.5});
  CHECK(quad.blend == FLIPBOOK_BLEND_ADD);
  const flipbook_effect& blur = *picture.layers[1]->effect;
  CHECK(std::string(blur.params[0]->name) == "radius");
  CHECK(blur.params[0]->value[0] == 3);
}

TEST_CASE_METHOD(Game, "a game's own mixer pulls samples at its volumes") {
  pack->memory.put("a.wav", steady_wav(500, 16384));
  player.set_volume(Bus::voice, 0.5);
  player.play_json("s",
                   R"({"tracks": [{"kind": "audio", "src": "a.wav", "at": 100, "bus": "voice"}]})");
  player.update(200ms);
  std::vector<float> stereo(2 * 9600);
  REQUIRE(player.pull_audio(stereo));
  CHECK(stereo[2 * 4799] == 0);
  CHECK(stereo[2 * 4800 + 1] == 0.25);
  CHECK_FALSE(Player({.audio = Audio::off}).pull_audio(stereo));
}

TEST_CASE("two players run at once on two threads") {
  const auto pack = std::make_shared<Pack>();
  pack->clip("c", 30);
  const auto watch = [&](PlayOptions how, std::vector<int>& seen) {
    Player player({.files = pack, .audio = Audio::off, .offline = true});
    player.play("c", how);
    for (player.update(50ms); player.busy(); player.update(100ms))
      seen.push_back(frames_shown(player).at(0));
  };
  std::vector<int> forwards, backwards, expected(30);
  std::thread other([&] { watch({.rewind_speed = 1}, backwards); });
  watch({}, forwards);
  other.join();
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(forwards == expected);
  CHECK(backwards == std::vector(expected.rbegin(), expected.rend()));
}

TEST_CASE_METHOD(Game, "a locale with a decimal comma changes nothing") {
  const TempDir locales;
  const std::locale before;
  use_german_locale(locales.path());
  CHECK(std::string(std::localeconv()->decimal_point) == ",");

  pack->memory.put("a.wav", steady_wav(10, 1));
  pack->memory.put("fx/mine.frag",
                   "uniform float power = 1.5;\nvec4 effect(vec2 p) { return vec4(power); }\n");
  player.play_json(
      "s",
      R"({"markers": {"m": 0.25}, "onEnd": ["SETFLAG:x|2.5"], "tracks": [{"kind": "fx", "preset": "mine"},
    {"kind": "audio", "src": "a.wav", "at": "m+0.5", "vol": 0.75}]})");
  player.update(1s);
  const Event token = events_of(player, EventKind::token).at(0);
  std::locale::global(before);
  CHECK(token.token == "SCENEAUDIO:a.wav|0|10|0.75|0|0");
  CHECK(token.time == Time(1ms) * 3 / 4);
  CHECK(player.flag("x") == FlagValue(2.5));
  CHECK(player.compose(4, 4)->layers[0]->effect->params[0]->value[0] == 1.5);
}
