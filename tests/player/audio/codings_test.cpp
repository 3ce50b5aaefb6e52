// Our own readers, against libsndfile's and FFmpeg's.
#include "player/audio/decoder.hpp"
#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

using Words = std::vector<std::string>;

// Noise, a tone and silence, so that every coding has to adapt.
std::string busy_sound(const std::string& seconds) {
  const std::string wave = "(0.5*sin(900*t+900*t*t)+0.1*random(0))*gt(mod(t\\,0.1)\\,0.02)";
  return "aevalsrc=" + wave + "|0.4*sin(1500*t):s=22050:d=" + seconds;
}

std::string made_by_ffmpeg(const std::string& source, Words options) {
  const TempDir dir;
  options.insert(options.begin(), {"-f", "lavfi", "-i", source});
  options.push_back((dir / "a").string());
  run_ffmpeg(options);
  return read_text(dir / "a");
}

std::string converted_by_libsndfile(const std::string& file, Words options,
                                    const std::string& name) {
  const TempDir dir;
  dir.write("in", file);
  options.insert(options.begin(), "sndfile-convert");
  options.insert(options.end(), {"in", name});
  const Outcome outcome = run({options, dir.path()});
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  return read_text(dir / name);
}

Samples heard_by_libsndfile(const std::string& file, int channels) {
  const std::string bytes = converted_by_libsndfile(file, {"-pcm32", "-endian=little"}, "a.raw");
  Samples stereo;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::int32_t sample = 0;
    std::memcpy(&sample, &bytes[at], 4);
    stereo.insert(stereo.end(), 2 / channels, static_cast<float>(sample) * 0x1p-31F);
  }
  return stereo;
}

Samples heard_by_ffmpeg(const std::string& file, int rate = 22'050) {
  const TempDir dir;
  dir.write("a", file);
  return decoded_by_ffmpeg(dir / "a", rate);
}

void check_same(const Samples& ours, const Samples& theirs, double margin = 0) {
  REQUIRE(ours.size() == theirs.size());
  REQUIRE(ours.size() > 1000);
  CHECK(largest_error(ours, replay(theirs)) <= margin);
}

// Backwards and forwards, with a decoder that has not played through.
void check_seeks(const std::string& file) {
  const Samples whole = play_whole(sound_in(file));
  MemoryFiles files;
  files.put("a", file);
  auto decoder = Decoder::open(files, "a");
  REQUIRE_OK(decoder);
  for (const std::int64_t percent : {80, 10, 55}) {
    const std::int64_t first = std::ssize(whole) / 2 * percent / 100;
    Samples piece(1000);
    REQUIRE_OK(decoder->read(first, piece));
    CHECK(largest_error(piece, replay(whole, 2 * first)) < 1e-5);
  }
}

std::string wav_of_format(int tag, int bits, int block_bytes, const std::string& data) {
  const std::string chunks = "WAVEfmt " + le32(20) + le32(tag | 1 << 16) + le32(8000) + le32(0) +
                             le32(block_bytes | bits << 16) + le32(2) + "data" +
                             le32(std::ssize(data)) + data;
  return "RIFF" + le32(std::ssize(chunks)) + chunks;
}

}  // namespace

