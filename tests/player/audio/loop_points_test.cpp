#include "player/audio/decoder.hpp"
#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

using Tags = std::vector<std::string>;

std::string tagged(const std::string& format, const Tags& tags, const std::string& seconds = "1") {
  std::vector<std::string> args{"-f", "lavfi", "-i", sweep + seconds, "-compression_level", "0"};
  for (const std::string& tag : tags) args.insert(args.end(), {"-metadata", tag});
  const TempDir dir;
  args.push_back(dir / ("a." + format));
  run_ffmpeg(args);
  return read_text(args.back());
}

std::string comment_block(const Tags& tags) {
  std::string block = le32(4) + "tool" + le32(std::ssize(tags));
  for (const std::string& tag : tags) block += le32(std::ssize(tag)) + tag;
  return block;
}

// The chunk names the loop's last frame, not the one after it.
std::string with_sampler_loop(std::string wav, std::int64_t first, std::int64_t last,
                              bool before_samples = false) {
  const std::string chunk = "smpl" + le32(60) + std::string(28, '\0') + le32(1) +
                            std::string(12, '\0') + le32(first) + le32(last) + std::string(8, '\0');
  wav.insert(before_samples ? 36 : wav.size(), chunk);
  return wav.replace(4, 4, le32(std::ssize(wav) - 8));
}

// Which frame of the file a loop has got to.
std::int64_t wrapped(std::int64_t frame, std::int64_t begin, std::int64_t end) {
  return frame < end ? frame : begin + (frame - begin) % (end - begin);
}

}  // namespace

TEST_CASE("loop tags are read as tools write them") {
  const auto [tags, begin, end] = GENERATE(table<Tags, std::int64_t, std::int64_t>({
      {{"TITLE=LOOPSTART=5", "LOOPS=2", "LOOPSTART"}, 0, never},
      {{"LOOPSTART=100"}, 100, never},
      {{"LOOPLENGTH=50", "LOOPSTART=100"}, 100, 150},
      {{"LoopStart=100", "LoopEnd=300"}, 100, 300},
      {{"LOOP_START= 0100 ", "loop-end=300\r\n"}, 100, 300},
      {{"LOOPSTART=100", "LOOPLENGTH=50", "LOOPEND=149"}, 100, 150},
      {{"LOOPSTART=100", "LOOPLENGTH=0"}, 100, never},
      {{"LOOPEND=300"}, 0, 300},
      {{"LOOP_START=0:01.5", "LOOP_END=1:01:02"}, 66'150, 44'100 * 3662},
      {{"LOOPSTART=2.25"}, 99'225, never},
  }));
  CAPTURE(tags);
  const auto loop = loop_in_comments(comment_block(tags), 44'100);
  REQUIRE_OK(loop);
  CHECK(loop->begin == begin);
  CHECK(loop->end == end);
}

TEST_CASE("a loop plays its introduction once, then what the tags mark") {
  const std::string format = GENERATE("ogg", "opus", "flac");
  const int seconds = GENERATE(1, 12);
  CAPTURE(format, seconds);
  const std::int64_t end = seconds * 48'000 - 7001, begin = seconds == 1 ? 10'007 : 400'009;
  const auto sound = sound_in(tagged(
      format, {"LOOPSTART=" + std::to_string(begin), "LOOPLENGTH=" + std::to_string(end - begin)},
      std::to_string(seconds)));
  CHECK(sound->streams() == (seconds == 12));
  const Samples once = left_of(play_whole(sound));
  CHECK(std::ssize(once) == seconds * 48'000);  // without `loop`, the tags do nothing
  Mixer mixer;
  mixer.start({1, {}, {}, {.loop = true}}, sound);
  CHECK(largest_error(mix_left(mixer, 0, end + 2 * (end - begin) + 500),
                      [&](std::int64_t n) { return once[wrapped(n, begin, end)]; }) < 1e-5);
}

TEST_CASE("a sampler loop is exact, from any time on") {
  const std::int64_t frames = GENERATE(48'000, 600'000);
  const Time played = GENERATE(Time(), Time(500ms), Time(1h));
  const std::int64_t begin = frames - 40'000, end = frames - 1000;
  Mixer mixer;
  mixer.start({1, {}, played, {.loop = true}},
              sound_in(with_sampler_loop(wav_text(counter, frames), begin, end - 1, played == 1h)));
  const std::int64_t first = frames_in(played, 48'000);
  CHECK(largest_error(
            mix_left(mixer, 0, frames + 50'000),
            [&](std::int64_t n) { return counter(wrapped(first + n, begin, end)); }, 240) == 0);
}

TEST_CASE("a resampled loop has no seam at its loop points") {
  const std::int64_t begin = GENERATE(1000, 590'000), end = begin + 441 * 7;
  const Signal tone = sine(1000, 44'100);
  const auto noisy_end = [&](std::int64_t n) { return n < end ? tone(n) : 1; };
  Mixer mixer;
  mixer.start({1, {}, 20s, {.loop = true}},
              sound_in(with_sampler_loop(wav_text(noisy_end, end + 900, 44'100), begin, end - 1)));
  CHECK(largest_error(mix_left(mixer, 0, 12'000), sine(1000, 48'000), 240) < 1e-4);
}

TEST_CASE("a trimmed loop repeats what the trim leaves of the file's loop") {
  // The file's loop is from 40 to 70 ms.
  const auto [from, to, begin, end] = GENERATE(table<int, int, int, int>(
      {{10, 90, 40, 70}, {50, 90, 50, 70}, {10, 60, 40, 60}, {10, 40, 10, 40}, {70, 90, 70, 90}}));
  Mixer mixer;
  mixer.start(
      {1, {}, {}, {.trim_start = from_ms(from), .length = from_ms(to - from), .loop = true}},
      sound_in(with_sampler_loop(wav_text(counter, 4800), 48 * 40, 48 * 70 - 1)));
  const auto expected = [first = 48 * from, a = 48 * begin, b = 48 * end](std::int64_t n) {
    return counter(wrapped(first + n, a, b));
  };
  CHECK(largest_error(mix_left(mixer, 0, 12'000), expected) == 0);
}

TEST_CASE("loop points count from the start of their own link, and stop at the file's end") {
  CHECK(sound_in(tagged("ogg", {}) + tagged("opus", {"LOOPSTART=10", "LOOPLENGTH=48000"}))->loop ==
        LoopPoints{48'010, 96'000});
  CHECK(sound_in(with_sampler_loop(wav_text(counter, 100), 0, 0))->loop == LoopPoints{0, 100});
}

TEST_CASE("unusable loop points are named, and the whole file loops") {
  const auto [tags, words] = GENERATE(table<Tags, std::string>({
      {{"LOOPSTART=-5"}, "its LOOPSTART tag is neither"},
      {{"LOOPSTART=1", "LOOPEND=99999999999999999999999"}, "its LOOPEND tag is neither"},
      {{"LOOPSTART=48000"}, "starts at sample 48000, but the sound ends at 48000"},
      {{"LOOPSTART=900", "LOOPEND=800"}, "starts at sample 900, but the loop ends at 800"},
  }));
  const auto sound = sound_in(tagged("flac", tags));
  CHECK(sound->loop == LoopPoints{});
  const auto loop = Decoder::open(*sound->files, sound->path)->loop_points(sound->frames);
  REQUIRE_FALSE(loop);
  CHECK(loop.error().file == sound->path);
  CHECK_THAT(loop.error().message, has_text(words));
}

}  // namespace flipbook::test
