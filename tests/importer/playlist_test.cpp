// A playlist is not footage.
#include "tests/importer/studio.hpp"

namespace flipbook::test {

TEST_CASE("a playlist is refused whatever its name") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 5) + " -c:v libx264 part.ts");
  studio.ffmpeg("-i part.ts -f dash list.mpd");
  const std::string live = "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:1.0,\npart.ts\n";
  for (const std::string& list :
       std::vector<std::string>{"ffconcat version 1.0\nfile part.ts\n", "file 'part.ts'\r\n", live,
                                "\uFEFF" + live, read_text(studio / "list.mpd")}) {
    for (const std::string name : {"a.m3u8", "a.mp4", "a.xml", "a.tga"}) {
      INFO(list);
      studio.write(name, list);
      const Outcome outcome = studio.sceneimport(name);
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, has_text(name + ": this is a playlist"));
    }
  }
  studio.write("plain.m3u", "part.ts\n");
  CHECK_THAT(studio.sceneimport("plain.m3u").err, has_text("this is a playlist"));
  CHECK_FALSE(fs::exists(studio / "clips"));
}

TEST_CASE("a clip whose source is a playlist stays as it is") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 5) + " -c:v libx264 part.ts");
  fs::copy_file(studio / "part.ts", studio / "v");
  studio.must("v");
  studio.write("v", "ffconcat version 1.0\nfile part.ts\n");
  const Snapshot before = studio.snapshot();
  const Outcome outcome = studio.must("update v");
  CHECK_THAT(outcome.out, has_text("v: skipped"));
  CHECK_THAT(outcome.err, has_text("its source is a playlist"));
  CHECK(studio.snapshot() == before);

  fs::remove(studio / "clips/v/000002.png");
  CHECK(studio.sceneimport("update").status == 1);
  CHECK(fs::exists(studio / "clips/v/000001.png"));
}

}  // namespace flipbook::test
