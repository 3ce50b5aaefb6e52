// Sound keeps step with the pictures, and none of it is lost without a word.
#include <cmath>
#include <complex>
#include <numbers>

#include <fmt/core.h>

#include "importer/video/downmix.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

// Sample n has the value n + 1, at 8 kHz.
constexpr const char* ramp = "-f lavfi -i aevalsrc=(n+1)/32768:s=8000:d=2";

std::vector<std::int16_t> ramp_between(int silence, int first, int count) {
  std::vector<std::int16_t> samples(silence);
  for (int i = 0; i < count; ++i) samples.push_back(static_cast<std::int16_t>(first + i + 1));
  return samples;
}

// An ffmpeg input: one expression for each channel, with | between them.
std::string signal_of(const std::string& channels, const std::string& options) {
  return fmt::format(" -f lavfi -i aevalsrc='{}':{} ", channels, options);
}

std::string sine_of(double level, int hertz) {
  return fmt::format("{}*sin(2*PI*{}*t)", level, hertz);
}

// A clip's sound, as its header says that it is.
class Heard {
 public:
  Heard(const Studio& studio, const std::string& id)
      : samples(studio.samples("clips/" + id + "/audio.flac")) {
    const std::string flac = read_text(studio / ("clips/" + id + "/audio.flac"));
    const auto byte = [&](int at) { return static_cast<std::uint8_t>(flac.at(at)); };
    rate = byte(18) << 12 | byte(19) << 4 | byte(20) >> 4;
    channels = (byte(20) >> 1 & 7) + 1;
  }

  // The amplitude of a tone between two times in seconds, with 1 for full scale.
  double level(int hertz, double from, double to, int channel = 0) const {
    std::complex<double> sum;
    const int first = static_cast<int>(from * rate);
    const int count = static_cast<int>(std::lround((to - from) * rate));
    for (int i = first; i < first + count; ++i) {
      sum += std::polar(1.0, 2 * std::numbers::pi * hertz * i / rate) *
             static_cast<double>(samples.at(i * channels + channel));
    }
    return 2 * std::abs(sum) / count / 32768;
  }

  // When the loudest sample between two times comes.
  double click(double from, double to) const {
    const auto at = [&](double time) {
      return samples.begin() + static_cast<int>(time * rate) * channels;
    };
    return static_cast<double>(std::max_element(at(from), at(to)) - samples.begin()) / channels /
           rate;
  }

  std::vector<std::int16_t> samples;
  int rate = 0;
  int channels = 0;
};

}  // namespace

TEST_CASE("sound is cut on the sample") {
  const std::string file = GENERATE("v.mov", "v.mkv");
  const Studio studio;
  studio.ffmpeg(numbered("25", 50) + " " + ramp + " -c:a pcm_s16le " + file);
  studio.must(file + " --from 0.52s --count 10");
  CHECK((studio.samples("clips/v/audio.flac") == ramp_between(0, 4160, 3200)));
  studio.must(file + " --id mute --no-audio");
  CHECK_FALSE(studio.clip("mute").audio);
  CHECK_FALSE(fs::exists(studio / "clips/mute/audio.flac"));
}

TEST_CASE("sound that starts before or after the picture stays in step") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 25) + " -itsoffset 0.4 " + ramp + " -c:a pcm_s16le late.mkv");
  studio.ffmpeg("-itsoffset 1.2 " + numbered("25", 25) + " " + ramp +
                " -fps_mode passthrough -c:a pcm_s16le early.mkv");
  studio.must("late.mkv early.mkv");
  CHECK((studio.samples("clips/late/audio.flac") == ramp_between(3200, 0, 4800)));
  auto padded = ramp_between(0, 9600, 6400);
  padded.resize(8000);
  CHECK((studio.samples("clips/early/audio.flac") == padded));
}

TEST_CASE("an encoder's delay does not move the sound") {
  const std::string codec = GENERATE("aac", "libopus");
  const Studio studio;
  studio.ffmpeg(numbered("25", 25) +
                " -f lavfi -i aevalsrc='0.9*eq(n,24000)':s=48000:d=1 -b:a 192k -c:a " + codec +
                " v.mp4");
  studio.must("v.mp4 --from 200ms");
  const auto samples = studio.samples("clips/v/audio.flac");
  CHECK(samples.size() == 38400);
  CHECK(std::ranges::max_element(samples) - samples.begin() == 14400);
}

