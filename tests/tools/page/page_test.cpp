// `sceneplay render -o x.html`, with a made-up runtime.
#include <set>

#include "formats/pack/manifest.hpp"
#include "player/engine/project_files.hpp"
#include "tests/support/folder.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

void make_runtime(const TempDir& where, const std::string& folder,
                  const std::string& version = FLIPBOOK_VERSION) {
  where.write(folder + "/package.json",
              R"({"name": "flipbook-player", "version": ")" + version + "\"}");
  for (const char* name : {"/flipbook.js", "/flipbook.wasm", "/flipbook-sans.ttf",
                           "/flipbook-sans-bold.ttf", "/THIRD-PARTY.txt"})
    where.write(folder + name, name);
}

struct Site : ProjectFolder {
  Site() {
    make_runtime(root, "runtime");
    const PutFile put = [&](const std::string& path, auto content) { root.write(path, content); };
    for (const char* id : {"sea", "secret", "kept"})
      put_numbered_clip(put, id, 2, {4, 4}, R"("fps": 10)");
    root.write("flipbook.json", R"({"width": 96, "height": 54, "keep": ["kept"]})");
    root.write("bell.wav", steady_wav(50, 1000));
    root.write("scenes/intro.json",
               R"({"tracks": [{"clip": "sea"}], "onEnd": ["PLAYCUTSCENE:talk"]})");
    root.write("cutscenes/talk.json", R"({"steps": [
      {"type": "say", "text": "Hi", "lid": "hi", "voice": "bell.wav"},
      {"type": "token", "token": "PLAYSCENE:intro"}]})");
    root.write("scenes/ending.json", R"({"tracks": [{"clip": "secret"}]})");
    root.write("strings/de.json",
               R"({"hi": "Hallo", "twist": "Der Butler", "flipbook.skip": "Weg"})");
  }

  std::string render(int status, const std::string& target, const std::string& output,
                     std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"render", target, "-o", output, "--runtime", "runtime"});
    return sceneplay(status, more);
  }

  std::map<std::string, std::string> contents(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const Path& file : fs::directory_iterator(root / folder))
      files[Path(file.filename())] = fs::is_directory(file) ? "" : read_text(file);
    return files;
  }

  Names entries(const std::string& pack) const {
    const auto manifest = core::read_manifest(*core::files_at(std::string(root / pack)));
    REQUIRE_OK(manifest);
    return {manifest->files.begin(), manifest->files.end()};
  }
};

}  // namespace

TEST_CASE_METHOD(Site, "a page comes with the runtime and a pack of what its target reaches") {
  render(0, "intro", "site/index.html");
  auto site = contents("site");
  CHECK(site.size() == 7);
  CHECK(site["flipbook.wasm"] == "/flipbook.wasm");
  CHECK(site["flipbook-credits.txt"] == "/THIRD-PARTY.txt");
  CHECK_THAT(
      site["index.html"],
      has_text(R"(<flipbook-player pack="index.page.fbpack" scene="intro" controls autoplay>)"));
  CHECK(entries("site/index.page.fbpack") ==
        Names{"bell.wav", "clips/sea/clip.json", "clips/sea/frames.fbclip", "cutscenes/talk.json",
              "flipbook.json", "scenes/intro.json", "strings/de.json"});
  CHECK_THAT(site["index.page.fbpack"],
             has_text("Hallo") && has_text("Weg") && !has_text("Butler") && !has_text("kept"));
  CHECK(sceneplay(0, {"trace", "intro", "--lang", "de", "--project", "site/index.page.fbpack"}) ==
        sceneplay(0, {"trace", "intro", "--lang", "de"}));

  SECTION("and from a pack, with the same one") {
    REQUIRE(run({{program("sceneimport"), "pack", "-o", "game.fbpack"}, root.path()}).status == 0);
    render(0, "intro", "again/index.html", {"--project", "game.fbpack"});
    CHECK((contents("again") == site));
  }
  SECTION("and another page leaves it alone") {
    render(0, "clip:secret", "site/clip.html");
    CHECK((contents("site")["index.page.fbpack"] == site["index.page.fbpack"]));
    CHECK(entries("site/clip.page.fbpack").contains("clips/secret/frames.fbclip"));
  }
}

