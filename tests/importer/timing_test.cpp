// Which source picture each frame shows, on footage whose pictures carry their own number.
#include "importer/footage/cadence.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {

TEST_CASE("60 fps to 15 takes every fourth picture") {
  const Studio studio;
  studio.ffmpeg(numbered("60", 120) + " v.mp4");
  studio.must("v.mp4 --fps 15");
  CHECK(studio.numbers("v") == counting(0, 30, 4));
  CHECK(studio.clip("v").fps == FrameRate{15, 1});
}

TEST_CASE("24 fps to 30 repeats a picture in a file of its own") {
  const Studio studio;
  studio.ffmpeg(numbered("24", 24) + " v.mp4");
  studio.must("v.mp4 --fps 30");
  // The latest j with j/24 < k/30 + 1/60, that is with 5j < 4k + 2.
  Numbers expected;
  for (int k = 0; k < 30; ++k) expected.push_back((4 * k + 1) / 5);
  CHECK(studio.numbers("v") == expected);
  CHECK(studio.snapshot("clips/v").size() == 32);  // with clip.json and checksums.txt
}

TEST_CASE("every picture comes once whatever the container does to its timestamps") {
  const auto [rate, output] = GENERATE(table<std::string, std::string>({
      {"30000/1001", "v.mkv"},
      {"24000/1001", "-deadline realtime -c:v libvpx v.webm"},
      {"30", "-bf 3 -x264-params b-pyramid=normal:b-adapt=0 v.mp4"},
      {"30", "-output_ts_offset 10 v.mp4"},
      {"25", "-g 10 -movflags frag_keyframe+empty_moov v.mp4"},
      {"25", "-c:v mpeg2video -bf 2 -q:v 2 v.mpg"},
      {"25", "-c:v libx264 v.avi"},
      {"25", "-c:v mpeg4 -bf 2 -q:v 2 v.avi"},
      {"25/2", "-c:v libx264 v.flv"},
      {"30", "v.h264"},
  }));
  INFO(output);
  const Studio studio;
  studio.ffmpeg(numbered(rate, 100) + " " + output);
  CHECK(studio.must(output.substr(output.rfind(' ') + 1)).err.empty());
  CHECK(studio.numbers("v") == counting(0, 100));
  CHECK(studio.clip("v").fps == parse_rate(rate));
}

TEST_CASE("jittery timestamps cause no doubles") {
  const Studio studio;
  studio.ffmpeg(numbered("30", 60) + ",settb=1/1000,setpts=N*1000/30+6*sin(N*2.4)" +
                " -fps_mode passthrough -enc_time_base 1/1000 v.mkv");
  studio.must("v.mkv");
  CHECK(studio.numbers("v") == counting(0, 60));
  CHECK(studio.clip("v").fps == FrameRate{30, 1});
}

TEST_CASE("a file of one picture is a clip of one frame at any rate") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 1) + " v.mp4");
  studio.must("v.mp4");
  studio.must("v.mp4 --fps 1 --id slow");
  CHECK(studio.numbers("v") == Numbers{0});
  CHECK(studio.numbers("slow") == Numbers{0});
}

TEST_CASE("a trim inside a group of pictures is exact") {
  const std::string output = GENERATE("-g 20 -bf 3 v.mp4", "-c:v libx264 -g 20 -bf 3 v.ts",
                                      "-c:v mpeg2video -g 12 -bf 2 -q:v 2 v.ts",
                                      "-x264-params keyint=20:open-gop=1:b-adapt=0 v.mkv",
                                      "-x264-params keyint=20:intra-refresh=1 v.mp4");
  INFO(output);
  const Studio studio;
  const std::string file = output.substr(output.rfind(' ') + 1);
  studio.ffmpeg(numbered("25", 100) + " " + output);
  studio.must(file);
  studio.must(file + " --id a --from 1.88s --count 20");
  studio.must(file + " --id b --from 59f --to 0:02.6");
  CHECK(studio.numbers("a") == counting(47, 20));
  CHECK(studio.numbers("b") == counting(59, 6));
  CHECK(studio.clip("a").source->from == 1880ms);
  CHECK(read_text(studio / "clips/a/000003.png") == read_text(studio / "clips/v/000050.png"));
}

