// Names with spaces, and with letters that no one code page holds.
#include "tests/windows/workplace.hpp"

namespace flipbook::test {
namespace {

const std::string odd = "día 1 Ночь 日本 قمر 🎬";

struct Abroad {
  TempDir above;
  const Path root = above / odd;
  const std::string footage = root / (odd + ".mkv");

  Abroad() {
    write("flipbook.json", R"({"width": 320, "height": 180})");
    write("scenes/" + odd + ".json", R"({"onEnd": ["SAY:)" + odd + R"("], "tracks": [{"clip": ")" +
                                         odd + R"("}, {"kind": "audio", "src": "clips/)" + odd +
                                         R"(/audio.flac"}]})");
    film(footage, 42);
    output_of({{program("sceneimport"), footage, "--project", root}});
  }

  void write(const std::string& file, std::string_view content) const {
    above.write(odd + "/" + file, content);
  }

  std::string inside(std::vector<std::string> args) const {
    args[0] = program(args[0]);
    return output_of({args, root});
  }
};

}  // namespace

TEST_CASE_METHOD(Abroad, "the tools read and write and print any name") {
  CHECK_THAT(inside({"sceneimport", "list"}), has_text(odd));
  CHECK(inside({"sceneimport", odd + ".mkv"}) == odd + ": up to date\n");
  CHECK_THAT(inside({"sceneplay", "trace", odd}), has_text("SAY:" + odd));
  inside({"sceneplay", "check"});

  const std::string pack = above / (odd + ".fbpack");
  inside({"sceneimport", "pack", "-o", pack, "--quality", "exact"});
  for (const std::string& project : {root.string(), pack}) {
    const TempDir out;
    for (const std::string kind : {".png", ".wav", ".mp4"}) {
      std::vector<std::string> args{"sceneplay", "render",          odd, "--project", project,
                                    "-o",        out / (odd + kind)};
      if (kind == ".png") args.insert(args.end(), {"--at", "0"});
      inside(args);
      output_of({{"ffprobe", "-v", "error", out / (odd + kind)}});
    }
    CHECK(frame_number(read_png(out / (odd + ".png")).row(0)) == 42);
  }

  write("tests/" + odd + ".json", R"({"target": ")" + odd + R"(", "at": [0]})");
  inside({"sceneplay", "test", "--update"});
  inside({"sceneplay", "test", "--report", odd + " report", "--junit", odd + ".xml"});
  CHECK_THAT(read_text(root / (odd + ".xml")), has_text(odd));
  CHECK_THAT(read_text(root / (odd + " report/index.html")), has_text(odd));
}

TEST_CASE_METHOD(Abroad, "each kind of input may have any name") {
  for (const char* name : {"1.png", "2.png"})
    write(odd + "/" + odd + name, numbered_png(7, {4, 4}));
  write(odd + ".srt", "1\n00:00:00,000 --> 00:00:00,500\nHello\n");
  inside({"sceneimport", odd + "\\", "--id", "stills"});
  inside({"sceneimport", odd + "\\" + odd + "%d.png", "--id", "pattern"});
  inside({"sceneimport", footage, "--id", "captioned", "--subtitles", odd + ".srt"});
  CHECK(fs::exists(root / "clips/stills/000001.png"));
  CHECK(fs::exists(root / "clips/pattern/000001.png"));
  CHECK_THAT(read_text(root / "clips/stills/clip.json"), has_text("\"../../" + odd + "\""));
  CHECK_THAT(read_text(root / "clips/captioned/clip.json"), has_text("Hello"));

  const std::string kind = GENERATE(".jpg", ".tif", ".exr", ".webp", ".gif");
  output_of({{"ffmpeg", "-v", "error", "-i", footage, root / (odd + kind)}});
  inside({"sceneimport", odd + kind, "--id", "still"});
  CHECK(read_png(root / "clips/still/000000.png").size() == core::Size{320, 180});
}

TEST_CASE_METHOD(Abroad, "messages give any name as it was typed") {
  const Outcome missing = run({{program("sceneimport"), odd + "2.mkv"}, root});
  CHECK(missing.status == 1);
  CHECK_THAT(missing.err, has_text(odd + "2.mkv: no such file"));

  write("scenes/" + odd + ".json", "{,");
  const Outcome broken = run({{program("sceneplay"), "trace", odd}, root});
  CHECK(broken.status == 1);
  CHECK_THAT(broken.out + broken.err, has_text("scenes/" + odd + ".json"));
}

TEST_CASE_METHOD(Abroad, "the library takes any name in UTF-8") {
  inside({"sceneimport", "pack", "-o", odd + ".fbpack", "--quality", "exact"});
  for (const std::string& project : {root.string(), (root / (odd + ".fbpack")).string()}) {
    Player player({.root = project, .audio = Audio::pull, .offline = true});
    REQUIRE(player.play(odd));
    REQUIRE(player.update(100ms));
    CHECK(number_shown(player) == 42);
  }
  const auto opened = Player({.root = root / (odd + "2.fbpack")}).open_root();
  CHECK_THAT(opened.error.text, has_text(odd + "2.fbpack"));
}

}  // namespace flipbook::test
