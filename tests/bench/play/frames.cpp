// Usage: bench_frames [VIDEO...]
// Preloads each video's clip beside stb_image and inflate alone, then streams the last at 1080p.
// Without a VIDEO it takes the benchmark footage beside the checkout, or makes some. It exits 1
// when a target is missed.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <thread>

#include <flipbook/flipbook.hpp>
#include <fmt/core.h>
#include <libdeflate.h>
#include <stb_image.h>

#include "formats/base/json.hpp"
#include "formats/write/documents.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Files = std::vector<fs::path>;

constexpr int rounds = 5;
constexpr double mebibyte = 1 << 20;
const int thread_count = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Outcome must_run(const Command& command) {
  Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command.args[0] + " failed: " + outcome.err);
  return outcome;
}

// Into clips/baked. Returns its frames in order.
Files bake(const TempDir& project, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program("sceneimport"), "--id", "baked", "--no-audio"});
  must_run({arguments, project.path()});
  Files frames;
  for (const auto& entry : fs::directory_iterator(project / "clips/baked")) {
    if (entry.path().extension() == ".png") frames.push_back(entry.path());
  }
  std::ranges::sort(frames);
  return frames;
}

// As a game waits: it goes on calling update, and each call's time is added to `updates`.
double preload_ms(const TempDir& project, int threads, std::vector<double>& updates) {
  Player player({.root = project.path(), .threads = threads, .audio = Audio::off});
  const auto start = Clock::now();
  player.play("clip:baked");
  while (player.state().phase == Phase::loading) {
    if (threads > 0) std::this_thread::sleep_for(2ms);
    const auto began = Clock::now();
    player.update(0s);
    updates.push_back(ms_since(began));
  }
  if (player.state().phase != Phase::playing) throw std::runtime_error("the clip did not load");
  return ms_since(start);
}

double on_all_threads_ms(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto start = Clock::now();
  std::vector<std::thread> threads(thread_count);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
  return ms_since(start);
}

// Like a preload, it reads the files and keeps every frame as RGBA.
double stb_image_ms(const Files& frames) {
  std::vector<stbi_uc*> held(frames.size());
  const double taken = on_all_threads_ms(frames.size(), [&](std::size_t i) {
    const std::string file = read_text(frames[i]);
    int width = 0;
    int height = 0;
    held[i] = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                    static_cast<int>(file.size()), &width, &height, nullptr, 4);
    if (!held[i]) std::abort();
  });
  std::ranges::for_each(held, stbi_image_free);
  return taken;
}

std::size_t big_endian_at(const std::string& bytes, std::size_t at) {
  std::size_t value = 0;
  for (const unsigned char byte : bytes.substr(at, 4)) value = value << 8 | byte;
  return value;
}

// From memory, into one reused buffer a thread.
double inflate_ms(const Files& frames) {
  std::vector<std::string> streams;
  std::size_t most_bytes = 0;
  for (const fs::path& frame : frames) {
    const std::string png = read_text(frame);
    most_bytes = (big_endian_at(png, 16) * 4 + 1) * big_endian_at(png, 20);
    std::string& stream = streams.emplace_back();
    for (std::size_t at = 8; at < png.size(); at += 12 + big_endian_at(png, at)) {
      if (png.compare(at + 4, 4, "IDAT") == 0) stream.append(png, at + 8, big_endian_at(png, at));
    }
  }
  return on_all_threads_ms(streams.size(), [&](std::size_t i) {
    thread_local std::string rows(most_bytes, 0);
    libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
    std::size_t written = 0;
    if (libdeflate_zlib_decompress(inflater, streams[i].data(), streams[i].size(), rows.data(),
                                   rows.size(), &written) != LIBDEFLATE_SUCCESS) {
      std::abort();
    }
    libdeflate_free_decompressor(inflater);
  });
}

