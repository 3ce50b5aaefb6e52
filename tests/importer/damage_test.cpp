// What is lost is told, and what is whole is not called damaged.
#include <sstream>

#include <fmt/core.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

constexpr std::size_t ts_cell = 188;

std::string file_of(const std::string& output) {
  return output.substr(output.rfind(' ') + 1);
}

// Zeroes a tenth of a file, from the middle on.
void wipe_middle(const Studio& studio, const std::string& file) {
  std::string bytes = read_text(studio / file);
  bytes.replace(bytes.size() / 2, bytes.size() / 10, bytes.size() / 10, '\0');
  studio.write(file, bytes);
}

// Zeroes the sound's packets from one time in seconds to another.
void wipe_sound(const Studio& studio, const std::string& file, double from, double to) {
  studio.tool(
      "ffprobe -v error -select_streams a -show_entries packet=pts_time,size,pos -of "
      "default=nw=1:nk=1 -o packets " +
      file);
  const std::size_t block_header = file.ends_with("mkv") ? 4 : 0;
  std::string bytes = read_text(studio / file);
  std::istringstream packets(read_text(studio / "packets"));
  double time = 0;
  for (std::size_t size = 0, at = 0; packets >> time >> size >> at;) {
    if (time >= from && time < to) bytes.replace(at + block_header, size, size, '\0');
  }
  studio.write(file, bytes);
}

// The times in seconds of the first stretch of sound that `warnings` give as lost.
std::pair<double, double> lost_sound(const std::string& warnings) {
  const std::string lead_in = "could not be decoded from ";
  REQUIRE_THAT(warnings, has_text(lead_in));
  const std::string rest = warnings.substr(warnings.find(lead_in) + lead_in.size());
  return {std::stod(rest), std::stod(rest.substr(rest.find(" to ") + 4))};
}

// The same for the longest silence in a clip's mono sound.
std::pair<double, double> longest_silence(const Studio& studio, double rate) {
  std::pair<double, double> longest;
  double from = 0;
  double to = 0;
  for (const std::int16_t sample : studio.samples("clips/v/audio.flac")) {
    ++to;
    if (sample != 0) from = to;
    if (to - from > longest.second - longest.first) longest = {from, to};
  }
  return {longest.first / rate, longest.second / rate};
}

}  // namespace

TEST_CASE("gaps with no sound are closed even where pictures are reordered across them") {
  const std::string output =
      GENERATE("-c:v libx264 -bf 0 v.ts", "-c:v libx264 -bf 3 -x264-params b-adapt=0 v.ts",
               "-c:v mpeg2video -bf 2 -q:v 2 v.ts");
  INFO(output);
  const Studio studio;
  studio.ffmpeg(numbered("25", 40) +
                ",setpts='N+300*gte(N,13)+375*gte(N,26)+300*gte(N,27)' -fps_mode passthrough " +
                output);
  CHECK(studio.must("v.ts").err.empty());
  CHECK(studio.numbers("v") == counting(0, 40));
  CHECK(frame_starts(studio.clip("v")).back() == 1600ms);
}

TEST_CASE("a still is no join when what follows it is stored ahead of the sound under it") {
  const Studio studio;
  // The key frame after the gap starts in the pack that ends the picture before it.
  studio.ffmpeg(
      "-f lavfi -i testsrc=s=64x48:r=25:d=2,setpts='N+300*gte(N,12)' "
      "-f lavfi -i sine=d=14 -fps_mode passthrough -c:v mpeg2video v.mpg");
  CHECK(studio.must("v.mpg").err.empty());
  CHECK(to_ms(frame_starts(studio.clip("v")).back()) == Approx(14000).margin(41));
}

TEST_CASE("empty blocks hold Theora's last picture in a Matroska file with no tag for its length") {
  const Studio studio;
  studio.ffmpeg("-f lavfi -i color=s=32x32:r=25:d=8 -c:v libtheora -g 128 v.mkv");
  std::string bytes = read_text(studio / "v.mkv");
  bytes.replace(bytes.find("DURATION"), 8, "COMMENTS");
  studio.write("v.mkv", bytes);
  CHECK(studio.must("v.mkv").err.empty());
  CHECK(studio.clip("v").frames.size() == 200);

  fs::resize_file(studio / "v.mkv", bytes.size() - 300);
  CHECK_THAT(studio.must("v.mkv --id cut").err, has_text("cut short"));
}

