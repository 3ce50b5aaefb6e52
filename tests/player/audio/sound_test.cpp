#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

// ADPCM decoders round differently, which makes their levels wander apart but not their slopes.
Samples slopes_of(Samples stereo) {
  for (std::size_t i = stereo.size() - 1; i >= 2; --i) stereo[i] -= stereo[i - 2];
  return stereo;
}

}  // namespace

TEST_CASE("a long file of each format streams whole and seeks to the sample") {
  const auto [name, option, value] =
      GENERATE(table<std::string, std::string, std::string>({{"a.wav", "-c:a", "pcm_s24le"},
                                                             {"a.flac", "-compression_level", "0"},
                                                             {"a.ogg", "-c:a", "libvorbis"},
                                                             {"a.opus", "-compression_level", "0"},
                                                             {"a.mp3", "-q:a", "6"}}));
  CAPTURE(name);
  const TempDir dir;
  run_ffmpeg({"-f", "lavfi", "-i", sweep + "12", option, value, dir / name});
  const auto sound = load_file(dir / name);
  CHECK(sound->streams());
  CHECK(sound->length() == 12s);
  const Samples whole = play_whole(sound);
  CHECK(likeness(whole, decoded_by_ffmpeg(dir / name, 48'000)) > 0.9999);

  Mixer mixer;
  mixer.start({.voice = 1}, sound);
  const Samples left = left_of(whole);
  for (const std::int64_t at : {16'384 * 30 - 100, 16'384 * 9 - 400, 16'384 * 20, 570'000}) {
    CAPTURE(at);
    CHECK(largest_error(
              mix_left(mixer, at, 4000), [&](std::int64_t n) { return left[at + n]; }, 240) < 1e-5);
  }
}

TEST_CASE("files that do not state their length play whole") {
  const TempDir dir;
  SECTION("a variable-rate MP3 with no Xing header") {
    run_ffmpeg({"-f", "lavfi", "-i", "aevalsrc='if(lt(t,0.2),random(0)-0.5,0)':d=3", "-q:a", "2",
                "-write_xing", "0", "-f", "mp3", dir / "a"});
  }
  SECTION("a FLAC written to a pipe") {
    dir.write("a", run_ffmpeg({"-f", "lavfi", "-i", sweep + "3", "-f", "flac", "-"}));
  }
  SECTION("a WAV written to a pipe") {
    dir.write("a", run_ffmpeg({"-f", "lavfi", "-i", sweep + "3", "-f", "wav", "-"}));
  }
  CHECK(to_ms(load_file(dir / "a")->length()) == Approx(3030).margin(30));
}

TEST_CASE("mono plays at full level on both sides") {
  const Samples stereo = play_whole(sound_of(steady(1), 100));
  CHECK(largest_error(stereo, steady(1)) == 0);
}

TEST_CASE("surround channels fold down to their own side") {
  const std::string name = GENERATE("a.wav", "a.flac", "a.ogg", "a.opus");
  CAPTURE(name);
  const TempDir dir;
  const std::string tones =
      "sin(900*t)/2|sin(1400*t)/2|sin(2000*t)/2|sin(300*t)/2|sin(2700*t)/2|sin(3500*t)/2";
  run_ffmpeg({"-f", "lavfi", "-i", "aevalsrc=" + tones + ":c=5.1:s=48000:d=0.5", dir / name});
  CHECK(likeness(play_whole(load_file(dir / name)), decoded_by_ffmpeg(dir / name, 48'000)) > 0.999);
}

TEST_CASE("samples that are not numbers are silence") {
  CHECK(play_whole(sound_of(steady(GENERATE(NAN, INFINITY)), 100))[50] == 0);
}

TEST_CASE("a file that cannot be played is named with the reason") {
  const auto files = std::make_shared<MemoryFiles>();
  const auto error_of = [&](const std::string& path) {
    const auto sound = load_sound(files, path);
    REQUIRE_FALSE(sound);
    CHECK(sound.error().file == path);
    return sound.error().message;
  };
  error_of("missing.wav");
  files->put("empty.wav", "");
  CHECK_THAT(error_of("empty.wav"), has_text("empty"));
  files->put("text.mp3", "version https://git-lfs.github.com/spec/v1\n");
  CHECK_THAT(error_of("text.mp3"), has_text("not a WAV, FLAC"));
  files->put("slow.wav", wav_of(steady(0), 10, 2));
  CHECK_THAT(error_of("slow.wav"), has_text("2 Hz"));
  const TempDir dir;
  run_ffmpeg({"-f", "lavfi", "-i", sweep + "1", dir / "a.flac", dir / "a.m4a"});
  const std::string flac = read_text(dir / "a.flac");
  files->put("half.flac", flac.substr(0, flac.size() / 2));
  CHECK_THAT(error_of("half.flac"), has_text("cut short"));
  files->put("a.m4a", read_text(dir / "a.m4a"));
  CHECK_THAT(error_of("a.m4a"), has_text("not a WAV, FLAC"));
}

TEST_CASE("a damaged file is refused by name or plays numbers") {
  const std::string name = GENERATE("a.wav", "a.flac", "a.ogg", "a.opus", "a.mp3");
  const TempDir dir;
  run_ffmpeg({"-f", "lavfi", "-i", sweep + "0.2", "-fflags", "+bitexact", dir / name});
  const std::string whole = read_text(dir / name);
  const auto files = std::make_shared<MemoryFiles>();
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::string damaged =
        whole.substr(0, round % 2 == 0 ? whole.size() : 1 + random() % whole.size());
    const std::size_t reach = std::min<std::size_t>(damaged.size(), round % 4 < 2 ? 64 : 1 << 20);
    damaged[random() % reach] = static_cast<char>(random());
    files->put(name, damaged);
    const auto sound = load_sound(files, name);
    CHECK((sound ? std::ranges::all_of((*sound)->held, [](float x) { return std::isfinite(x); })
                 : sound.error().file == name));
  }
}

TEST_CASE("a streamed loop is exact across its seam") {
  Mixer mixer;
  mixer.start({1, {}, {}, {.trim_start = 9s, .length = 1500ms, .loop = true}},
              sound_of(counter, 600'000));
  CHECK(largest_error(mix_left(mixer, 0, 200'000),
                      [](std::int64_t n) { return counter(432'000 + n % 72'000); }) == 0);
}

TEST_CASE("a file that vanishes while it streams gives silence and one warning") {
  const auto files = std::make_shared<MemoryFiles>();
  Executor executor{1};
  AudioOutput output(executor, AudioOutput::Mode::offline);
  output.send(StartSound{{.voice = 1}, sound_of(steady(1), 600'000, 48'000, files)});
  Samples stereo(2 * 96'000);
  output.pull(stereo);
  CHECK(stereo.back() == 1);
  files->remove("a.wav");
  output.pull(stereo);
  CHECK(stereo.back() == 0);
  CHECK(output.take_warning().value_or(Error{}).file == "a.wav");
  CHECK_FALSE(output.take_warning());
}

TEST_CASE("every real sound file plays whole") {
  if (!media_dir()) SKIP_TEST("no shared media");
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*media_dir() / "audio")) {
    CAPTURE(entry.path());
    const auto sound = load_file(entry.path());
    const Samples ours = play_whole(sound);
    Samples reference = decoded_by_ffmpeg(entry.path(), sound->rate);
    // FFmpeg misses this file's gapless header, so it keeps the encoder's delay.
    if (entry.path().filename() == "cover_art_id3.mp3") {
      reference.erase(reference.begin(), reference.begin() + 2L * 1105);
    }
    // Decoders differ in the padding that they keep from the last packet.
    CHECK(std::abs(std::ssize(ours) - std::ssize(reference)) / 2 <= 1152);
    CHECK(likeness(slopes_of(ours), slopes_of(reference)) > 0.98);
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace flipbook::test
