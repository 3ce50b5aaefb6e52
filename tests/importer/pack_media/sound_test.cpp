#include "importer/pack/media/media.hpp"
#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

using Args = std::vector<std::string>;

const std::string secret = "/home/ada/secret";

std::string made_sound(const std::string& extension, const std::string& source, Args args = {}) {
  const TempDir dir;
  args.insert(args.begin(), {"-f", "lavfi", "-i", source});
  args.insert(args.end(), {"-metadata", "comment=" + secret, dir / ("a." + extension)});
  run_ffmpeg(args);
  return read_text(args.back());
}

Result<std::string> try_packing(const std::string& file, Quality quality = Quality::high,
                                const importer::Observer& observer = {}) {
  MemoryFiles files;
  files.put("audio/a", file);
  std::string out;
  const Status status =
      importer::pack_sound(files, "audio/a", quality, observer, [&](ByteView part) {
        out += as_letters(part);
        return Status();
      });
  return status ? Result<std::string>(out) : status.error();
}

std::string packed_sound(const std::string& file, Quality quality = Quality::high) {
  const auto out = try_packing(file, quality);
  REQUIRE_OK(out);
  CHECK(out->find(secret) == std::string::npos);
  return *out;
}

std::string probed(const std::string& file) {
  const TempDir dir;
  dir.write("a", file);
  return run({{"ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries",
               "stream=codec_name,sample_rate,channels,duration_ts", dir / "a"}})
      .out;
}

Samples heard_by_ffmpeg(const std::string& file, int rate = 48'000) {
  const TempDir dir;
  dir.write("a", file);
  return decoded_by_ffmpeg(dir / "a", rate);
}

std::string with_loop_chunk(std::string wav, std::int64_t begin, std::int64_t end) {
  wav += "smpl" + le32(60) + std::string(28, '\0') + le32(1) + std::string(12, '\0') + le32(begin) +
         le32(end - 1) + std::string(8, '\0');
  return wav.replace(4, 4, le32(std::ssize(wav) - 8));
}

void check_plays_the_same(const std::string& before, const std::string& after) {
  const auto original = sound_in(before), packed = sound_in(after);
  CHECK(packed->rate == original->rate);
  CHECK(packed->loop == original->loop);
  CHECK((packed->held == original->held));
}

Signal at_level(double level, const Signal& signal) {
  return [=](std::int64_t n) { return level * signal(n); };
}

}  // namespace

