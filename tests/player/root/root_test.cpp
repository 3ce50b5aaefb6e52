// What flipbook_options.root may name, on disk and in a game's own files.
#include "tests/player/api/game.hpp"
#include "tests/support/zips.hpp"

namespace flipbook::test {
namespace {

using Frames = std::vector<int>;

// A loose pack. Its clip has the id of a scene, and so is what a lost scene would be taken for.
struct Shipped {
  Shipped() {
    loose.write("flipbook-pack.json", plain_manifest);
    loose.write("flipbook.json", R"({"width": 16, "height": 8})");
    loose.write("scenes/intro.json",
                R"({"tracks": [{"clip": "intro"}, {"kind": "audio", "src": "hum.wav"}]})");
    loose.write("scenes/other.json", R"({"duration": 100})");
    loose.write("hum.wav", steady_wav(500, 8192));
    put_numbered_clip([&](auto& path, auto text) { loose.write(path, text); }, "intro", 5,
                      clip_size, R"("fps": 10)");
  }

  std::string pack(const std::string& bytes) const {
    out.write("game.fbpack", bytes);
    return out / "game.fbpack";
  }

  void serve_loose(const std::string& prefix) const {
    for (const auto& file : std::filesystem::recursive_directory_iterator(loose.path())) {
      if (!file.is_regular_file()) continue;
      archive->memory.put(prefix + file.path().lexically_relative(loose.path()).generic_string(),
                          read_text(file));
    }
  }

  TempDir loose, out;
  std::shared_ptr<Pack> archive = std::make_shared<Pack>();
};

Player player_of(const std::string& root, std::shared_ptr<Files> files = {}) {
  return Player({.root = root, .files = std::move(files), .audio = Audio::pull, .offline = true});
}

Frames frames_at_250ms(Player& player) {
  REQUIRE(player.play("intro"));
  player.update(0s);
  player.update(250ms);
  return frames_shown(player);
}

// Plays it out, and requires that it ends.
std::vector<Error> errors_of(Player player, const std::string& target) {
  REQUIRE(player.play(target));
  for (int i = 0; i < 3; ++i) player.update(1s);
  std::vector<Error> errors;
  int ends = 0;
  while (const auto event = player.poll()) {
    if (event->kind == EventKind::error) errors.push_back(event->error);
    ends += event->kind == EventKind::end ? 1 : 0;
  }
  REQUIRE(ends == 1);
  return errors;
}

}  // namespace

TEST_CASE_METHOD(Shipped, "root leads into a game's ZIP") {
  const TempDir game;
  game.write("data/game.fbpack", zip_of(loose.path()));
  std::filesystem::copy(loose.path(), game / "data/movies",
                        std::filesystem::copy_options::recursive);
  const std::string how = GENERATE("-0", "-9", "-fz");
  const std::string zip = zip_made_by({"zip", how, "-r"}, game.path());
  out.write("game.love", GENERATE(false, true) ? "a program" + zip + "its signature" : zip);
  for (const char* inside : {"data/game.fbpack", "data/movies", "data/movies/"}) {
    Player player = player_of((out / "game.love" / inside).string());
    CHECK(player.open_root());
    CHECK(frames_at_250ms(player) == Frames{2});
  }
  CHECK_FALSE(player_of((out / "game.love/data/other.fbpack").string()).open_root());
  CHECK_FALSE(player_of((out / "game.love").string() + "/../none/game.fbpack").open_root());
  CHECK_FALSE(player_of((out / "game.love/dat").string()).open_root());
}

TEST_CASE_METHOD(Shipped, "open_root says what is wrong with a root") {
  CHECK(player_of(pack(zip_of(loose.path()))).open_root());
  CHECK(player_of(pack("rubbish")).open_root().error.message.starts_with("this is not a pack"));
  CHECK(player_of(pack("rubbish") + "/inner").open_root().error.message.ends_with("a whole ZIP"));
  CHECK(player_of((out / "none").string()).open_root().error.message.starts_with("there is no"));
}

TEST_CASE_METHOD(Shipped, "root takes a pack in either form") {
  out.write("data.bin", zip_of(loose.path()));
  for (const std::string& root :
       {pack(zip_of(loose.path())), (out / "data.bin").string(), loose.path().string()}) {
    Player player = player_of(root);
    CHECK(frames_at_250ms(player) == Frames{2});
  }
}

TEST_CASE_METHOD(Shipped, "a game's files may hold a pack in either form") {
  archive->memory.put("data/game.fbpack", zip_of(loose.path()));
  serve_loose("movies/");
  int reads = 0;
  archive->memory.before_read = [&](const std::string&) { ++reads; };
  Player player({.root = GENERATE("data/game.fbpack", "./data/game.fbpack", "movies/"),
                 .files = archive,
                 .threads = -1,
                 .audio = Audio::off,
                 .offline = true});
  CHECK(reads == 0);
  CHECK(frames_at_250ms(player) == Frames{2});
}

TEST_CASE_METHOD(Shipped, "a root that names no pack in a game's files is ignored") {
  serve_loose("");
  Player player = player_of(GENERATE("", ".", "assets", "scenes", "/usr/share/game"), archive);
  CHECK(frames_at_250ms(player) == Frames{2});
}

TEST_CASE_METHOD(Shipped, "a pack that does not open gives one error and the scene ends") {
  const std::string target = GENERATE("intro", "clip:intro", "cutscene:intro", "scenes/intro.json");
  const auto check = [&](Player player, const std::string& text) {
    const auto errors = errors_of(std::move(player), target);
    REQUIRE(errors.size() == 1);
    CHECK_THAT(errors[0].text, has_text(text));
  };
  const std::string whole = zip_of(loose.path());
  check(player_of(out / "game.fbpack"), "game.fbpack: cannot open the pack");
  check(player_of("game.fbpack", archive), "game.fbpack: cannot open the pack");
  check(player_of(pack(whole.substr(0, whole.find("WAVEfmt")))), "hum.wav: this entry of");

  loose.write("flipbook-pack.json", R"({"version": 2})");
  serve_loose("");
  const std::string newer = "flipbook-pack.json: version: version 2 is newer";
  check(player_of(pack(zip_of(loose.path()))), newer);
  check(player_of(loose.path()), newer);
  check(player_of("", archive), newer);
}

TEST_CASE_METHOD(Shipped, "a damaged entry is named by the scenes that use it and by no other") {
  const std::string entry =
      GENERATE("scenes/intro.json", "clips/intro/clip.json", "clips/intro/000003.png", "hum.wav");
  const bool in_name = GENERATE(false, true);
  const std::string root =
      pack(flipped_in(zip_of(loose.path()), in_name ? entry : read_text(loose / entry)));
  const auto errors = errors_of(player_of(root), "intro");
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].file == entry);
  CHECK(errors[0].code == ErrorCode::invalid);
  CHECK(errors_of(player_of(root), "other").empty());
}