TEST_CASE("a trim counts in output frames and stops with the footage") {
  const Studio studio;
  studio.ffmpeg(numbered("30", 60) + " v.mp4");
  studio.must("v.mp4 --id a --fps 10 --from 3f --duration 500ms");
  CHECK(studio.numbers("a") == counting(9, 5, 3));
  CHECK_THAT(studio.must("v.mp4 --id b --from 1.9 --to 5").err, has_text("runs past the footage"));
  CHECK(studio.numbers("b") == counting(57, 3));
}

TEST_CASE("an edit list hides the pictures before it") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 50) + " -g 50 whole.mp4");
  studio.ffmpeg("-ss 0.4 -i whole.mp4 -c copy v.mp4");
  studio.must("v.mp4");
  CHECK(studio.numbers("v") == counting(10, 40));
}

TEST_CASE("the default rate is at most 60 and a preset never raises a rate") {
  const Studio studio;
  studio.ffmpeg(numbered("120", 24) + " fast.mp4");
  studio.ffmpeg(numbered("10", 5) + " slow.mp4");
  studio.must("fast.mp4");
  CHECK(studio.numbers("fast") == counting(0, 12, 2));
  const Json reports = studio.report("fast.mp4 slow.mp4 --preset balanced --force");
  CHECK(field(reports.array()->at(0), "fps") == 15);
  CHECK(field(reports.array()->at(1), "fps") == 10);
  CHECK(field(reports.array()->at(1), "width") == 72);
}

TEST_CASE("animations and varying rates keep each picture's own duration") {
  const std::string output = GENERATE("-final_delay 20 v.gif", "-final_delay 0.2 v.apng", "v.mkv");
  INFO(output);
  const Studio studio;
  // Starts at 0, 100, 400, 900 and 1600 ms.
  studio.ffmpeg(numbered("10", 5) + ",setpts=N*N -fps_mode passthrough " + output);
  const std::string file = output.substr(output.rfind(' ') + 1);
  studio.must(file);
  CHECK(studio.numbers("v") == counting(0, 5));
  const std::vector<Time> starts = frame_starts(studio.clip("v"));
  CHECK(std::vector(starts.begin(), starts.end() - 1) ==
        std::vector<Time>{0ms, 100ms, 400ms, 900ms, 1600ms});

  studio.must(file + " --id cut --from 200ms --to 1s");
  CHECK(studio.numbers("cut") == Numbers{1, 2, 3});
  CHECK(frame_starts(studio.clip("cut")) == std::vector<Time>{0ms, 200ms, 700ms, 800ms});
  studio.must(file + " --id even --fps 10 --count 10");
  CHECK(studio.numbers("even") == Numbers{0, 1, 1, 1, 2, 2, 2, 2, 2, 3});
}

TEST_CASE("joined recordings run on across the join") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 10) + " -c:v libx264 part.ts");
  studio.write("v.ts", read_text(studio / "part.ts") + read_text(studio / "part.ts"));
  studio.must("v.ts");
  CHECK(studio.numbers("v") == Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("a picture that Theora or AVI does not store again is held at the file's rate") {
  const std::string output =
      GENERATE("-c:v libtheora -q:v 10 v.ogv", "-c:v libtheora -q:v 10 v.mkv",
               "-c:v libtheora -q:v 10 v.avi");
  INFO(output);
  const Studio studio;
  // Pictures that last 10, 10 and 6 frames, flat so that the encoder finds nothing to improve.
  studio.ffmpeg(numbered("2.5", 3) +
                ",fps=25,trim=end_frame=26 -f lavfi -i sine=d=1.2:r=8000 -g 100 -c:a " +
                (output.ends_with("avi") ? "pcm_s16le " : "libvorbis ") + output);
  CHECK(studio.must(output.substr(output.rfind(' ') + 1)).err.empty());
  Numbers expected;
  for (int i = 0; i < 26; ++i) expected.push_back(i / 10);
  CHECK(studio.numbers("v") == expected);
  CHECK(studio.clip("v").fps == FrameRate{25, 1});
  CHECK(studio.samples("clips/v/audio.flac").size() == 8320);
}

TEST_CASE("a stream that was copied into AVI keeps its rate") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 20) + " -bf 0 v.mp4");
  studio.ffmpeg("-i v.mp4 -c copy v.avi");
  studio.must("v.avi");
  CHECK(studio.numbers("v") == counting(0, 20));
}

