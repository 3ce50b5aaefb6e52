// Video export. What it writes is read back by ffprobe, ffmpeg and sceneimport.
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include "tests/support/display.hpp"
#include "tests/support/folder.hpp"
#include "tools/render/export/video_writer.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

struct Exported : ProjectFolder {
  // One second of a picture that moves, with a beep from 400 ms on.
  Exported() {
    root.write("dusk.png", read_text(source_dir() / "tests/golden/art/dusk.png"));
    tool(
        {"ffmpeg", "-f", "lavfi", "-i", "aevalsrc=0.5*cos(2*PI*1000*t):s=48000:d=0.3", "beep.wav"});
    root.write("scenes/a.json", R"({"duration": 1000, "width": 160, "height": 90, "tracks": [
        {"image": "dusk.png", "keyframes": [{"t": 0, "scale": 1, "x": 80}, {"t": 1000, "scale": 3, "x": 20}]},
        {"kind": "audio", "src": "beep.wav", "at": 400}]})");
  }

  std::string tool(const std::vector<std::string>& args) const {
    const Outcome outcome = run({args, root.path()});
    CAPTURE(args, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  std::string probe(const std::string& file, const std::string& entries) const {
    return tool({"ffprobe", "-count_packets", "-show_entries", entries, "-of", "csv=p=0", file});
  }

  // Every frame's RGBA, one after another.
  std::string pixels(const std::string& input, std::vector<std::string> args = {}) const {
    args.insert(args.begin(), "ffmpeg");
    args.insert(args.end(), {"-i", input, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt",
                             "rgba", "-"});
    return tool(args);
  }

  std::vector<float> left_channel(const std::string& file) const {
    const std::string bytes =
        tool({"ffmpeg", "-i", file, "-af", "pan=mono|c0=c0", "-ar", "48000", "-f", "f32le", "-"});
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::memcpy(samples.data(), bytes.data(), bytes.size());
    return samples;
  }

  // Three frames of one colour.
  void put_flat_scene(int width, int height, const std::string& color) const {
    root.write("scenes/a.json",
               fmt::format(R"({{"duration": 100, "width": {}, "height": {}, "bg": "{}"}})", width,
                           height, color));
  }
};

// Of the colours of the worst frame, in dB.
double lowest_psnr(const std::string& a, const std::string& b, std::size_t frame_bytes) {
  REQUIRE(a.size() == b.size());
  double worst = 0;
  for (std::size_t frame = 0; frame < a.size(); frame += frame_bytes) {
    double sum = 0;
    for (std::size_t i = frame; i < frame + frame_bytes; ++i) {
      const int off = std::uint8_t(a[i]) - std::uint8_t(b[i]);
      sum += off * off;
    }
    worst = std::max(worst, sum / (0.75 * double(frame_bytes)));
  }
  return 10 * std::log10(255 * 255 / worst);
}

// How far the pixels stray from one colour, in any channel.
int farthest_from(const std::string& pixels, std::array<int, 4> rgba) {
  REQUIRE_FALSE(pixels.empty());
  int farthest = 0;
  for (std::size_t i = 0; i < pixels.size(); ++i)
    farthest = std::max(farthest, std::abs(std::uint8_t(pixels[i]) - rgba[i % 4]));
  return farthest;
}

}  // namespace

