// Playing a pack while it downloads.
#include "tests/player/api/game.hpp"
#include "tests/player/remote/slow_pack.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using Frames = std::vector<int>;
using Lines = std::vector<std::string>;

constexpr int film_frames = 300;  // at 10 a second

struct Download {
  explicit Download(bool is_streamed_zip = false) {
    const PutFile put = [&](auto& path, auto text) { project.write(path, text); };
    put("flipbook.json", R"({"width": 16, "height": 8})");
    put_numbered_clip(put, "short", 5, clip_size, R"("fps": 10)");
    put_numbered_clip(put, "film", film_frames, clip_size, R"("fps": 10, "stream": true)");
    put_numbered_clip(put, "loud", 2, clip_size, R"("fps": 10, "audio": "audio.wav")");
    put("clips/loud/audio.wav", steady_wav(200, 2048));
    put("scenes/loud.json", R"({"tracks": [{"clip": "loud", "sound": true}]})");
    put("hum.wav", steady_wav(500, 8192));
    put("bell.wav", steady_wav(100, 4096));
    put("tune.wav", steady_wav(300, 1));
    put("locales/de/tune.wav", steady_wav(400, 1024));
    put("locales/fr/tune.wav", steady_wav(500, 2048));
    put("scenes/tune.json", R"({"duration": 0, "onEnd": ["MUSIC:tune.wav"]})");
    put("face.png", numbered_png(7, {4, 4}));
    put("strings/de.json", R"({"hello": "Hallo"})");
    put("triggers.json", R"([{"cutscene": "talk", "on": "event", "name": "go"}])");
    put("scenes/intro.json", R"({"tracks": [{"clip": "short"}, {"kind": "audio", "src": "hum.wav"},
        {"kind": "cue", "cues": [{"t": 200, "token": "SETFLAG:seen"}]}],
        "onEnd": ["PLAYCUTSCENE:talk"]})");
    put("scenes/film.json", R"({"tracks": [{"clip": "film"}], "onEnd": ["SETFLAG:watched"]})");
    put("scenes/title.json", R"({"duration": 21000, "loopFrom": 19000, "loopTo": 20000,
        "tracks": [{"kind": "scene", "scene": "frame"}]})");
    put("scenes/frame.json", R"({"tracks": [{"kind": "scene", "scene": "film"},
        {"kind": "cue", "cues": [{"t": 20500, "token": "SOUND:bell.wav"}]}]})");
    put("cutscenes/talk.json", R"({"steps": [{"type": "token", "token": "SOUND:bell.wav"},
        {"type": "say", "text": "Hello", "lid": "hello", "portrait": "face.png"}]})");
    const Outcome packed = run({{program("sceneimport"), "pack", "--quality", "exact", "-o",
                                 (loose / "pack").string() + "/"},
                                project.path()});
    INFO(packed.err);
    REQUIRE(packed.status == 0);
    // Opening reads the last few kilobytes, whatever they are.
    loose.write("pack/ballast", std::string(9000, 'b'));
    std::vector<std::string> zip{"zip", "-0", is_streamed_zip ? "-fd" : "-X", "-r", "../game.zip"};
    for (const auto& entry : std::filesystem::directory_iterator(loose / "pack")) {
      if (entry.path().filename() != "ballast") zip.push_back(entry.path().filename().string());
    }
    zip.emplace_back("ballast");
    REQUIRE(run({zip, loose / "pack"}).status == 0);
    line = std::make_shared<SlowPack>(read_text(loose / "game.zip"));
    player = Player({.root = "game.fbpack",
                     .files = line,
                     .language = "de",
                     .threads = -1,
                     .audio = Audio::pull});
    REQUIRE(when_arrived([&] { return player.open_root(); }));
  }
  ~Download() { CHECK(line->early_reads == 0); }

  Status when_arrived(const std::function<Status()>& call) const {
    for (int trip = 0; trip < 20; ++trip, line->deliver()) {
      if (Status status = call(); status.error.code != ErrorCode::pending) return status;
    }
    return call();
  }

  void step(Time time = {}, std::size_t bytes = SIZE_MAX) {
    REQUIRE(player.update(time));
    while (player.state().has_work) player.update(0s);
    line->deliver(bytes);
  }

  void load(std::size_t bytes = SIZE_MAX) {
    for (int i = 0; i < 5000 && player.state().phase == Phase::loading; ++i) step({}, bytes);
    REQUIRE(player.state().phase != Phase::loading);
  }

  // Of the content of a file in the pack.
  double share_sent(const std::string& path) const {
    const std::string content = read_text(loose / "pack" / path);
    const std::size_t at = line->bytes.find(content);
    REQUIRE(at != std::string::npos);
    return static_cast<double>(line->sent(at, content.size())) /
           static_cast<double>(content.size());
  }

  Lines happenings() {
    Lines lines;
    while (const auto event = player.poll()) {
      if (event->kind == EventKind::token) lines.push_back(event->token);
      if (event->kind == EventKind::say) lines.push_back(event->text);
      if (event->kind == EventKind::error) lines.push_back("error in " + event->error.file);
      if (event->kind == EventKind::warning) lines.push_back(event->error.text);
      if (event->kind == EventKind::end)
        lines.push_back(event->id + (event->reason == EndReason::failed ? " fails" : " ends"));
    }
    return lines;
  }

  TempDir project, loose;
  std::shared_ptr<SlowPack> line;
  Player player;
};

}  // namespace

