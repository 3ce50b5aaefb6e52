// The RAM gate, the disk estimate, and staying within a budget.
#include "importer/costs.hpp"

#include <bit>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

constexpr const char* busy =
    "-f lavfi -i testsrc2=s=160x90:r=30:d=4,noise=alls=12:allf=t -preset ultrafast";

}  // namespace

TEST_CASE("an estimate writes nothing but its preview and is near the truth") {
  const Studio studio;
  // Black for the first third, where a sample from the start alone would go far wrong.
  studio.ffmpeg(std::string("-f lavfi -i anoisesrc=d=4 ") + busy +
                " -vf fade=in:st=1.3:d=0.5 -c:a flac v.mkv");
  const Snapshot before = studio.snapshot();
  const Json estimate = studio.report("v.mkv --estimate");
  CHECK(studio.snapshot() == before);
  CHECK(field(estimate, "frames") == 120);
  CHECK(field(estimate, "ramBytes") == 120 * 160 * 90 * 4);
  CHECK(field(*estimate.find("source"), "duration") == Approx(4000).margin(1));
  CHECK(field(estimate, "freeBytes") > 0);

  const Json baked = studio.report("v.mkv");
  double written = 0;
  for (const auto& file : fs::directory_iterator(studio / "clips/v"))
    written += static_cast<double>(file.file_size());
  CHECK(field(baked, "diskBytes") == written);
  CHECK(field(estimate, "diskBytes") == Approx(written).epsilon(0.1));
  studio.must("v.mkv --estimate --from 3s --preview first.png");
  CHECK(read_text(studio / "first.png") == read_text(studio / "clips/v/000090.png"));
}

TEST_CASE("the gate is amber over 1 GiB and red over 3 whatever the flags") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 1) + " v.mp4");
  // One picture, which is encoded once, stands for 40 frames of 27 MiB each, and then of 108 MiB.
  const Json amber = studio.report("v.mp4 --estimate --fps 1000 --width 4608 --filter nearest");
  CHECK(*amber.find("gate") == Json("amber"));
  const std::string large = "v.mp4 --fps 1000 --width 9216 --filter nearest --max-ram 1T --force";
  const Outcome refused = studio.sceneimport(large);
  CHECK(refused.status == 3);
  CHECK_THAT(refused.err, has_text("4.22 GiB") && has_text("3.00 GiB") && has_text("--stream"));
  CHECK_FALSE(fs::exists(studio / "clips"));
}

TEST_CASE("a streamed clip costs its window") {
  using importer::ram_bytes;
  constexpr std::uint64_t full_hd = 1920 * 1080 * 4;
  CHECK(ram_bytes({1920, 1080}, 5000, true) == 16 * full_hd);
  CHECK(ram_bytes({1920, 1080}, 3, true) == 3 * full_hd);
  CHECK(ram_bytes({7680, 4320}, 5000, true) == 4 * 16 * full_hd);

  const Studio studio;
  studio.ffmpeg("-f lavfi -i color=s=16x16:r=1/600:d=600 v.mp4");
  const std::string long_clip = "v.mp4 --estimate --width 1000 --fps 2";
  CHECK(*studio.report(long_clip).find("gate") == Json("red"));
  CHECK(field(studio.report(long_clip + " --stream"), "ramBytes") == 33 * 4e6);
  studio.must("v.mp4 --count 2 --stream");
  CHECK(studio.clip("v").stream);
}

TEST_CASE("each way out that a refusal names does fit") {
  const Studio studio;
  studio.ffmpeg(numbered("30000/1001", 100) + " v.mp4");
  const Outcome refused = studio.sceneimport("v.mp4 --max-ram 500K");
  CHECK(refused.status == 3);
  for (const std::string_view option : {"--fps", "--scale", "--duration"}) {
    const std::size_t start = refused.err.find(option);
    REQUIRE(start != std::string::npos);
    const std::size_t end = refused.err.find_first_of(", \n", start + option.size() + 1);
    const std::string way = refused.err.substr(start, end - start);
    const double ram = field(studio.report("v.mp4 --force --max-ram 500K " + way), "ramBytes");
    CHECK(ram <= 500 * 1024);
    CHECK(ram > 400 * 1024);
  }
}

