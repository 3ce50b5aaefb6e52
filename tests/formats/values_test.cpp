#include <random>

#include "formats/base/color.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"
#include "formats/token.hpp"
#include "formats/write/save.hpp"
#include "player/platform/disk.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

// The quotients are from Python's integers.
TEST_CASE("a product too large for 64 bits is divided exactly") {
  CHECK(mul_div_floor(-7, 3, 2) == -11);
  CHECK(mul_div_floor(7, -3, 7) == -3);
  CHECK(mul_div_floor(INT64_MAX, INT64_MAX - 1, INT64_MAX) == INT64_MAX - 1);
  CHECK(mul_div_floor(123456789012345, 987654321987, 706305600000) == 172634382690268);
  CHECK(mul_div_floor(-123456789012345, 987654321987, 706305600000) == -172634382690269);
}

TEST_CASE("frame starts are exact and never drift") {
  const FrameRate ntsc = *parse_rate("29.97");
  CHECK(ntsc == FrameRate{30000, 1001});
  CHECK(ntsc.start_of(30000 * 80) == 1001s * 80);
  for (const FrameRate rate : {ntsc, FrameRate{11, 1}, FrameRate{1000, 997}}) {
    for (const std::int64_t index : {1, 2, 7, 999'999}) {
      CHECK(rate.index_at(rate.start_of(index)) == index);
      CHECK(rate.index_at(rate.start_of(index) - Time(1)) == index - 1);
    }
  }
}

TEST_CASE("rates are read as people write them") {
  CHECK(parse_rate("23.976") == FrameRate{24000, 1001});
  CHECK(parse_rate("12.5") == FrameRate{25, 2});
  CHECK(parse_rate("60 / 2") == FrameRate{30, 1});
  for (const char* bad : {"", "0", "-5", "1/0", "fast", "29,97", "1e9", "nan"})
    CHECK_FALSE(parse_rate(bad));
}

TEST_CASE("colours have three spellings") {
  CHECK(parse_color("#f80") == Color{255, 136, 0, 255});
  CHECK(parse_color("#0A1b2C") == Color{10, 27, 44, 255});
  CHECK(parse_color("#01020304") == Color{1, 2, 3, 4});
  for (const char* bad : {"", "#", "f80", "#ff80", "#ggg", "#-12", "#123456789"})
    CHECK_FALSE(parse_color(bad));
}

TEST_CASE("a path is cleaned and cannot leave the project") {
  CHECK(*project_path("", R"(audio\.\sub\..\thème.ogg)") == "audio/thème.ogg");
  CHECK(*project_path("clips/a", "../b/0.png") == "clips/b/0.png");
  for (const char* bad : {"../x", "a/../../x", "/etc/x", R"(C:\x.png)", R"(\\host\x)", "", "."}) {
    CHECK_FALSE(project_path("", bad));
  }
}

TEST_CASE("natural order compares runs of digits by value") {
  std::vector<std::string> names{"f10.png", "f2.png", "F3.png", "f02b.png", "f1.png"};
  std::ranges::sort(names, natural_less);
  CHECK(names == std::vector<std::string>{"f1.png", "f2.png", "f02b.png", "F3.png", "f10.png"});
}

TEST_CASE("a token's escapes are undone and put back") {
  const auto token = parse_token(R"(SAY:a\|b|1\=2|c:\\d|mood=x\=y|)");
  REQUIRE_OK(token);
  CHECK(*token == Token{"SAY", {"a|b", "1=2", R"(c:\d)", ""}, {{"mood", "x=y"}}});
  CHECK(*parse_token(format_token(*token)) == *token);
  CHECK(*parse_token("QUIT") == Token{"QUIT"});
  CHECK_FALSE(parse_token("SETFLAG door"));
  CHECK_FALSE(parse_token(""));
}

TEST_CASE("built-in verbs take their arguments by place or by name") {
  const auto action = [](const char* text) { return interpret(*parse_token(text)); };
  CHECK(std::get<PlayMusic>(*action(R"(MUSIC:audio\a.ogg|0.5|fade=250)")).sound ==
        SoundSpec{.src = "audio/a.ogg", .volume = 0.5, .fade_in = 250ms, .loop = true});
  CHECK(std::get<PlaySceneAudio>(*action("SCENEAUDIO:a.ogg|10|20|0.8|30|40|loop=1|bus=voice"))
            .sound == SoundSpec{"a.ogg", 10ms, 20ms, 0.8, 30ms, 40ms, true, Bus::voice});
  CHECK(std::get<PlayScene>(*action("REWINDSCENE:intro")).rewind_speed == 2);
  CHECK(std::get<PlayScene>(*action("REWINDSCENE:intro|speed=4")).rewind_speed == 4);
  CHECK(std::get<SetFlag>(*action("SETFLAG:n|3")).value == FlagValue(3.0));
  CHECK(std::get<SetFlag>(*action("setflag: n|false")).value == FlagValue(false));
  CHECK(std::get<SetFlag>(*action("SETFLAG:n|3 keys")).value == FlagValue("3 keys"));

  CHECK_THAT(action("MUSIC:a.ogg|fdae=1").error().message, has_text(R"(did you mean "fade"?)"));
  CHECK_THAT(action("SETFLAG:door=open").error().message, has_text("separate values with |"));
  CHECK_THAT(action("SOUND:a.wav|0,5").error().message, has_text("vol must be a number"));
  CHECK_THAT(action("SOUND:../a.wav").error().message, has_text("leaves the project"));
  CHECK_THAT(action("PLAYSCENE").error().message, has_text("id is missing"));
}

TEST_CASE("saving replaces a file whole and leaves an unchanged one alone") {
  namespace fs = std::filesystem;
  const flipbook::test::TempDir folder;
  const fs::path file = folder / "sub/a.json";
  REQUIRE_OK(save_file(file, "one"));
  const auto long_ago = fs::last_write_time(file) - 1h;
  fs::last_write_time(file, long_ago);
  REQUIRE_OK(save_file(file, "one"));
  CHECK(fs::last_write_time(file) == long_ago);

  CHECK_FALSE(replace_file(file, [](const fs::path& draft) -> Status {
    CHECK(save_file(draft, "half"));
    return Error{.message = "the disk is full"};
  }));
  CHECK(flipbook::test::read_text(file) == "one");
  CHECK(DiskSource(folder.path()).list("sub") == std::vector<std::string>{"a.json"});
}

TEST_CASE("the shared sort agrees with the standard one, equals included") {
  std::mt19937 random(1);
  using Item = std::pair<unsigned, int>;
  for (int count = 0; count < 200; ++count) {
    std::vector<Item> items(count);
    for (int i = 0; i < count; ++i) items[i] = {random() % 20, i};
    std::vector<Item> expected = items;
    std::ranges::stable_sort(expected, {}, &Item::first);
    stable_sort_by(items, &Item::first);
    REQUIRE(items == expected);
  }
}
