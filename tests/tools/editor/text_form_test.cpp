#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Artist, "a text with emoji in a colour font is edited, and takes a weight") {
  root.write("emoji.ttf", read_text("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"));
  root.write("scenes/s.json", R"({"duration": 1000, "tracks": [
    {"kind": "text", "text": "Ж 🦊", "style": {"font": "emoji.ttf"}}]})");
  open({"s"});
  click("timeline/tracks[0]/bar");
  fill("properties/style.weight", "650");
  CHECK(std::get<core::TextTrack>(save("s").tracks.at(0)).style.weight == 650);
}

TEST_CASE_METHOD(Artist, "a condition is typed, refused with its column, and kept by a cut") {
  root.write("scenes/s.json", R"({"duration": 1000, "tracks": [
    {"kind": "rect"}, {"kind": "cue", "cues": [{"t": 300, "token": "WARP", "when": "late"}]}]})");
  open({"s"});
  click("timeline/tracks[0]/bar");
  click("properties/id/when");
  fill("properties/when", "gold >= 10");
  find("timeline/tracks[0]/when");
  fill("properties/when", "gold >= >");
  find("properties/when/mistake");
  CHECK_THAT(notice(), has_text("column 9"));
  press("shift+Right");
  press("ctrl+k");
  click("timeline/tracks[2]/cues[0]");
  fill("properties/when", " ");
  const core::Scene scene = save("s");
  CHECK(core::track_condition(scene.tracks.at(0)).source == "gold >= 10");
  CHECK(core::track_condition(scene.tracks.at(1)).source == "gold >= 10");
  CHECK(std::get<core::CueTrack>(scene.tracks.at(2)).cues.at(0).when.empty());
}

}  // namespace flipbook::test
