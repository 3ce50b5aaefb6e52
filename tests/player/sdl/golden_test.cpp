// flipbook/sdl.h against the pictures of the OpenGL renderer.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/player/sdl/sdl_game.hpp"

namespace flipbook::test {
namespace {

using nlohmann::json;

flipbook_time time_of(const json& moment, const flipbook_player* player) {
  if (moment.is_number()) return moment.get<int>() * FLIPBOOK_MILLISECOND;
  if (moment == "end") return flipbook_get_state(player)->duration;
  for (std::size_t i = 0; const flipbook_marker* marker = flipbook_marker_at(player, i); ++i) {
    if (moment == marker->text) return marker->time;
  }
  FAIL("no marker is called " << moment);
  return 0;
}

// A golden's alpha is straight, and a target's premultiplied.
void compare(const core::Image& drawn, const core::Image& golden, int tolerance) {
  long worst = 0;
  int worst_pixel = 0;
  for (std::size_t i = 0; i < golden.bytes().size(); ++i) {
    const double alpha = i % 4 == 3 ? 1 : golden.bytes()[i | 3] / 255.0;
    const long difference = std::abs(drawn.bytes()[i] - std::lround(golden.bytes()[i] * alpha));
    if (difference > worst) worst_pixel = static_cast<int>(i / 4);
    worst = std::max(worst, difference);
  }
  CAPTURE(worst_pixel % golden.size().width, worst_pixel / golden.size().width);
  CHECK(worst <= tolerance);
}

// Plays one of a project's scene tests, and holds it to that test's own tolerance.
void match_goldens(SdlGame& game, const std::string& project, const std::string& name) {
  const json test = json::parse(read_text(fmt::format("{}/tests/{}.json", project, name)));
  game.stand_ins = true;  // as in the tools
  game.play(project, test["target"]);
  flipbook_time now = 0;
  for (const json& moment : test["at"]) {
    const std::string label = moment.is_string() ? moment.get<std::string>() : moment.dump();
    CAPTURE(name, label);
    const core::Image golden =
        read_png(fmt::format("{}/tests/golden/{}/{}.png", project, name, label));
    const flipbook_time time = time_of(moment, game.player);
    game.update(time - std::exchange(now, time));
    game.use_target(golden.size());
    game.draw();
    compare(game.read(), golden, test.value("/tolerance/channel"_json_pointer, 2));
  }
}

// A sprite for each second, at awkward places, scales and angles, over a backdrop or none.
json awkward_scene(int count) {
  std::mt19937 random(1);
  const auto any = [&](const json& choices) { return choices[random() % choices.size()]; };
  json tracks = json::array();
  for (int i = 0; i < count; ++i) {
    const json during{{"in", 1000 * i}, {"out", 1000 * i + 999}};
    json backdrop{{"image", "dusk.png"}, {"scale", any({0.5, 1, 1.3})}};
    json sprite{{"image", any({"dusk.png", "star.png"})},
                {"x", any({80, 80.5, 71.3, 4})},
                {"y", any({45, 45.5, 38.8, 88})},
                {"scale", any({0.004, 0.11, 0.25, 0.4, 0.7, 1, 1, 2, 3.3})},
                {"rot", any({0, 0, 0, 90, 180, 7, 130})},
                {"alpha", any({1, 1, 0.6})},
                {"flipX", any({false, true})},
                {"flipY", any({false, true})},
                {"blend", any({"normal", "normal", "add", "multiply", "screen"})}};
    // Only upright: on a slant, a hair decides between two texels.
    if (sprite["rot"].get<int>() % 90 == 0) sprite["filter"] = any({"linear", "nearest"});
    for (json* track : {&backdrop, &sprite}) {
      track->update(during);
      tracks.push_back(*track);
    }
  }
  return {{"bg", "#20406080"}, {"tracks", tracks}};
}

// A group for each second, skewed, masked, cropped or in mid-transition, around another.
json awkward_groups(int count) {
  std::mt19937 random(2);
  const auto any = [&](const json& choices) { return choices[random() % choices.size()]; };
  const json blends{"normal", "normal", "normal", "add", "multiply", "screen"};
  const json transitions{"fade", "wipe", "slide", "iris", "dissolve", "zoom"};
  const json masks = json::parse(R"([[], [],
      {"image": "star.png", "scale": 3, "rot": 20},
      {"kind": "rect", "size": [110, 50], "radius": 20, "alpha": 0.8},
      {"kind": "text", "text": "Mask", "style": {"size": 50}}])");
  json tracks{{{"image", "dusk.png"}, {"fit", "cover"}}};
  for (int i = 0; i < count; ++i) {
    const json sprite{{"image", "dusk.png"},
                      {"scale", any({0.3, 0.6, 1})},
                      {"rot", any({0, 25})},
                      {"flipX", any({false, true})},
                      {"crop", any({{0, 0, 0, 0}, {0.13, 0, 0.3, 0.21}})}};
    // Not both: the two renderers give blended layers other alphas where nothing is under them.
    const json blend = any(blends), inner_blend = blend == "normal" ? any(blends) : json("normal");
    const json star{{"image", "star.png"}, {"x", 71.3}, {"scale", 2}, {"blend", inner_blend}};
    json group{{"kind", "group"},
               {"in", 1000 * i},
               {"out", 1000 * i + 999},
               {"scaleX", any({1, -1, 1.4})},
               {"rot", any({0, 0, 12})},
               {"alpha", any({1, 0.7})},
               {"tint", any({"#ffffff", "#ffc080"})},
               {"blend", blend},
               {"transitionIn", {{"type", transitions[i % 6]}, {"duration", 900}}},
               {"tracks",
                {sprite, {{"kind", "group"}, {"alpha", any({1, 0.8})}, {"tracks", {star, star}}}}}};
    if (const json mask = any(masks); !mask.empty()) group["mask"] = mask;
    tracks.push_back(group);
  }
  return {{"tracks", tracks}};
}

void make_awkward_project(const TempDir& project) {
  constexpr int sprite_count = 60, group_count = 24;
  project.write("flipbook.json", R"({"width": 160, "height": 90})");
  for (const std::string name : {"dusk.png", "star.png"})
    project.write(name, read_text(source_dir() / "tests/golden/art" / name));
  project.write("large.png", numbered_png(77, {900, 500}));
  project.write("scenes/sprites.json", awkward_scene(sprite_count).dump());
  project.write("scenes/groups.json", awkward_groups(group_count).dump());
  project.write("scenes/large.json", R"({"duration": 1000, "tracks": [
      {"image": "large.png", "keyframes": [{"t": 0, "scale": 0.19}, {"t": 1000, "scale": 0.3, "alpha": 0}]},
      {"kind": "text", "text": "Wide enough for two tiles, and turned", "rot": 9, "scale": 1.1,
       "style": {"size": 14, "maxWidth": 900}}]})");
  project.write("cutscenes/talk.json", R"({"steps": [
      {"type": "letterbox", "duration": 300}, {"type": "flash", "color": "#ff8000"},
      {"type": "choice", "speaker": "Wren", "portrait": "star.png", "text": "Which way?",
       "options": [{"text": "East"}, {"text": "West"}]}]})");

  const auto add_test = [&](const std::string& target, const json& at, const json& size) {
    const json test{
        {"target", target}, {"at", at}, {"size", size}, {"tolerance", {{"channel", 3}}}};
    project.write(fmt::format("tests/{}.json", target), test.dump());
  };
  const auto each_second = [](int count, int first) {
    json times = json::array();
    for (int i = 0; i < count; ++i) times.push_back(first + 1000 * i);
    return times;
  };
  add_test("sprites", each_second(sprite_count, 0), {160, 100});
  add_test("groups", each_second(group_count, 600), {176, 110});
  add_test("large", {0, 400}, {351, 170});
  add_test("talk", {130, 400, 2000}, {427, 240});
  const Outcome made = run({{program("sceneplay"), "test", "--update"}, project.path()});
  if (made.status != 0) FAIL(made.out << made.err);
}

}  // namespace

TEST_CASE("SDL draws the goldens that have no effects") {
  const std::string driver = GENERATE(sdl_drivers());
  CAPTURE(driver);
  SdlGame game(driver);
  const auto project = source_dir() / "tests/golden";
  const std::set<std::string> with_effects{"ending_hold", "ending_rewind", "fx_full_screen",
                                           "fx_lists", "fx_sprite"};
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(project / "tests/golden")) {
    const std::string name = entry.path().filename().string();
    if (with_effects.contains(name)) continue;
    match_goldens(game, project.string(), name);
    ++count;
  }
  CHECK(count >= 15);
  CHECK(game.warnings.empty());
}

TEST_CASE("SDL draws awkward sprites, groups, bars and a cutscene as OpenGL does") {
  const TempDir project;
  make_awkward_project(project);
  for (auto drivers = sdl_drivers();;) {
    CAPTURE(drivers.get());
    SdlGame game(drivers.get());
    for (const char* name : {"sprites", "groups", "large", "talk"})
      match_goldens(game, project.path().string(), name);
    if (!drivers.next()) break;
  }
}

}  // namespace flipbook::test