TEST_CASE("each coding gives libsndfile's samples and length") {
  const auto [name, most_channels, codings] = GENERATE(table<std::string, int, Words>({
      {"a.wav", 2, {"pcmu8", "pcm16", "pcm24", "pcm32", "alaw", "ulaw", "ima-adpcm", "ms-adpcm"}},
      {"a.wav", 1, {"gsm610", "ima-adpcm", "ms-adpcm"}},
      {"a.wavex", 2, {"pcm24", "ulaw"}},
      {"a.rf64", 2, {"pcm16"}},
      {"a.w64", 2, {"pcm24", "ms-adpcm"}},
      {"a.aif", 2, {"pcms8", "pcmu8", "pcm24", "alaw", "ima-adpcm"}},
      {"a.aif", 1, {"gsm610", "dwvw16", "dwvw24"}},
      {"a.caf", 2, {"pcms8", "pcm32", "ulaw", "alac16", "alac24"}},
      {"a.caf", 1, {"alac20", "alac32"}},
      {"a.svx", 1, {"pcms8", "pcm16"}},
      {"a.flac", 2, {"pcms8", "pcm24"}},
  }));
  const std::string source =
      made_by_ffmpeg(busy_sound("0.419"),
                     {"-ac", std::to_string(most_channels), "-c:a", "pcm_s32le", "-f", "wav"});
  for (const std::string& coding : codings) {
    CAPTURE(name, most_channels, coding);
    const std::string file = converted_by_libsndfile(source, {"-" + coding}, name);
    CHECK(sound_in(file)->rate == 22'050);
    Samples expected = heard_by_libsndfile(file, most_channels);
    // Both count a block for the byte that pads this chunk, and libsndfile fills it with leftovers.
    if (coding == "gsm610" && name == "a.wav") std::fill(expected.end() - 640, expected.end(), 0);
    check_same(play_whole(sound_in(file)), expected);
    check_seeks(file);
  }
}

TEST_CASE("either order of bytes gives the same sound") {
  const std::string source = made_by_ffmpeg(busy_sound("0.1"), {"-f", "wav"});
  const Samples expected = heard_by_ffmpeg(source);
  for (const std::string name : {"a.wav", "a.aif", "a.caf"}) {
    for (const std::string order : {"-endian=big", "-endian=little"}) {
      CAPTURE(name, order);
      check_same(play_whole(sound_in(converted_by_libsndfile(source, {"-pcm24", order}, name))),
                 expected);
    }
  }
}

TEST_CASE("G.721 gives libsndfile's samples") {
  const std::string codes =
      made_by_ffmpeg(busy_sound("0.6"), {"-ar", "8000", "-ac", "1", "-b:a", "32k", "-f", "g726le"});
  const std::string file = wav_of_format(0x40, 4, 64, codes);
  check_same(play_whole(sound_in(file)), heard_by_libsndfile(file, 1));
  check_seeks(file);
}

TEST_CASE("each coding gives FFmpeg's samples") {
  const auto [format, codec, channels] = GENERATE(table<std::string, std::string, std::string>({
      {"wav", "pcm_f64le", "2"},
      {"aiff", "pcm_f32be", "2"},
      {"caf", "pcm_f64be", "2"},
      {"caf", "alac", "2"},
      {"caf", "alac", "6"},
      {"wav", "libmp3lame", "2"},
  }));
  CAPTURE(format, codec, channels);
  const std::string file =
      made_by_ffmpeg(busy_sound("0.419"), {"-ac", channels, "-c:a", codec, "-f", format});
  check_same(play_whole(sound_in(file)), heard_by_ffmpeg(file), 1e-4);
  check_seeks(file);
}

TEST_CASE("channels are placed as the header names them") {
  const auto [format, layout] = GENERATE(table<std::string, std::string>(
      {{"wav", "3.1"}, {"wav", "4.0"}, {"aiff", "4.0"}, {"caf", "3.1"}}));
  CAPTURE(format, layout);
  const std::string tones = "sin(900*t)/2|sin(1400*t)/2|sin(2000*t)/2|sin(300*t)/2";
  const std::string file =
      made_by_ffmpeg("aevalsrc=" + tones + ":s=22050:d=0.1:c=" + layout, {"-f", format});
  CHECK(likeness(play_whole(sound_in(file)), heard_by_ffmpeg(file)) > 0.99);
}

TEST_CASE("samples of 24 bits are found in a frame with room for 32") {
  const std::string half =
      GENERATE(le32(0x4000'0100), le32(0x40'0001), le32(0x40'0001).substr(0, 3));
  std::string data;
  for (int i = 0; i < 100; ++i) data += half;
  const auto sound = sound_in(wav_of_format(1, 24, 4, data));
  CHECK(sound->frames == 100);
  CHECK(largest_error(play_whole(sound), steady(0.5 + 0x1p-23)) == 0);
}

TEST_CASE("a coding that cannot be played is named") {
  const auto message_for = [](const std::string& file) {
    const auto sound = load_bytes(file);
    REQUIRE_FALSE(sound);
    return sound.error().message;
  };
  CHECK_THAT(message_for(wav_of_format(0x38, 4, 82, std::string(820, 0))), has_text("NMS ADPCM"));
  CHECK_THAT(message_for(wav_of_format(0x1234, 4, 82, "ab")), has_text("WAV format 0x1234"));
  std::string aiff = made_by_ffmpeg(busy_sound("0.1"), {"-c:a", "pcm_alaw", "-f", "aiff"});
  CHECK_THAT(message_for(aiff.replace(aiff.find("alaw"), 4, "QDM2")), has_text("\"QDM2\""));
}

TEST_CASE("a FLAC that states no length ends at a tag, and never at damage") {
  std::string file = run_ffmpeg({"-f", "lavfi", "-i", busy_sound("2"), "-f", "flac", "-"});
  CHECK(sound_in(file)->frames == 44'100);
  CHECK(sound_in(file + "TAG" + std::string(125, 'a'))->frames == 44'100);
  check_seeks(file);
  SECTION("in the middle") {
    file[file.size() / 2] ^= 1;
  }
  SECTION("in the last frame") {
    file[file.size() - 10] ^= 1;
  }
  SECTION("cut short") {
    file.resize(file.size() - 10);
  }
  const auto sound = load_bytes(file);
  REQUIRE_FALSE(sound);
  CHECK_THAT(sound.error().message, has_text("damaged or cut short"));
}

TEST_CASE("MPEG audio gives FFmpeg's samples and length") {
  const auto [rate, options] = GENERATE(table<int, Words>({
      {44'100, {"-q:a", "2", "-f", "mp3"}},
      {48'000, {"-b:a", "320k", "-write_xing", "0", "-f", "mp3"}},
      {24'000, {"-b:a", "24k", "-f", "mp3"}},
      {8000, {"-q:a", "5", "-f", "mp3"}},
      {32'000, {"-f", "mp2"}},
      {16'000, {"-b:a", "64k", "-f", "mp2"}},
  }));
  CAPTURE(rate, options);
  Words all = options;
  all.insert(all.begin(), {"-ar", std::to_string(rate)});
  const std::string file = made_by_ffmpeg(busy_sound("3"), all);
  check_same(play_whole(sound_in(file)), heard_by_ffmpeg(file, rate), 2e-4);
  check_seeks(file);
}

TEST_CASE("an MP3's length is that of its frames, less what its first says") {
  // Frames of 1152 samples in 384 bytes.
  const std::string file = made_by_ffmpeg(
      busy_sound("1"), {"-ar", "48000", "-b:a", "128k", "-id3v2_version", "0", "-f", "mp3"});
  const std::int64_t count = std::ssize(file) / 384, all = 1152 * (count - 1);
  const auto frames_of = [](const std::string& bytes) { return sound_in(bytes)->frames; };
  const auto with = [&](const std::string& old, const std::string& text) {
    return std::string(file).replace(file.find(old), 4, text);
  };
  CHECK(frames_of(file) == 48'000);
  CHECK(frames_of(with("Lav", le32(0))) == all - 529);  // no LAME tag, so only the decoder's delay
  CHECK(frames_of(with("Info", "VBRI")) == all + 1152);
  CHECK(frames_of(file.substr(0, file.size() - 1)) == all - 1152);

  const std::string ape =
      "APETAGEX" + le32(2000) + le32(2000) + std::string(16, 0) + file.substr(0, 2000);
  CHECK(frames_of(file + ape) == 48'000);
  for (const std::string& gap :
       {std::string(), ape, "TAG" + std::string(125, 0), std::string(1023, 0)})
    CHECK(frames_of((file + gap).append(file)) == 48'000 + 1152 * count);
  CHECK(frames_of(file + std::string(5000, 0) + file) == 48'000);

  // Frames of 576 samples in 96 bytes, at half the rate.
  const std::string slow = made_by_ffmpeg(
      busy_sound("1"),
      {"-ar", "24000", "-b:a", "32k", "-write_xing", "0", "-id3v2_version", "0", "-f", "mp3"});
  CHECK(frames_of(file + slow) == 48'000 + 1152 * std::ssize(slow) / 96);
  check_seeks(file + slow);

  std::string free_format = slow;
  for (std::size_t at = 2; at < slow.size(); at += 96) free_format[at] &= 0x0f;
  check_same(play_whole(sound_in(free_format)), play_whole(sound_in(slow)));
}

}  // namespace flipbook::test
