// What `sceneplay test --pack` allows for. Most of these packs are put together here, with frames
// that are off by a known amount: 2 in every sample is 42.1 dB, 3 is 38.6 dB and 6 is 32.6 dB.
#include <algorithm>

#include <fmt/core.h>

#include "formats/write/png_write.hpp"
#include "tests/support/folder.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

// Slopes that move with the frame. The top left `patch` pixels a side are off by 20 more.
std::string sloping_png(int frame, int off = 0, int patch = 0) {
  core::Image image({96, 54});
  for (int y = 0; y < 54; ++y) {
    for (int i = 0; i < 96 * 4; ++i) {
      const int x = i / 4, extra = x < patch && y < patch ? 20 : 0;
      const int level = 30 + (x + (i % 4 + 1) * y + 24 * frame) % 180 + off + extra;
      image.row(y)[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 255 : level);
    }
  }
  const core::Bytes png = *core::encode_png(image);
  return {png.begin(), png.end()};
}

// The test "t", with its goldens, and a copy of its project as the loose pack "out".
struct Allowance : ProjectFolder {
  static constexpr const char* title = R"(, {"kind": "text", "text": "Hi", "style": {"size": 12}})";

  explicit Allowance(const std::string& sprite = "", const std::string& tracks = title) {
    for (const char* top : {"", "out/"}) {
      root.write(fmt::format("{}flipbook.json", top), R"({"width": 96, "height": 54})");
      root.write(fmt::format("{}hum.wav", top), steady_wav(500, 16384));
      root.write(fmt::format("{}clips/c/clip.json", top),
                 R"({"fps": 2, "frames": ["0.png", "1.png"]})");
      for (const int frame : {0, 1})
        root.write(fmt::format("{}clips/c/{}.png", top, frame), sloping_png(frame));
      put_scene(top, sprite, tracks);
    }
    record("high", "high");
    root.write("tests/t.json", R"({"target": "a", "at": [600]})");
    sceneplay(0, {"test", "--update"});
  }

  void put_scene(const std::string& top, const std::string& sprite, const std::string& tracks,
                 const std::string& token = "DONE") const {
    root.write(top + "scenes/a.json",
               fmt::format(R"({{"onEnd": ["{}"], "tracks": [{{"clip": "c" {}}} {},
                               {{"kind": "audio", "src": "hum.wav"}}]}})",
                           token, sprite, tracks));
  }
  void record(const std::string& quality, const std::string& of_clip) const {
    root.write("out/flipbook-pack.json",
               fmt::format(R"({{"version": 1, "quality": "{}", "clips": {{"clips/c": "{}"}}}})",
                           quality, of_clip));
  }
  void put_shown_frame(const std::string& png) const { root.write("out/clips/c/1.png", png); }
  std::string from_pack(int status) const { return sceneplay(status, {"test", "--pack", "out"}); }
};

}  // namespace

TEST_CASE_METHOD(Allowance, "a frame may be as far off as its own quality allows") {
  put_shown_frame(sloping_png(1, 2));
  from_pack(0);
  put_shown_frame(sloping_png(1, 3));
  CHECK_THAT(from_pack(1), has_text("frame 1 of clips/c has a PSNR of 38.6 dB"));
  record("high", "medium");
  from_pack(0);
  record("low", "exact");
  from_pack(1);
  record("low", "low");
  put_shown_frame(sloping_png(1, 0, 16));
  CHECK_THAT(from_pack(1), has_text("a tile at 22.1 dB"));
}

TEST_CASE("an effect that magnifies the loss passes") {
  const Allowance project(R"(, "scale": 3)", R"(, {"kind": "fx", "preset": "vignette"})");
  project.root.write("fx/vignette.frag",
                     "vec4 effect(vec2 p) { return vec4(fract(40.0 * source(p).rgb), 1.0); }");
  fs::copy(project.root / "fx", project.root / "out/fx");
  project.sceneplay(0, {"test", "--update"});
  project.put_shown_frame(sloping_png(1, 2));
  project.from_pack(0);
  project.put_shown_frame(sloping_png(0));
  project.from_pack(1);
}

