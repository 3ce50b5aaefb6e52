// The ZIP, the loose form, and what neither may replace.
#include <fstream>
#include <iterator>

#include "importer/pack/packer.hpp"
#include "importer/pack/zip_writer.hpp"
#include "tests/importer/packing/packing.hpp"

namespace flipbook::test {
namespace {

using namespace core::importer;

struct OneScene : Packing {
  OneScene() {
    clip("a", 0, R"("source": {"file": "../../a.mp4"},)");
    write("a.mp4", "footage");
    write("flipbook.json", "{}");
    write("scenes/ü.json", R"({"tracks": [{"clip": "a"}]})");
  }
};

// `z` is the ZIP.
std::string by_python(const std::string& zip, const std::string& expression) {
  const Outcome outcome = run(
      {{"python3", "-X", "utf8", "-c",
        fmt::format("import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print({})", expression),
        zip}});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return std::string(core::trim(outcome.out));
}

// A large piece becomes a hole, so it must be zeros.
void write_sparse_zip(const std::string& path, const std::vector<NamedContent>& entries) {
  std::ofstream file(path, std::ios::binary);
  REQUIRE_OK(write_zip(entries, {}, [&](core::ByteView piece) {
    if (piece.size() == 1 << 20) {
      file.seekp(std::ssize(piece), std::ios::cur);
    } else {
      file << core::as_letters(piece);
    }
    return core::Status();
  }));
  file.close();
  CHECK(fs::file_size(path) == zip_bytes(entries));
}

}  // namespace

TEST_CASE_METHOD(OneScene, "the file is a ZIP of stored entries, and the loose form has the same") {
  packs();
  CHECK(by_python(pack, "z.testzip(), *z.namelist()") ==
        "None flipbook-pack.json clips/a/clip.json clips/a/frames.fbclip flipbook.json "
        "scenes/ü.json");
  CHECK(by_python(pack, "{(i.compress_type, i.date_time, i.extra) for i in z.infolist()}") ==
        "{(0, (1980, 1, 1, 0, 0, 0), b'')}");
  sceneimport(0, "pack -o new/loose/");
  CHECK((files_under(root / "new/loose") == unzipped()));
}

TEST_CASE_METHOD(Packing, "many entries make a ZIP64") {
  std::vector<NamedContent> entries(65'536);
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i] = {std::to_string(i), Content::of_text(std::to_string(i * 2))};
  write_sparse_zip(pack, entries);
  CHECK(run({{"unzip", "-tq", pack}}).status == 0);
  CHECK(by_python(pack, "len(z.namelist()), z.read('65535')") == "65536 b'131070'");
}

TEST_CASE_METHOD(Packing, "an entry and an offset past 4 GiB make a ZIP64") {
  constexpr std::uint64_t bytes = (std::uint64_t{1} << 32) + (1 << 20);
  write_sparse_zip(
      pack, {{"big", {.file = "/dev/zero", .bytes = bytes}}, {"after", Content::of_text("end")}});
  CHECK(run({{"unzip", "-p", pack, "after"}}).out == "end");
  CHECK(by_python(pack, "z.getinfo('big').file_size, z.open('big').read(1), z.read('after')") ==
        fmt::format("{} b'\\x00' b'end'", bytes));
}

TEST_CASE_METHOD(OneScene, "a loose pack is replaced whole, and no other folder is") {
  write("scenes/gone.json", R"({"duration": 1})");
  sceneimport(0, "pack -o dist/");
  fs::remove(root / "scenes/gone.json");
  sceneimport(0, "pack -o dist");
  CHECK(names_of(files_under(root / "dist/scenes")) == Names{"ü.json"});

  write("dist/scenes/mine.json", "mine");
  write("other/mine.txt", "mine");
  const Contents before = files_under(root.path());
  CHECK_THAT(sceneimport(1, "pack -o dist/").err, has_text("scenes/mine.json is not a pack's"));
  CHECK_THAT(sceneimport(1, "pack -o other/").err, has_text("mine.txt is not a pack's"));
  CHECK((files_under(root.path()) == before));
}

TEST_CASE_METHOD(OneScene, "a pack replaces nothing of the project") {
  write("notes.txt", "mine");
  make_symlink(root / "a.mp4", out / "link.fbpack");
  const Contents before = files_under(root.path());
  for (const std::string& place : std::vector<std::string>{
           "flipbook.json", "triggers.json", "scenes/ü.json", "scenes/new.json", "clips/a/0.png",
           "clips/new/", "a.mp4", "notes.txt", "notes.txt/", ".", "..", out / "link.fbpack"})
    CHECK_THAT(sceneimport(1, "pack -o " + place).err, has_text("somewhere else"));
  CHECK((files_under(root.path()) == before));
}

TEST_CASE_METHOD(OneScene, "cancelling at any moment leaves the old pack, and nothing else") {
  const std::string name = GENERATE("game.fbpack", "loose/");
  const PackRequest request{.root = root.path(), .output = out / name, .threads = 1};
  REQUIRE_OK(
      pack_project({.root = root.path(), .output = out / name, .quality = core::Quality::low}, {}));
  const Contents before = files_under(out.path());
  for (int patience = 0;; ++patience) {
    int asked = 0;
    const auto packed = pack_project(request, {.cancelled = [&] { return asked++ >= patience; }});
    if (packed) break;
    REQUIRE(packed.error().code == core::ErrorCode::cancelled);
    REQUIRE((files_under(out.path()) == before));
    REQUIRE(std::distance(fs::directory_iterator(out.path()), {}) == 1);
  }
  CHECK((files_under(out.path()) != before));
}

TEST_CASE_METHOD(OneScene, "a write that fails is an error, and leaves the old pack") {
  packs();
  const Contents before = files_under(out.path());
  Command limited = command("pack -o " + pack);
  limited.args.insert(limited.args.begin(), {"prlimit", "--fsize=1000"});
  const Outcome outcome = run(limited);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, has_text("game.fbpack: cannot write it: "));
  if (!on_windows) CHECK_THAT(outcome.err, has_text("file too large"));  // Wine loses the cause
  CHECK((files_under(out.path()) == before));
}

TEST_CASE_METHOD(OneScene, "no command takes a pack for a project") {
  packs();
  sceneimport(0, "pack -o dist/");
  const Contents before = files_under(root / "dist");
  for (const char* verb : {"list", "gc", "update", "a.mp4", "pack -o x.fbpack"}) {
    for (const std::string& project : {pack, std::string("dist")}) {
      CHECK_THAT(sceneimport(2, fmt::format("{} --project {}", verb, project)).err,
                 has_text("is a pack"));
    }
  }
  CHECK_THAT(sceneimport(0, "gc").out, has_text("no unused clips"));
  CHECK((files_under(root / "dist") == before));
}

TEST_CASE_METHOD(Packing, "wrong usage of pack is explained") {
  CHECK_THAT(sceneimport(2, "pack").err, has_text("-o game.fbpack"));
  CHECK_THAT(sceneimport(2, "pack game.fbpack").err, has_text("with -o"));
  CHECK_THAT(packs("--quality best", 2).err, has_text("exact, high, medium or low"));
  CHECK_THAT(packs("--max-size big --json", 2).out, has_text(R"("error")"));
  CHECK_THAT(refusal(), has_text("nothing to pack"));
  CHECK(fs::is_empty(root.path()));
}

}  // namespace flipbook::test