TEST_CASE("lossless sound becomes Vorbis of the same length, in step") {
  const std::string extension = GENERATE("wav", "flac", "aiff", "caf", "w64");
  CAPTURE(extension);
  const std::string file = made_sound(extension, sweep + "0.5");
  const std::string ogg = packed_sound(file);
  CHECK(probed(ogg) == "vorbis,48000,2,24000\n");
  CHECK(sound_in(ogg)->frames == 24'000);
  // Off by one frame, these tones of about 200 Hz would be less alike than 0.9998.
  CHECK(likeness(sound_in(ogg)->held, heard_by_ffmpeg(file)) > 0.9999);
  CHECK(likeness(heard_by_ffmpeg(ogg), heard_by_ffmpeg(file)) > 0.9999);
  CHECK((packed_sound(file) == ogg));
}

TEST_CASE("a lower quality takes fewer bytes") {
  const std::string wav = made_sound("wav", "anoisesrc=c=pink:seed=1:d=1");
  CHECK(packed_sound(wav, Quality::low).size() < packed_sound(wav, Quality::medium).size());
  CHECK(packed_sound(wav, Quality::medium).size() < packed_sound(wav, Quality::high).size());
  CHECK(packed_sound(wav, Quality::high).size() < wav.size() / 4);
}

TEST_CASE("mono stays mono, at any rate, with its loop") {
  const int rate = GENERATE(1000, 7999, 8000, 11'025, 22'050, 44'100, 96'000, 200'001, 384'000);
  CAPTURE(rate);
  const std::string wav =
      with_loop_chunk(wav_text(at_level(0.5, sine(rate / 100.0, rate)), 20'011, rate), 123, 15'123);
  const std::string ogg = packed_sound(wav);
  CHECK(probed(ogg) == "vorbis," + std::to_string(rate) + ",1,20011\n");
  const auto sound = sound_in(ogg);
  CHECK(sound->frames == 20'011);
  CHECK(sound->loop == LoopPoints{123, 15'123});
  CHECK(likeness(sound->held, sound_in(wav)->held) > 0.999);
}

TEST_CASE("a short sound keeps its length, and stays exact where Ogg would be larger") {
  const std::int64_t frames = GENERATE(0, 1, 2, 127, 128, 129, 500, 1024, 2049);
  CAPTURE(frames);
  const std::string wav = wav_text(at_level(0.5, sine(440, 48'000)), frames);
  if (frames <= 500) check_plays_the_same(wav, packed_sound(wav));
  const std::string padded = wav + "JUNK" + le32(20'000) + std::string(20'000, '\0');
  CHECK(packed_sound(padded).starts_with(frames == 0 ? "RIFF" : "OggS"));
  CHECK(sound_in(packed_sound(padded))->frames == frames);
}

TEST_CASE("a smooth loop does not click where it starts over") {
  const Quality quality = GENERATE(Quality::high, Quality::low);
  const double hertz = GENERATE(60, 110, 220, 440);
  const bool marked = GENERATE(false, true);
  CAPTURE(quality, hertz, marked);
  const Signal tone = sine(hertz, 48'000);
  std::string wav = wav_text([&](std::int64_t n) { return 0.8 * tone(n + 31); }, 24'000);
  if (marked) wav = with_loop_chunk(wav, 5000, 5000 + 14'400);
  const std::string ogg = packed_sound(wav, quality);
  REQUIRE(ogg.starts_with("OggS"));
  const auto sound = sound_in(ogg);
  const Samples wave = left_of(sound->held);
  const auto [begin, end] = sound->loop;
  const double step = wave[begin] - wave[end - 1];
  CHECK(step == Approx(0.8 * (tone(begin + 31) - tone(begin + 30))).margin(0.004));
}

TEST_CASE("loud sound is neither clipped nor lowered") {
  const double level = GENERATE(1, 3.9, 1000);
  CAPTURE(level);
  const Signal tone = at_level(level, sine(440, 48'000));
  const auto sound = sound_in(packed_sound(wav_text(tone, 24'000)));
  CHECK(largest_error(left_of(sound->held), tone) < 0.05 * level);
}

TEST_CASE("surround is folded as the player folds it") {
  const std::string wav =
      made_sound("wav", "aevalsrc=sin(900*t)|0|sin(1300*t)|sin(300*t)|0|sin(2000*t):c=5.1:d=0.5");
  CHECK(probed(packed_sound(wav)) == "vorbis,44100,2,22050\n");
  CHECK(likeness(sound_in(packed_sound(wav))->held, sound_in(wav)->held) > 0.999);
  check_plays_the_same(wav, packed_sound(wav, Quality::exact));
}

TEST_CASE("at exact, the samples and the loop stay") {
  const auto [codec, form] = GENERATE(table<std::string, std::string>(
      {{"pcm_u8", "fLaC"}, {"pcm_s16le", "fLaC"}, {"pcm_s24le", "fLaC"}, {"pcm_f32le", "RIFF"}}));
  CAPTURE(codec);
  const std::string wav =
      with_loop_chunk(made_sound("wav", sweep + "0.2", {"-c:a", codec}), 100, 9000);
  const std::string packed = packed_sound(wav, Quality::exact);
  CHECK(packed.starts_with(form));
  CHECK(sound_in(packed)->loop == LoopPoints{100, 9000});
  check_plays_the_same(wav, packed);
  CHECK((heard_by_ffmpeg(packed) == heard_by_ffmpeg(wav)));
}

TEST_CASE("lossy sound loses its tags and nothing else") {
  const std::string extension = GENERATE("ogg", "opus", "mp3", "mp2");
  CAPTURE(extension);
  // The long one takes pages of its own.
  const std::string file = made_sound(extension, sweep + "1.5",
                                      {"-metadata", "loop_start=0.25", "-metadata", "LOOPEND=40000",
                                       "-metadata", "title=" + std::string(70'000, 'x')}) +
                           "TAG" + secret + std::string(125 - secret.size(), '\0');
  const std::string packed = packed_sound(file, Quality::low);
  CHECK(packed.find(std::string(100, 'x')) == std::string::npos);
  CHECK(packed.size() < file.size());
  check_plays_the_same(file, packed);
  if (extension.starts_with('o')) CHECK(sound_in(packed)->loop == LoopPoints{12'000, 40'000});
  CHECK((heard_by_ffmpeg(packed) == heard_by_ffmpeg(file.substr(0, file.size() - 128))));
}

TEST_CASE("files that were joined play the same, without the tags between them") {
  const auto [first, second, args] = GENERATE(table<std::string, std::string, Args>(
      {{"ogg", "opus", {}}, {"mp3", "mp3", {}}, {"mp3", "mp3", {"-write_id3v1", "1"}}}));
  CAPTURE(first, second, args);
  const std::string file = made_sound(first, sweep + "0.5", args) +
                           made_sound(second, sweep + "0.5", {"-metadata", "LOOPSTART=1000"});
  check_plays_the_same(file, packed_sound(file));
}

TEST_CASE("the video beside an Ogg's sound is left out") {
  const std::string file = made_sound("ogv", "testsrc=d=1[out0];" + sweep + "1[out1]");
  const std::string packed = packed_sound(file);
  CHECK(probed(packed) == "vorbis,48000,2,48000\n");
  check_plays_the_same(file, packed);
}

TEST_CASE("a sound that is damaged anywhere is refused by name") {
  const std::string extension = GENERATE("flac", "ogg", "opus", "mp3");
  const int percent = GENERATE(50, 90);
  const int length = extension != "mp3" ? 1 : percent == 50 ? 600 : 2000;  // it has no checksums
  CAPTURE(extension, percent, length);
  std::string file = made_sound(extension, "anoisesrc=seed=1:d=4");
  for (char& byte : std::span(file).subspan(file.size() * percent / 100, length)) byte ^= 0x55;
  const auto packed = try_packing(file);
  REQUIRE(!packed);
  CHECK(packed.error().file == "audio/a");
  CHECK_THAT(packed.error().message, has_text("damaged"));
}

TEST_CASE("a WAV that is cut short is refused, but not one that was written to a pipe") {
  const auto cut = try_packing(wav_text(steady(0.5), 1000).substr(0, 2000));
  REQUIRE(!cut);
  CHECK(describe(cut.error()) == "audio/a: the sound is cut short");
  const std::string piped = run_ffmpeg({"-f", "lavfi", "-i", sweep + "0.5", "-f", "wav", "-"});
  CHECK(sound_in(packed_sound(piped))->frames == 24'000);
}

TEST_CASE("whatever follows an MP3's last frame is left out") {
  const std::string mp3 = made_sound("mp3", sweep + "0.5");
  std::string junk(300'000, '\0');
  std::mt19937 random(1);
  for (char& byte : junk) byte = static_cast<char>(random());
  CHECK((packed_sound(mp3 + junk) == packed_sound(mp3)));
}

TEST_CASE("an Ogg that was cut plays all that it holds") {
  std::string file = made_sound("ogg", "anoisesrc=seed=1:d=4");
  file.resize(file.size() * 2 / 3);
  check_plays_the_same(file, packed_sound(file));
}

TEST_CASE("packing a sound stops when it is cancelled") {
  const auto packed =
      try_packing(wav_text(steady(0), 100), Quality::high, {.cancelled = [] { return true; }});
  REQUIRE(!packed);
  CHECK(packed.error().code == ErrorCode::cancelled);
}

}  // namespace flipbook::test