TEST_CASE_METHOD(Exported, "a video, baked again, has the rendered frames and its sound in place") {
  const std::string video = GENERATE("v.mp4", "v.webm");
  CAPTURE(video);
  sceneplay(0, {"render", "a", "-o", "frames/"});
  CHECK(sceneplay(0, {"render", "a", "-o", video}).empty());
  tool({program("sceneimport"), video, "--scale", "1"});

  constexpr std::size_t frame = 160 * 90 * 4;
  const std::string rendered = pixels("frames/%06d.png"), baked = pixels("clips/v/%06d.png");
  REQUIRE(baked.size() == 30 * frame);
  CHECK(lowest_psnr(rendered, baked, frame) > 33);
  // One frame out of step would not pass for codec error.
  CHECK(lowest_psnr(rendered.substr(frame), baked.substr(0, 29 * frame), frame) < 30);

  const std::vector<float> sound = left_channel("clips/v/audio.flac");
  REQUIRE(sound.size() == 48'000);
  const auto onset =
      std::ranges::find_if(sound, [](float sample) { return std::abs(sample) > 0.25; });
  CHECK(double(onset - sound.begin()) / 48 == Approx(400).margin(1));
  CHECK(*std::max_element(&sound[24'000], &sound[28'800]) == Approx(0.5).margin(0.03));
}

TEST_CASE_METHOD(Exported, "an mp4 is what browsers play") {
  sceneplay(0, {"render", "a", "-o", "v.mp4", "--fps", "29.97"});
  CHECK(probe("v.mp4",
              "stream=codec_name,profile,pix_fmt,color_range,color_space,color_transfer,color_"
              "primaries") == "h264,High,yuv420p,tv,bt709,bt709,bt709\naac,LC\n");
  CHECK(probe("v.mp4", "stream=avg_frame_rate,nb_read_packets").starts_with("30000/1001,30\n"));
  const std::string file = read_text(root / "v.mp4");
  CHECK(file.find("moov") < file.find("mdat"));
}

TEST_CASE_METHOD(Exported, "odd sizes work, and colours come back as they were") {
  const auto [width, height] = GENERATE(table<int, int>({{33, 17}, {1, 1}}));
  put_flat_scene(width, height, "#20c040");  // a wrong matrix would move this green by over 15
  for (const std::string video : {"v.mp4", "v.webm", "v.gif"}) {
    CAPTURE(video, width);
    sceneplay(0, {"render", "a", "-o", video});
    const int padding = video == "v.mp4" ? 1 : 0;
    const std::string frames = pixels(video, {"-sws_flags", "accurate_rnd+full_chroma_int"});
    CHECK(std::ssize(frames) == 3 * 4 * (width + padding) * (height + padding));
    CHECK(farthest_from(frames, {0x20, 0xc0, 0x40, 255}) <= (video == "v.gif" ? 0 : 4));
  }
}

TEST_CASE_METHOD(Exported, "a WebM has alpha where the scene has it") {
  sceneplay(0, {"render", "a", "-o", "opaque.webm", "--until", "3f"});
  CHECK(probe("opaque.webm", "stream_tags=alpha_mode").find('1') == std::string::npos);

  // Only the last frame is translucent.
  root.write(
      "scenes/a.json",
      R"({"duration": 100, "bg": "#ff804080", "tracks": [{"image": "dusk.png", "out": 50}]})");
  constexpr std::size_t frame = 96 * 54 * 4;
  sceneplay(0, {"render", "a", "-o", "v.webm"});
  const std::string frames = pixels("v.webm", {"-c:v", "libvpx-vp9"});
  REQUIRE(frames.size() == 3 * frame);
  CHECK(std::uint8_t(frames[3]) == 255);
  CHECK(farthest_from(frames.substr(2 * frame), {255, 128, 64, 128}) <= 6);

  for (const std::string video : {"v.mp4", "v.gif"}) {
    sceneplay(0, {"render", "a", "-o", video});
    CHECK(farthest_from(pixels(video).substr(2 * frame), {128, 64, 32, 255}) <= 6);
  }
}

TEST_CASE_METHOD(Exported, "a GIF has every frame, and lasts as long as the scene") {
  sceneplay(0, {"render", "a", "-o", "frames/"});
  sceneplay(0, {"render", "a", "-o", "v.gif"});
  CHECK(lowest_psnr(pixels("frames/%06d.png"), pixels("v.gif"), 160 * 90 * 4) > 35);
  CHECK(std::stod(probe("v.gif", "format=duration")) == Approx(1).margin(0.011));
  CHECK_THAT(read_text(root / "v.gif"), has_text("NETSCAPE2.0"));  // it loops

  CHECK_THAT(sceneplay(0, {"render", "a", "-o", "v.gif", "--fps", "60"}),
             has_text("50 frames a second"));
  CHECK(probe("v.gif", "stream=nb_read_packets") == "50\n");
}

TEST_CASE_METHOD(Exported, "an export that fails or is interrupted leaves the old file") {
  root.write("out/v.mp4", "old");
  const auto entries = [&] { return std::distance(fs::directory_iterator(root / "out"), {}); };
  SECTION("a damaged frame") {
    put_numbered_clip([&](auto& path, auto content) { root.write(path, content); }, "c", 5, {16, 8},
                      R"("fps": 10, "stream": true)");
    root.write("clips/c/000004.png", "damaged");
    CHECK_THAT(sceneplay(1, {"render", "c", "-o", "out/v.mp4"}), has_text("000004.png"));
  }
  SECTION("Ctrl-C") {
    Process render({{program("sceneplay"), "render", "a", "-o", "out/v.mp4", "--until", "3600s"},
                    root.path()});
    REQUIRE(eventually([&] { return entries() > 1; }));
    render.interrupt();
    CHECK(render.wait().status == interrupted_status);
  }
  CHECK(read_text(root / "out/v.mp4") == "old");
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(Exported, "the output's name is only a name") {
  const std::string name = on_windows ? "100%d é.MP4" : "pipe:1 100%d é.MP4";
  sceneplay(0, {"render", "a", "-o", name, "--until", "2f"});
  CHECK(probe("./" + name, "stream=codec_name") == "h264\naac\n");
}

TEST_CASE("an encoder that this FFmpeg lacks is named") {
  using namespace core::importer;
  const TempDir folder;
  VideoSettings settings{*video_format_for(".mp4"), {16, 16}, {30, 1}};
  settings.format.picture_encoders.insert(settings.format.picture_encoders.begin(), {"libabsent"});
  REQUIRE_OK(VideoWriter::open(settings, folder / "a.mp4"));

  settings.format.sound_encoders = {{"libabsent"}, {"libmissing"}};
  const auto writer = VideoWriter::open(settings, folder / "b.mp4");
  REQUIRE_FALSE(writer);
  CHECK(writer.error().message ==
        "this FFmpeg was built without the libabsent or libmissing encoder");
  CHECK_FALSE(fs::exists(folder / "b.mp4"));
}

}  // namespace flipbook::test
