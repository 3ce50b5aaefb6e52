// Which stills of a folder or a pattern play, in what order and for how long.
#include <fmt/core.h>

#include "importer/footage/digest.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

using Files = std::vector<std::string>;

// The nth file is red n.
void save_stills(const Studio& studio, const Files& files) {
  for (std::uint8_t red = 0; const std::string& file : files) {
    ++red;
    studio.save("made.png", filled({4, 4}, [&](int, int) { return Color{red, 0, 0}; }));
    fs::create_directories(studio / "r");
    if (file.ends_with(".png")) {
      fs::rename(studio / "made.png", studio / "r" / file);
    } else {
      studio.tool("convert made.png -define webp:lossless=true r/" + file);
    }
  }
}

Numbers reds_of(const Studio& studio, const std::string& id) {
  Numbers reds(studio.clip(id).frames.size());
  for (std::size_t i = 0; i < reds.size(); ++i) reds[i] = pixel_at(studio.frame(id, i), 0, 0).r;
  return reds;
}

// In frames at `rate`.
Numbers holds_of(const Studio& studio, const std::string& id, int rate = 24) {
  const std::vector<Time> starts = frame_starts(studio.clip(id));
  Numbers holds;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    const double frames = to_seconds(starts[i] - starts[i - 1]) * rate;
    CHECK(frames == Approx(std::round(frames)).margin(1e-4));
    holds.push_back(static_cast<int>(std::lround(frames)));
  }
  return holds;
}

}  // namespace

TEST_CASE("a still holds until the next number, unless the numbers count in steps") {
  const auto [files, holds] = GENERATE(
      table<Files, Numbers>({{{"f0000.png", "f0006.png", "f0012.png", "f0023.png"}, {6, 6, 11, 1}},
                             {{"s2_1001_v3.png", "s2_1003_v3.png", "s2_1004_v3.png"}, {2, 1, 1}},
                             {{"9.png", "10.png", "20.png"}, {1, 10, 1}},
                             {{"f-2.png", "f1.png", "f2.png"}, {3, 1, 1}},
                             {{"f10.png", "f20.png", "f30.png"}, {1, 1, 1}},
                             {{"a1.png", "a5.png", "b6.png"}, {1, 1, 1}},
                             {{"20260101.png", "20260131.png", "20260201.png"}, {1, 1, 1}}}));
  INFO(files.front());
  const Studio studio;
  save_stills(studio, files);
  const bool noted = studio.must("r").err.find("holds until the next number") != std::string::npos;
  CHECK(noted == (std::ranges::max(holds) > 1));
  CHECK(reds_of(studio, "r") == counting(1, static_cast<int>(files.size())));
  CHECK(holds_of(studio, "r") == holds);
  studio.must("r --force --fps 10");
  CHECK(holds_of(studio, "r", 10) == holds);
}

TEST_CASE("a dash is a minus, unless every name has it") {
  const auto [files, input] = GENERATE(table<Files, std::string>(
      {{{"shot.-010.png", "shot.-005.png", "shot.0000.png", "shot.0005.png"}, "r"},
       {{"shot.-002.png", "shot.-001.png", "shot.0000.png", "shot.0001.png"}, "r/shot.%04d.png"},
       {{"-0002.png", "-0001.png", "0000.png", "0001.png"}, "r/%04d.png"},
       {{"walk--2.png", "walk--1.png", "walk-0.png", "walk-1.png"}, "r"},
       {{"walk-1.png", "walk-2.png", "walk-3.png", "walk-4.png"}, "r"}}));
  INFO(files.front() << " " << input);
  const Studio studio;
  save_stills(studio, files);
  studio.must(input + " --id r");
  CHECK(reds_of(studio, "r") == counting(1, 4));
  CHECK(holds_of(studio, "r") == Numbers{1, 1, 1, 1});
}

TEST_CASE("formats mix in a folder, but a second copy or a stray picture is left out") {
  const auto [files, reds] =
      GENERATE(table<Files, Numbers>({{{"1.png", "2.tif", "3.webp", "4.TIFF"}, {1, 2, 3, 4}},
                                      {{"1.png", "3.png", "2.tif"}, {1, 3, 2}},
                                      {{"1.png", "2.png", "1.tif", "2.tif"}, {1, 2}},
                                      {{"1.tif", "2.tif", "1.webp", "2.webp"}, {1, 2}},
                                      {{"1.png", "2.png", "reference.tif"}, {1, 2}}}));
  INFO(files.back());
  const Studio studio;
  save_stills(studio, files);
  const bool noted = studio.must("r").err.find("left out") != std::string::npos;
  CHECK(noted == (reds.size() < files.size()));
  CHECK(reds_of(studio, "r") == reds);
}

TEST_CASE("a picture with no number is named where it keeps the others from holding") {
  const Studio studio;
  save_stills(studio, {"f1.png", "f2.png", "title.png"});
  CHECK(studio.must("r").err.empty());
  fs::copy_file(studio / "r/f1.png", studio / "r/f9.png");
  CHECK_THAT(studio.must("r --force").err, has_text("title.png: this has no number"));
}

TEST_CASE("update notices stills that were only renumbered") {
  const Studio studio;
  save_stills(studio, {"1.png", "2.png", "3.png"});
  studio.must("r");
  fs::rename(studio / "r/3.png", studio / "r/7.png");
  studio.must("update");
  CHECK(holds_of(studio, "r") == Numbers{1, 5, 1});
  fs::rename(studio / "r/7.png", studio / "r/3.png");
  studio.must("update");
  CHECK(holds_of(studio, "r") == Numbers{1, 1, 1});
}

TEST_CASE("a clip that 0.1.0 baked from stills stays as it is until they change") {
  const Studio studio;
  save_stills(studio, {"f-2.png", "f-1.png", "f0.png", "f5.png", "f6.tif"});
  // It took the PNGs alone, in this order, and hashed their content.
  const std::vector<core::fs::path> taken{studio / "r/f-1.png", studio / "r/f-2.png",
                                          studio / "r/f0.png", studio / "r/f5.png"};
  for (std::size_t n = 0; n < taken.size(); ++n)
    studio.write(fmt::format("clips/r/{:06}.png", n), read_text(taken[n].string()));
  studio.write("clips/r/clip.json",
               R"({"version": 1, "width": 4, "height": 4, "fps": 24,
                   "frames": ["000000.png", "000001.png", "000002.png", "000003.png"],
                   "source": {"file": "../../r", "from": 0, "options": {}, "hash": ")" +
                   *importer::hash_files(taken, {}) + "\"}}");
  const Snapshot before = studio.snapshot("clips");
  studio.must("update");
  CHECK_THAT(studio.must("r").out, has_text("up to date"));
  CHECK(studio.snapshot("clips") == before);
  fs::remove(studio / "r/f5.png");
  studio.must("update");
  CHECK(reds_of(studio, "r") == Numbers{1, 2, 3, 5});
}

}  // namespace flipbook::test