TEST_CASE_METHOD(Allowance,
                 "a wrong frame or a lost text fails, with the baked frames or without") {
  if (GENERATE(false, true)) fs::remove_all(root / "clips");
  record("low", "low");
  put_shown_frame(sloping_png(1, 4));
  from_pack(0);
  put_scene("out/", "", "");
  from_pack(1);
  put_scene("out/", R"(, "offset": -500)", title);
  from_pack(1);
}

TEST_CASE_METHOD(Allowance, "a clip that was baked again since is judged by the golden") {
  root.write("clips/c/1.png", sloping_png(5));
  put_shown_frame(sloping_png(1, 3));
  from_pack(0);
  put_shown_frame(sloping_png(1, 6));
  CHECK_THAT(from_pack(1), has_text("its packed clips have a PSNR of 32."));
}

TEST_CASE_METHOD(Allowance, "lossy sound may drift, and events may not") {
  root.write("out/hum.wav", steady_wav(500, 15000));  // 0.8 dB down
  from_pack(0);
  record("exact", "exact");
  CHECK_THAT(from_pack(1), has_text("loudness.jsonl"));
  record("low", "low");
  root.write("out/hum.wav", steady_wav(500, 11585));  // 3 dB down
  CHECK_THAT(from_pack(1), has_text("loudness.jsonl"));
  put_scene("out/", "", title, "OTHER");
  CHECK_THAT(from_pack(1), has_text("trace.jsonl"));
}

TEST_CASE_METHOD(Allowance, "lossy sound may lack its treble") {
  const auto put_tones = [&](const std::string& file, double low, double high) {
    const std::string tones =
        fmt::format("aevalsrc={}*sin(2*PI*440*t)+{}*sin(2*PI*17000*t):s=48000:d=0.5", low, high);
    REQUIRE(run({{"ffmpeg", "-y", "-f", "lavfi", "-i", tones, file}, root.path()}).status == 0);
  };
  put_tones("hum.wav", 0.2, 0.4);
  sceneplay(0, {"test", "--update"});
  put_tones("out/hum.wav", 0.2, 0);
  from_pack(0);
  put_tones("out/hum.wav", 0.1, 0);
  from_pack(1);
}

TEST_CASE("a project passes from its own pack at every quality, which check finds nothing in") {
  const ProjectFolder project;
  const auto make = [&](std::vector<std::string> args) {
    const Outcome outcome = run({std::move(args), project.root.path()});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  };
  make({"ffmpeg", "-f", "lavfi", "-i", "mandelbrot=s=96x54:r=4", "-f", "lavfi", "-i",
        "aevalsrc=0.4*(random(0)-0.5)*lt(mod(t\\,0.6)\\,0.3)", "-t", "1", "-c:v", "ffv1", "-c:a",
        "pcm_s16le", "c.mkv"});
  make({program("sceneimport"), "c.mkv"});
  project.root.write("scenes/a.json", R"({"tracks": [{"clip": "c", "scale": 2.5},
    {"kind": "audio", "src": "clips/c/audio.flac"}, {"kind": "fx", "preset": "pixelate", "in": 500}]})");
  project.root.write("tests/t.json", R"({"target": "a", "at": [0, 750]})");
  project.sceneplay(0, {"test", "--update"});
  for (const char* quality : {"exact", "high", "medium", "low"}) {
    make({program("sceneimport"), "pack", "-o", "game.fbpack", "--quality", quality});
    project.sceneplay(0, {"test", "--pack", "game.fbpack"});
    project.sceneplay(0, {"check", "--strict", "game.fbpack"});
  }
  // The pack does differ, which is what the last run allowed for.
  project.sceneplay(0, {"render", "a", "--project", "game.fbpack", "-o", "packed.png"});
  CHECK_FALSE(std::ranges::equal(read_png(project.root / "packed.png").bytes(),
                                 read_png(project.root / "tests/golden/t/0.png").bytes()));
}

TEST_CASE_METHOD(Allowance, "testing from a pack needs one, and writes no goldens") {
  CHECK_THAT(sceneplay(2, {"test", "--pack", "out", "--update"}), has_text("--update cannot go"));
  CHECK_THAT(sceneplay(1, {"test", "--pack", "."}), has_text("this is not a pack"));
  CHECK_THAT(sceneplay(1, {"test", "--pack", "gone.fbpack"}), has_text("no such pack"));
}

}  // namespace flipbook::test
