// No bake destroys what an artist did to a clip.
#include <regex>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

using Languages = Named<std::vector<Caption>>;

// A clip `v` of two seconds, with sound and two English captions.
struct Retouched : Studio {
  Retouched() {
    export_footage(20);
    write_subtitles("Helo");
    must("v.mkv --subtitles v.srt");
  }

  void export_footage(int frames, const std::string& more = "") const {
    ffmpeg(numbered("10", frames) + " -f lavfi -i sine=d=2 " + more + " -c:v ffv1 -c:a flac v.mkv");
  }

  void write_subtitles(const std::string& first) const {
    write("v.srt", "1\n00:00:00,200 --> 00:00:00,400\n" + first +
                       "\n\n2\n00:00:01,000 --> 00:00:01,500\nBye\n");
  }

  std::string paint(const std::string& file) const {
    save(file, filled({96, 32}, [](int, int) { return Color{255, 0, 0}; }));
    return read_text(*this / file);
  }

  void edit(const std::string& from, const std::string& to, const std::string& id = "v") const {
    const std::string file = "clips/" + id + "/clip.json";
    std::string text = read_text(*this / file);
    REQUIRE(text.find(from) != std::string::npos);
    write(file, text.replace(text.find(from), from.size(), to));
  }

  std::string trashed(const std::string& file) const {
    return read_text(*this / (".trash/v.replaced-1/" + file));
  }

  bool trash_is_empty() const { return !fs::exists(*this / ".trash"); }

  const Languages edited{{"en", {{200ms, 400ms, "Hello"}, {1000ms, 1500ms, "Bye"}}}};
};

}  // namespace

TEST_CASE_METHOD(Retouched, "a clip that nobody touched is replaced without a word") {
  // As version control and formatters leave them.
  for (const char* file : {"clips/v/clip.json", "clips/v/checksums.txt"})
    write(file, std::regex_replace(read_text(*this / file), std::regex("\n"), "\r\n"));
  edit(R"("in": 200, "out": 400)", R"("out": 400.0, "in": 200)");
  CHECK(must("v.mkv --force --fps 5 --subtitles de=v.srt").err.empty());
  CHECK(clip("v").captions.size() == 1);
  CHECK(must("v.mkv --force --dedupe").err.empty());
  CHECK(clip("v").captions.empty());
  CHECK(trash_is_empty());
}

TEST_CASE_METHOD(Retouched,
                 "changed files go to the trash by name and are not restored as a clip") {
  const std::string painted = paint("clips/v/000003.png");
  write("clips/v/000099.png", "an extra frame");
  write("clips/v/audio.flac", "a new mix");
  edit(R"("fps": 10)", R"("fps": 12)");
  CHECK(must("update").out == "v: up to date\n");

  export_footage(21);
  const std::string said = must(GENERATE("update", "v.mkv --force")).err;
  for (const std::string file : {"000003.png", "000099.png", "audio.flac", "clip.json"})
    CHECK_THAT(said, has_text("warning: clips/v/" + file) && has_text("v.replaced-1/" + file));
  CHECK(snapshot(".trash/v.replaced-1").size() == 4);
  CHECK(trashed("000003.png") == painted);
  CHECK(trashed("000099.png") == "an extra frame");
  CHECK(trashed("audio.flac") == "a new mix");
  CHECK_THAT(trashed("clip.json"), has_text(R"("fps": 12)"));
  CHECK(numbers("v") == counting(0, 21));

  write("clips/v/000003.png", "painted again");
  must("v.mkv --force");
  CHECK(trashed("000003.png") == painted);
  CHECK(read_text(*this / ".trash/v.replaced-2/000003.png") == "painted again");
  CHECK(must("gc --restore").out == "nothing to restore\n");
}

TEST_CASE_METHOD(Retouched, "a clip is not replaced when its edits cannot be kept") {
  paint("clips/v/000003.png");
  write(".trash", "not a folder");
  const Snapshot before = snapshot();
  const Outcome outcome = sceneimport("v.mkv --force");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, has_text("000003.png: cannot keep it in .trash"));
  CHECK(snapshot() == before);
}

TEST_CASE_METHOD(Retouched, "a clip with no checksums goes to the trash whole") {
  fs::remove(*this / "clips/v/checksums.txt");
  paint("clips/v/000003.png");
  edit("Helo", "Hello");
  const Snapshot before = snapshot("clips/v");
  CHECK(must("update").out == "v: up to date\n");
  export_footage(21);
  CHECK_THAT(must("update").err, has_text("warning: clips/v: ") && has_text(".trash/v.replaced-1"));
  CHECK(snapshot(".trash/v.replaced-1") == before);
  CHECK(clip("v").captions == edited);
  CHECK_THAT(must("v.mkv --force --subtitles v.srt").err, !has_text("warning"));
  CHECK(clip("v").captions == edited);
}

TEST_CASE_METHOD(Retouched, "update repairs a frame that would not play") {
  const std::string good = read_text(*this / "clips/v/000004.png");
  std::string flipped = good;
  flipped[good.size() - 20] ^= 1;
  const Snapshot whole = snapshot("clips/v");
  for (const std::string& bad : {good.substr(0, good.size() / 2), flipped, std::string()}) {
    write("clips/v/000004.png", bad);
    CHECK_THAT(must("update").out, has_text("baked again"));
    CHECK(snapshot("clips/v") == whole);
  }
  CHECK(snapshot(".trash").size() == 4);  // an empty file is not worth keeping

  fs::remove(*this / "clips/v/checksums.txt");
  write("clips/v/000004.png", flipped);
  must("update");
  CHECK(snapshot("clips/v") == whole);
}

