// Usage: bench_frames [VIDEO...]
// Preloads each video's clip beside stb_image and inflate alone, then streams the last at 1080p.
// Without a VIDEO it takes the benchmark footage beside the checkout, or makes some. It exits 1
// when a target is missed.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <libdeflate.h>

#include "formats/base/json.hpp"
#include "tests/bench/play/kit.hpp"

namespace flipbook::test {
namespace {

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
    ours = std::min(ours, preload_ms(project.path(), all_threads, updates));
    theirs = std::min(theirs, stb_image_ms(frames));
    floor = std::min(floor, inflate_ms(frames));
  }
  std::ranges::sort(updates);
  const double p99 = updates[updates.size() * 99 / 100];
  fmt::print(
      "preload, {}, {} frames on {} threads:\n  {:.0f} ms, stb_image {:.0f} ms, inflate alone "
      "{:.0f} ms: {:.2f} times as fast (target 2)\n  update p99 {:.3f} ms meanwhile (target 1)\n",
      video.filename().string(), frames.size(), all_threads, ours, theirs, floor, theirs / ours,
      p99);

  updates.clear();
  for (int round = 0; round < rounds; ++round) preload_ms(project.path(), -1, updates);
  std::ranges::sort(updates);
  const double alone = updates[updates.size() * 99 / 100];
  const double peer_frame = theirs * all_threads / static_cast<double>(frames.size());
  fmt::print(
      "  with no threads, update takes {:.1f} ms, and {:.1f} ms at p99 (target 4, or one frame in "
      "stb_image: {:.1f})\n",
      updates[updates.size() / 2], alone, peer_frame);
  return theirs / ours >= 2 && p99 < 1 && alone <= std::max(4.0, peer_frame);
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
