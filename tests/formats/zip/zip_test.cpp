// Reading packs that zip and Python's zipfile made, whole and damaged.
#include <algorithm>
#include <atomic>
#include <thread>

#include <fmt/core.h>

#include "formats/pack/pack_source.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/zips.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using Names = std::vector<std::string>;
using Entries = std::map<std::string, std::string>;

const Entries usual_entries{
    {"flipbook-pack.json", plain_manifest}, {"empty", ""},
    {"scenes/a.json", "the first scene"},   {"scenes/b.json", "the second one"},
    {"scenes.txt", "beside a folder"},      {"clips/été/clip.json", "a clip"}};

std::string made_from(const Entries& entries, const Names& command) {
  const TempDir loose;
  for (const auto& [path, content] : entries) loose.write(path, content);
  return zip_made_by(command, loose.path());
}

// `z` is open, and has the manifest and a scene.
std::string python_zip(const std::string& lines) {
  return zip_made_by({"python3", "-c",
                      fmt::format("import sys, zipfile\n"
                                  "z = zipfile.ZipFile(sys.argv[1], 'w')\n"
                                  "z.writestr('flipbook-pack.json', '{}')\n"
                                  "z.writestr('scenes/a.json', 'a scene')\n{}\nz.close()",
                                  plain_manifest, lines)});
}

struct Opened {
  explicit Opened(const std::string& zip) { holder->put("game.fbpack", zip); }

  Result<std::string> text(const std::string& path) const {
    Bytes bytes;
    if (const Status read = read_file(*pack, path, UINT64_MAX, bytes); !read) return read.error();
    return std::string(as_letters(bytes));
  }
  std::string said(const std::string& path) const {
    const auto read = text(path);
    return read ? *read : describe(read.error());
  }
  Names list(const std::string& folder) const {
    Names names = pack->list(folder);
    std::ranges::sort(names);
    return names;
  }

  std::shared_ptr<MemoryFiles> holder = std::make_shared<MemoryFiles>();
  std::shared_ptr<const FileSource> pack = open_pack(holder, "game.fbpack");
};

std::string noise(std::size_t bytes) {
  std::string text(bytes, 0);
  std::ranges::generate(text, [random = std::mt19937(1)]() mutable { return char(random()); });
  return text;
}

}  // namespace

TEST_CASE("a pack opens whichever program zipped it") {
  // A file that cannot seek makes zipfile put each entry's sizes after it.
  const std::string streamed = R"(
import os, sys, zipfile
class Pipe:
    def __init__(self): self.write, self.flush = f.write, f.flush
with open(sys.argv[1], 'wb') as f, zipfile.ZipFile(Pipe(), 'w') as z:
    z.comment = b'PK\5\6 is not the end, though there is room for it here'
    for folder, _, names in os.walk('.'):
        z.write(folder)
        for name in names:
            info = zipfile.ZipInfo(os.path.join(folder, name))
            info.comment = b'about it'
            with z.open(info, 'w', force_zip64=len(name) > 6) as entry:
                entry.write(open(info.filename, 'rb').read()))";
  const Names command =
      GENERATE_COPY(Names{"zip", "-0", "-r"}, Names{"zip", "-0", "-r", "-fz"},
                    Names{"zip", "-0", "-r", "-fd", "-X", "-D"}, Names{"python3", "-c", streamed});
  CAPTURE(command);
  const Opened zip(made_from(usual_entries, command));
  for (const auto& [path, content] : usual_entries) CHECK(zip.said(path) == content);
  CHECK(zip.list("") == Names{"clips", "empty", "flipbook-pack.json", "scenes", "scenes.txt"});
  CHECK(zip.list("scenes") == Names{"a.json", "b.json"});
  CHECK(zip.list("clips") == Names{"été"});
  CHECK(zip.list("scene").empty());
  CHECK(zip.list("empty").empty());
  CHECK(zip.pack->size("scenes").error().code == ErrorCode::not_found);
  CHECK(find_pack_damage(zip.holder, "game.fbpack").empty());
}

