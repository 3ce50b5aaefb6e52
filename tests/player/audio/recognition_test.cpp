// Which bytes of a file are sound, when its header is unfinished or it has none.
#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

std::string encoded(const std::string& source, const std::vector<std::string>& options) {
  std::vector<std::string> args{"-f", "lavfi", "-i", source};
  args.insert(args.end(), options.begin(), options.end());
  args.emplace_back("-");
  return run_ffmpeg(args);
}

std::string random_bytes(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string bytes(count, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

}  // namespace

TEST_CASE("a WAV whose header is unfinished plays whole") {
  const auto [riff_size, data_size] = GENERATE(table<std::int64_t, std::int64_t>({
      {0, 0},
      {8, 0},
      {36, 0},
      {40'036, 0},
      {0xFFFF'FFFF, 0},
      {0, 40'000},
      {0xFFFF'FFFF, 0xFFFF'FFFF},
      {0x7FFF'FFFF, 0x7FFF'FFFF},
      {0x7FFF'F024, 0x7FFF'F000},
      {8036, 8000},
  }));
  CAPTURE(riff_size, data_size);
  // It may open with silence, and stop in the middle of a sample.
  const auto signal = [](std::int64_t n) { return n < 3000 ? 0 : counter(n); };
  std::string wav = wav_text(signal, 10'000) + std::string(GENERATE(0, 3), '\1');
  const auto sound = sound_in(wav.replace(4, 4, le32(riff_size)).replace(40, 4, le32(data_size)));
  REQUIRE(sound->frames == 10'000);
  CHECK(largest_error(left_of(play_whole(sound)), signal) == 0);
}

TEST_CASE("every kind of unfinished WAV streams whole") {
  std::string wav;
  SECTION("RF64") {
    wav = encoded(sweep + "12", {"-rf64", "always", "-f", "wav"});
  }
  SECTION("24 bits, after other chunks") {
    wav = encoded(sweep + "12", {"-c:a", "pcm_s24le", "-f", "wav"});
    wav.replace(4, 4, le32(0)).replace(wav.find("data") + 4, 4, le32(0));
  }
  const auto sound = sound_in(wav);
  CHECK(sound->length() == 12s);
  const double t = (576'000 - 1) / 48'000.0;
  CHECK(play_whole(sound).back() == Approx(0.4 * std::sin(1500 * t + 70 * t * t)).margin(1e-4));
}

TEST_CASE("what follows the samples of a finished WAV is not played") {
  const std::int64_t frames = GENERATE(0, 1000);
  std::vector<std::string> endings{"LIST" + le32(9000) + random_bytes(9000),
                                   "ID3\4" + random_bytes(9000), "TAG" + std::string(125, 'a')};
  if (frames > 0) endings.insert(endings.end(), {random_bytes(2000), std::string(9000, '\0')});
  for (const std::string& ending : endings)
    CHECK(sound_in(wav_text(counter, frames) + ending)->frames == frames);
}

TEST_CASE("another format is refused and never played as an MP3") {
  const auto [options, name] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"-f", "adts"}, "AAC"},
      {{"-write_id3v2", "1", "-f", "adts"}, "AAC"},
      {{"-f", "au"}, "Sun AU"},
      {{"-f", "ac3"}, "AC-3"},
      {{"-c:a", "libmp3lame", "-f", "asf"}, "WMA"},
      {{"-c:a", "libmp3lame", "-f", "avi"}, "AVI"},
      {{"-c:a", "libmp3lame", "-ar", "44100", "-f", "flv"}, "Flash video"},
      {{"-c:a", "mp2", "-f", "mpeg"}, "MPEG video"},
      {{"-c:a", "flac", "-f", "ogg"}, "Ogg FLAC"},
      {{"-c:a", "libmp3lame", "-f", "mpegts"}, ""},
      {{"-c:a", "aac", "-f", "latm"}, ""},
      {{"-f", "voc"}, ""},
      {{"-f", "s16le"}, ""},
      {{"-f", "s16be"}, ""},
      {{"-f", "f32le"}, ""},
      {{"-f", "mulaw"}, ""},
  }));
  CAPTURE(options);
  const auto sound = load_bytes(encoded(sweep + "2", options));
  REQUIRE_FALSE(sound);
  CHECK(sound.error().file == "a.mp3");
  CHECK_THAT(sound.error().message, has_text("this is " + name));
  CHECK_THAT(sound.error().message, has_text("not a WAV, FLAC"));
}

TEST_CASE("neither noise nor a plain tone passes for an MP3") {
  for (unsigned seed = 0; seed < 20; ++seed) CHECK_FALSE(load_bytes(random_bytes(70'000, seed)));
  for (int hertz = 100; hertz <= 4000; hertz += 100) {
    for (const double level : {20, 700, 3000, 30'000}) {
      CAPTURE(hertz, level);
      const Signal tone = sine(hertz, 48'000);
      std::string second;
      for (int n = 0; n < 480; ++n) second += le32(std::lround(level * tone(n))).substr(0, 2);
      while (second.size() < 96'000) second += second;
      CHECK_FALSE(load_bytes(second));
    }
  }
}

TEST_CASE("an MP3 plays however small or untidy it is") {
  const auto [rate, bits] = GENERATE(
      table<std::string, std::string>({{"8000", "8k"}, {"22050", "64k"}, {"44100", "320k"}}));
  const int ms = GENERATE(10, 2000);
  CAPTURE(rate, ms);
  const TempDir dir;
  run_ffmpeg({"-f", "lavfi", "-i", sweep + std::to_string(ms) + "ms", "-ar", rate, "-b:a", bits,
              "-id3v2_version", "0", dir / "a.mp3"});
  const std::string mp3 = read_text(dir / "a.mp3");
  const auto ms_of = [](const std::string& file) { return to_ms(sound_in(file)->length()); };
  CHECK(ms_of(mp3) == Approx(ms).margin(1));
  CHECK(ms_of(mp3 + "TAG" + std::string(125, ' ')) == Approx(ms).margin(1));
  CHECK(ms_of(std::string(3000, '\0') + mp3) == Approx(ms).margin(1));
  if (ms == 10) return;
  CHECK(ms_of(mp3 + random_bytes(500)) == Approx(ms).margin(1));
  CHECK(ms_of(random_bytes(5000) + mp3) == Approx(ms).margin(250));
  CHECK(ms_of(mp3.substr(mp3.size() / 4 + 1, mp3.size() / 2)) == Approx(ms / 2).margin(250));
}

}  // namespace flipbook::test
