// A project's texts in story order, their lids, and their translations' way out and back.
#include <fmt/ranges.h>

#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tools/translation/assign_lids.hpp"
#include "tools/translation/export_translations.hpp"
#include "tools/translation/import_translations.hpp"

namespace flipbook::test {
namespace {

using core::ExchangeFormat;
using core::ExchangeRow;

struct Catalogued {
  MemoryFiles files;
  core::TextCatalog catalog;

  std::string read(const std::string& path) const {
    core::Bytes bytes;
    return read_file(files, path, UINT64_MAX, bytes) ? std::string(core::as_letters(bytes))
                                                     : "none";
  }

  core::Result<core::TranslationTable> open(const std::string& language = "de") {
    catalog = read_text_catalog(files);
    return core::TranslationTable::open(files, catalog, language);
  }

  // Returns how many files change.
  std::size_t save(core::TranslationTable& table) {
    const auto changes = table.changes();
    REQUIRE_OK(changes);
    for (const auto& [path, content] : *changes) files.put(path, content);
    return changes->size();
  }

  // Returns how many files change, or why none can.
  std::string assign_all() {
    const auto assigned = assign_lids(files, read_text_catalog(files));
    if (!assigned) return describe(assigned.error());
    for (const core::AssignedFile& file : *assigned)
      files.put(file.change.path, file.change.content);
    return std::to_string(assigned->size());
  }

  std::string column(std::string ExchangeRow::* field, const std::string& language = "de") {
    std::vector<std::string> cells;
    for (const ExchangeRow& row : exchange_of(*open(language), ExchangeFormat::csv, "").rows)
      cells.push_back(row.*field);
    return fmt::format("{}", fmt::join(cells, "|"));
  }
};

// One line, "hi", that is translated into German, and whose source has been noted.
struct Greeting : Catalogued {
  std::string said;  // by the last import

  Greeting() {
    reword("Hello");
    files.put("strings/de.json", R"({"hi": "Hallo"})");
    state();
  }

  void reword(const std::string& text) {
    files.put("cutscenes/a.json",
              R"({"steps": [{"type": "say", "markup": true, "lid": "hi", "text": ")" + text +
                  R"("}, {"type": "say", "lid": "1.1", "text": "One"},
                  {"type": "say", "lid": "1.10", "text": "Ten"},
                  {"type": "say", "lid": "mar1", "text": "1,000"}]})");
  }

  // As any run leaves it: the translation, and what it was made from if it is stale.
  std::string state(const char* lid = "hi") {
    auto table = open();
    REQUIRE_OK(table);
    save(*table);
    const core::TranslationRow& row = table->rows()[*table->find(lid)];
    const bool is_stale = row.state == core::TranslationRow::State::stale;
    return row.translation + (is_stale ? " from " + row.made_from : "");
  }

  std::size_t take(std::vector<ExchangeRow> rows, ExchangeFormat format = ExchangeFormat::csv) {
    for (int i = 2; ExchangeRow& row : rows) row.place = fmt::format("row {}", i++);
    auto table = open();
    const auto report = import_translations({"x", format, {.rows = rows}}, files, *table);
    REQUIRE_OK(report);
    said.clear();
    for (const core::Error& warning : report->warnings) said.append(describe(warning)).append("\n");
    return save(*table);
  }
};

}  // namespace

