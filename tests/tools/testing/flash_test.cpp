// The thresholds of WCAG 2.3.1, and `sceneplay check --flashes`.
#include <cmath>
#include <cstring>
#include <numbers>

#include <fmt/core.h>

#include "tests/support/folder.hpp"
#include "tools/check/flash_meter.hpp"

namespace flipbook::test {
namespace {

using core::FlashKind;
using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb grey(std::uint8_t level) {
  return {level, level, level};
}

// A patch of a 90x54 picture, whose field of sight is 30x18, that goes between two colours.
struct Strobe {
  Rgb off = grey(0);
  Rgb on = grey(255);
  int half_period = 5;  // in pictures, of which there are 60 a second
  int changes = 12;
  core::Size patch{90, 54};

  std::vector<core::Flashing> measure() const {
    core::Image picture({90, 54});
    std::ranges::fill(picture.bytes(), 255);
    core::FlashMeter meter(picture.size());
    for (int i = 0; i < (changes + 2) * half_period; ++i) {
      const Rgb& color = std::min(i / half_period, changes) % 2 == 1 ? on : off;
      for (int y = 0; y < patch.height; ++y) {
        for (int x = 0; x < patch.width; ++x) std::memcpy(picture.row(y) + 4 * x, color.data(), 3);
      }
      meter.add(picture);
    }
    return meter.found();
  }

  bool trips(FlashKind kind) const {
    return std::ranges::count(measure(), kind, &core::Flashing::kind) > 0;
  }
};

// Two seconds of a grey picture of 90x54, whose `level` is asked for each pixel and picture.
bool flashes_with(const std::function<double(int x, int y, int picture)>& level) {
  core::Image image({90, 54});
  std::ranges::fill(image.bytes(), 255);
  core::FlashMeter meter(image.size());
  for (int picture = 0; picture < 120; ++picture) {
    for (int y = 0; y < 54; ++y) {
      for (int x = 0; x < 90; ++x)
        std::memset(image.row(y) + 4 * x, static_cast<int>(level(x, y, picture)), 3);
    }
    meter.add(image);
  }
  return !meter.found().empty();
}

// The preset "strobe" blacks out all below it four times a second, or twice when it is calm.
struct StrobingScene : ProjectFolder {
  StrobingScene() {
    root.write("fx/strobe.frag",
               "vec4 effect(vec2 p) { return (beat(8.0 - 4.0 * calm) & 1) == 0 ? vec4(0, 0, 0, 1) "
               ": source(p); }");
  }
};

}  // namespace

TEST_CASE("three flashes a second pass, and more do not") {
  CHECK(Strobe{.half_period = 10}.measure().empty());
  CHECK(Strobe{.half_period = 1, .changes = 6}.measure().empty());
  CHECK(Strobe{.half_period = 1, .changes = 7}.trips(FlashKind::general));
  const auto found = Strobe{.half_period = 9}.measure();
  REQUIRE(found.size() == 1);
  CHECK(found[0].first == 9);
  CHECK(found[0].last == 12 * 9);
}

TEST_CASE("a flash changes luminance by a tenth, and its darker side is under 0.8") {
  // By the sRGB curve: 89 is 0.0999, 90 is 0.1022, 231 is 0.7991 and 232 is 0.8070.
  CHECK(Strobe{.on = grey(89)}.measure().empty());
  CHECK(Strobe{.on = grey(90)}.trips(FlashKind::general));
  CHECK(Strobe{.off = grey(231)}.trips(FlashKind::general));
  CHECK(Strobe{.off = grey(232)}.measure().empty());
}

TEST_CASE("a flash covers over a quarter of the field of sight") {
  CHECK(Strobe{.patch = {15, 9}}.measure().empty());
  CHECK(Strobe{.patch = {16, 9}}.trips(FlashKind::general));
  CHECK(Strobe{.patch = {90, 4}}.measure().empty());
}

TEST_CASE("saturated red flashes even at an even luminance") {
  // Pure red and grey 127 have luminances of 0.2126 and 0.2122.
  const Strobe red{.off = grey(127), .on = {255, 0, 0}};
  CHECK(red.trips(FlashKind::red));
  CHECK_FALSE(red.trips(FlashKind::general));
  CHECK(Strobe{.on = {0, 0, 255}}.measure().empty());
  CHECK_FALSE(Strobe{.on = {255, 128, 128}}.trips(FlashKind::red));
}

TEST_CASE("a red flash moves chromaticity by more than 0.2") {
  // In the CIE 1976 UCS diagram, pure red is 0.259 from every grey, 0.211 from (255, 200, 0), 0.193
  // from (255, 180, 0) and 0 from a darker red.
  const auto against_red = [](Rgb other) {
    return Strobe{other, {255, 0, 0}}.trips(FlashKind::red);
  };
  CHECK(against_red(grey(0)));
  CHECK(against_red({255, 200, 0}));
  CHECK_FALSE(against_red({255, 180, 0}));
  CHECK_FALSE(against_red({200, 0, 0}));
  CHECK(Strobe{grey(29), {60, 0, 0}}.trips(FlashKind::red));  // however dim
  CHECK(Strobe{.on = {2, 0, 0}}.measure().empty());           // short of noise in a black picture
}

TEST_CASE("only what flashes in step adds up") {
  SECTION("squares that swap colours do, though the mean stays") {
    CHECK(flashes_with(
        [](int x, int y, int picture) { return 255 * ((x / 6 + y / 6 + picture / 7) % 2); }));
  }
  SECTION("a smooth throb of 3.5 Hz does, though each shade passes the threshold in its own time") {
    CHECK(flashes_with([](int x, int /*y*/, int picture) {
      return (110 + 5 * (x % 30)) *
             (0.5 + 0.5 * std::sin(picture * 3.5 / 60 * 2 * std::numbers::pi));
    }));
  }
  SECTION("a pan over detail does not, though each pixel changes about ten times a second") {
    std::vector<int> lit(54 * 128);
    std::ranges::generate(
        lit, [random = std::mt19937(1)]() mutable { return random() % 2 == 1 ? 255 : 0; });
    CHECK_FALSE(flashes_with(
        [&](int x, int y, int picture) { return lit[y * 128 + (x + 2 * picture + y) / 6]; }));
  }
}

TEST_CASE_METHOD(StrobingScene, "a flashing scene is reported with its time and its track") {
  root.write("scenes/a.json",
             R"({"duration": 2950, "bg": "#fff", "tracks": [{"kind": "fx", "preset": "grain"},
      {"id": "storm", "kind": "fx", "preset": "strobe", "in": 1000}]})");
  sceneplay(0, {"check", "--strict"});
  CHECK(sceneplay(1, {"check", "--flashes", "--quiet"}) ==
        "scenes/a.json: tracks[1]: error: there are more than three general flashes a second from "
        "1000 ms to 2883 ms (WCAG 2.3.1); they come from tracks[1] \"storm\"\n");
  sceneplay(0, {"check", "--flashes", "--reduced-flashing"});
}

