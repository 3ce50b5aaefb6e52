#include <numbers>

#include "tests/player/picture/easel.hpp"

namespace flipbook::test {
namespace {

// For the first second, or for the last.
std::string passage(const std::string& way, const std::string& type,
                    const std::string& direction = "right") {
  const bool has_direction = type == "wipe" || type == "slide";
  return R"("transition)" + way + R"(": {"duration": 1000, "ease": "linear", "type": ")" + type +
         (has_direction ? R"(", "direction": ")" + direction : "") + R"("})";
}

// From 10, 60 to 90, 90, on a frame that is otherwise empty.
const std::string card_tracks = R"("tracks": [{"kind": "rect", "size": [80, 30], "x": 50, "y": 75},
                                              {"image": "a.png", "x": 40, "y": 75}])";

// A red picture that goes, and a blue one that comes, both from 1 s to 2 s.
std::string swap_by(
    const std::string& type, bool red_on_top,
    const std::string& red = R"("kind": "rect", "color": "#f00")",
    const std::string& blue = R"("image": "a.png", "tint": "#00f", "fit": "cover", "scale": 1.2)") {
  return "{" + red + (red_on_top ? R"(, "z": 2, )" : ", ") + passage("Out", type) + "}, {" + blue +
         R"(, "z": 1, "in": 1000, )" + passage("In", type) + "}";
}

}  // namespace

TEST_CASE_METHOD(Easel, "a wipe moves in its direction as it comes and as it goes") {
  const auto wiped = [&](const std::string& direction, int time, const std::string& more = "") {
    return show(R"({"image": "a.png", )" + more + passage("In", "wipe", direction) + "," +
                    passage("Out", "wipe", direction) + "}",
                time)
        .bounds();
  };
  CHECK(wiped("right", 250) == Sides{80, 40, 90, 60});
  CHECK(wiped("right", 1250) == Sides{90, 40, 120, 60});
  CHECK(wiped("left", 250) == Sides{110, 40, 120, 60});
  CHECK(wiped("up", 250) == Sides{80, 55, 120, 60});
  CHECK(wiped("down", 1250) == Sides{80, 45, 120, 60});
  CHECK(wiped("right", 250, R"("scaleX": -1, )") == Sides{80, 40, 90, 60});
  CHECK(wiped("right", 250, R"("rot": 90, )") == Sides{90, 30, 95, 70});
  CHECK(kinds() == "q");
}

TEST_CASE_METHOD(Easel, "a slide starts and ends just off the stage that holds it") {
  show(R"({"image": "a.png", )" + passage("In", "slide") + "," + passage("Out", "slide", "up") +
       "}");
  CHECK(at(500).bounds() == Sides{20, 40, 60, 60});    // half of 120
  CHECK(at(1500).bounds() == Sides{80, 10, 120, 30});  // half of 60
  files.put("scenes/n.json",
            R"({"width": 100, "height": 50, "duration": 2000, "tracks": [{"image": "a.png", )" +
                passage("In", "slide", "left") + "}]}");
  CHECK(show(R"({"kind": "scene", "scene": "n"})", 500).bounds() == Sides{115, 40, 150, 60});
}

TEST_CASE_METHOD(Easel,
                 "a transition goes by what a group or a nested scene shows and not its frame") {
  files.put("scenes/card.json", R"({"duration": 2000, )" + card_tracks + "}");
  const std::string card = GENERATE(R"({"kind": "group", )" + card_tracks + ",",
                                    std::string(R"({"kind": "scene", "scene": "card", )"));
  CHECK(show(card + passage("In", "wipe") + "}", 250).bounds() == Sides{10, 60, 30, 90});
  CHECK(show(card + passage("In", "slide", "up") + "}", 500).bounds() == Sides{10, 80, 90, 110});
  CHECK(kinds() == "qq");

  show(card + passage("In", "iris") + "}", 500);
  const double radius = std::hypot(40, 15) / 2;
  for (const double side : {-1, 1}) {
    CHECK(alpha_at(50 + side * (radius - 1), 75) == Approx(1));
    CHECK(alpha_at(50 + side * (radius + 1.5), 75) == 0);
  }
  CHECK(at(999).alpha_at(10.5, 60.5) > 0.9);
}

TEST_CASE_METHOD(Easel, "a glow is wiped and slid with its picture") {
  const std::string glowing =
      R"({"image": "a.png", "fx": {"preset": "blur", "params": {"radius": 5}}, )";
  CHECK(show(glowing + passage("In", "slide") + "}", 500).bounds()[2] == 120 - (120 + 15) / 2.0);
  REQUIRE(show(glowing + passage("In", "wipe") + "}", 100).kinds() == "gqq");
  CHECK(sides_of(quad(2).corners)[2] == 65 + 7);
}

TEST_CASE_METHOD(Easel, "every transition starts from nothing and ends whole") {
  const std::string type = GENERATE("fade", "wipe", "slide", "iris", "dissolve", "zoom");
  grouping = GENERATE(core::Grouping::exact, core::Grouping::flat);
  show(R"({"kind": "group", )" + card_tracks + "," + passage("In", type) + "," +
       passage("Out", type) + "}");
  for (const int time : {2, 1998}) CHECK(at(time).painted_area() < 25);
  CHECK(at(999).painted_area() == Approx(2400).margin(25));
  CHECK(at(1001).painted_area() == Approx(2400).margin(25));
}