TEST_CASE_METHOD(Site, "a page names its target and options as text") {
  root.write("scenes/sea.json", R"({"duration": 100})");
  render(0, "clip:sea", "a #1&é.html",
         {"--lang", "de", "--flag", "name=<b>", "--flag", "met", "--reduced-flashing"});
  CHECK_THAT(read_text(root / "a #1&é.html"),
             has_text(R"(pack="a%20%231%26%C3%A9.page.fbpack" scene="./clips/sea" lang="de" )"
                      R"(flags="{&quot;met&quot;:true,&quot;name&quot;:&quot;&lt;b&gt;&quot;}" )"
                      "reduced-flashing controls"));
  root.write("drafts/Tom & Jo's.json", R"({"duration": 100})");
  render(0, "drafts/Tom & Jo's.json", "b.html");
  CHECK_THAT(read_text(root / "b.html"), has_text("<title>Tom &amp; Jo&#39;s</title>") &&
                                             has_text(R"("./drafts/Tom &amp; Jo&#39;s.json")"));
}

TEST_CASE_METHOD(Site, "a page refuses by name the options of pictures and scripted runs") {
  for (const std::string option : {"--fps=30", "--size=8x8", "--at=1s", "--sheet=4", "--until=1s",
                                   "--input=1s:skip", "--rewind=2", "--ram-budget=1G"}) {
    CHECK_THAT(render(2, "intro", "site/index.html", {option}),
               has_text(option.substr(0, option.find('='))));
  }
  CHECK_THAT(render(2, "intro", "site/mix.wav"), has_text("--runtime"));
  CHECK_FALSE(fs::exists(root / "site"));
}

TEST_CASE_METHOD(Site, "a page that cannot be made leaves its folder as it was") {
  render(0, "ending", "site/index.html");
  root.write("runtime/flipbook.js", "newer");
  std::string target = "intro", cause;
  SECTION("for a wrong target") {
    target = "intor";
    cause = R"(did you mean "intro"?)";
  }
  SECTION("for a damaged picture") {
    root.write("clips/sea/000001.png", "junk");
    cause = "000001.png";
    render(1, "intro", "new/index.html");
    CHECK_FALSE(fs::exists(root / "new"));
  }
  SECTION("for a file that the project uses") {
    root.write("scenes/font.json",
               R"({"tracks": [{"kind": "text", "text": "a", "font": "site/flipbook-sans.ttf"}]})");
    cause = "write the output somewhere else";
  }
  SECTION("for a folder in the way") {
    fs::remove(root / "site/flipbook.js");
    fs::create_directory(root / "site/flipbook.js");
    cause = "this is a folder";
  }
  SECTION("for a runtime of another version") {
    make_runtime(root, "runtime", "0.0.1");
    cause = "this one is of 0.0.1";
  }
  SECTION("for a runtime that lacks a file") {
    fs::remove(root / "runtime/flipbook.wasm");
    cause = "flipbook.wasm";
  }
  const auto before = contents("site");
  CHECK_THAT(render(1, target, "site/index.html"), has_text(cause));
  CHECK((contents("site") == before));
}

TEST_CASE_METHOD(Site, "the runtime is found beside the program, or the error says how to get it") {
  SKIP_ON_WINDOWS("scripts/test-bundle checks this");
  const std::string layout = GENERATE("sdk", "build/release");
  fs::create_directories(root / layout / "bin");
  const Path copy = root / layout / "bin/sceneplay";
  fs::copy_file(program("sceneplay"), copy);
  make_symlink(copy, root / "link");
  const auto render_with = [&](const std::string& setting) {
    return run({{root / "link", "render", "ending", "-o", "site/x.html"}, root.path(), {setting}});
  };
  const Outcome without = render_with("FLIPBOOK_WEB_RUNTIME");
  CHECK(without.status == 1);
  CHECK_THAT(without.err, has_text("scripts/package web"));
  CHECK_FALSE(fs::exists(root / "site"));
  CHECK(render_with("FLIPBOOK_WEB_RUNTIME=runtime").status == 0);
  make_runtime(root, layout == "sdk" ? "sdk/share/flipbook/web" : "build/package/web");
  CHECK(render_with("FLIPBOOK_WEB_RUNTIME").status == 0);
}

}  // namespace flipbook::test