TEST_CASE("a hole in a file is told in full and what follows it keeps its time") {
  const std::string output = GENERATE(
      "-c:v mpeg2video -q:v 2 -c:a mp2 v.ts", "-c:a pcm_s16le -cluster_time_limit 500 v.mkv",
      "-c:v mjpeg -c:a mp3 v.avi", "-c:v mpeg4 -q:v 2 -c:a pcm_s16le v.avi");
  INFO(output);
  const Studio studio;
  const std::string file = file_of(output);
  studio.ffmpeg(numbered("25", 200) + " -f lavfi -i anoisesrc=d=8:r=48000:seed=1 " + output);
  CHECK(studio.must(file + " --id whole --fps 25 --from 192f").err.empty());
  wipe_middle(studio, file);
  const std::string warnings = studio.must(file + " --fps 25").err;

  const auto [from, to] = longest_silence(studio, 48000);
  CHECK(to - from > 0.5);
  CHECK(lost_sound(warnings).first == Approx(from).margin(0.1));
  CHECK(lost_sound(warnings).second == Approx(to).margin(0.1));
  CHECK(studio.numbers("v").at(192) == studio.numbers("whole").at(0));

  studio.tool(
      "ffprobe -v quiet -select_streams v -count_packets -show_entries "
      "stream=nb_read_packets -of default=nw=1:nk=1 -o count " +
      file);
  const int left = std::stoi(read_text(studio / "count"));
  CHECK_THAT(warnings, has_text(fmt::format("destroyed {} pictures between", 200 - left)));
  CHECK(studio.must(file + " --id before --to 2s").err.empty());
}

TEST_CASE("cells that are missing from a transport stream are damage") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 100) + " -c:v mpeg2video -g 1 v.ts");
  std::string bytes = read_text(studio / "v.ts");
  const std::size_t cells = bytes.size() / ts_cell;
  studio.write("v.ts", bytes.erase(cells / 2 * ts_cell, cells / 10 * ts_cell));
  CHECK_THAT(studio.must("v.ts").err, has_text("damage has destroyed"));
}

TEST_CASE("a pause between two whole recordings is no damage") {
  const std::string type = GENERATE("ts", "m2ts");
  const Studio studio;
  const std::string part = numbered("25", 25) + " -f lavfi -i sine=d=1 -c:v libx264 -c:a ac3 ";
  studio.ffmpeg(part + "a." + type);
  studio.ffmpeg(part + "-output_ts_offset 4 b." + type);
  studio.write("v", read_text(studio / ("a." + type)) + read_text(studio / ("b." + type)));
  CHECK(studio.must("v").err.empty());
  CHECK(studio.clip("v").frames.size() == 50);
}

TEST_CASE("packets of zeros are lost sound where the decoder would take them for silence") {
  const std::string output = GENERATE("mp3 v.mp4", "mp3 v.mkv", "libvorbis v.mkv", "libopus v.mkv");
  const double to = GENERATE(2.0, 4.0);  // the second is past the end
  INFO(output << " to " << to);
  const Studio studio;
  studio.ffmpeg(numbered("10", 30) + " -f lavfi -i sine=d=3:r=48000 -c:a " + output);
  wipe_sound(studio, file_of(output), 1.1, to);
  const auto lost = lost_sound(studio.must(file_of(output)).err);
  CHECK(lost.first == Approx(1.1).margin(0.05));
  CHECK(lost.second == Approx(std::min(to, 3.0)).margin(0.07));
}

TEST_CASE("real silence is no damage") {
  const std::string codec = GENERATE("pcm_s16le", "adpcm_ima_wav", "mp3", "libopus -vbr off",
                                     "libvorbis", "libvorbis -b:a 16k -minrate 16k -maxrate 16k");
  INFO(codec);
  const Studio studio;
  studio.ffmpeg(numbered("10", 30) + " -f lavfi -i aevalsrc=0:s=8000:d=3 -c:a " + codec + " v.mkv");
  CHECK(studio.must("v.mkv").err.empty());
}

TEST_CASE("a later recording that has streams of its own is not left out in silence") {
  const auto [type, second] =
      GENERATE(table<std::string, std::string>({{"ts", "-mpegts_start_pid 512"}, {"ogv", ""}}));
  const Studio studio;
  const std::string part = numbered("25", 50) + " -f lavfi -i sine=d=2 ";
  studio.ffmpeg(part + "a." + type);
  studio.ffmpeg(part + second + " b." + type);
  studio.write("v", read_text(studio / ("a." + type)) + read_text(studio / ("b." + type)));
  CHECK_THAT(studio.must("v").err, has_text("only 2s of it is baked") && !has_text("cut short") &&
                                       !has_text("0 channels"));
}

}  // namespace flipbook::test
