// What the two programs write never takes the place of what a project is made of.
#include <sstream>

#include "tests/support/assets.hpp"
#include "tests/support/display.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

struct Workshop : TempDir {
  Workshop() {
    write("flipbook.json", R"({"width": 16, "height": 8})");
    write("scenes/s.json", R"({"duration": 500, "bg": "#00f"})");
    write("tests/s.json", R"({"target": "s", "at": [0]})");
  }

  // A line for the shell, with both programs in its path.
  Outcome sh(const std::string& line) const {
    return run({{"sh", "-c", "PATH=$0:$PATH; " + line, shell_programs()}, path()});
  }

  void must(const std::string& line) const {
    const Outcome outcome = sh(line);
    INFO(line << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
  }

  void picture(const std::string& file, int number = 1) const {
    write(file, numbered_png(number, {4, 4}));
  }

  void bake_intro() const {
    must("ffmpeg -v error -f lavfi -i testsrc2=s=16x8:d=0.2 intro.mp4");
    write("intro.srt", "1\n00:00:00,000 --> 00:00:00,100\nHi\n");
    must("sceneimport intro.mp4 --subtitles intro.srt");
  }

  std::map<std::string, std::string> contents(const std::string& folder = ".") const {
    std::map<std::string, std::string> files;
    // MinGW's iterators would follow links to folders.
    std::istringstream names(
        run({{"find", ".", "-xtype", "f", "-printf", "%P\\n"}, *this / folder}).out);
    for (std::string name; std::getline(names, name);)
      files[name] = read_text(*this / folder / name);
    return files;
  }

  void refuses(const std::string& line, const std::string& victim) const {
    const auto before = contents();
    const Outcome outcome = sh(line);
    INFO(line);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, has_text(victim) && has_text("write the output somewhere else"));
    CHECK((contents() == before));
  }
};

}  // namespace

TEST_CASE_METHOD(Workshop, "no output replaces a clip's footage under any name") {
  bake_intro();
  make_symlink("intro.mp4", *this / "soft.mp4");
  fs::create_hard_link(*this / "intro.mp4", *this / "hard.wav");
  make_symlink(".", *this / "here");
  refuses("sceneplay render intro -o intro.mp4", "intro.mp4: this is a source of clips/intro");
  for (const std::string name : {"soft.mp4", "hard.wav", "here/intro.mp4", "none/../intro.mp4"})
    refuses("sceneplay render s -o " + name, "intro.mp4");
  refuses("cd scenes && sceneplay render s -o ../intro.mp4", "intro.mp4");
  refuses("sceneplay test --junit intro.srt", "intro.srt");
  refuses("sceneplay edit --ui-map intro.mp4", "intro.mp4");

  // While the clip is swept or broken, and while the footage is away, where `update` would look.
  must("sceneimport gc");
  refuses("sceneplay render s -o intro.mp4", ".trash/intro");
  must("sceneimport gc --restore && mv intro.mp4 away.mp4");
  refuses("sceneplay render s -o intro.mp4", "the place of a source");
  must("mv away.mp4 intro.mp4 && echo '<<<<<<<' >>clips/intro/clip.json");
  refuses("sceneplay render s -o intro.mp4", "intro.mp4");
}

TEST_CASE_METHOD(Workshop, "no output replaces or joins stills or a sheet or a clip's frames") {
  for (const char* file : {"stills/a1.png", "run/000000.png", "art/hero.png", "clips/drawn/1.png"})
    picture(file);
  write("art/sheet.json", R"({"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}],
                              "meta": {"image": "hero.png"}})");
  refuses("sceneimport stills --preview stills/a1.png", "an input of this import");
  refuses("sceneimport art/sheet.json --preview art/hero.png", "art/hero.png");
  refuses("sceneimport art/hero.png --preview art/hero.png", "art/hero.png");
  must("sceneimport stills run/%06d.png art/sheet.json");
  for (const std::string output : {"stills/a1.png", "stills/new.png", "stills/", "run/",
                                   "art/hero.png", "clips/run/", "clips/drawn/"})
    refuses("sceneplay render s -o " + output, output);
  refuses("sceneimport stills --preview clips/sheet/000000.png", "a file of clips/sheet");
}