TEST_CASE_METHOD(Catalogued, "texts come in the order of the story") {
  files.put("flipbook.json", R"({"cast": {"extra": {"lid": "extra"},
    "guard": {"name": "Old Guard", "lid": "guard"}}})");
  files.put("triggers.json", R"([{"cutscene": "z", "on": "event", "name": "go"}])");
  files.put("cutscenes/z.json", R"({"steps": [
    {"type": "token", "token": "PLAYSCENE:after"},
    {"type": "choice", "options": [{"text": "Yes", "lid": "yes"}], "text": "Well?", "lid": "ask",
     "speaker": "guard", "mood": "angry"},
    {"type": "call", "cutscene": "called"},
    {"type": "timeline", "tracks": [
      {"actions": [{"type": "say", "start": 500, "speaker": "Al", "speakerLid": "al", "lid": "late"}]},
      {"actions": [{"type": "playScene", "start": 100, "scene": "played"}]}]}]})");
  files.put("cutscenes/called.json", R"({"steps": [{"type": "say", "lid": "called"}]})");
  files.put("scenes/played.json", R"({"duration": 900, "markers": {"a": "b+100", "b": "end-300",
      "cut": {"track": "shot", "source": 60200}}, "tracks": [
    {"kind": "text", "in": "a", "lid": "700"},
    {"kind": "text", "lid": "650", "keyframes": [{"t": 650, "alpha": 0}, {"t": 800, "alpha": 1}]},
    {"kind": "group", "in": 400, "mask": {"kind": "text", "lines": [
      {"in": 800, "lid": "800"}, {"in": 0, "lid": "400"}]}},
    {"kind": "scene", "in": 500, "scene": "card",
     "values": {"lid": "plain", "markers": {"text": "Mira", "lid": "value"}}},
    {"kind": "text", "in": "cut", "lid": "300"}, {"id": "shot", "clip": "c", "in": 100}]})");
  files.put("scenes/card.json", R"({"tracks": [{"kind": "text", "lid": "card"}]})");
  files.put("scenes/after.json",
            R"({"onEnd": ["PLAYCUTSCENE:z"], "tracks": [{"kind": "text", "lid": "after"}]})");
  files.put("scenes/alone.json",
            R"({"tracks": [{"kind": "text", "lid": "alone"}, {"kind": "text", "lid": "yes"}]})");
  files.put("clips/c/clip.json", R"({"fps": 1, "frames": ["0.png"],
    "source": {"file": "v.mp4", "hash": "0", "from": 60000}, "captions": {
    "fr": [{"in": 5, "out": 9, "text": "Non"}],
    "en": [{"in": 500, "out": 900, "text": "No"}, {"in": 0, "out": 400, "text": "Oh"}]}})");

  CHECK(column(&ExchangeRow::id) ==
        "guard|ask|yes|called|captions.c.0|captions.c.500|300|400|card|value|650|700|800|al|late|"
        "after|alone|extra|flipbook.skip");
  CHECK(catalog.faults.size() + catalog.conflicts.size() == 0);
  CHECK_THAT(column(&ExchangeRow::id, "fr-CA"), has_text("called|300"));
  CHECK(column(&ExchangeRow::speaker).starts_with("|Old Guard||"));
  CHECK_THAT(column(&ExchangeRow::where), has_text("|cutscenes/z.json steps[1].options[0]|"));
  CHECK_THAT(column(&ExchangeRow::note), has_text(R"(|mood: angry|an answer to "Well?"|)") &&
                                             has_text("it fills {markers} in the scene card"));
}

TEST_CASE_METHOD(Catalogued, "assigning gives readable lids that nothing has had") {
  files.put("flipbook.json",
            R"({"cast": {"guard": {}, "mira": { "name": "Mira", "color": "#fff" }}})");
  files.put("strings/de.json", R"({"x_wing.Yes": "Ja"})");
  files.put("strings/sources/fr.json", R"({"x_wing.yes_2": {"source": "", "translation": ""}})");
  files.put("cutscenes/x-wing.json", R"({"steps": [
    {"type": "say", "speaker": "Al", "markup": true, "text": "[b]Don't[/b] café, my dear old friend"},
    {"type": "choice", "speaker": "guard", "text": "", "options": [{"text": "Yes"}, {"text": "Yes!"}]},
    {"type": "say", "speaker": "Bo", "text": "夜"}, {"type": "ours", "text": "The game's"},
    {"type": "say", "speaker": "Bo", "speakerLid": "bo", "text": "Hm", "lid": "hm"},
    {"type": "say", "speaker": "Al", "text": " "}]})");
  files.put("scenes/1.json", R"({"tracks": [{"kind": "text", "lid": "", "text": "2"},
    {"kind": "scene", "scene": "b", "values": {"a": "Plain", "b.c": {"text": "Al"}}}]})");

  CHECK(assign_all() == "3");
  CHECK(read("flipbook.json") ==
        R"({"cast": {"guard": { "lid": "cast.guard" }, )"
        R"("mira": { "name": "Mira", "lid": "cast.mira", "color": "#fff" }}})");
  // The bytes of 夜 are E5 A4 9C, and (229 * 31 + 164) * 31 + 156 is 0x704a modulo 65,521.
  CHECK(read("cutscenes/x-wing.json") == R"({"steps": [
    {"type": "say", "speaker": "Al", "speakerLid": "speaker.al", "markup": true, "text": "[b]Don't[/b] café, my dear old friend", "lid": "x_wing.dont_cafe_my_dear"},
    {"type": "choice", "speaker": "guard", "text": "", "options": [{"text": "Yes", "lid": "x_wing.yes_3"}, {"text": "Yes!", "lid": "x_wing.yes_4"}]},
    {"type": "say", "speaker": "Bo", "speakerLid": "bo", "text": "夜", "lid": "x_wing.text_704a"}, {"type": "ours", "text": "The game's"},
    {"type": "say", "speaker": "Bo", "speakerLid": "bo", "text": "Hm", "lid": "hm"},
    {"type": "say", "speaker": "Al", "speakerLid": "speaker.al", "text": " "}]})");
  CHECK(read("scenes/1.json") ==
        R"({"tracks": [{"kind": "text", "lid": "scene_1.text_2", "text": "2"},
    {"kind": "scene", "scene": "b", "values": {"a": "Plain", "b.c": {"text": "Al", "lid": "scene_1.al"}}}]})");
  CHECK(assign_all() == "0");
}

