// The import dialog offers the options that apply, and bakes with them.
#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {
namespace {

using namespace core;

void choose_footage(Artist& artist, const std::string& file) {
  artist.open({"intro"});
  artist.press("ctrl+i");
  artist.click("dialog/" + file);
  artist.click("dialog/Open");
  artist.find("dialog/first frame");
}

Json import_clip(Artist& artist, const std::string& id) {
  artist.find("dialog/Disk/green");
  artist.click("dialog/Import");
  artist.find("timeline/tracks[0]/bar");
  const auto clip = parse_json(read_text(artist.root / "clips" / id / "clip.json"), "");
  REQUIRE_OK(clip);
  return *clip;
}

std::string options_of(const Json& clip) {
  return format_json_line(*clip.find("source")->find("options"));
}

TEST_CASE_METHOD(Artist, "a picture is cut on a grid, with its kind of alpha") {
  REQUIRE(run_here({"convert", "-size", "70x16", "xc:#80400080", "png32:coin.png"}).status == 0);
  choose_footage(*this, "coin.png");
  CHECK_FALSE(sees("dialog/sound"));
  CHECK_FALSE(sees("dialog/subtitles"));
  click("dialog/grid");
  fill("dialog/spacing", "2");
  click("dialog/Premultiplied");
  const Json clip = import_clip(*this, "coin");
  CHECK(clip.find("frames")->array()->size() == 4);
  CHECK(options_of(clip) == R"({"alpha":"premultiplied","grid":"16x16","grid-spacing":2})");
}

TEST_CASE_METHOD(Artist, "a video's tracks are mixed, and its subtitles read in their encoding") {
  REQUIRE(
      run_here({"ffmpeg",  "-v",    "error", "-f",       "lavfi", "-i",   "testsrc2=s=64x48:d=1",
                "-f",      "lavfi", "-i",    "sine=d=1", "-map",  "0",    "-map",
                "1",       "-map",  "1",     "-c:v",     "ffv1",  "-c:a", "flac",
                "shot.mkv"})
          .status == 0);
  root.write("old.srt", "1\n00:00:00,100 --> 00:00:00,900\nCaf\xE9\n");
  choose_footage(*this, "shot.mkv");
  CHECK_FALSE(sees("dialog/grid"));
  CHECK_FALSE(sees("dialog/Premultiplied"));
  click("dialog/sound 1");
  click("dialog/dither");
  click("dialog/subtitles");
  click("dialog/old.srt");
  click("dialog/Open");
  fill("dialog/encoding", "windows-1252");
  const Json clip = import_clip(*this, "shot");
  CHECK_THAT(options_of(clip), has_text(R"("dither":true)") && has_text(R"("audio-stream":"0,1")"));
  CHECK_THAT(format_json_line(*clip.find("captions")), has_text("Café"));
}

}  // namespace
}  // namespace flipbook::test
