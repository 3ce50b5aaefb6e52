#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"
#include "tests/tools/editor/operations/desk.hpp"
#include "tools/editor/operations/recovery.hpp"
#include "tools/editor/operations/scene_file.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using namespace core::editing;
using Saved = SaveReport::Outcome;

Scene load_or_fail(SceneFile& file) {
  Diagnostics found;
  return file.load(found).value();
}

TEST_CASE("comments are backed up once and only when they are dropped") {
  const TempDir root;
  const std::string original = "\xEF\xBB\xBF{\r\n  // the opening\r\n  \"duration\": 500\r\n}\r\n";
  root.write(desk_file, original);
  root.write("scenes/s.json.bak", "an older one");
  SceneFile file(root.path(), desk_file);
  Scene scene = load_or_fail(file);
  CHECK(file.save(scene)->outcome == Saved::unchanged);
  CHECK(read_text(root / desk_file) == original);

  scene.on_end = {"SAY:\"http://a/b\" /* not one */"};
  const auto report = file.save(scene);
  CHECK(report->loss == SaveReport::Loss::comments);
  CHECK(report->backup == "scenes/s.json.2.bak");
  CHECK(read_text(root / report->backup) == original);
  CHECK(read_text(root / "scenes/s.json.bak") == "an older one");
  scene.duck = false;
  CHECK(file.save(scene)->backup.empty());
}

TEST_CASE("a file that changed on disk is overwritten only when asked and then kept") {
  const TempDir root;
  if (GENERATE(true, false)) root.write(desk_file, R"({"duration": 500})");
  SceneFile file(root.path(), desk_file);
  Scene scene = load_or_fail(file);
  scene.duck = false;
  CHECK_FALSE(file.changed_on_disk());
  const std::string theirs = R"({"duration": 700})";
  root.write(desk_file, theirs);
  CHECK(file.changed_on_disk());
  CHECK(file.save(scene)->outcome == Saved::conflict);
  CHECK(read_text(root / desk_file) == theirs);

  const auto report = file.save(scene, IfChanged::overwrite);
  CHECK(read_text(root / report->backup) == theirs);
  CHECK(load_or_fail(file) == scene);
}

TEST_CASE("a save that cannot be written says so") {
  const TempDir root;
  root.write("scenes", "a file in the folder's place");
  CHECK_FALSE(SceneFile(root.path(), desk_file).save(Scene()));
}

TEST_CASE("unsaved work is found again and leaves no trace when discarded") {
  const TempDir root;
  const Scene scene = scene_of(R"({"x-mine": 1, "duration": 40})");
  CHECK_FALSE(find_recovery(root.path(), desk_file));
  REQUIRE_OK(keep_recovery(root.path(), desk_file, scene));
  CHECK(recoverable_scenes(root.path()) == std::vector<std::string>{"s"});
  CHECK(text_of(find_recovery(root.path(), desk_file)->scene) == text_of(scene));
  CHECK_FALSE(find_recovery(root.path(), desk_file)->file_is_newer);
  discard_recovery(root.path(), desk_file);
  CHECK(std::filesystem::is_empty(root.path()));
}

}  // namespace
}  // namespace flipbook::test