TEST_CASE_METHOD(StrobingScene, "flashes are judged on the composed picture") {
  root.write("cover.png", numbered_png(0, {1, 1}));
  root.write("scenes/a.json", R"({"duration": 3000, "bg": "#fff", "tracks": [
      {"kind": "fx", "preset": "strobe", "z": 0}, {"image": "cover.png", "size": [96, 54], "z": 1}]})");
  sceneplay(0, {"check", "--flashes", "--strict"});
}

TEST_CASE_METHOD(StrobingScene, "a flash is found where one condition holds and another does not") {
  root.write("scenes/a.json", R"({"duration": 1500, "bg": "#fff", "tracks": [
      {"kind": "fx", "preset": "strobe", "z": 0, "when": "storm"},
      {"kind": "fx", "preset": "strobe", "z": 0, "when": false},
      {"kind": "rect", "z": 1, "when": "not outside"}]})");
  const std::string found = sceneplay(1, {"check", "--flashes", "--quiet"});
  CHECK_THAT(found, has_text("they come from tracks[0], when \"storm\" holds\n"));
  CHECK(found.find("tracks[1]") == std::string::npos);
}

TEST_CASE_METHOD(ProjectFolder, "sounds add up only where their conditions can hold together") {
  root.write("loud.wav", steady_wav(200, 24576));
  const auto check = [&](const char* other) {
    root.write("scenes/a.json", fmt::format(R"({{"tracks": [
        {{"kind": "audio", "src": "loud.wav", "when": "gold >= 10"}},
        {{"kind": "audio", "src": "loud.wav", "when": "{}"}}]}})",
                                            other));
    return sceneplay(0, {"check"});
  };
  CHECK_THAT(check("gold < 10"), !has_text("the mix clips"));
  CHECK_THAT(check("gold < 11"), has_text(R"(, when "gold < 11" and "gold >= 10" hold;)"));
}

TEST_CASE_METHOD(ProjectFolder, "flashes are found in a hold, and in a rewind") {
  const std::string blink =
      R"("bg": "#fff", "tracks": [{"kind": "fx", "preset": "invert", "keyframes": [)";
  SECTION("hold") {
    root.write("scenes/a.json",
               R"({"duration": 200, "endMode": "hold", "loopFrom": 0, )" + blink +
                   R"({"t": 0, "opacity": 0, "ease": "step"}, {"t": 100, "opacity": 1}]}]})");
    CHECK_THAT(sceneplay(1, {"check", "--flashes"}), has_text("general flashes"));
  }
  SECTION("rewind") {
    std::string keyframes = R"({"t": 0, "opacity": 0})";
    for (int i = 1; i < 12; ++i)
      keyframes += fmt::format(R"(, {{"t": {}, "opacity": {}}})", 250 * i, i % 2);
    root.write("scenes/a.json", "{" + blink + keyframes + "]}]}");
    sceneplay(0, {"check", "--flashes"});
    root.write("scenes/b.json", R"({"onEnd": ["REWINDSCENE:a"]})");
    CHECK_THAT(sceneplay(1, {"check", "--flashes"}),
               has_text("scenes/a.json: tracks[0]: error: in a rewind at speed 2"));
  }
}