TEST_CASE("a scene fetches what it uses and plays as it would from disk") {
  Download game(/*is_streamed_zip=*/GENERATE(false, true));
  REQUIRE(game.player.play("intro"));
  game.load(GENERATE(SIZE_MAX, std::size_t{700}));
  game.step(250ms);
  CHECK(frames_shown(game.player) == Frames{2});
  for (int i = 0; i < 20; ++i) game.step(100ms);
  CHECK(game.happenings() == Lines{"SCENEAUDIO:hum.wav|0|500|1|0|0", "SETFLAG:seen",
                                   "PLAYCUTSCENE:talk", "intro ends", "SOUND:bell.wav", "Hallo"});
  CHECK(game.share_sent("clips/short/frames.fbclip") == 1);
  CHECK(game.share_sent("clips/film/frames.fbclip") < 0.001);
}

TEST_CASE("a sprite's sound is fetched with its scene") {
  Download game;
  REQUIRE(game.player.play("loud"));
  game.load();
  game.step(300ms);
  const Lines lines = game.happenings();
  REQUIRE(lines.size() == 2);
  CHECK_THAT(lines[0],
             Catch::StartsWith("SCENEAUDIO:clips/loud/audio") && Catch::EndsWith("|0|200|1|0|0"));
}

TEST_CASE("only the files of the player's language are fetched, and music waits for the next") {
  Download game;
  const auto level = [&] {
    std::vector<float> stereo(2 * 4800);
    game.step(100ms);
    game.player.pull_audio(stereo);
    return std::lround(32768 * stereo.back());
  };
  REQUIRE(game.player.play("tune"));
  game.load();
  CHECK(level() == 1024);
  CHECK(game.share_sent("tune.wav") + game.share_sent("locales/fr/tune.wav") < 0.01);
  game.player.set_language("fr");
  CHECK(level() == 1024);
  level();
  CHECK(level() == 2048);
}

TEST_CASE("a scene starts after a few round trips") {
  Download game;
  const int opening = game.line->trips;
  CHECK(opening <= 2);
  REQUIRE(game.player.play("intro"));
  game.load();
  // Its file, what that names, the clip's index, and the frames.
  CHECK(game.line->trips - opening <= 4);
}

TEST_CASE("a stream starts early and its clock waits for a slow line") {
  const double rewind = GENERATE(0.0, 2.0);
  Download game;
  REQUIRE(game.player.play("film", {.rewind_speed = rewind}));
  game.load();
  CHECK(game.share_sent("clips/film/frames.fbclip") < 0.5);
  int waits = 0, shown = 0;
  for (int i = 0; i < 5000 && game.player.busy(); ++i) {
    const State before = game.player.state();
    game.step(100ms, 300);
    const State now = game.player.state();
    if (before.buffering) {
      ++waits;
      REQUIRE(now.time == before.time);
    } else if (!now.buffering && game.player.busy()) {
      ++shown;
      const int due = std::min(static_cast<int>(now.time / 100ms), film_frames - 1);
      REQUIRE(frames_shown(game.player) == Frames{due});
    }
  }
  CHECK(waits > 50);
  CHECK(shown > 120);
  CHECK(game.happenings() ==
        (rewind > 0 ? Lines{"film ends"} : Lines{"SETFLAG:watched", "film ends"}));
}