TEST_CASE_METHOD(Workshop, "no output replaces a file that the project reads") {
  write("flipbook.json", R"({"width": 16, "height": 8, "fonts": ["a.ttf"],
                             "cast": {"guard": {"portraits": {"calm": "face.png"}}}})");
  write("scenes/other.json", R"({"tracks": [{"image": ".\\art\\logo.png"}],
                                 "onEnd": ["SOUND:bell.wav|0.5"]})");
  write("scenes/broken.json", R"({"tracks": [{"image": "sky.png"},,]})");
  write("cutscenes/talk.json", R"({"steps": [{"type": "say", "voice": "line.wav"}]})");
  write("drafts/loose.json", R"({"tracks": [{"image": "sketch.png"}]})");
  const std::vector<std::string> plain{"a.ttf",         "art/logo.png",    "bell.wav",
                                       "sky.png",       "line.wav",        "fx/glow.frag",
                                       "triggers.json", "strings/de.json", "tests/golden/s/0.png"};
  for (const std::string& file : plain) write(file, "work");
  for (const std::string& file : plain) refuses("sceneplay test --junit " + file, file);
  for (const std::string file :
       {"flipbook.json", "scenes/s.json", "cutscenes/talk.json", "tests/s.json"})
    refuses("sceneplay test --update --junit " + file, file);
  picture("face.png");
  refuses("sceneplay render s -o face.png", "flipbook.json uses");
  picture("sketch.png");
  refuses("sceneplay render drafts/loose.json -o sketch.png", "drafts/loose.json uses");
  refuses("sceneplay render s --sheet 2 -o art/logo.png", "scenes/other.json uses");
  must("mkdir report && ln -s ../scenes/s.json report/index.html");
  refuses("sceneplay test --report report", "scenes/s.json");
  must("ln -sf ../../../art/logo.png tests/golden/s/0.png");
  refuses("sceneplay test --update", "art/logo.png");
}

TEST_CASE_METHOD(Workshop, "an output replaces an earlier output") {
  bake_intro();
  make_symlink("..", *this / "scenes/up");
  const std::string line =
      GENERATE("sceneplay render intro -o out.mp4", "sceneplay render s -o scenes/s.png",
               "sceneimport intro.mp4 --preview first.png",
               "sceneplay test --update --report tests --junit tests/out.xml");
  must(line);
  write("scenes/s.json", R"({"duration": 500, "bg": "#f00"})");
  must(line);
}

TEST_CASE_METHOD(Workshop, "an output does not replace a pipe or a device") {
  must("mkfifo pipe.wav");
  CHECK(sh("sceneplay render s -o pipe.wav").status == 1);
  must("test -p pipe.wav");
}

TEST_CASE_METHOD(Workshop, "a shorter render removes the stale frames and nothing else") {
  must("sceneplay render s -o out/ --fps 20");
  fs::remove(*this / "out/000007.png");
  for (const char* file : {"out/5.png", "out/0000005.png", "out/000005.png.bak", "out/000005.jpg",
                           "out/old/000005.png", "out/000011.png/1.png", "out/notes.txt"})
    write(file, "mine");
  must("ffmpeg -v error -f lavfi -i color=s=16x8 -pix_fmt rgba -frames 1 out/202401.png");
  auto expected = contents("out");
  for (const char digit : std::string("345689"))
    REQUIRE(expected.erase(std::string("00000") + digit + ".png") == 1);
  must("sceneplay render s -o out/ --fps 6");
  CHECK((contents("out") == expected));
}

TEST_CASE_METHOD(Workshop, "a render that is stopped leaves the old frames") {
  must("sceneplay render s -o out/ --fps 4");
  const auto before = contents("out");
  write("scenes/s.json", R"({"duration": 3600000, "bg": "#f00"})");
  Process render({{program("sceneplay"), "render", "s", "-o", "out/"}, path()});
  REQUIRE(eventually([&] { return fs::exists(*this / "out/.flipbook-drafts/000002.png"); }));
  const int status = GENERATE(as<int>(), interrupted_status, killed_status);
  status == killed_status ? render.kill() : render.interrupt();
  CHECK(render.wait().status == status);
  if (status == killed_status) {  // what it could not clear goes with the next render
    CHECK(read_text(*this / "out/000000.png") == before.at("000000.png"));
    write("scenes/s.json", R"({"duration": 500, "bg": "#00f"})");
    must("sceneplay render s -o out/ --fps 4");
  }
  CHECK((contents("out") == before));
  CHECK_FALSE(fs::exists(*this / "out/.flipbook-drafts"));
}

TEST_CASE_METHOD(Workshop, "a result that cannot be printed is a failure") {
  bake_intro();
  const std::string redirection = GENERATE(" >/dev/full", " >&-");
  for (const std::string line :
       {"sceneimport --help", "sceneimport --version", "sceneimport list", "sceneimport update",
        "sceneimport gc --dry-run --json", "sceneimport intro.mp4 --force", "sceneplay --help",
        "sceneplay --version", "sceneplay trace s", "sceneplay check s --json",
        "sceneplay test --update", "sceneplay strings de", "sceneplay profile intro"}) {
    const Outcome outcome = sh(line + redirection);
    INFO(line << redirection);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("error: standard output: cannot write"));
  }
  // A reader that has gone.
  const Outcome piped = sh("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; sceneimport list >&4");
  CHECK(piped.status == 1);
  CHECK_THAT(piped.err, has_text(on_windows ? "pipe" : "broken pipe"));
}

}  // namespace flipbook::test
