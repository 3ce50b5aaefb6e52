// Qualities, --max-size and the cache.
#include "importer/pack/packer.hpp"
#include "tests/importer/packing/packing.hpp"

namespace flipbook::test {
namespace {

struct TwoClips : Packing {
  TwoClips() {
    clip("a", 0);
    clip("b", 10);
    write("s.wav", steady_wav(500, 99));
    write("scenes/s.json",
          R"({"tracks": [{"clip": "a"}, {"clip": "b"}, {"kind": "audio", "src": "s.wav"}]})");
  }

  Names encoded(const std::string& options = "") const {
    Names paths;
    const Json said = report(options);
    for (const Json& entry : said["entries"].items()) {
      if (entry["status"].text() == "encoded") paths.insert(entry["path"].text());
    }
    return paths;
  }

  const fs::path cache = root / ".pack-cache";
  const Names all{"clips/a/frames.fbclip", "clips/b/frames.fbclip", "s.wav"};
};

}  // namespace

TEST_CASE_METHOD(TwoClips, "a clip's own quality comes first, and the manifest has the true one") {
  write("clips/one/only.png", grainy_png(3));
  write("flipbook.json", R"({"keep": ["one"], "pack": {"clips": {"b": {"quality": "high"}}}})");
  const Json said = report("--quality low");
  CHECK(*frames_of(said, "a")["psnr"].number() >= 34);
  CHECK(*frames_of(said, "b")["psnr"].number() >= 40);
  CHECK(*said["bytes"].number() == static_cast<double>(fs::file_size(pack)));
  CHECK_THAT(unzipped()["flipbook-pack.json"],
             has_text(R"("quality":"low","clips":{"clips/a":"low","clips/b":"high",)"
                      R"("clips/one":"exact"})"));

  write("flipbook.json", R"({"pixelArt": true, "pack": {"clips": {"b": "low"}}})");
  packs();
  CHECK_THAT(unzipped()["flipbook-pack.json"], has_text(R"("clips/a":"exact","clips/b":"exact")"));
}

TEST_CASE_METHOD(Packing, "a GIF is palette art, even in greys") {
  const std::string graph = "mandelbrot=160x96,format=gray,noise=alls=9:allf=t";
  REQUIRE(
      run({{"ffmpeg", "-lavfi", graph, "-frames:v", "3", "-pix_fmt", "gray", "a.GIF"}, root.path()})
          .status == 0);
  sceneimport(0, "a.GIF --scene");
  CHECK(frames_of(report("--quality low"), "a")["quality"].text() == "exact");
}

TEST_CASE_METHOD(Packing, "a clip that loss would make no smaller stays exact") {
  // A JPEG's tables outweigh this gradient, whose 306 colours are too many for a palette.
  for (int i = 0; i < 2; ++i) {
    core::Image image({18, 17});
    for (int at = 0; at < 18 * 17; ++at) {
      const std::array pixel{at % 18 * 9 + i * 50, at / 18 * 9, 40, 255};
      for (int c = 0; c < 4; ++c) image.bytes()[4 * at + c] = static_cast<std::uint8_t>(pixel[c]);
    }
    write(fmt::format("clips/a/{}.png", i), core::as_letters(*core::encode_png(image)));
  }
  write("flipbook.json", R"({"keep": ["a"]})");
  CHECK(frames_of(report(), "a")["quality"].text() == "exact");
}

TEST_CASE_METHOD(TwoClips, "a size limit takes the best quality that fits, to the byte") {
  std::map<std::string, std::string> packed;
  for (const std::string quality : {"exact", "high", "medium", "low"}) {
    packs("--quality " + quality);
    packed[quality] = read_text(pack);
  }
  fs::remove_all(cache);
  const auto within = [&](std::size_t bytes, const std::string& more = "") {
    packs(fmt::format("--max-size {} {}", bytes, more));
    return read_text(pack);
  };
  CHECK((within(packed["high"].size() - 1) == packed["medium"]));
  CHECK((within(packed["high"].size()) == packed["high"]));
  CHECK((within(packed["exact"].size()) == packed["exact"]));
  CHECK((within(packed["exact"].size(), "--quality medium") == packed["medium"]));

  fs::remove(pack);
  const std::string error = packs(fmt::format("--max-size {}", packed["low"].size() - 1), 3).err;
  CHECK(fs::is_empty(out.path()));
  const std::size_t advice = error.find("--max-size ");
  packs(error.substr(advice, error.find(" would do") - advice));
  CHECK((read_text(pack) == packed["low"]));
}

TEST_CASE_METHOD(TwoClips, "a trial that was too large is not made again") {
  const auto clips_encoded = [&] {
    Names labels;
    const auto note_label = [&](std::string_view label, std::int64_t, std::int64_t) {
      if (label.ends_with(')')) labels.emplace(label);
    };
    const auto packed = core::importer::pack_project(
        {.root = root.path(), .output = pack, .max_bytes = 1000}, {.progress = note_label});
    CHECK_FALSE(packed);
    return labels;
  };
  write("scenes/s.json", R"({"tracks": [{"clip": "a"}, {"clip": "b"}]})");
  const Names first = clips_encoded();
  CHECK(first.contains("a (exact)"));
  CHECK_FALSE(first.contains("b (exact)"));
  write("scenes/other.json", "{}");
  CHECK(clips_encoded().empty());
}

TEST_CASE_METHOD(TwoClips, "only what has changed is encoded again") {
  CHECK(encoded() == all);
  write("scenes/other.json", R"({"duration": 5})");
  CHECK(encoded().empty());
  CHECK_THAT(sceneimport(0, "pack -o elsewhere/").out, !has_text("encoded"));

  const auto time = fs::last_write_time(root / "clips/b/1.png");
  write("clips/b/1.png", grainy_png(77));
  fs::last_write_time(root / "clips/b/1.png", time);
  CHECK(encoded() == Names{"clips/b/frames.fbclip"});
  CHECK(encoded("--quality low") == all);
  CHECK(encoded().empty());
}

TEST_CASE_METHOD(TwoClips, "the bytes do not depend on threads, the cache or the folder") {
  packs("--threads 1");
  const std::string first = read_text(pack);
  const TempDir copy;
  fs::copy(root.path(), copy / "moved", fs::copy_options::recursive);
  CHECK(encoded(fmt::format("--threads 5 --project {} --cache {}", (copy / "moved").string(),
                            (copy / "cache").string())) == all);
  CHECK((read_text(pack) == first));

  const std::size_t from_end = GENERATE(0, 1, 12, 20, 40);  // 0 cuts it short
  for (auto [name, content] : files_under(cache)) {
    if (!name.ends_with(".fbcache")) continue;
    if (from_end == 0) content.resize(content.size() / 2);
    if (from_end > 0) content[content.size() - from_end] ^= 1;
    write(".pack-cache/" + name, content);
  }
  CHECK(encoded() == all);
  CHECK((read_text(pack) == first));
}

TEST_CASE_METHOD(TwoClips, "the cache drops old entries, and nothing else") {
  for (const char* name : {"old.fbcache", "new.fbcache", "mine.bin"}) {
    write(fmt::format(".pack-cache/{}", name), "");
    fs::resize_file(cache / name, 40 << 20);
  }
  fs::last_write_time(cache / "old.fbcache",
                      fs::last_write_time(cache / "new.fbcache") - std::chrono::hours(1));
  write(".pack-cache/.flipbook-packing-killed/0", "left behind");
  packs();
  CHECK_FALSE(fs::exists(cache / "old.fbcache"));
  CHECK_FALSE(fs::exists(cache / ".flipbook-packing-killed"));
  CHECK(fs::exists(cache / "new.fbcache"));
  CHECK(fs::exists(cache / "mine.bin"));
}

TEST_CASE_METHOD(TwoClips, "a project with no room for a cache still packs") {
  write(".pack-cache", "a file, since root could write to a read-only folder");
  CHECK_THAT(packs().err, has_text("give --cache"));
  CHECK_THAT(packs("--cache .pack-cache", 1).err, has_text("cannot write there"));
}

TEST_CASE_METHOD(TwoClips, "several packs at once give the same pack") {
  const std::string name = GENERATE("game.fbpack", "loose/");
  const Command same = command("pack -o " + (out / name).string());
  Process first(same), second(same), third(same);
  for (Process* process : {&first, &second, &third}) CHECK(process->wait().status == 0);
  const Contents together = files_under(out.path());
  fs::remove_all(cache);
  fs::remove_all(out / name);
  REQUIRE(run(same).status == 0);
  CHECK((files_under(out.path()) == together));
}

}  // namespace flipbook::test
