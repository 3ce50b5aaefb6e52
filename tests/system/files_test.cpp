#include "system/files.hpp"

#include <thread>

#include "formats/base/exact_case.hpp"
#include "formats/base/paths.hpp"
#include "formats/write/save.hpp"
#include "importer/store/workroom.hpp"
#include "player/platform/disk.hpp"
#include "player/platform/files.hpp"
#include "system/wildcards.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using Names = std::vector<std::string>;

struct Folder {
  TempDir temporary;
  const core::fs::path root = core::fs::path(temporary.path()) / "é 影 🎬";
  std::error_code failure;

  Folder() = default;
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { core::fs::remove_all(root, failure); }

  void put(const std::string& path, std::string_view text) const {
    REQUIRE_OK(save_file(root / path, text));
  }
  std::string text_of(const std::string& path) const {
    Bytes bytes;
    REQUIRE_OK(read_file(DiskSource(root), path, 100, bytes));
    return std::string(as_letters(bytes));
  }
};

}  // namespace

TEST_CASE_METHOD(Folder, "a path may be in any script, and longer than 260 characters") {
  const std::string folder = join_path(std::string(200, 'a'), std::string(200, 'b'));
  put(folder + "/файл.txt", "one\n");
  put(folder + "/файл.txt", "two\r\n");
  CHECK(text_of(folder + "/файл.txt") == "two\r\n");
  CHECK(DiskSource(root).list(folder) == Names{"файл.txt"});
  CHECK(std::filesystem::is_directory(temporary / "é 影 🎬"));
  core::fs::remove_all(root, failure);
  CHECK(std::filesystem::is_empty(temporary.path()));
}

TEST_CASE_METHOD(Folder, "a project's path is never a device, a stream or another drive") {
  put("a.png", "picture");
  const std::string path = GENERATE("NUL", "con.png", "clips/aux", "a.png::$DATA", "a.png.", "C:x");
  const auto size = DiskSource(root).size(path);
  REQUIRE_FALSE(size);
  CHECK(size.error().code == ErrorCode::not_found);
  CHECK_FALSE(project_path("", "./C:/Windows/win.ini"));
}

TEST_CASE_METHOD(Folder, "a name that the system cannot hold is refused, and nothing is left") {
  const Status saved = save_file(root / "con.json", "{}");
  REQUIRE(bool(saved) == !on_windows);
  if (saved) return;
  CHECK_THAT(saved.error().message, has_text(R"("con" is the name of a device)"));
  CHECK_FALSE(core::fs::create_directories(root / "nul" / "inside", failure));
  CHECK(DiskSource(root).list("").empty());
}

TEST_CASE_METHOD(Folder, "a file is made only once, unless it is to be emptied") {
  put("a", "old");
  CHECK_FALSE(create_file(root / "a", IfPresent::fail, failure));
  CHECK(failure == std::errc::file_exists);
  CHECK(text_of("a") == "old");
  CHECK(create_file(root / "a", IfPresent::empty_it, failure));
  CHECK(text_of("a").empty());
}

TEST_CASE_METHOD(Folder, "a file is replaced although a reader has it open for a moment") {
  put("game.fbpack", "old");
  auto reader = std::make_unique<InputFile>(root / "game.fbpack", failure);
  const std::jthread player([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    reader.reset();
  });
  put("game.fbpack", "new");
  CHECK(text_of("game.fbpack") == "new");
  CHECK(DiskSource(root).list("") == Names{"game.fbpack"});
}

TEST_CASE_METHOD(Folder, "a clip is swapped while one of its frames stays open") {
  put("clips/boat/clip.json", "old");
  put("clips/boat/000000.png", "old frame");
  {
    const InputFile frame(root / "clips/boat/000000.png", failure);
    importer::Workroom room(root, root / "clips");
    REQUIRE_FALSE(room.open());
    REQUIRE_OK(save_file(room.fresh() / "clip.json", "new"));
    CHECK_FALSE(room.put_in_place("boat"));
    Bytes start(3);
    CHECK(frame.read(0, start) == 3);
    CHECK(as_letters(start) == "old");
  }
  importer::clear_abandoned_workrooms(root);
  CHECK(importer::files_under(root, failure) == Names{"clips/boat/clip.json"});
  CHECK(text_of("clips/boat/clip.json") == "new");
}