TEST_CASE("dedupe stores a repeated frame once and counts distinct frames as it bakes") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + ",loop=3:5,setpts=N -c:v ffv1 v.mkv");
  const Json baked = studio.report("v.mkv --dedupe --fps 20 --max-ram 60K");
  CHECK(field(baked, "frames") == 40);
  CHECK(field(baked, "ramBytes") == 5 * 96 * 32 * 4);
  CHECK(field(studio.report("v.mkv --dedupe --estimate"), "ramBytes") == 5 * 96 * 32 * 4);
  CHECK(studio.snapshot("clips/v").size() == 7);  // with clip.json and checksums.txt
  const Numbers shown = studio.numbers("v");
  for (int k = 0; k < 40; ++k) CHECK(shown[k] == k / 2 % 5);

  const Snapshot before = studio.snapshot();
  CHECK(studio.sceneimport("v.mkv --dedupe --force --max-ram 59K").status == 3);
  CHECK(studio.snapshot() == before);
}

TEST_CASE("fit uses most of a budget and no more") {
  const Studio studio;
  studio.ffmpeg(busy + std::string(" v.mp4"));
  CHECK(studio.sceneimport("v.mp4 --max-disk 700K").status == 3);
  CHECK_FALSE(fs::exists(studio / "clips"));
  const auto share = [&](const std::string& options, const char* cost, double kibibytes) {
    return field(studio.report("v.mp4 --force --fit " + options), cost) / (kibibytes * 1024);
  };
  CHECK(share("--max-disk 700K", "diskBytes", 700) == Approx(0.85).margin(0.15));
  CHECK(share("--max-ram 2M", "ramBytes", 2048) == Approx(0.9).margin(0.1));
  CHECK(studio.clip("v").fps == FrameRate{15, 1});
  CHECK(share("--max-ram 2M --fps 30", "ramBytes", 2048) == Approx(0.9).margin(0.1));
  CHECK(studio.clip("v").frames.size() == 120);
  CHECK(share("--max-ram 2M --scale 1", "ramBytes", 2048) <= 1);
  CHECK(studio.clip("v").width == 160);
  CHECK(studio.sceneimport("v.mp4 --force --fit --max-ram 10").status == 3);
}

TEST_CASE("a clip that the drive cannot hold is refused before it starts") {
  const Studio studio;
  std::mt19937 random(1);
  studio.save("noise.png", filled({1000, 1000}, [&](int, int) {
                return std::bit_cast<Color>(static_cast<std::uint32_t>(random()));
              }));
  // A million frames of 4 MB each, from one picture that lasts 1000 s.
  studio.write(
      "noise.json",
      R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 1000, "h": 1000}, "duration": 1e6}]})");
  if (fs::space(studio.path()).available > 3ULL << 40) SKIP_TEST("this drive is too large");
  Command command = studio.command("noise.json --fps 1000 --stream");
  command.args.insert(command.args.begin(),
                      {"prlimit", "--fsize=4096"});  // should it start after all
  const Outcome refused = run(command);
  CHECK(refused.status == 3);
  CHECK_THAT(refused.err, has_text("not enough disk space"));
  CHECK_FALSE(fs::exists(studio / "clips"));
}

TEST_CASE("peak memory does not grow with the clip") {
  const Studio studio;
  studio.ffmpeg("-f lavfi -i testsrc2=s=320x180:r=50:d=6 -preset ultrafast v.mp4");
  const auto peak = [&](const std::string& options) {
    Command command = studio.command("v.mp4 --threads 2 " + options);
    command.env = {"ASAN_OPTIONS=quarantine_size_mb=1"};
    const Outcome outcome = run(command);
    REQUIRE(outcome.status == 0);
    return outcome.peak_bytes;
  };
  // Keeping the other 270 pictures, even as 4:2:0, would take 22 MiB.
  CHECK(peak("--id long") < peak("--id short --count 30") + (10 << 20));
}

}  // namespace flipbook::test
