// Whatever happens, a clip is wholly the old one or wholly the new.
#include <atomic>
#include <thread>

#include "importer/importer.hpp"
#include "importer/store/draft.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

// A clip `v` of ten frames, and the footage for one of a hundred.
struct Rebake : Studio {
  Rebake() {
    ffmpeg(
        "-f lavfi -i testsrc2=s=320x180:r=25:d=4 -f lavfi -i anoisesrc=d=4 -preset ultrafast "
        "v.mp4");
    must("v.mp4");
    new_clip = snapshot("clips/v");
    reset();
  }

  void reset() {
    must("v.mp4 --force --count 10");
    old_clip = snapshot("clips/v");
  }

  std::size_t folders() const {
    return std::distance(fs::directory_iterator(*this / "clips"), fs::directory_iterator());
  }

  void wait_for_draft() const {
    for (int tries = 0; folders() < 2; ++tries) {
      REQUIRE(tries < 60'000);
      std::this_thread::sleep_for(500us);
    }
  }

  Snapshot old_clip;
  Snapshot new_clip;
};

}  // namespace

TEST_CASE("a kill at any moment leaves the old clip or the new and the next run clears up") {
  Rebake studio;
  const auto start = std::chrono::steady_clock::now();
  studio.must("v.mp4 --id timing");
  const auto whole = std::chrono::steady_clock::now() - start;
  fs::remove_all(studio / "clips/timing");

  std::mt19937 random(7);
  int left_behind = 0;
  for (int round = 0; round < 10; ++round) {
    Process import(studio.command("v.mp4 --force"));
    studio.wait_for_draft();
    std::this_thread::sleep_for(whole * (round == 0 ? 0 : random() % 100) / 100);
    import.kill();
    import.wait();
    const Snapshot now = studio.snapshot("clips/v");
    REQUIRE((now == studio.old_clip || now == studio.new_clip));
    if (studio.folders() > 1) ++left_behind;
    studio.reset();
    REQUIRE(studio.folders() == 1);
  }
  CHECK(left_behind > 0);
}

TEST_CASE("Ctrl-C keeps the old clip and leaves nothing behind") {
  Rebake studio;
  Process import(studio.command("v.mp4 --force --scale 6 --fps 200 --stream"));
  studio.wait_for_draft();
  import.interrupt();
  CHECK(import.wait().status == interrupted_status);
  CHECK(studio.snapshot("clips/v") == studio.old_clip);
  CHECK(studio.folders() == 1);
}

TEST_CASE("a failing write keeps the old clip") {
  const Rebake studio;
  // The limit stops a frame, then only the sound, then only clip.json.
  for (const auto& [options, victim] :
       Named<std::string>{{"--no-audio", ".png"},
                          {"--width 16", "sound"},
                          {"--width 16 --no-audio --fps 100", "clip.json"}}) {
    Command command = studio.command("v.mp4 --force " + options);
    command.args.insert(command.args.begin(), {"prlimit", "--fsize=4096"});
    const Outcome outcome = run(command);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text(victim));
    if (!on_windows) CHECK_THAT(outcome.err, has_text("file too large"));  // Wine loses the cause
    CHECK(studio.snapshot("clips/v") == studio.old_clip);
    CHECK(studio.folders() == 1);
  }
}

TEST_CASE("of imports at the same moment one wins whole") {
  const Rebake studio;
  Process first(studio.command("v.mp4 --force"));
  Process second(studio.command("v.mp4 --force --count 10"));
  CHECK(first.wait().status == 0);
  CHECK(second.wait().status == 0);
  const Snapshot now = studio.snapshot("clips/v");
  CHECK((now == studio.old_clip || now == studio.new_clip));
  CHECK(studio.folders() == 1);
}

TEST_CASE("a running import keeps its folder and without force yields to one that finishes first") {
  const Rebake studio;
  importer::Observer observer;
  observer.progress = [&](std::string_view, std::int64_t done, std::int64_t) {
    if (done == 5) studio.must("v.mp4 --id w --count 2");
  };
  const auto result = importer::import_footage(
      {.root = studio.path(), .input = studio / "v.mp4", .id = "w", .threads = 1}, observer);
  REQUIRE_FALSE(result);
  CHECK_THAT(result.error().message, has_text("--force"));
  CHECK(studio.clip("w").frames.size() == 2);
}

