// What the pack, the sweep and a bake do with locales/, the cast and calls.
#include "importer/pack/reach.hpp"
#include "tests/importer/packing/packing.hpp"

namespace flipbook::test {
namespace {

struct Multilingual : Packing {
  void pictures(std::initializer_list<const char*> paths) const {
    for (const char* path : paths) write(path, grainy_png(0, {4, 4}));
  }
  Names names_with(const std::string& options) const {
    Names names;
    const Json made = report(options);
    for (const Json& entry : made["entries"].items()) names.insert(entry["path"].text());
    std::erase_if(names, [](auto& name) { return name.starts_with("flipbook"); });
    return names;
  }
};

}  // namespace

TEST_CASE_METHOD(Multilingual, "a pack holds the languages that are asked for, with their files") {
  write("flipbook.json", R"({"pack": {"include": ["extra", "strings"]}})");
  write("scenes/a.json", R"({"tracks": [{"id": "p", "clip": "c", "sound": true}, {"image": "a.png"},
      {"kind": "text", "text": "Hi", "lid": "hi", "markup": true}]})");
  write("locales/de/scenes/b.json", R"({"tracks": [{"image": "only.png"}]})");
  clip("c", 0, R"("audio": "a.wav", "captions": {"en": [{"in": 0, "out": 9, "text": "Yes"}],
      "de": [{"in": 0, "out": 9, "text": "Ja"}], "it": [{"in": 0, "out": 9, "text": "Si"}]},)");
  for (const char* path : {"clips/c/a.wav", "locales/pt/clips/c/a.wav"})
    write(path, steady_wav(20, 100));
  write("strings/pt.json", R"({"hi": "[img=key.png]"})");
  write("strings/pt-BR.json", "{}");
  write("strings/fr.json", R"({"hi": "[img=touche.png]"})");
  write("strings/sources/fr.json", R"({"hi": "Hi"})");
  pictures({"a.png", "touche.png", "locales/de/a.png", "locales/de/only.png",
            "locales/de/spare.png", "locales/de/clips/c/0.png", "locales/de/extra/x.png",
            "locales/pt/key.png", "locales/pt-BR/key.png"});

  const Names own{"a.png", "clips/c/a.wav", "clips/c/clip.json", "clips/c/frames.fbclip",
                  "scenes/a.json"};
  const Names de{
      "locales/de/a.png",       "locales/de/clips/c/clip.json", "locales/de/clips/c/frames.fbclip",
      "locales/de/extra/x.png", "locales/de/only.png",          "locales/de/scenes/b.json"};
  const Names pt{"locales/pt/clips/c/a.wav", "locales/pt/key.png", "strings/pt.json"};
  const Names br{"locales/pt-BR/key.png", "strings/pt-BR.json"},
      fr{"strings/fr.json", "touche.png"};
  const std::pair<const char*, std::vector<Names>> cases[] = {
      {"", {de, pt, br, fr}},     {"--lang de,fr", {de, fr}}, {"--lang pt", {pt}},
      {"--lang pt_br", {pt, br}}, {"--lang en", {}},          {"--lang it", {}}};
  for (const auto& [options, parts] : cases) {
    CAPTURE(options);
    Names expected = own;
    for (const Names& part : parts) expected.insert(part.begin(), part.end());
    CHECK(names_with(options) == expected);
  }
  CHECK_THAT(unzipped()["clips/c/clip.json"], has_text("Yes") && has_text("Si") && !has_text("Ja"));
  const Outcome german = packs("--lang de");
  CHECK(german.err.find("warning") == std::string::npos);
  CHECK_THAT(german.out, has_text("language") && has_text("locales/pt/") && !has_text("sources"));
  CHECK_THAT(packs("--lang de,pt-BT,ger", 2).err, has_text(R"(no language "ger", only de, en)"));
  CHECK_THAT(packs("--lang fra", 2).err, has_text(R"(did you mean "fr")"));
  write("scenes/b.json", R"({"tracks": [{"image": "only.png"}]})");
  CHECK_THAT(refusal(), has_text("only.png") && has_text("not for every language"));
}

