// A player does the same with no threads, one, or several.
#include <filesystem>
#include <set>
#include <thread>

#include <fmt/core.h>

#include "tests/player/api/game.hpp"
#include "tests/support/process.hpp"

namespace flipbook::test {
namespace {

// Two chained scenes and a cutscene, with held and streamed clips, text, and a sound that is long
// enough to stream. That one rises by 1/16 a second.
std::shared_ptr<Pack> varied_pack() {
  const Outcome made = run({{"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                             "aevalsrc=t/16:s=48000:d=12", "-f", "flac", "-"}});
  REQUIRE(made.status == 0);
  auto pack = std::make_shared<Pack>();
  pack->memory.put("theme.flac", made.out);
  pack->memory.put("hit.wav", steady_wav(700, 8000));
  pack->memory.put("face.png", numbered_png(900, clip_size));
  pack->clip("held", 30);
  pack->clip("long", 120, /*stream=*/true);
  pack->scene("a", R"("duration": 11000, "onEnd": ["PLAYSCENE:b"], "tracks": [
    {"clip": "held", "loop": "pingpong"}, {"clip": "long"}, {"kind": "audio", "src": "theme.flac"},
    {"kind": "text", "text": "Hi", "in": 900, "style": {"size": 6}}])");
  pack->scene("b", R"("duration": 2000, "onEnd": ["PLAYCUTSCENE:c"], "tracks": [
    {"clip": "long", "speed": -3, "loop": true},
    {"kind": "cue", "cues": [{"t": 300, "token": "SOUND:hit.wav"}, {"t": 900, "token": "SETFLAG:f"}]}])");
  pack->memory.put("cutscenes/c.json", R"({"steps": [
    {"type": "say", "text": "Hello there", "portrait": "face.png", "voice": "hit.wav"},
    {"type": "playScene", "scene": "b"}]})");
  return pack;
}

std::size_t hash_of_bytes(const void* bytes, std::size_t count) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), count});
}

std::string picture_of(Player& player) {
  const Picture* picture = player.compose(320, 180);
  std::string text;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    const flipbook_image* image = layer->image;
    text += fmt::format(
        " {:x}@{:x}",
        image ? hash_of_bytes(image->pixels, std::size_t{4} * image->width * image->height) : 0,
        hash_of_bytes(layer->corners, sizeof layer->corners));
  }
  return text;
}

// One line for each turn of a random game: its events, its picture and its samples.
std::vector<std::string> play_at_random(const Options& options, unsigned seed) {
  Player player(options);
  std::mt19937 dice(seed);
  std::vector<std::string> story;
  for (int turn = 0; turn < 120; ++turn) {
    const auto choice = player.busy() ? dice() % 24 : 0;
    const auto time = dice() % 12'000 * 1ms;
    if (choice == 0 && player.stop()) player.play("a");
    if (choice == 1 && player.stop()) player.play("a", {.rewind_speed = 4});
    if (choice == 2) player.input(Action::skip);
    if (choice == 3) player.input(Action::advance);
    if (choice == 4) player.seek(time);
    if (choice == 5) player.reload({"clips"});
    if (choice == 6) REQUIRE(player.restore(player.save().snapshot));
    const auto step = time / 30;
    REQUIRE(player.update(step));
    std::vector<float> stereo(2 * 48 * step.count());
    REQUIRE(player.pull_audio(stereo));
    std::string& line = story.emplace_back(
        fmt::format("{:x}{}", hash_of_bytes(stereo.data(), 4 * stereo.size()), picture_of(player)));
    while (const auto event = player.poll()) {
      CHECK(event->error.text.empty());
      line += fmt::format(" {}:{}:{}{}", static_cast<int>(event->kind), event->time.count(),
                          event->id, event->token);
    }
  }
  return story;
}

}  // namespace

TEST_CASE("events and pictures and samples are the same with no threads and one and four") {
  const unsigned seed = GENERATE(1, 2, 3);
  Options options{.files = varied_pack(),
                  .memory_budget = 20 * clip_frame_bytes * seed * seed,
                  .threads = -1,
                  .audio = Audio::pull,
                  .offline = true};
  const std::vector<std::string> alone = play_at_random(options, seed);
  CHECK(std::set(alone.begin(), alone.end()).size() > 60);
  for (const int threads : {1, 4}) {
    options.threads = threads;
    CHECK(play_at_random(options, seed) == alone);
  }
}

TEST_CASE("with no threads a live player loads and streams pictures and sound in its updates") {
  const auto pack = varied_pack();
  const int threads_before = thread_count();
  bool is_updating = false;
  int frames_read = 0;
  pack->memory.before_read = [&](const std::string& path) {
    CHECK((is_updating || path == "scenes/a.json"));
    if (!path.starts_with("clips/held/0")) return;
    ++frames_read;
    std::this_thread::sleep_for(5ms);  // more than an update may take
  };
  Player player({.files = pack, .threads = -1, .audio = Audio::pull});
  const auto update = [&](auto step) {
    const int before = frames_read;
    is_updating = true;
    REQUIRE(player.update(step));
    is_updating = false;
    CHECK(frames_read - before <= 1);
  };

  player.play("a");
  std::set<double> progress;
  for (int turn = 0; player.state().phase == Phase::loading; ++turn) {
    REQUIRE(turn < 10'000);
    const double now = player.state().load_progress;
    progress.insert(now);
    CHECK(now == *progress.rbegin());
    update(0ms);
  }
  CHECK(progress.size() >= 30);

  std::vector<float> stereo(2 * 480);
  for (int tick = 0; tick < 1000; ++tick, update(10ms)) {
    REQUIRE(player.pull_audio(stereo));
    INFO("at " << tick * 10 << " ms");
    // The mix may be 40 ms from the clock, and a clip a step.
    if (tick > 0) REQUIRE(16 * stereo.back() == Approx(tick / 100.0).margin(0.05));
    if (tick % 10 == 5) REQUIRE(frames_shown(player).at(1) == tick / 10);
  }
  CHECK(player.state().late_frames == 0);
  CHECK(thread_count() == threads_before);
}

TEST_CASE("with no threads no update reads more than one slow clip or image of a scene") {
  const auto pack = std::make_shared<Pack>();
  std::string tracks;
  for (int i = 0; i < 6; ++i) {
    pack->clip(fmt::format("c{}", i), 1);
    pack->memory.put(fmt::format("{}.png", i), numbered_png(i, clip_size));
    tracks += fmt::format(R"({}{{"clip": "c{}"}}, {{"image": "{}.png"}})", i > 0 ? "," : "", i, i);
  }
  pack->scene("s", R"("duration": 100, "tracks": [)" + tracks + "]");
  std::set<std::string> read;
  pack->memory.before_read = [&](const std::string& path) {
    read.insert(path);
    std::this_thread::sleep_for(5ms);
  };
  Player player({.files = pack, .threads = -1, .audio = Audio::off});
  for (player.play("s"); player.state().phase == Phase::loading;) {
    read.clear();
    REQUIRE(player.update(0s));
    CHECK(read.size() <= 1);
  }
  CHECK(frames_shown(player).size() == 12);
}

}  // namespace flipbook::test
