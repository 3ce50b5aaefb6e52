// Promises that hold for every scene, tried on seeded random ones.
#include "player/timeline/evaluate.hpp"
#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

constexpr int property_cases = 60;

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  int below(int count) { return static_cast<int>(engine_() % count); }
  const char* one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  // A coarse grid, so that cues, ends and inputs often coincide.
  int time() { return 50 * below(21); }

 private:
  std::mt19937 engine_;
};

// Scene n may lead to later ones only, so every chain ends.
std::string random_token(Dice& dice, int scene) {
  if (scene < 2 && dice.below(6) == 0)
    return fmt::format("{}:s{}", dice.one_of({"PLAYSCENE", "REWINDSCENE"}), scene + 1);
  return dice.one_of({"A", "B", "SHAKE", "SETFLAG:x|1", "SETFLAG:x|two", "SETFLAG:y", "CLEARFLAG:x",
                      "SOUND:half.wav", "MUSIC:half.wav", "MUSIC:quarter.wav|fade=50",
                      "STOPMUSIC"});
}

std::string random_track(Dice& dice, int scene) {
  const int kind = dice.below(4);
  if (kind == 0)
    return fmt::format(R"({{"kind": "audio", "src": "half.wav", "at": {}, "fadeOut": 50}})",
                       dice.time());
  std::string items;
  for (int n = dice.below(5); n >= 0; --n) {
    const int time = dice.time();
    items +=
        kind == 1
            ? fmt::format(R"({{"t": {}, "x": {}, "ease": "outBounce"}})", time, dice.below(100))
            : fmt::format(R"({{"t": {}, "token": "{}"}})", time, random_token(dice, scene));
    items += n > 0 ? "," : "";
  }
  if (kind > 1) return fmt::format(R"({{"kind": "cue", "cues": [{}]}})", items);
  const int in = dice.time() / 2;
  return fmt::format(R"({{"clip": "c", "in": {}, "speed": 1.7, "loop": {}, "keyframes": [{}]}})",
                     in, dice.one_of({"true", "false", R"("pingpong")"}), items);
}

std::shared_ptr<MemoryFiles> random_project(Dice& dice, const std::string& fields) {
  auto files = stocked_files();
  for (int scene = 0; scene < 3; ++scene) {
    std::string tracks = random_track(dice, scene);
    for (int n = dice.below(5); n > 0; --n) tracks += "," + random_track(dice, scene);
    const int duration = 50 + dice.time();
    const char* mode = dice.one_of({"end", "end", "hold"});
    files->put(
        fmt::format("scenes/s{}.json", scene),
        fmt::format(R"({{"duration": {}, "endMode": "{}", "onEnd": ["{}"], "tracks": [{}], {}}})",
                    duration, mode, random_token(dice, scene), tracks, fields));
  }
  return files;
}

void run_in_pieces(Theatre& theatre, Time total, Dice& dice) {
  do {
    const Time piece =
        std::min(total, dice.below(4) == 0 ? Time(dice.below(3)) : Time(dice.below(90'000'000)));
    theatre.run(piece);
    total -= piece;
  } while (total > Time::zero());
}

void give_input(Theatre& theatre, int input, Time time) {
  if (input == 0) theatre.skip();
  if (input == 1) theatre.seek(time);
  if (input == 2) theatre.hold_skip(false);
  if (input >= 3) theatre.hold_skip(true);
}

// Plays on, skipping only the holds, which nothing else ends.
void watch_to_the_end(Theatre& theatre) {
  while (theatre.director().current() != 0) {
    theatre.run(1h);
    theatre.skip();
  }
}

std::string sprites_of(Theatre& theatre) {
  std::string text;
  for (const DrawItem& item : theatre.engine.draw_list().items) {
    const auto* sprite = std::get_if<SpriteItem>(&item);
    if (sprite)
      text += fmt::format("{}:{}@{} ", sprite->viewer, sprite->frame, sprite->placement.position.x);
  }
  return text;
}

std::string lasting_state(Theatre& theatre) {
  theatre.heard();
  std::string text;
  for (const Event& event : theatre.events) {
    if (event.command && !event.command->cosmetic) text += event.command->text + " ";
  }
  return text;
}

std::string music_of(const Theatre& theatre) {
  const SoundSpec* music = theatre.director().soundtrack.music();
  return music ? music->src : "";
}

}  // namespace

