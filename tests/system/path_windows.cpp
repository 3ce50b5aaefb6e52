// Our path type, and what only Windows refuses.
#include "formats/write/save.hpp"
#include "player/platform/disk.hpp"
#include "player/platform/win32.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

using namespace core;
using Ours = core::fs::path;

TEST_CASE("a path comes apart as the standard library's does") {
  const std::string text = GENERATE("", "a", "a/", "a/b.tar.gz", ".git", "..", "a/..", "/", "/a",
                                    "C:", "C:a.b", "C:/", "C:/a", "C:/a/b.", "a/b/c/");
  CAPTURE(text);
  const Ours ours = text;
  const std::filesystem::path standard = text;
  CHECK(ours.is_absolute() == standard.is_absolute());
  CHECK(ours.parent_path().string() == standard.parent_path().generic_string());
  CHECK(ours.filename().string() == standard.filename().string());
  CHECK(ours.stem().string() == standard.stem().string());
  CHECK(ours.extension().string() == standard.extension().string());
  for (const char* more : {"x", "/x", "D:/x"})
    CHECK((ours / more).string() == (standard / more).generic_string());
}

TEST_CASE("a network share is a root") {
  const Ours shot = R"(\\nas\art\game\..\..\shot.mp4)";
  CHECK(shot.is_absolute());
  CHECK(shot.lexically_normal().string() == "//nas/art/shot.mp4");
  CHECK_FALSE(shot.lexically_normal().parent_path().has_relative_path());
  CHECK((Ours("//nas/art") / "a").filename().string() == "a");
  CHECK(Ours(R"(\\?\UNC\nas\art\a)").string() == "//nas/art/a");
  CHECK(win32::narrow(win32::wide_path(shot)) == R"(\\?\UNC\nas\art\shot.mp4)");
}

TEST_CASE("paths are related in any letter case, and only on one drive") {
  CHECK(Ours(R"(c:\Game\ÉTÉ.mp4)").lexically_relative("C:/game/clips/a").string() ==
        "../../ÉTÉ.mp4");
  CHECK(Ours("C:/ÉTÉ") == Ours("c:/été"));
  CHECK(Ours("D:/a.mp4").lexically_relative("C:/game").empty());
  CHECK((Ours("D:/game") / "C:x").string() == "D:/game/C:x");
}

TEST_CASE("a file that another program will not let go of stays as it is") {
  const TempDir folder;
  folder.write("game.fbpack", "old");
  const Ours pack = folder / "game.fbpack";
  const win32::Handle viewer(CreateFileW(win32::wide_path(pack).c_str(), GENERIC_READ,
                                         FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
  const Status saved = save_file(pack, "new");
  REQUIRE_FALSE(saved);
  CHECK(saved.error().message == "cannot write it: another program has it open");
  CHECK(read_text(folder / "game.fbpack") == "old");
  CHECK(DiskSource(folder.path()).list("").size() == 1);
}

}  // namespace flipbook::test
