// The installed schemas, and the manual's examples, against the readers.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/clip.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/scene_test.hpp"
#include "formats/script/cutscene.hpp"
#include "formats/script/triggers.hpp"
#include "formats/strings.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

struct FileKind {
  std::string name;    // schemas/<name>.schema.json
  std::string prefix;  // of its files' paths
  std::string manual;  // the page that gives its fields
  std::function<void(const FileSource&, const std::string& path, Diagnostics&)> read;
  Json schema = [this] {
    const Named<Json> all = all_schemas();
    return std::ranges::find(all, name, &Named<Json>::value_type::first)->second;
  }();
};

std::vector<FileKind> file_kinds() {
  return {
      {"project", "flipbook.json", "formats.md",
       [](auto& files, auto&, auto& found) { read_project(files, found); }},
      {"clip", "clips/", "formats.md",
       [](auto& files, auto& path, auto& found) {
         read_clip(files, path.substr(0, path.rfind('/')), found);
       }},
      {"scene", "scenes/", "formats.md",
       [](auto& files, auto& path, auto& found) { read_scene(files, path, found); }},
      {"strings", "strings/", "formats.md",
       [](auto& files, auto& path, auto& found) {
         read_strings(files, std::filesystem::path(path).stem().string(), "en", found);
       }},
      {"test", "tests/", "testing.md",
       [](auto& files, auto& path, auto& found) { read_scene_test(files, path, found); }},
      {"cutscene", "cutscenes/", "cutscenes.md",
       [](auto& files, auto& path, auto& found) { read_cutscene(files, path, found); }},
      {"triggers", "triggers.json", "cutscenes.md",
       [](auto& files, auto&, auto& found) { read_triggers(files, found); }},
      {"pack", manifest_file, "formats.md",
       [](auto& files, auto&, auto& found) {
         if (const auto read = read_manifest(files); !read) found.errors.push_back(read.error());
       }},
  };
}

Path schema_path(const FileKind& kind) {
  return source_dir() / "schemas" / (kind.name + ".schema.json");
}

// By Debian's jsonschema program, which shares no code with our readers.
bool schema_accepts(const FileKind& kind, const std::vector<Json>& documents) {
  const TempDir folder;
  std::vector<std::string> args{"jsonschema", schema_path(kind)};
  for (const Json& document : documents) {
    const std::string name = std::to_string(args.size());
    folder.write(name, format_json(document));
    args.insert(args.end(), {"-i", name});
  }
  const Outcome outcome = run({args, folder.path()});
  REQUIRE(outcome.status <= 1);
  UNSCOPED_INFO(outcome.err);
  return outcome.status == 0;
}

// The manual's examples are ```json blocks that open with a comment naming their file.
std::vector<std::pair<std::string, std::string>> documented_examples() {
  std::vector<std::filesystem::path> pages{source_dir() / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_dir() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::vector<std::pair<std::string, std::string>> examples;
  for (const auto& page : pages) {
    const std::string text = read_text(page);
    const std::string opening = "```json\n// ";
    for (std::size_t at = text.find(opening); at != std::string::npos;
         at = text.find(opening, at)) {
      at += opening.size();
      examples.emplace_back(text.substr(at, text.find('\n', at) - at),
                            "// " + text.substr(at, text.find("```", at) - at));
    }
  }
  return examples;
}

void collect_field_names(const Json& schema, std::set<std::string>& names) {
  for (const Json& item : schema.array() ? *schema.array() : Json::Array())
    collect_field_names(item, names);
  for (const auto& [key, value] : schema.object() ? *schema.object() : Json::Object()) {
    if (key == "properties") {
      for (const auto& field : *value.object()) names.insert(field.first);
    }
    collect_field_names(value, names);
  }
}

}  // namespace

TEST_CASE("the schema files are what the readers describe") {
  for (const FileKind& kind : file_kinds()) {
    if (std::getenv("FLIPBOOK_UPDATE"))
      REQUIRE_OK(save_file(schema_path(kind), format_json(kind.schema)));
    INFO(kind.name << " has drifted; run this test with FLIPBOOK_UPDATE=1");
    CHECK((read_text(schema_path(kind)) == format_json(kind.schema)));
  }
}

