// Usage: bench_import [speed|sizes|palette|estimate|memory] [VIDEO...]
// Runs the whole sceneimport command beside ffmpeg. Without a VIDEO it takes the benchmark footage
// beside the checkout, or makes some. It exits 1 when a target is missed.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int rounds = 3;
constexpr double mebibyte = 1 << 20;

Words joined(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// One run of a program in an empty folder that holds out/.
struct Trial {
  explicit Trial(const Words& command) {
    fs::create_directory(folder / "out");
    const auto start = std::chrono::steady_clock::now();
    outcome = run({command, folder.path()});
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + outcome.err);
  }

  double png_bytes() const {
    std::uintmax_t total = 0;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.path().extension() == ".png") total += entry.file_size();
    }
    return static_cast<double>(total);
  }
  double reported(std::string_view field) const {
    return *core::parse_json(outcome.out, "")->find(field)->number();
  }

  TempDir folder;
  Outcome outcome;
  double seconds = 0;
};

Words importer(const std::string& video, const Words& options = {}) {
  return joined({program("sceneimport"), video, "--id", "clip", "--stream", "--json"}, options);
}

Words ffmpeg(const std::string& input, const Words& output) {
  return joined({"ffmpeg", "-v", "error", "-i", input}, output);
}

Words peer(const std::string& input) {
  return ffmpeg(input,
                {"-pix_fmt", "rgb24", "-compression_level", "1", "-pred", "up", "out/%06d.png"});
}

// The best of several runs. Other work on the machine disturbs CPU time less than the clock.
struct Timing {
  void add(const Trial& trial) {
    wall = std::min(wall, trial.seconds);
    cpu = std::min(cpu, trial.outcome.cpu_seconds);
  }
  std::string text() const { return fmt::format("{:.2f} s ({:.2f} s of CPU)", wall, cpu); }

  double wall = HUGE_VAL;
  double cpu = HUGE_VAL;
};

bool compare_speed(const std::string& video) {
  Timing ours;
  Timing lossy;
  Timing theirs;
  Timing floor;
  for (int round = 0; round < rounds; ++round) {
    ours.add(Trial(importer(video)));
    lossy.add(Trial(importer(video, {"--max-error", "2"})));
    theirs.add(Trial(peer(video)));
    floor.add(Trial(ffmpeg(video, {"-f", "null", "-"})));
  }
  fmt::print(
      "{:.2f} times as fast (target 3.5), and {:.2f} times by CPU\n"
      "  sceneimport     {}\n  --max-error 2   {}\n  ffmpeg          {}\n  decoding alone  {}\n",
      theirs.wall / ours.wall, theirs.cpu / ours.cpu, ours.text(), lossy.text(), theirs.text(),
      floor.text());
  return theirs.wall / ours.wall >= 3.5;
}

bool compare_sizes(const std::string& video) {
  const Trial ours(importer(video));
  const double exact = ours.png_bytes();
  const double theirs = Trial(peer(ours.folder / "clips/clip/%06d.png")).png_bytes();
  const double lossy = Trial(importer(video, {"--max-error", "2"})).png_bytes();
  fmt::print(
      "{:.1f} MiB, {:.3f} times ffmpeg's for the same pixels (target 1.05); {:.1f}% of that "
      "with --max-error 2 (target 60%)\n",
      exact / mebibyte, exact / theirs, 100 * lossy / exact);
  return exact <= 1.05 * theirs && lossy <= 0.6 * exact;
}

bool compare_palette(const std::string& video) {
  const double ours = Trial(importer(video)).png_bytes();
  const auto theirs = [&](const std::string& filter) {
    return Trial(ffmpeg(video, {"-vf", filter, "-fps_mode", "passthrough", "out/%06d.png"}))
        .png_bytes();
  };
  const double plain = theirs("null");
  const double rgb = theirs("format=rgb24");
  const double indexed = theirs("split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none");
  fmt::print(
      "{:.0f} KiB; ffmpeg writes {:.0f} by default, {:.0f} as RGB and {:.0f} with a palette\n",
      ours / 1024, plain / 1024, rgb / 1024, indexed / 1024);
  return ours <= std::min({plain, rgb, indexed});
}

bool compare_estimate(const std::string& video) {
  const Trial estimate(importer(video, {"--estimate"}));
  const Trial bake(importer(video));
  const double error = estimate.reported("diskBytes") / bake.reported("diskBytes") - 1;
  fmt::print("estimate off by {:+.1f}% (target 10%) in {:.2f} s; {:.1f} MiB baked in {:.2f} s\n",
             100 * error, estimate.seconds, bake.reported("diskBytes") / mebibyte, bake.seconds);
  return std::abs(error) <= 0.1;
}

bool compare_memory(const std::string& video) {
  const Trial looped(
      {"ffmpeg", "-v", "error", "-stream_loop", "4", "-i", video, "-c", "copy", "long.mkv"});
  const auto once = static_cast<double>(Trial(importer(video)).outcome.peak_bytes);
  const auto longer =
      static_cast<double>(Trial(importer(looped.folder / "long.mkv")).outcome.peak_bytes);
  fmt::print("peak memory {:.0f} MiB, and {:.0f} MiB at five times the length\n", once / mebibyte,
             longer / mebibyte);
  return longer <= 1.15 * once;
}

Words default_videos(const std::string& part, const TempDir& scratch) {
  const auto media = media_dir();
  if (part == "palette") {
    if (media) return {*media / "bench/pixelart_jump_320x240.gif"};
    const std::string made = scratch / "life.gif";
    const Trial making({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                        "life=s=80x60:seed=1:mold=9,scale=320:240:flags=neighbor", "-t", "5",
                        made});
    return {made};
  }
  if (!media) {
    const std::string made = scratch / "noisy_720p25.mp4";
    const Trial making({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                        "mandelbrot=s=1280x720:r=25,noise=alls=12:allf=t", "-t", "5", "-pix_fmt",
                        "yuv420p", made});
    return {made};
  }
  if (part != "estimate")
    return {*media / "bench/bbb_720p25_h264.mp4", *media / "bench/live_park_1080p30_h264.mp4"};
  Words videos;
  for (const auto& entry : fs::directory_iterator(*media / "bench")) videos.push_back(entry.path());
  std::ranges::sort(videos);
  return videos;
}

int run_benchmarks(Words arguments) {
  using Part = std::pair<std::string, bool (*)(const std::string&)>;
  std::vector<Part> parts{{"speed", compare_speed},
                          {"sizes", compare_sizes},
                          {"palette", compare_palette},
                          {"estimate", compare_estimate},
                          {"memory", compare_memory}};
  const auto named = std::ranges::find(parts, arguments.empty() ? "" : arguments[0], &Part::first);
  if (named != parts.end()) {
    parts = {*named};
    arguments.erase(arguments.begin());
  }
  bool met = true;
  for (const auto& [name, compare] : parts) {
    const TempDir scratch;
    for (const std::string& video : arguments.empty() ? default_videos(name, scratch) : arguments) {
      fmt::print("{}, {}: ", name, fs::path(video).filename().string());
      met = compare(fs::absolute(video)) && met;
    }
  }
  return met ? 0 : 1;
}

}  // namespace
}  // namespace flipbook::test

int main(int argc, char** argv) {
  try {
    return flipbook::test::run_benchmarks({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
