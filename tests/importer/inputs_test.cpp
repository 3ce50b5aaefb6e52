// Stills and sprite sheets.
#include <fmt/core.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

Color shade(int number) {
  return {static_cast<std::uint8_t>(number), 0, 0};
}

Numbers shades(const Studio& studio, const std::string& id) {
  Numbers reds(studio.clip(id).frames.size());
  for (std::size_t i = 0; i < reds.size(); ++i) reds[i] = pixel_at(studio.frame(id, i), 0, 0).r;
  return reds;
}

// Twelve cells of 4x4 in a row, where cell n is shade n and lasts 10 (n + 1) ms.
void write_aseprite(const Studio& studio, bool hash, const std::string& image,
                    const std::string& tags) {
  studio.save("art/hero.png", filled({48, 4}, [](int x, int) { return shade(x / 4); }));
  std::string frames;
  for (int n = 0; n < 12; ++n) {
    frames += fmt::format(R"({}{}{{"frame": {{"x": {}, "y": 0, "w": 4, "h": 4}}, "duration": {}}})",
                          n == 0 ? "" : ",", hash ? fmt::format("\"hero {}\": ", n) : "", 4 * n,
                          10 * (n + 1));
  }
  studio.write("art/hero.json",
               fmt::format(R"({{"frames": {}, "meta": {{"image": "{}", "frameTags": [{}]}}}})",
                           hash ? "{" + frames + "}" : "[" + frames + "]", image, tags));
}

}  // namespace

TEST_CASE("stills play in the order of their numbers and --fps is their rate") {
  const Studio studio;
  for (const int n : {1, 2, 10})
    studio.save(fmt::format("walk/w{}.png", n), filled({4, 4}, [&](int, int) { return shade(n); }));
  studio.write("walk/._w1.png", "a resource fork");
  studio.write("walk/Thumbs.db", "a cache");
  studio.must("walk/");
  CHECK(shades(studio, "walk") == Numbers{1, 2, 10});
  CHECK(studio.clip("walk").fps == FrameRate{24, 1});
  studio.must("walk --force --fps 8 --from 1f");
  CHECK(shades(studio, "walk") == Numbers{2, 10});
  CHECK(studio.clip("walk").fps == FrameRate{8, 1});

  studio.write("walk/w5.png", "damaged");
  const Outcome outcome = studio.sceneimport("walk --force");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, has_text("w5.png"));
}

TEST_CASE("a pattern takes only its own files and tells of a gap") {
  const Studio studio;
  for (const int n : {7, 8, 10})
    studio.save(fmt::format("r/shot_{:04}.png", n),
                filled({4, 4}, [&](int, int) { return shade(n); }));
  studio.save("r/depth_0009.png", filled({4, 4}, [](int, int) { return white; }));
  CHECK_THAT(studio.must("r/shot_%04d.png").err, has_text("from shot_0008.png to shot_0010.png"));
  CHECK(shades(studio, "shot") == Numbers{7, 8, 10});
  studio.save("r/shot_0009.png", filled({4, 4}, [](int, int) { return shade(9); }));
  studio.must("update");
  CHECK(shades(studio, "shot") == Numbers{7, 8, 9, 10});
}

TEST_CASE("an Aseprite sheet gives a clip for each tag with its direction and durations") {
  const auto [hash, image] =
      GENERATE(table<bool, std::string>({{true, "hero.png"}, {false, R"(D:\\old\\name.png)"}}));
  const Studio studio;
  write_aseprite(studio, hash, image, R"(
      {"name": "walk", "from": 1, "to": 3, "direction": "forward"},
      {"name": "back", "from": 1, "to": 3, "direction": "reverse"},
      {"name": "bob", "from": 4, "to": 7, "direction": "pingpong"},
      {"name": "bob", "from": 4, "to": 6, "direction": "pingpong_reverse"},
      {"name": "up/down", "from": 9, "to": 9, "direction": "pingpong"})");
  CHECK(studio.report("art/hero.json").array()->size() == 6);
  CHECK(shades(studio, "hero") == counting(0, 12));
  CHECK(shades(studio, "hero_walk") == Numbers{1, 2, 3});
  CHECK(shades(studio, "hero_back") == Numbers{3, 2, 1});
  CHECK(shades(studio, "hero_bob") == Numbers{4, 5, 6, 7, 6, 5});
  CHECK(shades(studio, "hero_bob_2") == Numbers{6, 5, 4, 5});
  CHECK(shades(studio, "hero_up_down") == Numbers{9});
  CHECK(frame_starts(studio.clip("hero_back")) == std::vector<Time>{0ms, 40ms, 70ms, 90ms});

  studio.save("art/hero.png", filled({48, 4}, [](int x, int) { return shade(100 + x / 4); }));
  studio.must("update hero_back");
  CHECK(shades(studio, "hero_back") == Numbers{103, 102, 101});
}

TEST_CASE("a TexturePacker frame is turned back and untrimmed") {
  const Studio studio;
  const auto art = [](int x, int y) { return shade(1 + x + 10 * y); };
  // The same 3x2 picture upright at (0, 0), and turned clockwise at (4, 0).
  studio.save("pack.png",
              filled({6, 3}, [&](int x, int y) { return x < 4 ? art(x, y) : art(y, 5 - x); }));
  studio.write("pack.json", R"({"frames": {
      "b": {"frame": {"x": 4, "y": 0, "w": 3, "h": 2}, "rotated": true,
            "spriteSourceSize": {"x": 1, "y": 2, "w": 3, "h": 2}, "sourceSize": {"w": 5, "h": 4}},
      "a": {"frame": {"x": 0, "y": 0, "w": 3, "h": 2}, "rotated": false,
            "spriteSourceSize": {"x": 2, "y": 0, "w": 3, "h": 2}, "sourceSize": {"w": 5, "h": 4}}},
    "animations": {"spin": ["a", "b", "a"]}, "meta": {"version": "1", "version": "1", "image": "gone.png"}})");
  studio.must("pack.json --fps 10");
  const auto placed = [&](int left, int top) {
    return filled({5, 4}, [&](int x, int y) {
      return x >= left && x < left + 3 && y >= top && y < top + 2 ? art(x - left, y - top)
                                                                  : transparent;
    });
  };
  CHECK(largest_difference(studio.frame("pack", 0), placed(1, 2)) == 0);
  CHECK(largest_difference(studio.frame("pack", 1), placed(2, 0)) == 0);
  CHECK(largest_difference(studio.frame("pack_spin", 1), placed(1, 2)) == 0);
  CHECK(frame_starts(studio.clip("pack_spin")).back() == 300ms);
}

TEST_CASE("a sheet with a fault in any tag bakes nothing") {
  const Studio studio;
  write_aseprite(studio, true, "hero.png", R"({"name": "walk", "from": 1, "to": 12})");
  CHECK_THAT(studio.sceneimport("art/hero.json").err, has_text("meta.frameTags[0].to"));
  write_aseprite(studio, true, "hero.png", R"({"name": "walk", "from": 1, "to": 2})");
  studio.write("clips/hero_walk/1.png", "hand-made");
  CHECK(studio.sceneimport("art/hero.json").status == 1);
  studio.save("art/hero.png", filled({40, 4}, [](int, int) { return white; }));
  CHECK_THAT(studio.sceneimport("art/hero.json").err, has_text("lies outside hero.png"));
  CHECK_FALSE(fs::exists(studio / "clips/hero"));
}

}  // namespace flipbook::test