TEST_CASE("surround sound becomes stereo and keeps its centre channel") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 5) +
                " -f lavfi -i aevalsrc=0|0|0.5|0|0|0:c=5.1:s=8000:d=1 -c:a flac v.mkv");
  studio.must("v.mkv");
  const auto samples = studio.samples("clips/v/audio.flac");
  REQUIRE(samples.size() == 2 * 1600);
  CHECK(samples[100] == samples[101]);
  CHECK(samples[100] > 4000);
}

TEST_CASE("the usual layouts fold down as in ffmpeg") {
  const auto [layout, count] =
      GENERATE(table<std::string, int>({{"quad", 4}, {"5.1", 6}, {"6.1", 7}, {"7.1", 8}}));
  INFO(layout);
  const Studio studio;
  std::string tones = sine_of(0.9, 200);
  for (int i = 1; i < count; ++i) tones += "|" + sine_of(0.9, 200 + 130 * i);
  studio.ffmpeg(numbered("10", 2) + signal_of(tones, "s=8000:d=0.2:c=" + layout) +
                "-c:a flac v.mkv");
  studio.must("v.mkv");
  studio.ffmpeg("-i v.mkv -ac 2 theirs.wav");
  const auto ours = studio.samples("clips/v/audio.flac");
  const auto near = [](int a, int b) { return std::abs(a - b) <= 1; };
  CHECK(std::ranges::equal(ours, studio.samples("theirs.wav"), near));
}

TEST_CASE("every channel of unknown place is heard") {
  const int count = GENERATE(3, 6, 10, 16, 63);
  INFO(count);
  const Studio studio;
  // Each has a tenth of a second to itself.
  std::vector<std::int16_t> turns(800 * count * count);
  for (int i = 0; i < 800 * count; ++i) turns[i * count + i / 800] = i % 8 < 4 ? 8000 : -8000;
  studio.write("raw", {reinterpret_cast<const char*>(turns.data()), 2 * turns.size()});
  studio.ffmpeg(
      numbered("10", count) +
      fmt::format(" -f s16le -ar 8000 -ac {} -guess_layout_max 0 -i raw -c:a copy v.mkv", count));
  CHECK(studio.must("v.mkv").err.empty());
  const Heard heard(studio, "v");
  REQUIRE(heard.channels == 2);
  for (int i = 0; i < count; ++i) {
    const double from = i * 0.1;
    CHECK(heard.level(1000, from, from + 0.08) + heard.level(1000, from, from + 0.08, 1) > 0.08);
  }
}

TEST_CASE("the one channel that has sound is heard whatever its place") {
  const auto [layout, channels, left, right] =
      GENERATE(table<std::string, std::string, bool, bool>({
          {"5.1", "0|0|0|S|0|0", true, true},
          {"FL+FR+TFL+TFR", "0|0|0|S", false, true},
          {"FL+FC+BR", "S|0|0", true, false},
          {"BL+BR", "0|S", false, true},
          {"FC+LFE", "0|S", true, true},
      }));
  INFO(layout);
  const Studio studio;
  std::string expressions = channels;
  expressions.replace(expressions.find('S'), 1, sine_of(0.5, 100));
  studio.ffmpeg(numbered("10", 2) + signal_of(expressions, "s=8000:d=0.2:c=" + layout) +
                "-c:a pcm_s16le v.mov");
  CHECK(studio.must("v.mov").err.empty());
  const Heard heard(studio, "v");
  CHECK((heard.level(100, 0, 0.2, 0) > 0.1) == left);
  CHECK((heard.level(100, 0, 0.2, 1) > 0.1) == right);
}

TEST_CASE("ambisonics folds down to two microphones that face left and right") {
  AVChannelLayout layout{};
  layout.order = AV_CHANNEL_ORDER_AMBISONIC;
  layout.nb_channels = 4;
  CHECK(importer::plan_downmix(layout, 2, false).gains ==
        std::vector<double>{0.5, 0.5, 0, 0, 0.5, -0.5, 0, 0});
  CHECK(importer::plan_downmix(layout, 2, true).gains[2] > 0);
}

