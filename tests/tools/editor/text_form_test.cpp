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

}  // namespace flipbook::test