TEST_CASE("nested scenes arrive and a loop has its way out at hand") {
  Download game;
  REQUIRE(game.player.play("title", {.from = 19s}));
  game.load();
  for (int i = 0; i < 29; ++i) {
    game.step(100ms);
    REQUIRE(frames_shown(game.player) == Frames{190 + (i + 1) % 10});
  }
  const State waiting = game.player.state();
  CHECK(waiting.looping);
  CHECK(waiting.time == 19900ms);
  CHECK(waiting.loop_from == 19s);
  CHECK(waiting.loop_to == 20s);
  game.line->is_broken = true;  // nothing more comes
  REQUIRE(game.player.input(Action::advance));
  for (int i = 0; i < 10; ++i) {
    game.step(100ms);
    REQUIRE(frames_shown(game.player) == Frames{200 + i});
  }
  game.step(100ms);
  CHECK(game.happenings() == Lines{"SOUND:bell.wav", "title ends"});
}

TEST_CASE("a seek in a stream fetches nothing that it passes over") {
  Download game;
  REQUIRE(game.player.play("film"));
  game.load();
  const double before = game.share_sent("clips/film/frames.fbclip");
  REQUIRE(game.player.seek(20s));
  game.step(100ms, 0);
  CHECK(game.player.state().buffering);
  CHECK(game.player.state().time == 20s);
  for (int i = 0; i < 2; ++i) game.step();
  CHECK_FALSE(game.player.state().buffering);
  CHECK(frames_shown(game.player) == Frames{200});
  CHECK(game.share_sent("clips/film/frames.fbclip") - before < 0.2);  // 4 seconds of 30
}

TEST_CASE("a line that breaks ends the scene with its lasting tokens") {
  Download game;
  REQUIRE(game.player.play("film"));
  game.load();
  game.line->is_broken = true;
  for (int i = 0; i < 100; ++i) game.step(100ms);
  CHECK(game.happenings() ==
        Lines{"error in clips/film/frames.fbclip", "SETFLAG:watched", "film fails"});

  REQUIRE(game.player.play("intro"));
  game.load();
  CHECK(game.happenings() == Lines{"error in scenes/intro.json", "intro fails"});

  game.line->is_broken = false;
  REQUIRE(game.player.play("intro"));
  game.load();
  CHECK(frames_shown(game.player) == Frames{0});
}

TEST_CASE("a game that updates only while there is work sees a reload through") {
  Download game;
  REQUIRE(game.player.play("talk"));
  game.load();
  game.player.set_language("");
  game.step();
  game.step();  // a frame to show it in
  CHECK(events_of(game.player, EventKind::reloaded).size() == 1);
}

TEST_CASE("a load that is stopped while it waits asks for no more") {
  Download game;
  REQUIRE(game.player.play("intro"));
  game.step();
  game.step({}, 0);
  game.player.stop();
  const std::size_t sent = game.line->sent();
  for (int i = 0; i < 3; ++i) game.step();
  CHECK(game.line->sent() == sent);
  CHECK(game.happenings() == Lines{"intro ends"});
}

TEST_CASE("a call that reads a file changes nothing until that has arrived") {
  Download game;
  Player& player = game.player;
  const auto once_arrived = [&](const std::function<Status()>& call) {
    CHECK(call().error.code == ErrorCode::pending);
    CHECK(game.happenings().empty());
    REQUIRE(game.when_arrived(call));
  };
  SECTION("a token") {
    once_arrived([&] { return player.fire("SOUND:bell.wav"); });
    CHECK(game.happenings() == Lines{"SOUND:bell.wav"});
  }
  SECTION("a step") {
    REQUIRE(player.begin_cutscene("code"));
    game.load();
    once_arrived([&] {
      return player.run_step(R"({"type": "say", "text": "Hi", "portrait": "face.png"})");
    });
    CHECK(game.happenings() == Lines{"Hi"});
  }
  SECTION("a snapshot") {
    Download first;
    REQUIRE(first.player.play("intro"));
    first.load();
    first.step(350ms);
    first.happenings();
    once_arrived([&] { return player.restore(first.player.save().snapshot); });
    game.load();
    CHECK(frames_shown(player) == Frames{3});
    CHECK(game.happenings().empty());
  }
  SECTION("the triggers") {
    REQUIRE(game.when_arrived([&] { return player.load_triggers(); }));
    REQUIRE(player.report_event("go"));
    game.step(1ms);
    game.load();
    CHECK(game.happenings() == Lines{"SOUND:bell.wav", "Hallo"});
  }
}

TEST_CASE("a pack that downloads needs a player that never waits") {
  const auto files = std::make_shared<SlowPack>("");
  CHECK(Player({.root = "game.fbpack", .files = files, .threads = -1}));
  CHECK_FALSE(Player({.root = "game.fbpack", .files = files}));
  CHECK_FALSE(Player({.root = "game.fbpack", .files = files, .threads = -1, .offline = true}));
  CHECK_FALSE(Player({.root = "folder", .files = files, .threads = -1}));
}

}  // namespace flipbook::test