TEST_CASE("more than 65535 entries open through ZIP64") {
  const Opened zip(python_zip("for i in range(66000): z.writestr(f'many/{i}', str(i))"));
  CHECK(zip.said("many/65999") == "65999");
  CHECK(zip.pack->list("many").size() == 66000);
  CHECK(zip.list("") == Names{"flipbook-pack.json", "many", "scenes"});
}

TEST_CASE("no changed byte gives wrong content or makes an entry vanish") {
  const Names command = GENERATE(Names{"zip", "-0", "-r", "-X"}, Names{"zip", "-0", "-r", "-fz"});
  const char mask = GENERATE('\1', '\xFF');
  const std::string whole = made_from(usual_entries, command);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ mask);
    const Opened zip(changed);
    CAPTURE(at);
    for (const auto& [path, content] : usual_entries) {
      const auto text = zip.text(path);
      if (text ? *text != content : text.error().code == ErrorCode::not_found) FAIL(path);
      if (!text) REQUIRE_FALSE(find_pack_damage(zip.holder, "game.fbpack").empty());
    }
    // Strings are found by their folder's list, which has no way to fail.
    if (zip.text("flipbook-pack.json")) REQUIRE(std::ranges::count(zip.list("scenes"), "b.json"));
  }
}

TEST_CASE("a pack that is cut short is refused, and names the entry at the cut") {
  const std::string whole = made_from(usual_entries, {"zip", "-0", "-r"});
  for (std::size_t size = 0; size < whole.size(); ++size)
    REQUIRE_THAT(Opened(whole.substr(0, size)).said("empty"), has_text("cut short"));
  CHECK(Opened(whole.substr(0, whole.find("second"))).said("empty") ==
        "scenes/b.json: this entry of game.fbpack is damaged: the pack is cut short here");
}

TEST_CASE("damage to one entry names it and leaves the others") {
  const std::string b = "z.writestr('b', 'content of b')\nb = z.getinfo('b')\n";
  const std::string c = "\nz.writestr('c', 'content of c')";
  const auto [lines, cause] = GENERATE_COPY(table<std::string, std::string>({
      {b + "b.file_size = b.compress_size = 1 << 60" + c, "sizes that are stated for it disagree"},
      {b + "b.file_size = 3" + c, "sizes that are stated for it disagree"},
      {b + "b.CRC ^= 1" + c, "checksums that are stated for it disagree"},
      {b + "b.header_offset += 1" + c, "header is not where the directory says"},
      {b + "b.header_offset = 1 << 63" + c, "header is not where the directory says"},
      {b + "b.filename = 'd'" + c, "the directory calls it \"d\""},
      {b + "b.file_size = b.compress_size = 40\n" +
           "z.fp.seek(b.header_offset); z.fp.write(b.FileHeader())" + c,
       "more than it has room for"},
      {b + "b.flag_bits |= 1\nz.fp.seek(b.header_offset); z.fp.write(b.FileHeader())" + c,
       "it is encrypted"},
      {"z.writestr('b', 'content of b', zipfile.ZIP_DEFLATED)" + c, "it is compressed"},
  }));
  CAPTURE(lines);
  const Opened zip(python_zip(lines));
  REQUIRE_FALSE(zip.pack->size("b"));
  CHECK(zip.pack->size("b").error().file == "b");
  CHECK_THAT(zip.said("b"), has_text(cause));
  CHECK(zip.said("scenes/a.json") == "a scene");
  CHECK(zip.said("c") == "content of c");
}

