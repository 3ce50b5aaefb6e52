// The command line: its mistakes, its names and its output.
#include "formats/scene.hpp"
#include "player/platform/disk.hpp"
#include "tests/importer/studio.hpp"
#include "tests/support/display.hpp"

namespace flipbook::test {

TEST_CASE("a mistake gets one sentence and its exit status and changes nothing") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 10) + " v.mp4");
  studio.ffmpeg("-f lavfi -i sine=d=0.2 " + quadrants(1) +
                " -map 0 -map 1 -c:v png -disposition:v attached_pic song.flac");
  studio.write("notes.txt", std::string(3000, 'a') + "\n");
  studio.write("empty.mp4", "");
  studio.write("unfinished.mp4", read_text(studio / "v.mp4").substr(0, 400));
  studio.write("other.json", "{}");
  const Snapshot before = studio.snapshot();
  const std::tuple<const char*, int, const char*> mistakes[] = {
      {"none.mp4", 1, "none.mp4: no such file"},
      {"V.mov", 1, "did you mean \"v.mp4\""},
      {"updat", 1, "did you mean \"update\""},
      {"notes.txt", 1, "not a video"},
      {"empty.mp4", 1, "empty"},
      {"unfinished.mp4", 1, "cut short"},
      {"song.flac", 1, "cover art"},
      {"other.json", 1, "not an Aseprite or TexturePacker sheet"},
      {"v.mp4 --from 1s", 1, "past the end"},
      {"", 2, "name a video"},
      {"v.mp4 --fsp 12", 2, "did you mean \"--fps\""},
      {"v.mp4 --fps 0", 2, "--fps"},
      {"v.mp4 --fps", 2, "--fps needs a value"},
      {"v.mp4 --height 8", 2, "--width"},
      {"v.mp4 --start 1", 2, "give --from"},
      {"recolor v --color", 2, "quote a colour"},
      {"v.mp4 --scale 0,5", 2, "--scale"},
      {"v.mp4 --scale 1 --width 8", 2, "not both"},
      {"v.mp4 --count 2 --to 1s", 2, "only one"},
      {"v.mp4 --from 0.5 --to 0.2", 2, "empty"},
      {"v.mp4 --preset best", 2, "balanced"},
      {"v.mp4 --crop 90x32+7+0", 2, "96x32"},
      {"v.mp4 --id ../out", 2, "--id"},
      {"v.mp4 --video-stream 1", 2, "1 video stream"},
      {"v.mp4 song.flac --id x", 2, "one input"},
      {"v.mp4 sub/v.mov", 2, "both"},
      {"v.mp4 --width 16385", 3, "16384"},
  };
  for (const auto& [line, status, cause] : mistakes) {
    INFO(line);
    const Outcome outcome = studio.sceneimport(line);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, has_text(cause));
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
    CHECK(outcome.out.empty());
  }
  CHECK(parse_json(studio.sceneimport("v.mp4 --fps 0 --json").out, "")->find("error") != nullptr);
  CHECK(studio.snapshot() == before);
}

TEST_CASE("one bad input does not stop the others") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 2) + " a.mp4 b.mkv");
  const Outcome outcome = studio.sceneimport("bake a.mp4 none.mp4 b.mkv --json");
  CHECK(outcome.status == 1);
  const auto results = parse_json(outcome.out, "");
  REQUIRE_OK(results);
  CHECK(results->array()->at(1).find("error") != nullptr);
  CHECK(*results->array()->at(2).find("id") == Json("b"));
  CHECK(studio.numbers("b") == counting(0, 2));
}

TEST_CASE("any name is only a name") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 2) + " -f lavfi -i sine=d=0.2 v.mp4");
  for (const std::string id : {on_windows ? "&v^" : "concat:v", "shot %03d", "l'été [1]; 日本"}) {
    fs::copy(studio / "v.mp4", studio / (id + ".mp4"));
    CHECK(run({{program("sceneimport"), id + ".mp4"}, studio.path()}).status == 0);
    CHECK(studio.numbers(id) == counting(0, 2));
  }
}

TEST_CASE("neither a name nor a playlist opens a network address") {
  const Process server({{"python3", "-uc",
                         "import socket; s = socket.create_server(('127.0.0.1', 0))\n"
                         "print(s.getsockname()[1]); c = s.accept(); print('called')"}});
  REQUIRE(eventually([&] { return server.out_so_far().ends_with('\n'); }));
  const std::string port = std::to_string(std::stoi(server.out_so_far()));
  const std::string url = "http://127.0.0.1:" + port + "/v.ts";

  const Studio studio;
  studio.write("list.m3u8",
               "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + url + "\n#EXT-X-ENDLIST\n");
  CHECK(studio.sceneimport(url).status == 1);
  CHECK(studio.sceneimport("list.m3u8").status == 1);
  CHECK(server.out_so_far() == port + "\n");
}

TEST_CASE("the clip goes to the project above or to the one named") {
  const Studio studio;
  studio.write("flipbook.json", "{}");
  fs::create_directory(studio / "footage");
  studio.ffmpeg(numbered("10", 2) + " footage/v.mp4");
  CHECK(run({{program("sceneimport"), "v.mp4"}, studio / "footage"}).status == 0);
  CHECK(studio.clip("v").source->file == "../../footage/v.mp4");
  studio.must("--project other footage/v.mp4");
  CHECK_THAT(read_text(studio / "other/clips/v/clip.json"), has_text("\"../../../footage/v.mp4\""));
  fs::remove(studio / "flipbook.json");
  fs::remove(studio / "other/clips/v/000001.png");
  studio.must("update other/clips/v/");
  CHECK(fs::exists(studio / "other/clips/v/000001.png"));
}

TEST_CASE("a starter scene plays the clip with its sound and is never overwritten") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + " -f lavfi -i sine=d=1 v.mp4");
  studio.write("v.srt", "1\n00:00:00,100 --> 00:00:00,300\nHello\n");
  CHECK(studio.must("v.mp4 --scene --subtitles v.srt --quiet").err.empty());
  Diagnostics diagnostics;
  const auto scene = read_scene(DiskSource(studio.path()), "scenes/v.json", diagnostics);
  REQUIRE(scene);
  CHECK(diagnostics.warnings.empty());
  const auto& sprite = std::get<SpriteTrack>(scene->tracks.at(0));
  CHECK(sprite.clip == "v");
  CHECK(std::get<AudioTrack>(scene->tracks.at(1)).src == "clips/v/audio.flac");
  CHECK(std::get<TextTrack>(scene->tracks.at(2)).captions == sprite.id);

  studio.write("scenes/v.json", "mine");
  studio.must("v.mp4 --scene --force");
  CHECK(read_text(studio / "scenes/v.json") == "mine");
}

TEST_CASE("the manual names every option that the help does") {
  const Studio studio;
  const std::string manual = read_text(source_dir() / "docs/sceneimport.md");
  for (const std::string verb : {"bake", "list", "update", "recolor", "gc", "pack"}) {
    const std::string help = studio.must(verb + " --help").out;
    CHECK_THAT(help, has_text("Example"));
    for (std::size_t at = help.find("--"); at != std::string::npos; at = help.find("--", at + 2)) {
      const std::string option = help.substr(at, help.find_first_of(" ,:\n", at) - at);
      INFO(option);
      CHECK(manual.find(option) != std::string::npos);
    }
  }
  CHECK_THAT(studio.must("--version").out, has_text("sceneimport "));
}

}  // namespace flipbook::test
