// Pictures that are cut with --grid.
#include "tests/importer/sheet_kit.hpp"

namespace flipbook::test::sheets {

TEST_CASE("a grid skips its margin and spacing and drops only the last empty cells") {
  const Studio studio;
  // 3 by 2 cells of 2x1, with a margin of 2 and white lines of 1 between them.
  const Numbers cells{1, blank, 3, 4, blank, blank};
  studio.save("g.png", filled({12, 6}, [&](int x, int y) {
                if (x < 2 || x >= 10 || (x - 2) % 3 == 2 || (y != 2 && y != 4)) return white;
                const int red = cells[(x - 2) / 3 + (y == 4 ? 3 : 0)];
                return red == blank ? transparent : red_of(red);
              }));
  const auto sketches = [&] {
    Names all(studio.clip("g").frames.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = sketch(studio.frame("g", i));
    return all;
  };
  const Outcome outcome = studio.must("g.png --grid 2x1 --grid-margin 2 --grid-spacing 1 --fps 8");
  CHECK_THAT(outcome.err, !has_text("left out"));
  CHECK(sketches() == Names{"11", "..", "33", "44"});
  CHECK(studio.clip("g").fps == FrameRate{8, 1});
}

TEST_CASE("update cuts a grid again") {
  const Studio studio;
  studio.save("g.png", strip(2));
  studio.must("g.png --grid 2x2");
  studio.save("g.png", strip(3, 5));
  studio.must("update");
  CHECK(sketch(studio.frame("g", 2)) == "77 77");
}

TEST_CASE("art beyond the last whole cell of a grid is a warning") {
  const Studio studio;
  studio.save("g.png", strip(4));
  CHECK_THAT(studio.must("g.png --grid 3x2").err, has_text("a strip of 2 at the right"));
  CHECK(studio.clip("g").frames.size() == 2);
}

TEST_CASE("a grid that cannot be cut is refused by its cause") {
  const Studio studio;
  studio.save("art/g.png", strip(2));
  studio.save("clear.png", filled({4, 4}, [](int, int) { return transparent; }));
  studio.write("g.json", "{}");
  studio.ffmpeg(quadrants() + " -c:v ffv1 v.mkv");
  for (const auto& [line, cause] : {std::pair("art/g.png --grid 2x3", "no cell of 2x3 fits"),
                                    {"art/g.png --grid 2x2 --grid-margin 1", "after the margin"},
                                    {"clear.png --grid 2x2", "every cell of the grid is empty"},
                                    {"art --grid 2x2", "this is a folder"},
                                    {"g.json --grid 2x2", "describes its frames itself"},
                                    {"v.mkv --grid 2x2", "--grid cuts up a single picture"}}) {
    const Outcome outcome = studio.sceneimport(line);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, has_text(cause));
  }
  CHECK_FALSE(fs::exists(studio / "clips"));
}

}  // namespace flipbook::test::sheets