TEST_CASE_METHOD(Catalogued, "scenes and cutscenes in sub-folders have their texts too") {
  files.put("cutscenes/town/inn.json", R"({"steps": [{"type": "say", "text": "Ale"}]})");
  files.put("scenes/act/one/dusk.json", R"({"tracks": [{"kind": "text", "text": "Late"}]})");
  files.put("scenes/.old/dusk.json", R"({"tracks": [{"kind": "text", "text": "Early"}]})");
  files.put("scenes/data/music.json", R"({"tracks": ["a.ogg"]})");
  files.put("scenes/other/flipbook.json", "{}");
  files.put("scenes/other/scenes/s.json", R"({"tracks": [{"kind": "text", "text": "Theirs"}]})");
  files.put("locales/de/scenes/act/x.json", R"({"tracks": [{"kind": "text", "lid": "own"}]})");
  CHECK(assign_all() == "2");
  CHECK(column(&ExchangeRow::id) == "act_one_dusk.late|town_inn.ale|flipbook.skip");
  CHECK(catalog.stand_in_lids.contains("own"));
}

TEST_CASE_METHOD(Catalogued, "nothing is assigned while a file is broken") {
  const auto [path, content] = GENERATE(table<std::string, std::string>({
      {"scenes/b.json", "{"},
      {"scenes/b.json", R"({"tracks": [{"text": "No kind"}]})"},
      {"cutscenes/b.json", R"({"steps": [{"type": "goto", "label": "nowhere"}]})"},
      {"cutscenes/town/b.json", R"({"steps": [{}]})"},
      {"cutscenes/town/b.json", "{"},
      {"flipbook.json", R"({"cast": 1})"},
      {"strings/de.json", "<<<<<<< HEAD"},
      {"strings/sources/de.json", "<<<<<<< HEAD"},
  }));
  files.put("scenes/a.json", R"({"tracks": [{"kind": "text", "text": "Dusk"}]})");
  files.put(path, content);
  CHECK(assign_all().starts_with(path + ": "));
}

TEST_CASE_METHOD(Catalogued,
                 "listing adds what a file lacks, and keeps every byte that was there") {
  files.put("scenes/a.json", R"({"tracks": [{"kind": "text", "text": "Dusk", "lid": "title"}]})");
  files.put("clips/c/clip.json", R"({"fps": 1, "frames": ["0.png"], "captions": {"en": [
    {"in": 0, "out": 4, "text": "Oh"}, {"in": 5, "out": 9, "text": "No"}]}})");
  const auto [language, file, before, after] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"en", "en", "", "{\n  \"title\": \"Dusk\"\n}\n"},
          {"de", "de", "", "{\n  \"title\": \"\"\n}\n"},
          {"pt_br", "pt-BR", R"({ "title" : "Abend" })", R"({ "title" : "Abend" })"},
          {"de", "de", R"({"old": "}"})", "{\"old\": \"}\",\n  \"title\": \"\"\n}"},
          {"de", "de", "\uFEFF{\r\n  \"old\": \"\\\"\" // } stays\r\n}\r\n/* } */",
           "\uFEFF{\r\n  \"old\": \"\\\"\", // } stays\r\n  \"title\": \"\"\r\n}\r\n/* } */"},
          {"de", "de", "{\n\t\"captions.c.0\": \"Ach\"\n}",
           "{\n\t\"captions.c.0\": \"Ach\",\n\t\"title\": \"\",\n\t\"captions.c.5\": \"\"\n}"},
      }));
  if (!before.empty()) files.put(core::strings_file(file), before);
  auto table = open(language);
  REQUIRE_OK(table);
  table->list_all();
  save(*table);
  CHECK(read(core::strings_file(file)) == after);
}