TEST_CASE("every example in the manual loads cleanly and fits its schema") {
  const auto examples = documented_examples();
  for (const FileKind& kind : file_kinds()) {
    std::vector<Json> documents;
    for (const auto& [path, text] : examples) {
      if (!path.starts_with(kind.prefix)) continue;
      MemoryFiles files;
      files.put(path, text);
      Diagnostics found;
      kind.read(files, path, found);
      for (const Error& error : found.errors) FAIL(describe(error));
      for (const Error& warning : found.warnings) FAIL(describe(warning));
      documents.push_back(*parse_json(text, path));
    }
    INFO(kind.name);
    REQUIRE_FALSE(documents.empty());
    CHECK(schema_accepts(kind, documents));
  }
}

TEST_CASE("the manual names every field") {
  for (const FileKind& kind : file_kinds()) {
    std::string manual = read_text(source_dir() / "docs" / kind.manual);
    if (kind.name == "scene") manual += read_text(source_dir() / "docs/motion.md");
    std::set<std::string> names;
    collect_field_names(kind.schema, names);
    names.erase("version");
    for (const std::string& name : names) {
      INFO(kind.manual << " lacks " << name);
      CHECK(manual.find(fmt::format("`{}`", name)) != std::string::npos);
    }
  }
}

TEST_CASE("the scene schema and the reader give the same verdicts") {
  const FileKind kind = file_kinds()[2];
  const auto reads = [](const char* text) {
    Diagnostics found;
    return read_scene(*parse_json(text, ""), "", found).has_value();
  };
  const char* odd =
      R"({"x-a": 1, "endMode": "HOLD", "tracks": [{"kind": "Sprite", "clip": "c", "loop": "PingPong",
      "in": "end - 5", "anchor": [0, 1], "keyframes": [{"t": 0.5, "ease": "INOUTBACK"}, {"t": 1, "ease": [0, 2, 1, -1]}]}]})";
  const char* nested =
      R"({"tracks": [{"kind": "group", "mask": [{"kind": "rect", "gradient": ["#000", "#fff"]}],
      "tracks": [{"kind": "scene", "scene": "a", "values": {"a": 1, "b": {"lid": "c"}}, "transitionIn": "IRIS",
      "fx": ["sepia", {"preset": "tint", "keyframes": [{"t": 0, "color": "#f00"}]}]}]}]})";
  CHECK(reads(odd));
  CHECK(reads(nested));
  CHECK(schema_accepts(kind, {*parse_json(odd, ""), *parse_json(nested, "")}));
  for (const char* bad :
       {R"({"tracks": [{"kind": "group", "tracks": [{"kind": "rect", "crop": [0, 0, 2, 0]}]}]})",
        R"({"bg": "red"})", R"({"version": 2})", R"({"tracks": [{"kind": "audio"}]})",
        R"({"tracks": [{"clip": "c", "keyframes": [{"t": 0, "ease": "fast"}]}]})"}) {
    INFO(bad);
    CHECK_FALSE(reads(bad));
    CHECK_FALSE(schema_accepts(kind, {*parse_json(bad, "")}));
  }
}

TEST_CASE("the cutscene schema and the reader give the same verdicts") {
  const auto [text, valid] = GENERATE(table<const char*, bool>(
      {{R"({"stepTypes": ["dance"], "steps": [{"type": "dance", "to": 1}, {"type": "FADE", "to": "In"}]})",
        true},
       {R"({"steps": [{"type": "dance"}]})", false},
       {R"({"stepTypes": ["dance"], "steps": [{"type": "dance", "when": "a > 1"},
            {"type": "dance", "when": {"beat": 2}}, {"type": "sync", "when": "a > 1"}]})",
        true},
       {R"({"steps": [{"type": "sync", "when": {"beat": 2}}]})", false},
       {R"({"steps": [{"type": "timeline", "tracks": [{"actions": [{"type": "wait"}]}]}]})", false},
       {R"({"steps": [{"type": "route", "actor": "a", "route": [{"type": "turn", "direction": "north"}]}]})",
        false}}));
  INFO(text);
  Diagnostics found;
  CHECK(read_cutscene(*parse_json(text, ""), "", found).has_value() == valid);
  CHECK(schema_accepts(file_kinds()[5], {*parse_json(text, "")}) == valid);
}
