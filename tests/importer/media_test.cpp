// Other people's files, where this machine has them.
#include <sstream>

#include "tests/importer/studio.hpp"

namespace flipbook::test {

TEST_CASE("real videos have their known size and length and look as in ffmpeg") {
  const auto media = media_dir();
  if (!media) SKIP_TEST("no shared media");
  std::istringstream table(read_text(*media / "expected.tsv"));
  table.ignore(1000, '\n');
  std::string file;
  std::string transparent;
  std::string hdr;
  for (double width = 0, height = 0, pictures = 0, span = 0;
       table >> file >> width >> height >> pictures >> span >> transparent >> hdr;) {
    INFO(file);
    const Studio studio;
    fs::copy_file(*media / file, studio / "video");
    const Json report = studio.report("video --count 1 --width 96 --no-audio --threads 1");
    const Json& source = *report.find("source");
    CHECK(field(source, "width") == width);
    CHECK(field(source, "height") == height);
    // The table believes a last picture that claims to last one tick.
    CHECK(field(source, "duration") == Approx(span).margin(1.2 * span / pictures));
    if (hdr == "yes" || transparent == "yes" || !file.starts_with("awkward/rotation")) continue;
    const Image ours = studio.frame("video");
    studio.ffmpeg("-threads 1 -i video -frames:v 1 -update 1 -s 96x" +
                  std::to_string(ours.size().height) + " theirs.png");
    CHECK(mean_difference(ours, studio.image("theirs.png")) < 8);
  }
}

TEST_CASE("real sheets and subtitles are all read") {
  const auto media = media_dir();
  if (!media) SKIP_TEST("no shared media");
  const Studio studio;
  for (const char* folder : {"sprites", "subtitles"})
    fs::copy(*media / folder, studio / folder, fs::copy_options::recursive);
  for (const auto& entry : fs::recursive_directory_iterator(*media / "sprites")) {
    if (entry.path().extension() != ".json") continue;
    const Json frames =
        *parse_json(read_text(entry.path()), "", RepeatedFields::keep)->find("frames");
    studio.must(entry.path().lexically_relative(*media).string());
    CHECK(studio.clip(entry.path().stem().string()).frames.size() ==
          (frames.array() != nullptr ? frames.array()->size() : frames.object()->size()));
  }
  studio.ffmpeg("-f lavfi -i color=s=16x16:r=1/100:d=1000 v.mp4");
  for (const auto& entry : fs::directory_iterator(*media / "subtitles")) {
    INFO(entry.path());
    studio.must("v.mp4 --force --subtitles subtitles/" + entry.path().filename().string());
    const Clip clip = studio.clip("v");
    for (const Caption& caption : clip.captions.at(0).second) {
      CHECK_THAT(caption.text, !has_text("{\\") && !has_text("</") && !has_text("\\N"));
    }
  }
}

}  // namespace flipbook::test