TEST_CASE("streams of any rate and layout and start are mixed at their own level") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 10) + signal_of(sine_of(0.3, 300), "s=8000:d=1") + "-itsoffset 0.5" +
                signal_of(sine_of(0.2, 500) + "|" + sine_of(0.4, 700), "s=22050:d=1") +
                "-map 0 -map 1 -map 2 -c:a flac -metadata:s:a:1 title=Mic -metadata:s:a:1 "
                "language=ger v.mkv");
  CHECK_THAT(studio.must("v.mkv --id one").err,
             has_text("left out 1 (\"Mic\", de, stereo)") && has_text("--audio-stream 0,1"));
  CHECK(Heard(studio, "one").channels == 1);
  CHECK(studio.must("v.mkv --id two --audio-stream 1").err.empty());

  const double estimate = field(studio.report("v.mkv --audio-stream 0,1 --estimate"), "diskBytes");
  CHECK(estimate ==
        Approx(field(studio.report("v.mkv --audio-stream 0,1"), "diskBytes")).epsilon(0.05));
  const Heard heard(studio, "v");
  CHECK(heard.rate == 22050);
  CHECK(heard.level(300, 0.1, 0.9, 0) == Approx(0.3).margin(0.005));
  CHECK(heard.level(300, 0.1, 0.9, 1) == Approx(0.3).margin(0.005));
  CHECK(heard.level(500, 0.5, 1, 0) == Approx(0.2).margin(0.005));
  CHECK(heard.level(700, 0.5, 1, 1) == Approx(0.4).margin(0.005));
  CHECK(heard.level(700, 0.5, 1, 0) < 0.005);
  CHECK(heard.level(700, 0, 0.5, 1) < 0.005);
  CHECK(studio.sceneimport("v.mkv --id three --audio-stream 0,2").status == 2);
}

TEST_CASE("a mix that would clip is turned down just enough") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + signal_of(sine_of(0.8, 250), "s=8000:d=1") +
                "-map 0 -map 1 -map 1 -c:a flac v.mkv");
  studio.must("v.mkv --audio-stream 0,1");
  const Heard heard(studio, "v");
  CHECK(heard.level(250, 0, 0.5) == Approx(0.99).margin(0.001));
  CHECK(heard.level(750, 0, 0.5) < 0.001);
}

TEST_CASE("a left and a right stream mix to stereo") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + signal_of(sine_of(0.5, 300), "s=8000:d=1:c=FL") +
                signal_of(sine_of(0.5, 500), "s=8000:d=1:c=FR") +
                "-map 0 -map 1 -map 2 -c:a pcm_s16le v.mov");
  studio.must("v.mov --audio-stream 0,1");
  const Heard heard(studio, "v");
  CHECK(heard.level(300, 0, 0.5, 0) == Approx(0.5).margin(0.001));
  CHECK(heard.level(500, 0, 0.5, 1) == Approx(0.5).margin(0.001));
  CHECK(heard.level(500, 0, 0.5, 0) < 0.001);
}

TEST_CASE("sound runs on unbroken after its rate and layout change") {
  const auto [before, after] = GENERATE(table<std::string, std::string>(
      {{"-ar 48000 -ac 2", "-ar 32000 -ac 2"}, {"-ar 16000 -ac 1", "-ar 48000 -ac 6"}}));
  INFO(after);
  const Studio studio;
  const std::string part = numbered("25", 25) + signal_of(sine_of(0.5, 500), "s=48000:d=1") +
                           "-c:v libx264 -c:a aac -b:a 48k ";
  studio.ffmpeg(part + before + " a.ts");
  studio.ffmpeg(part + after + " b.ts");
  studio.write("v.ts", read_text(studio / "a.ts") + read_text(studio / "b.ts"));
  CHECK(studio.must("v.ts").err.empty());
  const Heard heard(studio, "v");
  const double level = heard.level(500, 1.2, 1.9);
  CHECK(level > 0.1);
  for (int i = 57; i < 97; ++i) {
    CHECK(heard.level(500, i * 0.02, (i + 1) * 0.02) == Approx(level).epsilon(0.15));
  }
}