TEST_CASE("a long still under sound is no join") {
  const std::string output =
      GENERATE("-c:v libx264 -c:a aac v.ts", "-c:v libx264 -c:a aac v.flv", "-c:v libtheora v.ogv");
  INFO(output);
  const Studio studio;
  studio.ffmpeg(numbered("25", 10) +
                ",setpts=N+300*gt(N\\,4) -f lavfi -i sine=d=12.4:r=8000 -fps_mode passthrough " +
                output);
  CHECK(studio.must(output.substr(output.rfind(' ') + 1) + " --fps 5").err.empty());
  Numbers expected(62, 4);
  expected.front() = 0;
  expected.back() = 5;
  CHECK(studio.numbers("v") == expected);
}

TEST_CASE("with no sound a leap of the clock is a join and so is the next link of an Ogg chain") {
  const auto [file, second] =
      GENERATE(table<std::string, std::string>({{"ts", "-output_ts_offset 60"}, {"ogv", ""}}));
  const Studio studio;
  const std::string part = numbered("25", 5) + (file == "ts" ? " -c:v libx264 " : " -q:v 10 -g 1 ");
  studio.ffmpeg(part + "a." + file);
  studio.ffmpeg(part + second + " b." + file);
  studio.write("v", read_text(studio / ("a." + file)) + read_text(studio / ("b." + file)));
  CHECK(studio.must("v --threads 2").err.empty());
  CHECK(studio.numbers("v") == Numbers{0, 1, 2, 3, 4, 0, 1, 2, 3, 4});
}

TEST_CASE("a recording cut short is baked as far as it goes") {
  const std::string output =
      GENERATE("-movflags faststart v.mp4", "v.mkv", "-c:v libx264 v.avi", "-c:v libx264 v.ts");
  INFO(output);
  const Studio studio;
  const std::string file = output.substr(output.rfind(' ') + 1);
  studio.ffmpeg(numbered("25", 100) + ",noise=alls=30:allf=t -bf 0 -qp 10 " + output);
  fs::resize_file(studio / file, fs::file_size(studio / file) / 2 | 1);
  const Outcome outcome = studio.must(file);
  const Numbers shown = studio.numbers("v");
  CHECK(shown.size() > 35);
  CHECK(shown == counting(0, static_cast<int>(shown.size())));
  CHECK_THAT(outcome.err,
             has_text("cut short") && has_text(std::to_string(shown.size()) + " pictures"));
  if (file != "v.ts") CHECK_THAT(outcome.err, has_text(" of 4s"));
}

TEST_CASE("a missing ending is noticed in formats that FFmpeg reads to the end in silence") {
  const std::string file = GENERATE("v.gif", "v.apng", "v.ogv", "v.wmv");
  INFO(file);
  const Studio studio;
  studio.ffmpeg("-f lavfi -i testsrc2=s=96x64:r=25:d=3 " + file);
  CHECK(studio.must(file + " --id whole").err.empty());
  fs::resize_file(studio / file, fs::file_size(studio / file) * 2 / 3);
  CHECK_THAT(studio.must(file + " --id cut").err, has_text("cut short: only"));
  CHECK(studio.clip("cut").frames.size() < studio.clip("whole").frames.size());
}

TEST_CASE("a rate is told from rounded timestamps and not from a false claim") {
  const FrameRate rate = GENERATE(FrameRate{24000, 1001}, FrameRate{24, 1}, FrameRate{30000, 1001},
                                  FrameRate{30, 1}, FrameRate{60000, 1001}, FrameRate{25, 2});
  const bool drops = GENERATE(false, true);
  std::vector<Time> starts;
  for (int i = 0; i < 600; ++i) {
    if (!drops || i % 150 != 70) starts.push_back(from_ms(std::round(to_ms(rate.start_of(i)))));
  }
  const FrameRate claim{1000, 1};
  const importer::Cadence cadence = importer::measure_cadence(starts, 1ms, 1ms, {&claim, 1});
  CHECK_FALSE(cadence.varies);
  CHECK(cadence.rate.per_second() == Approx(rate.per_second()).epsilon(1e-9));
  CHECK(to_ms(cadence.length()) == Approx(to_ms(rate.start_of(600))).margin(1.5));
}

}  // namespace flipbook::test