TEST_CASE("the library reports progress and can be cancelled") {
  const Rebake studio;
  std::atomic<std::int64_t> reached = 0;
  const importer::Observer observer{
      .progress = [&](std::string_view label, std::int64_t done,
                      std::int64_t) { reached = label == "v" ? done : 0; },
      .cancelled = [&] { return reached >= 20; }};
  const auto result = importer::import_footage(
      {.root = studio.path(), .input = studio / "v.mp4", .force = true}, observer);
  REQUIRE_FALSE(result);
  CHECK(result.error().code == ErrorCode::cancelled);
  CHECK(reached == 20);
  CHECK(studio.snapshot("clips/v") == studio.old_clip);
}

TEST_CASE("a clip left between two renames is put back") {
  const Studio studio;
  studio.write("clips/.import-dead/old/v/clip.json", "the old one");
  studio.write("clips/.import-dead/new/clip.json", "the new one");
  importer::clear_abandoned_drafts(studio.path());
  CHECK(read_text(studio / "clips/v/clip.json") == "the old one");
  CHECK_FALSE(fs::exists(studio / "clips/.import-dead"));
}

TEST_CASE("the bytes do not depend on the number of threads") {
  const Rebake studio;
  const auto baked_on = [&](const std::string& threads) {
    studio.must("v.mp4 --force --fps 40 --scale 0.9 --dedupe --max-error 2 --threads " + threads);
    return studio.snapshot("clips/v");
  };
  CHECK(baked_on("1") == baked_on("7"));
}

TEST_CASE("only the same source and options are up to date") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + " v.mp4");
  studio.ffmpeg(numbered("10", 6) + " other.mp4");
  studio.must("v.mp4 --from 0.1 --fps 29.97");
  const auto baked_at = fs::last_write_time(studio / "clips/v/000000.png");
  CHECK(studio.must("v.mp4 --fps 30000/1001 --from 100ms --threads 1").out == "v: up to date\n");
  for (const char* line : {"v.mp4", "other.mp4 --id v --from 0.1 --fps 29.97"}) {
    const Outcome outcome = studio.sceneimport(line);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("--force"));
  }
  CHECK(fs::last_write_time(studio / "clips/v/000000.png") == baked_at);
  CHECK(studio.clip("v").source->file == "../../v.mp4");

  fs::rename(studio / "v.mp4", studio / "moved.mp4");
  studio.must("moved.mp4 --id v --from 0.1 --fps 29.97");
  CHECK(studio.clip("v").source->file == "../../moved.mp4");
}

TEST_CASE("hand-made and unreadable clips are never replaced") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 2) + " v.mp4");
  studio.write("clips/loose/1.png", "art");
  studio.write("clips/listed/clip.json", R"({"frames": ["a.png"]})");
  studio.write("clips/broken/clip.json", R"({"source": )");
  studio.write("clips/newer/clip.json",
               R"({"version": 2, "frames": ["a.png"], "source": {"file": "x"}})");
  studio.write("clips/file", "not a folder");
  const Snapshot before = studio.snapshot();
  for (const char* id : {"loose", "listed", "broken", "newer", "file"}) {
    CHECK(studio.sceneimport(std::string("v.mp4 --force --id ") + id).status == 1);
  }
  CHECK(studio.snapshot() == before);
}

TEST_CASE("what the user added to a baked clip outlives a new bake") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 5) + " -f lavfi -i sine=d=1 v.mp4");
  studio.must("v.mp4");
  studio.write("clips/v/notes/todo.txt", "keep me");
  studio.write("clips/v/clip.json",
               read_text(studio / "clips/v/clip.json").replace(0, 1, R"({"x-owner": "art",)"));
  studio.must("v.mp4 --force --count 2 --no-audio");
  CHECK(read_text(studio / "clips/v/notes/todo.txt") == "keep me");
  CHECK_THAT(read_text(studio / "clips/v/clip.json"),
             has_text("x-owner") && !has_text("audio.flac"));
  CHECK_FALSE(fs::exists(studio / "clips/v/000002.png"));
}

}  // namespace flipbook::test