TEST_CASE("sound keeps its place against the picture across joins") {
  const std::string offset = GENERATE("0", "600");
  const Studio studio;
  // The first part's sound stops early, and the second's starts late.
  const std::string output = "-c:v libx264 -c:a mp2 -b:a 192k ";
  studio.ffmpeg(numbered("25", 25) + signal_of("0", "s=48000:d=0.6") + output + "a.ts");
  studio.ffmpeg(numbered("25", 25) + " -itsoffset 0.2" +
                signal_of("0.9*eq(n,14400)", "s=48000:d=0.9") + output + "-output_ts_offset " +
                offset + " b.ts");
  const std::string second = read_text(studio / "b.ts");
  studio.write("v.ts", read_text(studio / "a.ts") + second + second);
  CHECK(studio.must("v.ts").err.empty());
  CHECK(studio.clip("v").frames.size() == 75);
  const Heard heard(studio, "v");
  CHECK(heard.click(0, 2) == Approx(1.5).margin(0.002));
  CHECK(heard.click(2, 3) == Approx(2.5).margin(0.002));
}

TEST_CASE("sound that cannot be decoded is a warning that says where") {
  const Studio studio;
  // Packets of 100 ms, of which some get their first bytes spoilt.
  const auto spoil = [&](const std::string& packets, const std::string& file) {
    studio.ffmpeg(numbered("10", 40) + signal_of(sine_of(0.5, 500), "s=8000:d=4") +
                  "-c:a flac -frame_size 800 -bsf:a noise=amount='" + packets + "' " + file);
  };
  spoil("between(n\\,10\\,14)+eq(n\\,30)", "v.mkv");
  CHECK_THAT(studio.must("v.mkv").err,
             has_text("could not be decoded from 1s to 1.5s, from 3s to 3.1s\n"));
  CHECK(Heard(studio, "v").level(500, 1.5, 3) == Approx(0.5).margin(0.001));
  CHECK_THAT(studio.must("v.mkv --id cut --from 1.2s --to 2s").err,
             has_text("from 1.2s to 1.5s\n"));
  CHECK(studio.must("v.mkv --id clear --from 1.5s --to 3s").err.empty());
  spoil("1", "all.mkv");
  CHECK_THAT(studio.must("all.mkv").err, has_text("could not be decoded from 0s to 4s"));
}

TEST_CASE("sound that is lost with a damaged part of its container is a warning too") {
  const std::string output =
      GENERATE("-c:a pcm_s16le -cluster_time_limit 500 v.mkv",
               "-c:a libvorbis -page_duration 200000 v.ogv", "-c:a aac v.ts");
  INFO(output);
  const Studio studio;
  const std::string file = output.substr(output.rfind(' ') + 1);
  studio.ffmpeg(numbered("10", 60) + " -f lavfi -i anoisesrc=d=6:r=16000:seed=1 " + output);
  std::string bytes = read_text(studio / file);
  const std::size_t cell = 188;
  std::fill_n(bytes.begin() + bytes.size() / 2 / cell * cell, bytes.size() / 8 / cell * cell, '\0');
  studio.write(file, bytes);
  const std::string warnings = studio.must(file).err;
  const std::string lead_in = "could not be decoded from ";
  REQUIRE_THAT(warnings, has_text(lead_in));
  const double from = std::stod(warnings.substr(warnings.find(lead_in) + lead_in.size()));
  CHECK(from == Approx(2.7).margin(0.7));
  CHECK(Heard(studio, "v").level(500, from + 0.1, from + 0.3) == 0);
}

TEST_CASE("a gap in the sound and an early end are silence but not damage") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 30) + signal_of(sine_of(0.5, 500), "s=8000:d=2:n=800") +
                "-af aselect='not(between(t,0.45,0.95))' -c:a pcm_s16le v.mkv");
  CHECK(studio.must("v.mkv").err.empty());
  const Heard heard(studio, "v");
  CHECK(heard.level(500, 0.5, 1) == 0);
  CHECK(heard.level(500, 1, 2) == Approx(0.5).margin(0.001));
  CHECK(heard.level(500, 2, 3) == 0);
}

}  // namespace flipbook::test