TEST_CASE_METHOD(Folder, "a swap that was killed between its two renames is undone") {
  put("clips/.import-1/old/boat/clip.json", "old");
  put("clips/.import-1/new/clip.json", "new");
  REQUIRE(importer::has_parked_clip(root));
  importer::clear_abandoned_workrooms(root);
  CHECK(DiskSource(root).list("clips") == Names{"boat"});
  CHECK(text_of("clips/boat/clip.json") == "old");
  CHECK_FALSE(importer::has_parked_clip(root));
}

TEST_CASE_METHOD(Folder, "a folder's lock has one holder, by whatever name, and leaves no file") {
  put("clips/a/x", "");
  {
    const FolderLock held = FolderLock::wait_for(root / "clips");
    CHECK_FALSE(FolderLock::try_for(root / "clips/a/.."));
    CHECK(FolderLock::try_for(root / "clips/a"));
    CHECK(DiskSource(root).list("clips") == Names{"a"});
  }
  CHECK(FolderLock::try_for(root / "clips"));
  CHECK_FALSE(FolderLock::try_for(root / "absent"));
}

TEST_CASE_METHOD(Folder, "all names of a file have one identity") {
  put("a", "same");
  put("b", "same");
  REQUIRE_FALSE(importer::duplicate(root / "a", root / "deep/twin"));
  CHECK(identity_of(root / "a") == identity_of(root / "deep/twin"));
  CHECK(identity_of(root / "a") != identity_of(root / "b"));
  CHECK_FALSE(identity_of(root / "c"));
}

TEST_CASE_METHOD(Folder, "a file's time tells two saves of one second apart") {
  put("a", "1");
  const auto first = core::fs::last_write_time(root / "a", failure);
  std::this_thread::sleep_for(std::chrono::milliseconds(40));
  put("a", "2");
  CHECK(core::fs::last_write_time(root / "a", failure) > first);
}

TEST_CASE_METHOD(Folder, "a read-only file goes with its folder") {
  put("clip/frame", "x");
  std::filesystem::permissions(root / "clip/frame", std::filesystem::perms::owner_read);
  core::fs::remove_all(root / "clip", failure);
  CHECK_FALSE(failure);
  CHECK(DiskSource(root).list("").empty());
}

TEST_CASE("a temporary file gives back its bytes, and can be sought past 4 GiB") {
  std::error_code failure;
  const OpenFile file = temporary_file(failure);
  REQUIRE(file);
  REQUIRE(std::fputs("a\n\x1a", file.get()) >= 0);
  REQUIRE(seek_to(file.get(), (std::uint64_t{1} << 32) + 1));
  CHECK(std::fgetc(file.get()) == EOF);
  REQUIRE(seek_to(file.get(), 1));
  CHECK(std::fgetc(file.get()) == '\n');
  CHECK(std::fgetc(file.get()) == '\x1a');
}

TEST_CASE_METHOD(Folder, "a check or a pack finds a file only in its own letter case") {
  put("Images/Été.png", "x");
  const ExactCase files(std::make_shared<DiskSource>(root));
  CHECK(files.size("Images/Été.png"));
  CHECK_FALSE(files.size("images/Été.png"));
  CHECK_FALSE(files.size("Images/été.png"));
  CHECK(files.list("Images").size() == 1);
  CHECK(files.list("IMAGES").empty());
}

TEST_CASE_METHOD(Folder, "wildcards match names in any case and in natural order") {
  for (const char* name : {"a/10.MP4", "a/9.mp4", "a/9.mp4x", "a/.hidden.mp4", "b/9.mp4", "c"})
    put(name, "");
  const auto at = [&](const char* path) { return (root / path).string(); };
  CHECK(paths_matching(at("a/*.mp4")) == Names{at("a/9.mp4"), at("a/10.MP4")});
  CHECK(paths_matching(at("?/9.mp4")) == Names{at("a/9.mp4"), at("b/9.mp4")});
  CHECK(paths_matching(at("*/")) == Names{at("a/"), at("b/")});

  Names typed{at("b/*"), "nothing*", "plain"};
  expand_wildcards(typed);
  CHECK(typed == Names{at(on_windows ? "b/9.mp4" : "b/*"), "nothing*", "plain"});
}

}  // namespace flipbook::test