TEST_CASE_METHOD(Greeting,
                 "a translation is stale from a change of its source until it is seen to") {
  CHECK(read("strings/sources/de.json") ==
        "{\n  \"hi\": {\n    \"byHand\": true,\n    \"source\": \"Hello\",\n"
        "    \"translation\": \"Hallo\"\n  },\n"
        "  \"version\": 1\n}\n");
  reword("Goodbye");
  CHECK(state() == "Hallo from Hello");
  CHECK_THAT(column(&ExchangeRow::note), has_text(R"(STALE: it was translated from "Hello")"));
  for (const ExchangeFormat format : {ExchangeFormat::po, ExchangeFormat::csv}) {
    const auto bytes = write_exchange(exchange_of(*open(), format, "game"), format);
    CHECK(take(read_exchange(*bytes, format, "x")->rows, format) == 0);
  }
  SECTION("by rewriting it") {
    files.put("strings/de.json", R"({"hi": "Tschüss"})");
    CHECK(state() == "Tschüss");
    reword("Hello");
    CHECK(state() == "Tschüss from Goodbye");
  }
  SECTION("by changing the source back") {
    reword("Hello");
    CHECK(state() == "Hallo");
  }
  SECTION("by accepting it") {
    auto table = open();
    table->accept(0);
    CHECK(save(*table) == 1);
    CHECK(state() == "Hallo");
  }
}

TEST_CASE_METHOD(Greeting, "an imported row settles whether its translation is stale") {
  enum Kind { csv, po, fuzzy };
  const auto [now, kind, source, translation, expected, warning] =
      GENERATE(table<std::string, Kind, std::string, std::string, std::string, std::string>({
          {"Hello", csv, "Hello", "", "Hallo", ""},
          {"Hello", csv, "Hello", " \u00A0\n", "Hallo", ""},
          {"Hello", csv, "Hello", "A\r\nB", "A\nB", ""},
          {"Hello", fuzzy, "Hello", "Hallo", "Hallo from Hello", ""},
          {"Hello", csv, "Hi", "Hallo", "Hallo", ""},
          {"Hello", csv, "Hi", "Na", "Hallo", "a translation of its present text"},
          {"Bye", csv, "Bye", "Hallo", "Hallo from Hello", ""},
          {"Bye", csv, "Bye", "Ade", "Ade", ""},
          {"Bye", csv, "", "Ade", "Ade", ""},
          {R"( Bye\nnow )", csv, "Bye\r\nnow", "Ade", "Ade", ""},
          {"Bye", csv, "Hello", "Servus", "Servus from Hello", ""},
          {"Bye", po, "Hello", "Hallo", "Hallo from Hello", ""},
          {"Bye", po, "Bye", "Hallo", "Hallo", ""},
          {"Bye", fuzzy, "Bye", "Ade", "Ade from Hello", ""},
          {"Pay {n}", csv, "Pay {n}", "Zahl {m}", "Hallo from Hello", "so it was left out"},
          {"{gold}", csv, "{gold}", "{gld}", "Hallo from Hello",
           R"((did you mean "gold"?), so it)"},
          {"[b]Pay[/b]", csv, "[b]Pay[/b]", "[b]Zahl", "Hallo from Hello", "so it was left out"},
          {"[b]Pay[/b]", csv, "[b]Pay[/b]", "Zahl", "Zahl from [b]Pay[/b]", "imported as stale"},
      }));
  CAPTURE(now, kind, source, translation);
  files.put("strings/sources/de.json", R"({"hi": {"source": "Hello", "translation": "Hallo"}})");
  reword(now);
  take({{.id = "hi", .source = source, .translation = translation, .fuzzy = kind == fuzzy}},
       kind == csv ? ExchangeFormat::csv : ExchangeFormat::po);
  CHECK(state() == expected);
  CHECK(said.starts_with("x: row 2: \"hi\"") == !warning.empty());
  CHECK_THAT(said, has_text(warning));
}

TEST_CASE_METHOD(Greeting, "a translation that is stale for its markup says what is wrong") {
  reword("[b]Pay[/b]");
  const auto reason_for = [&](const char* translation) {
    take({{.id = "hi", .translation = translation, .fuzzy = false}});
    take({{.id = "hi", .translation = translation, .fuzzy = true}}, ExchangeFormat::po);
    const auto table = open();
    return table->staleness(table->rows()[0]).message;
  };
  CHECK_THAT(reason_for("Zahl"), has_text("stale: it lacks [b]"));
  CHECK_THAT(column(&ExchangeRow::note), has_text("it lacks [b]"));
  CHECK_THAT(reason_for("[b]Zahl[/b]"), has_text("stale: it was imported as needing review"));
}

