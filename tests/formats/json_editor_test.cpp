// Changing a JSON text in place, and saving several files together.
#include "formats/write/json_editor.hpp"

#include "formats/write/save_together.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

TEST_CASE("a new field is laid out like its neighbour, and all else stays") {
  // Each is the object "o". The part between @ and ~ is what it gains.
  const std::string marked = GENERATE(values<std::string>({
      R"({ "text": "a"@, "lid": "x"~ })",
      R"({"z":1e3,"text":"\u00e9\"}"@,"lid":"x"~,"n":[1,{}]})",
      R"({"z":1, "text":"a"@, "lid":"x"~})",
      R"({ "text" : "a"@, "lid" : "x"~ /* "text": */ , "z": null})",
      "{\n\t\t\"text\": \"a\", // , }@\n\t\t\"lid\": \"x\",~\n\t\t\"z\": true\n\t}",
      "{\r\n   \"text\": \"a\"@,~ /* a\r\n b */@\r\n   \"lid\": \"x\"~\r\n}",
      "{\r \"text\": \"a\"@,\r \"lid\": \"x\"~\r}",
      "{\n  \"text\":    \"a\",@\n  \"lid\":     \"x\",~\n  \"speaker\": \"\"}",
      "{ \"z\": 1,\n  \"text\": \"a\"@, \"lid\": \"x\"~ }",
      "{ \"text\": \"a\"@, \"lid\": \"x\"~\n, \"z\": 1\n}",
      "{\n  \"z\": 1@,~\n  // last\n@  \"lid\": \"x\"\n~}",
      R"({ "z": {"text": 1}@, "lid": "x"~ })",
      R"({@ "lid": "x" ~})",
      "{\n@\t\t\"lid\": \"x\"\n~\t}",
  }));
  std::string before = "\xEF\xBB\xBF// {\n{\"l\": [0, {\"o\": ", after = before;
  bool is_gained = false;
  for (const char c : marked + "}]} // }") {
    is_gained = c == '@' || (is_gained && c != '~');
    if (c == '@' || c == '~') continue;
    after += c;
    if (!is_gained) before += c;
  }
  auto editor = core::JsonEditor::open(before, "a.json");
  REQUIRE_OK(editor);
  CHECK(editor->text() == before);
  REQUIRE_OK(editor->set({"l", std::size_t{1}, "o"}, "lid", "x", "text"));
  CHECK(editor->text() == after);
}

TEST_CASE("a field that is set keeps its place, and its spelling while its value is the same") {
  auto editor =
      core::JsonEditor::open(R"({"a": "\u00e9", "\u0062": [1], "c": {"d": 1}})", "a.json");
  for (const auto& [name, value] :
       core::Json::Object{{"a", "x"}, {"a", "é"}, {"b", "\"\n"}, {"e", 1}, {"f", true}, {"e", 2}}) {
    REQUIRE_OK(editor->set({}, name, value));
  }
  CHECK(editor->text() ==
        "{\"a\": \"\\u00e9\", \"\\u0062\": \"\\\"\\n\", \"c\": {\"d\": 1},\n"
        "  \"e\": 2,\n  \"f\": true\n}");
  CHECK(describe(editor->set({"c", "z"}, "a", 1).error()) == "a.json: c.z: there is no such value");
  CHECK(describe(editor->set({"c", "d"}, "a", 1).error()) == "a.json: c.d: this is not an object");
}

TEST_CASE("files that are saved together all change, or none does") {
  const TempDir root;
  root.write("a", "old");
  root.write("blocked/file", "");
  // The first cannot be begun. The second fails only once "later" has become a folder.
  const std::vector<core::FileChange> last =
      GENERATE(std::vector<core::FileChange>{{"blocked/file/c", "new"}},
               std::vector<core::FileChange>{{"later", "new"}, {"later/c", "new"}});
  std::vector<core::FileChange> changes{{"a", "new"}, {"b", "new"}};
  changes.insert(changes.end(), last.begin(), last.end());
  CHECK_FALSE(core::save_together(root.path(), changes));
  CHECK(read_text(root / "a") == "old");
  std::error_code unknown;
  CHECK_FALSE(core::fs::exists(root / "b", unknown));

  changes.resize(2);
  REQUIRE_OK(core::save_together(root.path(), changes));
  CHECK(read_text(root / "a") + read_text(root / "b") == "newnew");
}

}  // namespace flipbook::test