TEST_CASE_METHOD(Easel,
                 "a dissolve is soft and even and what goes is the complement of what comes") {
  show(R"({"kind": "rect", )" + passage("In", "dissolve") + "," + passage("Out", "dissolve") + "}");
  CHECK(at(500).painted_area() == Approx(10'000).epsilon(0.04));
  std::vector<double> come(200);
  at(400);
  for (std::size_t x = 0; x < come.size(); ++x)
    come[x] = alpha_at(static_cast<double>(x) + 0.5, 30.5);
  at(1400);
  for (std::size_t x = 0; x < come.size(); ++x)
    CHECK(come[x] + alpha_at(static_cast<double>(x) + 0.5, 30.5) == Approx(1));
  CHECK(std::ranges::count_if(come, [](double alpha) { return alpha < 0.01; }) > 20);
  CHECK(std::ranges::count_if(come, [](double alpha) { return alpha > 0.1 && alpha < 0.9; }) > 20);
}

TEST_CASE_METHOD(Easel, "two full pictures that swap leave no gap") {
  const std::string type = GENERATE("fade", "dissolve", "iris", "wipe");
  grouping = GENERATE(core::Grouping::exact, core::Grouping::flat);
  show(swap_by(type, GENERATE(false, true)));
  for (const int time : {1013, 1333, 1987}) {
    at(time);
    double least = 1;
    for (int x = 0; x < 200; ++x) least = std::min(least, alpha_at(x + 0.5, 40.5));
    CHECK(least == Approx(1));
  }
  if (type == "wipe")
    CHECK(sides_of(at(1333).quad(0).corners)[0] + sides_of(quad(1).corners)[0] == 67 - 20);
}

TEST_CASE_METHOD(Easel, "a crossfade is the exact mix whatever covers and whatever lies between") {
  files.put("scenes/red.json",
            R"({"duration": 2000, "bg": "#f00", "tracks": [{"image": "a.png"}]})");
  const std::string red = GENERATE(
      R"("kind": "scene", "scene": "red")",
      R"("kind": "group", "tracks": [{"kind": "rect", "color": "#f00"}, {"image": "a.png"}])");
  grouping = GENERATE(core::Grouping::exact, core::Grouping::flat);
  show(swap_by("fade", GENERATE(false, true), red) +
           R"(, {"image": "a.png", "z": 0.5}, {"image": "a.png", "z": 1.5})",
       1250);
  CHECK(rounded(color_at(10, 10)) == Rgba{0.75, 0, 0.25, 1});
}

TEST_CASE_METHOD(Easel, "a crossfade is level from one group or scene to another") {
  const std::string red = R"({"kind": "rect", "color": "#f00", )" + passage("Out", "fade") + "}";
  const std::string blue = R"({"image": "a.png", "tint": "#00f", "fit": "cover", "in": 1000, )" +
                           passage("In", "fade") + "}";
  const auto grouped = [](const std::string& track, const std::string& more = "") {
    return R"({"kind": "group", )" + more + R"("tracks": [)" + track + "]}";
  };
  const auto mix_of = [&](const std::string& lower, const std::string& upper) {
    return rounded(show(lower + ',' + upper, 1250).color_at(10, 10));
  };
  files.put("scenes/red.json", R"({"duration": 2000, "tracks": [)" + red + "]}");
  files.put("scenes/blue.json", R"({"duration": 2000, "tracks": [)" + blue + "]}");
  const std::string nest = R"({"kind": "scene", "scene": ")";
  const Rgba level{0.75, 0, 0.25, 1};
  CHECK(mix_of(grouped(red), grouped(grouped(blue))) == level);
  CHECK(mix_of(grouped(blue), red) == level);
  CHECK(mix_of(nest + R"(red"})", nest + R"(blue"})") == level);
  CHECK(mix_of(red, R"({"kind": "group", "in": 1000, "mask": {"kind": "rect"}, "tracks": [
                        {"kind": "rect", "color": "#00f"}], )" +
                        passage("In", "fade") + "}") == level);

  // Where the upper one's group hides part of it, the lower keeps its own fade.
  CHECK(mix_of(red, grouped(blue, R"("crop": [0.5, 0, 0, 0], )")) == Rgba{0.75, 0, 0, 0.75});
  // And a mask is no picture to swap with.
  CHECK(mix_of(red, grouped("", R"("mask": )" + blue + ',')) == Rgba{0.75, 0, 0, 0.75});

  frame.image.opaque = false;
  frame.image.row(3)[3] = 254;
  CHECK(mix_of(red, blue) == level);
  std::fill_n(frame.image.row(10), 4 * 40, 0);
  CHECK(mix_of(red, blue)[0] == 0.563);
}

TEST_CASE_METHOD(Easel, "a fade is left alone where nothing covers it and so is keyframed alpha") {
  const std::string red = R"("kind": "rect", "color": "#f00")";
  CHECK(show(swap_by("fade", false, red, R"("image": "a.png")"), 1250).quad().alpha == 0.75);
  CHECK(show(swap_by("fade", false, red, R"("kind": "rect", "radius": 30)"), 1250).quad().alpha ==
        0.75);
  // Under half of a quarter, red still counts for three quarters.
  show(swap_by("fade", false, red, R"("kind": "rect", "color": "#00f", "alpha": 0.5)"), 1250);
  CHECK(rounded(color_at(10, 10)) == Rgba{0.75, 0, 0.125, 0.875});
  show(R"({"kind": "rect", "keyframes": [{"t": 0, "alpha": 1}, {"t": 1000, "alpha": 0}]},
          {"kind": "rect", )" +
           passage("In", "fade") + "}",
       500);
  CHECK(quad().alpha == 0.5);
}

}  // namespace flipbook::test