TEST_CASE_METHOD(Greeting, "an import knows ids that a spreadsheet changed, and reports the rest") {
  take({{"1.1", "One", "Eins"},
        {"1.1", "Ten", "Zehn"},
        {"01. Mrz", "1,000", "1.000"},
        {"flipbook.skp", "Hold to skip", "Halten"},
        {"", "Hello", "Huhu"},
        {"hi", "Hello", "Moin"},
        {"HI ", "Hello", "Servus"}});
  CHECK(read("strings/de.json") ==
        "{\"hi\": \"Hallo\",\n  \"1.1\": \"Eins\",\n  \"1.10\": \"Zehn\",\n"
        "  \"mar1\": \"1.000\"\n}");
  CHECK(state("mar1") == "1.000");
  CHECK(said ==
        "x: row 5: the id \"flipbook.skp\" is unknown, so it was left out; did you mean "
        "\"flipbook.skip\"?\n"
        "x: row 6: this translation has no id, so it was left out\n"
        "x: row 7: \"hi\" has another translation at row 8, so it was left out\n"
        "x: row 8: \"HI \" has another translation at row 7, so it was left out\n");
}

TEST_CASE_METHOD(Greeting, "a file for another language is not imported") {
  const auto [name, header, fits] = GENERATE(table<std::string, std::string, bool>({
      {"a.po", "fr", false},
      {"a.po", "it", false},
      {"a.po", "de_AT", false},
      {"fr.po", "de_DE", true},
      {"fr.csv", "", false},
      {"en.csv", "", true},
      {"new.csv", "", true},
  }));
  for (const char* other : {"de-AT", "en", "fr"}) files.put(core::strings_file(other), "{}");
  auto table = open();
  const core::TranslatorFile file{name, ExchangeFormat::po, {header}};
  CHECK(bool(import_translations(file, files, *table)) == fits);
}

TEST_CASE_METHOD(Greeting, "a sheet is known for another language's by its words or its notes") {
  const auto [language, rows, refusal] = GENERATE(table<std::string, std::string, std::string>({
      {"he", "hi,Hallo\n1.1,Eins\n1.10,Zehn\nmar1,x", "3 of its 4 new translations are those of"},
      {"he", "hi,Hallo\n1.1,Eins\n1.10,x", ""},
      {"he", "hi,Hallo\n1.1,Eins\nmar1,\"1,000\"", ""},
      {"de-AT", "hi,Hallo\n1.1,Eins\n1.10,Zehn", ""},
      {"he", "hi,x,Plural forms in de: one", R"(notes are for the language "de", not "he")"},
      {"de-AT", "hi,x,Plural forms in de-CH: one", ""},
  }));
  CAPTURE(language, rows);
  files.put("strings/de.json",
            R"({"hi": "Hallo", "1.1": "Eins", "1.10": "Zehn", "mar1": "1,000"})");
  auto table = open(language);
  const auto sheet = read_exchange("id,translation,where\n" + rows, ExchangeFormat::csv, "x");
  REQUIRE_OK(sheet);
  const auto report = import_translations({"x", ExchangeFormat::csv, *sheet}, files, *table);
  CHECK(bool(report) == refusal.empty());
  CHECK_THAT(report ? "" : report.error().message, has_text(refusal));
}

TEST_CASE_METHOD(Greeting, "an import quotes what it replaces only if that was written by hand") {
  take({{"hi", "Hello", "Moin"}});
  CHECK(said == "x: row 2: \"hi\" replaces a translation that was written by hand: \"Hallo\"\n");
  take({{"hi", "Hello", "Servus"}});
  CHECK(said == "");
  files.put("strings/de.json", R"({"hi": "Huhu"})");
  take({{"hi", "Hello", "Huhu"}}, ExchangeFormat::po);
  take({{"hi", "Hello", "Servus"}});
  CHECK_THAT(said, has_text(R"(by hand: "Huhu")"));
  CHECK(state() == "Servus");
}

TEST_CASE("a field is erased, and all else stays") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {R"({"a":"1"})", "{}"},
      {R"({"\u0061":"\",","b":{"a":[1,2]}})", R"({"b":{"a":[1,2]}})"},
      {R"({"b":1/*"a",*/,"a":"1"})", R"({"b":1/*"a",*/})"},
      {"{\r\n \"b\": 1, // b\r\n \"a\": \"\"\r\n}", "{\r\n \"b\": 1 // b\r\n}"},
      {"{\n \"a\": \"\", // a\n \"b\": 1\n}", "{\n  // a\n \"b\": 1\n}"},
  }));
  auto editor = core::JsonEditor::open(before, "");
  REQUIRE_OK(editor);
  editor->erase("a");
  CHECK(editor->text() == after);
}

}  // namespace flipbook::test