TEST_CASE("any cutting of time into steps gives the same events and picture and sound") {
  for (int seed = 0; seed < property_cases; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    const auto files = random_project(
        dice, fmt::format(R"("keepMusic": {}, "skippable": {})", seed % 2 == 0, seed % 5 != 0));
    Theatre whole(files), cut(files);
    whole.play("s0");
    cut.play("s0");
    for (int leg = 0; leg < 4; ++leg) {
      const Time length = dice.time() * 1ms;
      whole.run(length);
      run_in_pieces(cut, length, dice);
      REQUIRE(whole.heard() == cut.heard());
      REQUIRE(sprites_of(whole) == sprites_of(cut));
      REQUIRE(whole.director().skip_progress() == cut.director().skip_progress());
      const int input = dice.below(5);
      const Time time = dice.time() * 1ms;
      give_input(whole, input, time);
      give_input(cut, input, time);
    }
    CHECK(whole.director().flags == cut.director().flags);
    CHECK((whole.mix() == cut.mix()));
  }
}

TEST_CASE("a skip at any moment leaves the flags and lasting tokens and kept music of watching") {
  for (int seed = 0; seed < property_cases; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    const bool keep_music = seed % 2 == 0;
    const auto files = random_project(dice, fmt::format(R"("keepMusic": {})", keep_music));
    Theatre watched(files), skipped(files);
    watched.play("s0");
    watch_to_the_end(watched);
    skipped.play("s0");
    while (skipped.director().current() != 0) {
      if (dice.below(4) > 0) skipped.run(dice.time() * 1ms);
      skipped.skip();
    }
    CHECK(lasting_state(skipped) == lasting_state(watched));
    CHECK(skipped.director().flags == watched.director().flags);
    if (keep_music) CHECK(music_of(skipped) == music_of(watched));
  }
}

TEST_CASE("seeking to a time gives the picture of playing to it") {
  for (int seed = 0; seed < property_cases; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    const auto files = random_project(dice, R"("duck": true)");
    Theatre played(files), sought(files);
    played.play("s0");
    sought.play("s0");
    sought.run(0ms);
    const Time duration = sought.director().playing()->timeline().duration;
    const Time time = duration * dice.below(1000) / 1000;
    run_in_pieces(played, time, dice);
    sought.run(duration * dice.below(1000) / 1000);
    sought.seek(time);
    CHECK(sprites_of(sought) == sprites_of(played));
  }
}

TEST_CASE("a rewind fires nothing and makes no sound") {
  for (int seed = 0; seed < property_cases; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Theatre theatre(random_project(dice, R"("keepMusic": true)"));
    theatre.play("s0", 1 + dice.below(30) / 7.0);
    run_in_pieces(theatre, dice.time() * 1ms, dice);
    give_input(theatre, dice.below(3), dice.time() * 1ms);
    theatre.run(1100ms);
    const std::string heard = theatre.heard();
    CHECK((heard == "duck start:s0 end:s0:rewound unduck" ||
           heard == "duck start:s0 end:s0:skipped unduck"));
    CHECK(std::ranges::count(theatre.mix(), 0.0F) == std::ssize(theatre.mix()));
  }
}

TEST_CASE("every way out reports end and unduck once") {
  for (int seed = 0; seed < 2 * property_cases; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Theatre theatre(random_project(dice, R"("duck": true)"));
    if (dice.below(3) == 0)
      theatre.files->remove(
          dice.one_of({"scenes/s0.json", "scenes/s1.json", "half.wav", "clips/c/000001.png"}));
    theatre.play("s0");
    for (int leg = dice.below(4); leg > 0; --leg) {
      theatre.run(dice.time() * 1ms);
      give_input(theatre, dice.below(4), dice.time() * 1ms);
    }
    if (dice.below(2) == 0) theatre.stop();
    watch_to_the_end(theatre);
    theatre.stop();
    theatre.heard();

    std::map<PlaybackId, int> ends;
    for (const Event& event : theatre.events)
      ends[event.playback] += event.kind == EventKind::end ? 1 : 0;
    for (const auto& [playback, count] : ends) CHECK(count == 1);
    CHECK(theatre.events.front().kind == EventKind::duck);
    CHECK(theatre.events.back().kind == EventKind::unduck);
    CHECK(std::ranges::count(theatre.events, EventKind::unduck, &Event::kind) == 1);
  }
}