TEST_CASE("a pack whose names cannot be trusted is refused whole") {
  const auto [name, shown] = GENERATE(table<std::string, std::string>({
      {"../up", "../up"},
      {"scenes/../b", "scenes/../b"},
      {"/top", "/top"},
      {"C:/top", "C:/top"},
      {"a\\\\b", "a\\b"},
      {"a\\0b", "a\\x00b"},
      {"scenes/a.json", "scenes/a.json"},
      {"./scenes//a.json", "./scenes//a.json"},
  }));
  const Opened zip(
      python_zip("i = zipfile.ZipInfo()\ni.filename = '" + name + "'\nz.writestr(i, 'x')"));
  const auto size = zip.pack->size("flipbook.json");
  REQUIRE_FALSE(size);
  CHECK(size.error().code == ErrorCode::invalid);
  CHECK(size.error().file == shown);
}

TEST_CASE("what is no pack or a newer one says so for any path") {
  CHECK_THAT(Opened("just some text").said("a"), has_text("game.fbpack: this is not a pack"));
  CHECK_THAT(Opened(made_from({{"a", "b"}}, {"zip", "-0", "-r"})).said("a"),
             has_text("it has no flipbook-pack.json"));
  const Opened newer(made_from({{"flipbook-pack.json", R"({"version": 2})"}}, {"zip", "-0", "-r"}));
  CHECK_THAT(newer.said("a"), has_text("flipbook-pack.json: version: version 2 is newer"));

  const Opened late("");
  late.holder->remove("game.fbpack");
  CHECK(late.said("a") == "game.fbpack: cannot open the pack: no such file");
  CHECK(late.pack->size("a").error().code != ErrorCode::not_found);
  late.holder->put("game.fbpack", python_zip(""));
  CHECK(late.said("scenes/a.json") == "a scene");
}

TEST_CASE("parts of an entry are checked, and those of a clip are left to it") {
  const std::string sound = noise(300'000), clip = sound.substr(1) + "end of the clip";
  const std::string whole = made_from({{"flipbook-pack.json", plain_manifest},
                                       {"a.ogg", sound + "end of the sound"},
                                       {"a.fbclip", clip}},
                                      {"zip", "-0", "-r"});
  const Opened good(whole);
  std::atomic<int> wrong = 0;
  {
    const auto read_all = [&](std::size_t count) {
      Bytes part(count);
      for (std::size_t at = 0; at + count <= sound.size(); at += 16'384 - count % 2)
        wrong += !good.pack->read("a.ogg", at, part) || as_letters(part) != sound.substr(at, count);
    };
    const std::jthread one(read_all, 1), two(read_all, 16'384), three(read_all, 70'001);
  }
  CHECK(wrong == 0);
  Bytes part(100);
  CHECK_FALSE(good.pack->read("a.ogg", sound.size(), part));

  CHECK_FALSE(Opened(flipped_in(whole, "end of the sound")).pack->read("a.ogg", 0, part));
  good.holder->put("game.fbpack", flipped_in(whole, "end of the sound"));
  CHECK_FALSE(good.pack->read("a.ogg", sound.size() - 90, part));

  const Opened bad_clip(flipped_in(whole, "end of the clip"));
  REQUIRE(bad_clip.pack->size("a.fbclip"));
  int reads = 0;
  bad_clip.holder->before_read = [&](const std::string&) { ++reads; };
  CHECK(bad_clip.pack->read("a.fbclip", 0, part));
  CHECK(reads == 1);
  const auto damage = find_pack_damage(bad_clip.holder, "game.fbpack");
  REQUIRE(damage.size() == 1);
  CHECK(damage[0].file == "a.fbclip");
}

TEST_CASE("a refresh tells a new pack from the same one") {
  const Opened zip(python_zip("z.writestr('b', 'old')"));
  CHECK(zip.said("b") == "old");
  CHECK_FALSE(zip.pack->refresh());
  zip.holder->put("game.fbpack", python_zip("z.writestr('b', 'new')"));
  CHECK(zip.pack->refresh());
  CHECK(zip.said("b") == "new");

  const auto folder = open_root(zip.holder, "", zip.holder);
  REQUIRE(folder->size("game.fbpack"));
  for (int again = 0; again < 2; ++again) CHECK_FALSE(folder->refresh());
}

}  // namespace flipbook::test