TEST_CASE_METHOD(Shipped, "a pack that has lost a file does not play as if it never had it") {
  const std::string lost = GENERATE("flipbook.json", "clips/gone/clip.json");
  std::filesystem::remove(loose / lost);
  loose.write("flipbook-pack.json", R"({"version": 1, "files": [")" + lost + R"("]})");
  for (const std::string& root : {pack(zip_of(loose.path())), loose.path().string()}) {
    const auto errors = errors_of(player_of(root), lost == "flipbook.json" ? "intro" : "gone");
    REQUIRE(errors.size() == 1);
    CHECK(errors[0].text == lost + ": the pack lists this file, but has lost it");
  }
}

TEST_CASE_METHOD(Shipped, "a reload keeps nothing of a pack that was replaced") {
  Player player = player_of(pack(zip_of(loose.path())));
  REQUIRE(frames_at_250ms(player) == Frames{2});
  const auto level_from_the_start = [&] {
    std::vector<float> mix(2 * 48'000);
    player.seek(0s);
    player.update(0s);
    player.pull_audio(mix);
    return mix[mix.size() * 45 / 100];
  };

  loose.write("clips/intro/000002.png", numbered_png(77, clip_size));
  loose.write("hum.wav", steady_wav(500, 16384));
  pack(zip_of(loose.path()));
  REQUIRE(player.reload());
  player.update(0s);
  CHECK(events_of(player, EventKind::reloaded).size() == 1);
  CHECK(frames_shown(player) == Frames{77});
  CHECK(level_from_the_start() == Approx(0.5).margin(0.01));

  pack("rubbish");
  REQUIRE(player.reload());
  player.update(250ms);
  CHECK(events_of(player, EventKind::error).size() == 1);
  CHECK(frames_shown(player) == Frames{77});
}

TEST_CASE_METHOD(Shipped, "a stream does not take a new pack for a damaged one") {
  put_numbered_clip([&](auto& path, auto text) { loose.write(path, text); }, "intro", 30, clip_size,
                    R"("fps": 10, "stream": true)");
  Player player(
      {.root = pack(zip_of(loose.path())), .memory_budget = 1, .threads = -1, .audio = Audio::off});
  REQUIRE(player.play("intro"));
  wait_until_loaded(player);
  std::filesystem::remove_all(loose / "clips");
  loose.write("scenes/intro.json", "broken, so that the old one plays on");
  pack(zip_of(loose.path()));
  REQUIRE(player.reload());
  while (player.busy()) player.update(100ms);
  const auto errors = events_of(player, EventKind::error);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].error.file == "scenes/intro.json");
}

}  // namespace flipbook::test
