// Ogg files that were cut or joined without being encoded again.
#include "tests/player/audio/sound_files.hpp"

namespace flipbook::test {
namespace {

// With -bitexact every file gets the same serial number, as one that is joined to itself has.
std::string ogg_of(const std::string& source, const std::string& encoder) {
  return run_ffmpeg({"-f", "lavfi", "-i", source, "-c:a", encoder, "-compression_level", "0",
                     "-fflags", "+bitexact", "-f", "ogg", "-"});
}

void check_trims_match(const std::shared_ptr<const Sound>& sound,
                       std::initializer_list<int> milliseconds) {
  const Samples whole = left_of(play_whole(sound));
  for (const int ms : milliseconds) {
    CAPTURE(ms);
    Mixer mixer(sound->rate);
    mixer.start({1, {}, {}, {.trim_start = from_ms(ms)}}, sound);
    CHECK(largest_error(mix_left(mixer, 0, 9000),
                        replay(whole, frames_in(from_ms(ms), sound->rate))) < 1e-5);
    CHECK(mixer.take_failures().empty());
  }
}

}  // namespace

TEST_CASE("a cut Ogg file plays whole, and a trim gives the samples of playing through") {
  const std::string encoder = GENERATE("libvorbis", "libopus");
  // The first leaves positions below 0, and the second starts them late, as a broadcast does.
  const std::string option = GENERATE("-ss", "-output_ts_offset");
  CAPTURE(encoder, option);
  const TempDir dir;
  dir.write("whole.ogg", ogg_of(sweep + "15", encoder));
  std::vector<std::string> args{"-i", dir / "whole.ogg", "-c", "copy", dir / "cut.ogg"};
  args.insert(args.begin() + (option == "-ss" ? 0 : 2), {option, "2.9"});
  run_ffmpeg(args);
  const auto sound = load_file(dir / "cut.ogg");
  REQUIRE(sound->streams());
  const Samples ours = play_whole(sound), reference = decoded_by_ffmpeg(dir / "cut.ogg", 48'000);
  CHECK(likeness(ours, reference) > 0.9999);
  CHECK(std::abs(std::ssize(ours) - std::ssize(reference)) / 2 <= 1024);
  check_trims_match(sound, {700, 1100, 3000, 7777, 12'500});
}

TEST_CASE("a trim gives the samples of playing through in every kind of packet") {
  // Short and long blocks in turn; speech; packets that span pages; sound beside video.
  const std::string bursts =
      "aevalsrc='0.2*sin(900*t)+0.5*lt(mod(t,0.37),0.01)*(random(0)-0.5)'"
      ":s=48000:d=12";
  const auto options = GENERATE(values<std::vector<std::string>>({
      {"-c:a", "libvorbis", "-page_duration", "1000"},
      {"-c:a", "libopus", "-compression_level", "0", "-application", "voip", "-b:a", "10k"},
      {"-c:a", "libopus", "-compression_level", "0", "-ac", "6", "-b:a", "1500k"},
      {"-f", "lavfi", "-i", "testsrc=s=32x32:r=2:d=12", "-c:v", "libtheora", "-c:a", "libvorbis"},
  }));
  CAPTURE(options);
  std::vector<std::string> args{"-f", "lavfi", "-i", bursts};
  args.insert(args.end(), options.begin(), options.end());
  args.insert(args.end(), {"-f", "ogg", "-"});
  const auto sound = sound_in(run_ffmpeg(args));
  CHECK(sound->length() == 12s);
  check_trims_match(sound, {900, 3000, 5432, 8000, 11'700});
}

TEST_CASE("every link of a chained Ogg file plays, whatever its codec, rate and channels") {
  struct Link {
    std::string source, encoder;
    double left_hertz, right_hertz;
  };
  const int seconds = GENERATE(1, 3);  // held, then streamed
  const std::vector<Link> links{
      {"sin(600*PI*t)/2:s=22050", "libvorbis", 300, 300},
      {"sin(600*PI*t)/2:s=22050", "libvorbis", 300, 300},
      {"sin(1000*PI*t)/2|sin(1400*PI*t)/2:s=44100", "libvorbis", 500, 700},
      {"sin(1800*PI*t)/2|sin(2200*PI*t)/2:s=48000", "libopus", 900, 1100}};
  std::string chain;
  for (const Link& link : links)
    chain += ogg_of("aevalsrc=" + link.source + ":d=" + std::to_string(seconds), link.encoder);
  const auto sound = sound_in(chain);
  CHECK(sound->rate == 48'000);
  CHECK(sound->streams() == (seconds == 3));
  REQUIRE(sound->length() == seconds * 4s);

  const Samples ours = play_whole(sound);
  const std::int64_t frames = seconds * 48'000;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Signal left = sine(links[i].left_hertz, 48'000),
                 right = sine(links[i].right_hertz, 48'000);
    Samples expected;
    for (std::int64_t n = 0; n < frames; ++n)
      extend(expected, {static_cast<float>(left(n)), static_cast<float>(right(n))});
    const auto first = ours.begin() + 2 * frames * i;
    CHECK(likeness({first, first + 2 * frames}, expected) > 0.999);
  }
  check_trims_match(sound,
                    {seconds * 1000 - 50, seconds * 2500, seconds * 3000 - 50, seconds * 3700});
}

TEST_CASE("a chain with a link that cannot be played is refused") {
  const auto sound = load_bytes(ogg_of(sweep + "0.2", "libvorbis") + ogg_of(sweep + "0.2", "flac"));
  REQUIRE_FALSE(sound);
  CHECK_THAT(sound.error().message, has_text("not a WAV, FLAC"));
}

TEST_CASE("a voice in a long Ogg file reads only what it plays") {
  const auto files = std::make_shared<MemoryFiles>();
  int reads = 0;
  files->before_read = [&](const std::string&) { ++reads; };
  const std::string link = ogg_of("anoisesrc=d=3", "libvorbis");
  std::string chain;
  while (chain.size() < 4'000'000) chain += link;
  files->put("a.ogg", chain);
  const auto sound = load_sound(files, "a.ogg");
  REQUIRE_OK(sound);
  reads = 0;
  Mixer mixer;
  mixer.start({1, {}, {}, {.trim_start = (*sound)->length() - 1s}}, *sound);
  CHECK(largest_error(mix_left(mixer, 0, 4800), steady(0)) > 0.1);
  CHECK(reads <= 4);
}

}  // namespace flipbook::test
