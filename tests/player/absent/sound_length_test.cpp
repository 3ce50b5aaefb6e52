#include "player/absent/sound_length.hpp"

#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

SoundLength length_in(std::string_view content) {
  MemoryFiles files;
  files.put("sound", content);
  FileCursor file(files, "sound", std::ssize(content));
  return stated_length(file);
}

// 1.3 s long.
std::string tone(const std::string& name, int rate, std::vector<std::string> options) {
  const TempDir folder;
  options.insert(options.begin(), {"-f", "lavfi", "-i", "sine=d=1.3:r=" + std::to_string(rate)});
  options.push_back(folder / name);
  run_ffmpeg(options);
  return read_text(folder / name);
}

}  // namespace

TEST_CASE("a sound's length is read from its headers") {
  const auto [name, codec, rate] =
      GENERATE(table<std::string, std::string, int>({{"a.wav", "pcm_s16le", 44'100},
                                                     {"a.wav", "pcm_f32le", 96'000},
                                                     {"a.w64", "pcm_s24le", 44'100},
                                                     {"a.aiff", "pcm_s16be", 22'050},
                                                     {"a.caf", "pcm_s16be", 192'000},
                                                     {"a.flac", "flac", 22'050},
                                                     {"a.ogg", "libvorbis", 44'100},
                                                     {"a.opus", "libopus", 48'000},
                                                     {"a.mp3", "libmp3lame", 44'100},
                                                     {"a.mp3", "libmp3lame", 24'000},
                                                     {"a.mp3", "libmp3lame", 12'000}}));
  const std::string channels = GENERATE("1", "2");
  CAPTURE(name, codec, rate, channels);
  const std::string file = tone(name, rate, {"-ac", channels, "-c:a", codec});
  CHECK(length_in(file).rate == rate);
  CHECK(length_in(file).frames == rate * 13 / 10);

  // Whatever is left of it gives no more than all of it, or nothing.
  for (std::size_t size = 0; size < 400; ++size)
    REQUIRE(length_in(file.substr(0, size)).frames <= rate * 13 / 10);
}

TEST_CASE("the length in the headers is that which the decoders play") {
  const std::string tag = std::string("ID3\4\0\0\0\0\0\2\0\0", 12) + std::string(9, '\0');
  const std::vector<std::pair<const char*, std::string>> files{
      {"RF64", tone("a.wav", 44'100, {"-rf64", "always"})},
      {"unfinished WAV", tone("a.wav", 8000, {"-bitexact"}).replace(40, 4, le32(0))},
      {"IMA ADPCM", tone("a.wav", 22'050, {"-c:a", "adpcm_ima_wav"})},
      {"Microsoft ADPCM", tone("a.wav", 22'050, {"-c:a", "adpcm_ms"})},
      {"MP2", tone("a.mp2", 44'100, {})},
      {"MP2 at a low rate", tone("a.mp2", 24'000, {})},
      {"MP3 with no first frame of facts", tone("a.mp3", 44'100, {"-write_xing", "0"})},
      {"FLAC behind a padded tag", tag + tone("a.flac", 44'100, {})},
      {"joined Ogg", tone("a.ogg", 24'000, {}) + tone("a.opus", 48'000, {})}};
  for (const auto& [kind, file] : files) {
    CAPTURE(kind);
    const auto played = sound_in(file);
    CHECK(length_in(file).rate == played->rate);
    CHECK(length_in(file).frames == played->frames);
  }
}

TEST_CASE("an Ogg that starts an hour in is not an hour long") {
  const std::string file = tone("a.ogg", 44'100, {"-output_ts_offset", "3600"});
  CHECK(length_in(file).frames < 44'100 * 14 / 10);
  CHECK(length_in(file).frames > 44'100 * 12 / 10);
}

}  // namespace flipbook::test