TEST_CASE_METHOD(Multilingual, "one cutscene's reach has its callees, its cast and their strings") {
  write("flipbook.json", R"({"cast": {"ada": {"lid": "ada", "portraits": {"sad": "sad.png"}},
                                      "bo": {"lid": "bo", "portraits": {"glad": "glad.png"}}}})");
  write("cutscenes/a.json", R"({"steps": [{"type": "call", "cutscene": "b", "when": "false"}]})");
  write("cutscenes/b.json", R"({"steps": [{"type": "say", "speaker": "ada", "text": "Hi"},
      {"type": "set", "flag": "next", "to": "'c'"}]})");
  clip("c", 0, R"("captions": {"en": [{"in": 5, "out": 9, "text": "Yes"}]},)");
  write("strings/de.json", R"({"ada": "A", "bo": "B", "captions.c.5": "Ja", "captions.d.5": "N"})");
  pictures({"sad.png", "glad.png", "locales/de/sad.png"});
  const core::importer::ProjectTree tree(root.path());
  const auto reach = find_reach(tree, "cutscenes/a.json", {}, {});
  REQUIRE_OK(reach);
  Contents texts;
  for (const auto& [path, file] : reach->files) texts[path] = file.text.value_or("");
  CHECK(names_of(texts) == Names{"cutscenes/a.json", "cutscenes/b.json", "flipbook.json",
                                 "locales/de/sad.png", "sad.png", "strings/de.json"});
  CHECK(texts["strings/de.json"] == R"({"ada":"A","captions.c.5":"Ja"})");
  CHECK_THAT(texts["cutscenes/a.json"], has_text(R"("when":"false")"));
  CHECK_THAT(texts["flipbook.json"], has_text("sad.png") && !has_text("glad.png"));
  write("cutscenes/own.json", R"({"steps": [{"type": "call", "number": 7}]})");
  CHECK(shipped().contains("glad.png"));
  CHECK_THAT(unzipped()["cutscenes/own.json"], has_text(R"("number":7)"));
}

TEST_CASE_METHOD(Multilingual, "a language's clip is baked, renewed and swept as any other") {
  pictures({"raw/en.png", "raw/de.png"});
  sceneimport(0, "raw/en.png --id logo --scene");
  sceneimport(0, "raw/en.png --id inset");
  CHECK_THAT(sceneimport(0, "raw/de.png --lang de --estimate").err, has_text("no clips/de for it"));
  sceneimport(0, "raw/de.png --id logo --lang de");
  write("locales/de/scenes/b.json", R"({"tracks": [{"clip": "inset"}]})");
  CHECK(sceneimport(0, "gc").out == "no unused clips\n");
  CHECK_THAT(sceneimport(0, "list").out, has_text("locales/de/clips/logo"));

  write("raw/de.png", grainy_png(3, {6, 6}));
  CHECK_THAT(sceneimport(0, "update").out, has_text("locales/de/clips/logo: baked again"));
  CHECK_THAT(sceneimport(0, "update locales/de/clips/logo/").out, has_text("logo: up to date"));
  CHECK_THAT(sceneimport(1, "raw/en.png --preview raw/de.png").err,
             has_text("a source of locales"));
  pictures({"locales/de/a.png"});
  sceneimport(1, "raw/en.png --preview locales/de/a.png");
  CHECK_THAT(sceneimport(1, "pack -o locales/de/x.fbpack").err, has_text("own locales"));

  fs::remove(root / "scenes/logo.json");
  const Contents before = files_under(root.path());
  CHECK_THAT(sceneimport(0, "gc").out,
             has_text("moved logo") && has_text("moved locales/de/clips"));
  CHECK_FALSE(fs::exists(root / "locales/de/clips/logo"));
  sceneimport(0, "gc --restore");
  CHECK(files_under(root.path()) == before);
  CHECK_FALSE(fs::exists(root / ".trash"));
}

}  // namespace flipbook::test