bool compare_preload(const fs::path& video) {
  const TempDir project;
  const Files frames = bake(project, {video});
  double ours = HUGE_VAL;
  double theirs = HUGE_VAL;
  double floor = HUGE_VAL;
  std::vector<double> updates;
  for (int round = 0; round < rounds; ++round) {
    ours = std::min(ours, preload_ms(project, thread_count, updates));
    theirs = std::min(theirs, stb_image_ms(frames));
    floor = std::min(floor, inflate_ms(frames));
  }
  std::ranges::sort(updates);
  const double p99 = updates[updates.size() * 99 / 100];
  fmt::print(
      "preload, {}, {} frames on {} threads:\n  {:.0f} ms, stb_image {:.0f} ms, inflate alone "
      "{:.0f} ms: {:.2f} times as fast (target 2)\n  update p99 {:.3f} ms meanwhile (target 1)\n",
      video.filename().string(), frames.size(), thread_count, ours, theirs, floor, theirs / ours,
      p99);

  updates.clear();
  for (int round = 0; round < rounds; ++round) preload_ms(project, -1, updates);
  std::ranges::sort(updates);
  const double alone = updates[updates.size() * 99 / 100];
  const double peer_frame = theirs * thread_count / static_cast<double>(frames.size());
  fmt::print(
      "  with no threads, update takes {:.1f} ms, and {:.1f} ms at p99 (target 4, or one frame in "
      "stb_image: {:.1f})\n",
      updates[updates.size() / 2], alone, peer_frame);
  return theirs / ours >= 2 && p99 < 1 && alone <= std::max(4.0, peer_frame);
}

// Each frame has a name of its own, so none is shared, but is a link, to spare the disk.
void repeat_clip(const TempDir& project, const Files& frames, const std::string& id, int seconds,
                 bool stream) {
  const fs::path folder = project / "clips" / id;
  fs::create_directory(folder);
  core::Json::Array names;
  for (int i = 0; i < 24 * seconds; ++i) {
    const std::string name = fmt::format("{:06}.png", i);
    fs::create_hard_link(frames[i % frames.size()], folder / name);
    names.emplace_back(name);
  }
  project.write("clips/" + id + "/clip.json",
                format_json(core::Json::Object{{"stream", stream}, {"frames", names}}));
}

bool compare_streaming(const fs::path& video) {
  const TempDir project;
  const Files frames = bake(project, {video, "--fps", "24", "--width", "1920", "--stream"});
  fmt::print("stream, {} at 1920 pixels and 24 fps:\n{:>16}{:>10}{:>16}{:>6}{:>12}{:>13}{:>15}\n",
             video.filename().string(), "", "load ms", "first frame ms", "late", "frames MiB",
             "process MiB", "update p99 ms");
  bool met = true;
  std::vector<double> peaks;
  for (const auto& [seconds, stream] : {std::pair(6, false), {6, true}, {60, true}}) {
    const std::string id = fmt::format("{} s {}", seconds, stream ? "streamed" : "preloaded");
    repeat_clip(project, frames, id, seconds, stream);
    const Outcome outcome =
        must_run({{program("sceneplay"), "profile", id, "--json"}, project.path()});
    const core::Json profile = *core::parse_json(outcome.out, "");
    const double load = *profile.find("loadMs")->number();
    const double first = *profile.find("firstFrameMs")->number();
    const double late = *profile.find("lateFrames")->number();
    const double resident = *profile.find("residentBytes")->number() / mebibyte;
    const double update = *profile.find("updateMs")->find("p99")->number();
    peaks.push_back(static_cast<double>(outcome.peak_bytes) / mebibyte);
    fmt::print("{:>16}{:>10.0f}{:>16.0f}{:>6}{:>12.1f}{:>13.0f}{:>15.3f}\n", id, load, first, late,
               resident, peaks.back(), update);
    if (stream) met = met && first <= 100 && late == 0 && resident <= 128 && update < 1;
  }
  fmt::print("  targets: first frame 100 ms, none late, 128 MiB, equal peaks, update 1 ms\n");
  return met && peaks[2] <= 1.05 * peaks[1];
}

Files default_videos(const TempDir& scratch) {
  if (const auto media = media_dir())
    return {*media / "bench/bbb_720p25_h264.mp4", *media / "bench/live_park_1080p30_h264.mp4"};
  const fs::path made = scratch / "noisy_1080p24.mp4";
  must_run({{"ffmpeg", "-f", "lavfi", "-i", "mandelbrot=s=1920x1080:r=24,noise=alls=12:allf=t",
             "-t", "3", "-pix_fmt", "yuv420p", made}});
  return {made};
}

bool run_benchmarks(Files videos) {
  const TempDir scratch;
  if (videos.empty()) videos = default_videos(scratch);
  bool met = true;
  for (const fs::path& video : videos) met = compare_preload(fs::absolute(video)) && met;
  return compare_streaming(fs::absolute(videos.back())) && met;
}

}  // namespace
}  // namespace flipbook::test

int main(int argc, char** argv) try {
  return flipbook::test::run_benchmarks({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
