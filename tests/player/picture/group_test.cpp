// Looks, groups, masks and nested stages: which of them need a Group, and what a flat picture does.
#include <numbers>

#include "tests/player/picture/easel.hpp"

namespace flipbook::test {
namespace {

using core::Blend;

const std::string left_sprite = R"({"image": "a.png", "x": 80})";    // from 60 to 100
const std::string right_sprite = R"({"image": "a.png", "x": 120})";  // touches that
const std::string middle_sprite = R"({"image": "a.png"})";           // overlaps both

std::string group_of(const std::string& tracks, const std::string& fields = R"("z": 0)") {
  return R"({"kind": "group", "tracks": [)" + tracks + "], " + fields + "}";
}

}  // namespace

TEST_CASE_METHOD(Easel, "a crop hides the sides of a picture as it stands and the rest stays put") {
  show(R"({"image": "a.png", "crop": [0.25, 0.1, 0, 0.5]})");
  CHECK(bounds() == Sides{90, 42, 120, 50});
  CHECK(rounded(quad().source) == Sides{10, 2, 40, 10});
  show(R"({"image": "a.png", "crop": [0.25, 0, 0, 0], "flipX": true})");
  CHECK(bounds() == Sides{90, 40, 120, 60});
  CHECK(rounded(quad().source) == Sides{0, 0, 30, 20});
  show(R"({"image": "a.png", "crop": [0.25, 0, 0, 0], "rot": 90})");
  CHECK(bounds() == Sides{90, 40, 110, 70});
  CHECK(show(R"({"image": "a.png", "crop": [0.25, 0, 0, 0], "rot": 17})").kinds() == "q");
}

TEST_CASE_METHOD(Easel, "a text is cropped by its box and its shadow reaches past an open side") {
  const std::string text =
      R"({"kind": "text", "text": "Mill", "anchor": "center", "x": 100, "y": 50,
      "style": {"size": 30, "shadow": {"x": 0, "y": 30, "blur": 0}})";
  const Sides whole = show(text + "}").bounds();
  show(text + R"(, "crop": [0.5, 0, 0, 0], "tint": "#ff000080", "blend": "add"})");
  REQUIRE(kinds() == "q");
  CHECK(bounds() == Sides{100, whole[1], whole[2], whole[3]});
  CHECK(quad().color == core::Color{255, 0, 0});
  CHECK(quad().alpha == Approx(128.0 / 255));
  CHECK(quad().blend == Blend::add);
}

TEST_CASE_METHOD(Easel, "one effect stays on a sprite and a crop leaves its area whole") {
  CHECK(show(R"({"image": "a.png", "fx": "blur", "tint": "#f00"})").kinds() == "q");
  CHECK(quad().effect.preset->name == "blur");
  show(R"({"image": "a.png", "fx": "vignette", "crop": [0.5, 0, 0, 0]})");
  REQUIRE(kinds() == "gqq");
  CHECK(sides_of(quad(1).corners) == Sides{80, 40, 120, 60});
  CHECK(sides_of(quad(2).corners) == Sides{100, 0, 200, 100});

  show(R"({"image": "a.png", "fx": ["sepia", "blur"], "crop": [0.5, 0, 0, 0], "alpha": 0.5})");
  REQUIRE(kinds() == "gqq");
  REQUIRE(group().effects.size() == 2);
  CHECK(group().effects[1].preset->name == "blur");
  CHECK(sides_of(group().corners) == Sides{80, 40, 120, 60});
  CHECK(group().alpha == 0.5);
  CHECK(quad(1).alpha == 1);
}

TEST_CASE_METHOD(Easel, "a group is a layer only where its quads cannot say it") {
  const std::string apart = left_sprite + "," + right_sprite;
  const std::string overlapping = left_sprite + "," + middle_sprite;
  CHECK(
      show(group_of(overlapping, R"("rot": 20, "tint": "#f00", "crop": [0.4, 0, 0, 0])")).kinds() ==
      "qq");
  CHECK(show(group_of(apart, R"("rot": 20, "alpha": 0.5, "blend": "screen")")).kinds() == "qq");
  CHECK(quad(1).alpha == 0.5);
  CHECK(quad(1).blend == Blend::screen);
  CHECK(show(group_of(overlapping, R"("alpha": 0.5)")).kinds() == "gqq");
  CHECK(alpha_at(90, 50) == 0.5);
  CHECK(show(group_of(overlapping, R"("blend": "add")")).kinds() == "gqq");
  CHECK(show(group_of(group_of(overlapping, R"("alpha": 0.5)"), R"("alpha": 0.5)")).kinds() ==
        "gqq");
  CHECK(group().alpha == 0.25);
  CHECK(show(group_of(R"({"image": "a.png", "blend": "multiply"})")).quad().blend ==
        Blend::multiply);
  // A blur reaches over the gap.
  CHECK(show(group_of(left_sprite + R"(, {"image": "a.png", "x": 121, "fx": "blur"})",
                      R"("alpha": 0.5)"))
            .kinds() == "gqq");
  CHECK(show(group_of("", R"("fx": "blur")")).kinds().empty());
}

TEST_CASE_METHOD(Easel, "an FX track in a group filters only that") {
  const std::string tracks =
      left_sprite + "," + group_of(right_sprite + R"(, {"kind": "fx", "preset": "sepia"})");
  REQUIRE(show(tracks).kinds() == "qgqe");
  CHECK(group(1).layer_count == 2);
  grouping = core::Grouping::flat;
  REQUIRE(at(0).kinds() == "qq");
  CHECK_FALSE(quad(0).effect.preset);
  CHECK(quad(1).effect.preset->name == "sepia");
  // Where nothing else shows, that is the whole stage.
  const std::string full = R"({"kind": "rect"}, {"kind": "fx", "preset": "sepia"})";
  CHECK(show(left_sprite + "," + group_of(full, R"("fx": ["blur", "crt"])")).kinds() == "qqeee");
  CHECK(show(group_of(full, R"("alpha": 0.5)")).kinds() == "q");
}

TEST_CASE_METHOD(Easel, "a rectangle masks by geometry and anything else by a layer") {
  const auto masked = [&](const std::string& mask) -> Easel& {
    return show(group_of(left_sprite + "," + right_sprite, R"("mask": )" + mask));
  };
  CHECK(masked(R"({"kind": "rect", "size": [20, 10], "alpha": 0.5})").kinds() == "qq");
  CHECK(bounds() == Sides{90, 45, 110, 55});
  CHECK(quad().alpha == 0.5);
  CHECK(masked(R"({"kind": "rect", "in": 500})").kinds().empty());
  CHECK(masked(R"({"kind": "rect", "size": [10, 10], "rot": 45})").kinds() == "gqqq");
  CHECK(alpha_at(106, 50) == Approx(1));
  CHECK(alpha_at(104.5, 54.5) == 0);
}

TEST_CASE_METHOD(Easel, "a nested scene is cut to its stage") {
  files.put("scenes/n.json", R"({"width": 50, "height": 50, "duration": 100, "tracks": [
      {"image": "a.png", "x": 50}, {"image": "a.png", "x": 100}, {"image": "a.png", "x": 0, "rot": 30, "in": 50}]})");
  REQUIRE(show(R"({"kind": "scene", "scene": "n", "scale": 2})").kinds() == "q");
  CHECK(bounds() == Sides{110, 30, 150, 70});
  REQUIRE(at(60).kinds() == "qgqq");
  CHECK(group(1).is_stage);
  CHECK(alpha_at(51, 50) == Approx(1));
  CHECK(alpha_at(49, 50) == 0);
  // One that fills the stage is cut by that.
  CHECK(show(R"({"kind": "scene", "scene": "n", "fit": "cover"})", 60).kinds() == "qqq");
}

TEST_CASE_METHOD(Easel, "pixel art stays on its grid under a group and the camera") {
  project.pixel_art = true;
  target = {800, 400};
  show(group_of(R"({"image": "a.png", "crop": [0.33, 0, 0, 0]})", R"("x": 110.4, "y": 50.2)"), 0,
       R"("camera": {"x": 99.8, "y": 50.9}, )");
  CHECK(bounds() == Sides{104, 39, 131, 59});  // 90.6 and 39.3 are 91 and 39; 13.2 is 13
}

TEST_CASE_METHOD(Easel, "a flat picture hands a group's alpha and tint and blend to its quads") {
  grouping = core::Grouping::flat;
  show(group_of(left_sprite + R"(, {"image": "a.png", "alpha": 0.5, "tint": "#ff8080"})",
                R"("alpha": 0.5, "tint": "#80ff80", "blend": "add", "fx": ["sepia", "blur"])"));
  REQUIRE(kinds() == "qq");
  CHECK(quad(1).alpha == 0.25);
  CHECK(quad(1).color == core::Color{128, 128, 64});
  CHECK(quad(1).blend == Blend::add);
  CHECK(quad(1).effect.preset->name == "sepia");
  CHECK(show(R"({"image": "a.png", "fx": "blur", "crop": [0.5, 0, 0, 0]})").kinds() == "q");
  CHECK(bounds() == Sides{100, 40, 120, 60});
}

TEST_CASE_METHOD(Easel, "a flat picture cuts by upright masks exactly and by others in strips") {
  grouping = core::Grouping::flat;
  const auto masked = [&](const std::string& mask) -> Easel& {
    return show(group_of(R"({"kind": "rect"})", R"("mask": )" + mask));
  };
  REQUIRE(masked(R"([{"kind": "rect", "size": [10.5, 100], "x": 20.25},
                     {"kind": "rect", "size": [10, 50], "x": 90}])")
              .kinds() == "qq");
  CHECK(sides_of(quad(0).corners) == Sides{15, 0, 25.5, 100});
  CHECK(sides_of(quad(1).corners) == Sides{85, 25, 95, 75});

  CHECK(masked(R"({"kind": "rect", "size": [60, 60], "rot": 30})").painted_area() ==
        Approx(3600).epsilon(0.02));
  CHECK(masked(R"({"kind": "rect", "size": [80, 80], "radius": 40})").painted_area() ==
        Approx(std::numbers::pi * 1600).epsilon(0.02));
  CHECK(kinds().find('g') == std::string::npos);
  masked(R"({"kind": "rect", "gradient": {"colors": ["#fff", "#ffffff00"], "angle": 90}})");
  CHECK(alpha_at(50, 50) == Approx(0.75).margin(0.04));
  CHECK(kinds().size() <= 32);
}

TEST_CASE_METHOD(Easel, "any scale of nested groups costs no more than the screen") {
  const std::string scale = GENERATE("10000", "1e-30", "-1.1");
  const std::string type = GENERATE("iris", "wipe");
  grouping = GENERATE(core::Grouping::exact, core::Grouping::flat);
  std::string tracks = R"({"kind": "rect", "size": [9, 9], "radius": 4, "rot": 10,
                           "gradient": {"colors": ["#000", "#fff"], "angle": 33}})";
  const std::string fields = R"("scale": )" + scale + R"(, "scaleX": )" + scale +
                             R"(, "rot": 7, "transitionIn": {"type": ")" + type + R"("})";
  for (int depth = 0; depth < 15; ++depth) tracks = group_of(tracks, fields);
  CHECK(show(tracks, 300).kinds().size() < 5000);
}

}  // namespace flipbook::test