TEST_CASE_METHOD(ProjectFolder, "flashes are found in loops, after them, and in nested scenes") {
  const std::string blink = R"({"kind": "rect", "id": "lamp", "keyframes": [
      {"t": 0, "alpha": 0, "ease": "step"}, {"t": 100, "alpha": 1}]})";
  const std::string nest = R"({"kind": "scene", "scene": "blink", "loop": true)";
  root.write("scenes/blink.json", R"({"duration": 200, "tracks": [)" + blink + "]}");
  const auto [scene, place] = GENERATE_COPY(table<std::string, std::string>({
      {R"("duration": 300, "loopFrom": 0, "loopTo": 200, "tracks": [{"kind": "group", "tracks": [
          {"kind": "rect", "color": "#000"}, )" +
           blink + "]}]",
       "tracks[0].tracks[1]"},
      {R"("duration": 1500, "loopFrom": 0, "loopTo": 200, "tracks": [)" + nest + R"(, "in": 300}])",
       "tracks[0]"},
      {R"("duration": 100, "endMode": "hold", "tracks": [)" + nest + "}]", "tracks[0]"},
  }));
  root.write("scenes/a.json", "{" + scene + "}");
  CHECK_THAT(sceneplay(1, {"check", "--flashes", "a"}),
             has_text("scenes/a.json: " + place + ": error: there are more than three general"));
}

TEST_CASE_METHOD(ProjectFolder, "flashes are found past a cutscene's dialogue, on any option") {
  const auto flash_every = [&](int period) {
    root.write("cutscenes/storm.json", fmt::format(R"({{"steps": [{{"type": "say", "text": "Hm."}},
        {{"type": "choice", "text": "Go?", "options": [{{"text": "No", "goto": "done"}}, {{"text": "Yes", "goto": "storm"}}]}},
        {{"type": "label", "name": "storm"}}, {{"type": "flash", "duration": {}}}, {{"type": "goto", "label": "storm"}},
        {{"type": "label", "name": "done"}}]}})",
                                                   period));
  };
  flash_every(400);
  sceneplay(0, {"check", "storm", "--flashes"});
  flash_every(200);
  CHECK_THAT(
      sceneplay(1, {"check", "storm", "--flashes"}),
      has_text("cutscenes/storm.json: steps[3]: error: after choosing 2, there are more than "
               "three general flashes"));
}

TEST_CASE_METHOD(ProjectFolder, "flashes are found behind a call and its condition") {
  root.write("cutscenes/inn.json", R"({"steps": [{"type": "wait", "duration": 100},
      {"type": "call", "cutscene": "storm", "when": "gold >= 10 and played('inn') == 2"}]})");
  root.write("cutscenes/storm.json", R"({"steps": [{"type": "label", "name": "top"},
      {"type": "flash", "duration": 200}, {"type": "set", "flag": "n", "to": "n + 1"},
      {"type": "goto", "label": "top", "when": "n < 6"}]})");
  CHECK_THAT(sceneplay(1, {"check", "inn", "--flashes"}),
             has_text("cutscenes/storm.json: steps[1]: error: with gold=10, ") &&
                 has_text(R"x(played("inn")=2, there are more than three general flashes)x"));
  CHECK_THAT(sceneplay(1, {"check", "--flashes"}), has_text("storm.json") && !has_text("inn.json"));
}

TEST_CASE_METHOD(ProjectFolder,
                 "every built-in preset and the rewind skin pass at their defaults") {
  root.write("flipbook.json", R"({"width": 160, "height": 90})");
  root.write("dusk.png", read_text(source_dir() / "tests/golden/art/dusk.png"));
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "shaders")) {
    if (file.path().extension() != ".frag") continue;
    const std::string preset = file.path().stem().string();
    root.write(
        "scenes/" + preset + ".json",
        R"({"duration": 2000, "tracks": [{"image": "dusk.png"}, {"kind": "fx", "preset": ")" +
            preset + "\"}]}");
  }
  REQUIRE(std::filesystem::exists(root / "scenes/glitch.json"));
  root.write(
      "scenes/plain.json",
      R"({"duration": 4000, "tracks": [{"image": "dusk.png"}], "onEnd": ["REWINDSCENE:plain"]})");
  sceneplay(0, {"check", "--flashes", "--strict"});
}

}  // namespace flipbook::test
