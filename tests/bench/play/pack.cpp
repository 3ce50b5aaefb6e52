// Usage: bench_pack [VIDEO...]
// Packs each video's clip beside Hap and Theora, times its decoding and its preload, and then
// streams the first at 1080p. Without a VIDEO it takes the benchmark footage beside the checkout,
// and makes some more. It exits 1 when a target is missed.
#include <cmath>
#include <ctime>
#include <regex>

#include "formats/pack/pack_source.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/platform/disk.hpp"
#include "tests/bench/play/kit.hpp"

namespace flipbook::test {
namespace {

using Words = std::vector<std::string>;

struct Footage {
  Words bake;            // the video, and then options
  double smaller = 0;    // than the PNGs; these three are targets, or 0 for none
  double preload = 0;    // times as fast as stb_image
  double cpu_share = 0;  // of Theora's
};

struct Figures {
  double bytes = 0;
  double psnr = 0, worst_psnr = HUGE_VAL;  // of RGB, over the whole clip and in its worst frame
  double decode_ms = HUGE_VAL;             // of CPU, for a frame
};

// Returns the seconds that it took.
double pack(const TempDir& project, const std::string& id) {
  project.write("flipbook.json", fmt::format(R"({{"keep": ["{}"]}})", id));
  const auto start = Clock::now();
  must_run({{program("sceneimport"), "pack", "-o", "game.fbpack"}, project.path()});
  return ms_since(start) / 1000;
}

double psnr_of(double squared_error) {
  return 10 * std::log10(255 * 255 / squared_error);
}

// Against stb_image's reading of the PNGs. It decodes from the last picture to the first.
Figures measure_pack(const core::ClipReader& clip, const Files& frames) {
  Figures figures;
  core::ImageReader scratch;
  core::Image image;
  const auto decode = [&](std::size_t i) {
    if (const auto read = clip.read(i, scratch, image); !read)
      throw std::runtime_error(describe(read.error()));
  };
  for (int round = 0; round < rounds; ++round) {
    const std::clock_t start = std::clock();
    for (std::size_t i = clip.count; i > 0; --i) decode(i - 1);
    const double ms = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    figures.decode_ms = std::min(figures.decode_ms, ms / static_cast<double>(clip.count));
  }
  double total = 0;
  for (std::size_t i = 0; i < clip.count; ++i) {
    decode(i);
    int width = 0, height = 0;
    stbi_uc* baked = stbi_load(frames.at(i).c_str(), &width, &height, nullptr, 4);
    double sum = 0;
    for (std::size_t at = 0; const int sample : image.bytes()) {
      const int off = sample - baked[at];
      if (at++ % 4 < 3) {
        sum += off * off;
      } else if (off != 0) {
        throw std::runtime_error("alpha has changed");
      }
    }
    stbi_image_free(baked);
    total += sum / (3.0 * width * height);
    figures.worst_psnr = std::min(figures.worst_psnr, psnr_of(sum / (3.0 * width * height)));
  }
  figures.psnr = psnr_of(total / static_cast<double>(clip.count));
  return figures;
}

// Of the same PNGs, by ffmpeg. It decodes on one thread, as far as RGBA, which is what a game gets.
Figures measure_peer(const TempDir& project, const core::ClipReader& clip, const Words& encoding) {
  const auto ffmpeg = [&](std::initializer_list<Words> parts) {
    Words all{"ffmpeg", "-y", "-nostats"};
    for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
    return must_run({all, project.path()});
  };
  const Words pngs{"-pattern_type", "glob", "-i", "clips/baked/*.png"};
  const std::string& file = encoding.back();
  ffmpeg({pngs, encoding});
  Figures figures{static_cast<double>(fs::file_size(project / file))};

  const std::string graph = fmt::format(
      "[0]fps=25,scale=flags=accurate_rnd+full_chroma_int,format=gbrp,crop={}:{}:0:0[a];"
      "[1]format=gbrp[b];[a][b]psnr",
      clip.size.width, clip.size.height);
  const std::string log = ffmpeg({{"-i", file}, pngs, {"-lavfi", graph, "-f", "null", "-"}}).err;
  std::smatch found;
  if (!std::regex_search(log, found, std::regex(R"(average:(\S+) min:(\S+))")))
    throw std::runtime_error("ffmpeg gave no PSNR: " + log);
  figures.psnr = std::stod(found[1]);
  figures.worst_psnr = std::stod(found[2]);

  const double starting = ffmpeg({{"-version"}}).cpu_seconds;
  for (int round = 0; round < rounds; ++round) {
    const Outcome decoded = ffmpeg({{"-threads", "1", "-i", file, "-filter_threads", "1"},
                                    {"-pix_fmt", "rgba", "-f", "null", "-"}});
    figures.decode_ms = std::min(figures.decode_ms, 1000 * (decoded.cpu_seconds - starting) /
                                                        static_cast<double>(clip.count));
  }
  return figures;
}

bool report_target(const std::string& figure, double target, bool met) {
  fmt::print("  {}{}\n", figure,
             target > 0 ? fmt::format(" (target {:.3g}{})", target, met ? "" : ": MISSED") : "");
  return met || target == 0;
}

// What any preload must pay: the system's handing over of that much memory.
double new_memory_ms(const core::ClipReader& clip) {
  std::vector<core::Image> held(clip.count);
  return on_all_threads_ms(clip.count, [&](std::size_t i) {
    held[i].resize(clip.size);
    std::ranges::fill(held[i].bytes(), 1);
  });
}

bool compare_preload(const TempDir& project, const core::ClipReader& clip, const Files& frames,
                     double target) {
  double ours = HUGE_VAL, theirs = HUGE_VAL, floor = HUGE_VAL;
  std::vector<double> updates;
  for (int round = 0; round < rounds; ++round) {
    ours = std::min(ours, preload_ms(project / "game.fbpack", all_threads, updates));
    theirs = std::min(theirs, stb_image_ms(frames));
    floor = std::min(floor, new_memory_ms(clip));
  }
  return report_target(fmt::format("preloads in {:.0f} ms, stb_image in {:.0f}, new memory alone "
                                   "{:.0f}: {:.2f} times as fast",
                                   ours, theirs, floor, theirs / ours),
                       target, theirs / ours >= target);
}

bool compare(const Footage& footage) {
  const TempDir project;
  const Files frames = bake(project, footage.bake);
  const double packing_seconds = pack(project, "baked");
  const auto files =
      core::open_pack(std::make_shared<core::DiskSource>(project.path()), "game.fbpack");
  core::Diagnostics faults;
  const core::Sequence clip = core::open_clip(*files, "clips/baked", faults).value();
  double png_bytes = 0;
  for (const fs::path& frame : frames) png_bytes += static_cast<double>(fs::file_size(frame));
  fmt::print("{}: {} pictures of {}x{}, {:.1f} MB as PNGs\n{:>10}{:>8}{:>9}{:>7}{:>7}{:>11}\n",
             fs::path(footage.bake[0]).filename().string(), frames.size(), clip.size.width,
             clip.size.height, png_bytes / 1e6, "", "MB", "smaller", "PSNR", "worst", "decode ms");

  Figures ours = measure_pack(*clip.reader, frames);
  ours.bytes = static_cast<double>(fs::file_size(project / "game.fbpack"));
  const bool alpha = core::read_clip(*files, "clips/baked", faults).value().alpha;
  const Figures hap = measure_peer(project, *clip.reader,
                                   {"-vf", "pad=ceil(iw/4)*4:ceil(ih/4)*4", "-c:v", "hap",
                                    "-format", alpha ? "hap_alpha" : "hap", "peer.mov"});
  const Figures theora =
      measure_peer(project, *clip.reader, {"-pix_fmt", "yuv420p", "-q:v", "10", "peer.ogv"});
  for (const auto& [name, row] : {std::pair("pack", ours), {"Hap", hap}, {"Theora", theora}}) {
    fmt::print("{:>10}{:>8.2f}{:>9.1f}{:>7.1f}{:>7.1f}{:>11.2f}\n", name, row.bytes / 1e6,
               png_bytes / row.bytes, row.psnr, row.worst_psnr, row.decode_ms);
  }

  const double smaller = png_bytes / ours.bytes, share = ours.decode_ms / theora.decode_ms;
  const double pace = core::to_seconds(clip.length()) / packing_seconds;
  bool met = ours.worst_psnr >= 40;
  met &= report_target(fmt::format("{:.1f} times smaller", smaller), footage.smaller,
                       smaller >= footage.smaller);
  met &= report_target(fmt::format("decodes in {:.2f} of Theora's time", share), footage.cpu_share,
                       share <= footage.cpu_share);
  met &= report_target(fmt::format("packs at {:.2f} times real time", pace),
                       clip.size.height == 720 ? 1 : 0, pace >= 1);
  return compare_preload(project, *clip.reader, frames, footage.preload) && met;
}

struct Streaming {
  double first_ms = 0, late = 0, resident_mib = 0;
};

// As a game at 60 Hz that draws the quads itself.
Streaming stream_composed(const TempDir& project, bool rewinds) {
  Player player({.root = project / "game.fbpack", .audio = Audio::off});
  const auto start = Clock::now();
  player.play("long", {.rewind_speed = rewinds ? 2.0 : 0.0});
  while (player.state().phase == Phase::loading) {
    std::this_thread::sleep_for(1ms);
    player.update(0s);
  }
  if (player.compose(1920, 1080)->layer_count == 0) throw std::runtime_error("nothing is shown");
  const double first_ms = ms_since(start);
  for (auto last = Clock::now(); player.state().phase == Phase::playing;) {
    std::this_thread::sleep_until(last + 16667us);
    const auto now = Clock::now();
    player.update(std::chrono::duration_cast<Time>(now - std::exchange(last, now)));
    static_cast<void>(player.compose(1920, 1080));
  }
  return {first_ms, static_cast<double>(player.state().late_frames),
          static_cast<double>(player.state().peak_frame_bytes) / mebibyte};
}

Streaming stream_drawn(const TempDir& project, bool rewinds) {
  Words words{program("sceneplay"), "profile", "long", "--project", "game.fbpack", "--json"};
  if (rewinds) words.emplace_back("--rewind=2");
  const core::Json profile = *core::parse_json(must_run({words, project.path()}).out, "");
  return {*profile["firstFrameMs"].number(), *profile["lateFrames"].number(),
          *profile["residentBytes"].number() / mebibyte};
}

// With no GPU, a drawn rewind mostly times its tape effect, so that row is not held to the targets.
bool stream(const std::string& video) {
  const TempDir project;
  repeat_clip(project, bake(project, {video, "--fps", "24", "--width", "1920"}), "long", 20, true);
  pack(project, "long");
  fmt::print("stream, 20 s of {} at 1920 pixels and 24 fps:\n{:>40}{:>6}{:>12}\n",
             fs::path(video).filename().string(), "first frame ms", "late", "frames MiB");
  bool met = true;
  for (const auto& [drawn, rewinds] :
       {std::pair(false, false), {false, true}, {true, false}, {true, true}}) {
    const auto [first_ms, late, resident] =
        (drawn ? stream_drawn : stream_composed)(project, rewinds);
    fmt::print("{:>10}{:>14}{:>16.0f}{:>6}{:>12.1f}\n", drawn ? "drawn" : "composed",
               rewinds ? "rewinding 2x" : "forwards", first_ms, late, resident);
    met = met && ((drawn && rewinds) || (first_ms <= 100 && late == 0 && resident <= 64));
  }
  fmt::print("  targets: first frame 100 ms, none late, 64 MiB\n");
  return met;
}

// A page of text, with a pointer that wanders and a film in one corner, saved as a recorder would.
std::string record_screen(const TempDir& scratch) {
  scratch.write("page.txt",
                read_text(source_dir() / "LICENSE") + read_text(source_dir() / "LICENSE"));
  const std::string graph =
      "color=0xf4f4f0:1920x1080:24,drawbox=0:0:1920:40:0x2b3a55:fill,"
      "drawbox=0:40:300:1040:0xdde3ee:fill,drawtext=fontfile=" FLIPBOOK_FONT
      ":textfile=page.txt:x=320:y=60:fontsize=22[desk];testsrc2=320x180:24[film];"
      "color=black:12x18:24[pointer];[desk][film]overlay=1500:700[both];"
      "[both][pointer]overlay=400+200*t:300+100*sin(2*t)";
  must_run({{"ffmpeg", "-lavfi", graph, "-t", "4", "-crf", "20", "screen.mp4"}, scratch.path()});
  return scratch / "screen.mp4";
}

bool run_benchmarks(const Words& videos) {
  const TempDir scratch;
  std::vector<Footage> all;
  all.reserve(videos.size());
  for (const std::string& video : videos) all.push_back({{fs::absolute(video)}});
  if (videos.empty()) {
    if (const auto media = media_dir()) {
      const fs::path bench = *media / "bench";
      all = {{{bench / "live_park_1080p30_h264.mp4"}, 7, 3, 2.0 / 3},
             {{bench / "bbb_720p25_h264.mp4"}, 12, 3},
             {{bench / "tears_of_steel_800x332_vp8.webm", "--from", "10s", "--to", "15s"}, 12},
             {{bench / "alpha_720p60_vp9.webm"}, 7}};
    }
    all.push_back({{source_dir() / "samples/project/footage/sample.mp4"}, 15});
    all.push_back({{record_screen(scratch)}, 15});
  }
  bool met = true;
  for (const Footage& footage : all) met = compare(footage) && met;
  return stream(all.front().bake[0]) && met;
}

}  // namespace
}  // namespace flipbook::test

int main(int argc, char** argv) try {
  return flipbook::test::run_benchmarks({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