TEST_CASE_METHOD(Retouched, "edited captions carry over bake after bake") {
  edit("Helo", "Hello");
  edit(R"("en":)", R"("de": [{"in": 0, "out": 300, "text": "Hallo"}], "en":)");
  Languages both = edited;
  both.push_back({"de", {{0ms, 300ms, "Hallo"}}});
  export_footage(25);
  CHECK_THAT(must("update").err, has_text("keeps its edited captions (en, de)"));
  CHECK(clip("v").captions == both);
  write("v.srt", "\xEF\xBB\xBF" + read_text(*this / "v.srt"));
  must("update");
  CHECK(clip("v").captions == both);
  must("v.mkv --force --fps 20 --subtitles v.srt");
  CHECK(clip("v").captions == both);
  CHECK(trash_is_empty());
}

TEST_CASE_METHOD(Retouched, "edited captions follow their pictures through a trim") {
  must("v.mkv --force --subtitles v.srt --from 1.2");
  edit("Bye", "Goodbye");
  must("v.mkv --force --subtitles v.srt --from 0.1");
  CHECK(clip("v").captions ==
        Languages{{"en", {{100ms, 300ms, "Helo"}, {900ms, 1400ms, "Goodbye"}}}});
  CHECK(trash_is_empty());
  CHECK_THAT(must("v.mkv --force --subtitles v.srt --to 0.5").err, has_text("captions (en)"));
  CHECK(clip("v").captions == Languages{{"en", {{200ms, 400ms, "Helo"}}}});
  CHECK_THAT(trashed("clip.json"), has_text("Goodbye"));
}

TEST_CASE_METHOD(Retouched, "a changed subtitle file wins in its own language alone") {
  fs::copy_file(*this / "v.srt", *this / "de.srt");
  must("v.mkv --force --subtitles de=de.srt --subtitles v.srt");
  edit("Helo", "Hallo");
  edit("Helo", "Hello");
  write_subtitles("Hi");
  if (GENERATE(false, true)) export_footage(21);
  CHECK_THAT(must("update").err, has_text("clips/v/clip.json") && has_text("captions (en)"));
  CHECK(clip("v").captions.at(0).second.at(0).text == "Hallo");
  CHECK(clip("v").captions.at(1).second.at(0).text == "Hi");
  CHECK(snapshot(".trash/v.replaced-1").size() == 1);
  CHECK_THAT(trashed("clip.json"), has_text("Hello"));

  write_subtitles("Hey");
  CHECK_THAT(must("update").err, !has_text("warning"));
  CHECK(clip("v").captions.at(0).second.at(0).text == "Hallo");
}

TEST_CASE_METHOD(Retouched, "the source of a video's own captions is their track") {
  export_footage(20, "-i v.srt");
  must("v.mkv --force");
  edit("Helo", "Hello");
  export_footage(21, "-i v.srt");
  must("update");
  CHECK(clip("v").captions == edited);
  write_subtitles("Hi");
  export_footage(21, "-i v.srt");
  must("update");
  CHECK(clip("v").captions.at(0).second.at(0).text == "Hi");
  CHECK_THAT(trashed("clip.json"), has_text("Hello"));
}

TEST_CASE_METHOD(Retouched, "comments in clip.json are kept in the trash when it is written anew") {
  edit("{", "{ // approved");
  fs::rename(*this / "v.mkv", *this / "moved.mkv");
  must(std::string("moved.mkv --id v --subtitles v.srt") + GENERATE("", " --force"));
  CHECK(clip("v").source->file == "../../moved.mkv");
  CHECK_THAT(trashed("clip.json"), has_text("// approved"));
}

TEST_CASE_METHOD(Retouched, "a recoloured copy's edits are as safe") {
  must("recolor v --color #fff --with #00f --id blue");
  const std::string painted = paint("clips/blue/000001.png");
  edit("Helo", "Hello", "blue");
  export_footage(21);
  CHECK_THAT(must("update").err, has_text("clips/blue/000001.png"));
  CHECK(read_text(*this / ".trash/blue.replaced-1/000001.png") == painted);
  CHECK(clip("blue").captions == edited);
  write("clips/blue/000002.png", "damaged");
  CHECK_THAT(must("update").out, has_text("blue: baked again"));
}

TEST_CASE_METHOD(Retouched, "a copy whose sound is not FLAC can be made again") {
  paint("clips/art/1.png");
  write("clips/art/hum.ogg", "sound");
  write("clips/art/clip.json", R"({"frames": ["1.png"], "audio": "hum.ogg"})");
  must("recolor art --color #f00 --with #00f --id copy");
  CHECK(must("recolor art --color #f00 --with #0f0 --id copy --force").err.empty());
  CHECK(read_text(*this / "clips/copy/audio.ogg") == "sound");
}

TEST_CASE_METHOD(Retouched, "a clip is never baked from the frames that it would replace") {
  fs::create_directory(*this / "linked");
  make_symlink("../clips/v/000001.png", *this / "linked/1.png");
  const Snapshot before = snapshot();
  for (const std::string input : {"clips/v", "clips/v/%06d.png", "clips/v/000001.png", "linked"}) {
    const Outcome outcome = sceneimport(input + " --id v --force");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("its own pictures"));
  }
  CHECK(snapshot() == before);
}

}  // namespace flipbook::test
