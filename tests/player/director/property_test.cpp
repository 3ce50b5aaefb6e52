// Promises that hold for every scene, tried on seeded random ones.
#include "player/timeline/evaluate.hpp"
#include "tests/player/director/theatre.hpp"
#include "tests/support/dice.hpp"

using namespace flipbook::test;

namespace {

constexpr int property_cases = 60;

constexpr int playable_scenes = 3;  // s3 and s4 are only nested
constexpr int all_scenes = 5;

// Scene n may lead to later ones only, so every chain ends.
std::string random_token(Dice& dice, int scene) {
  if (scene < 2 && dice.below(6) == 0)
    return fmt::format("{}:s{}", dice.one_of({"PLAYSCENE", "REWINDSCENE"}), scene + 1);
  return dice.one_of({"A", "B", "SHAKE", "SETFLAG:x|1", "SETFLAG:x|two", "SETFLAG:y", "CLEARFLAG:x",
                      "SOUND:half.wav", "MUSIC:half.wav", "MUSIC:quarter.wav|fade=50",
                      "STOPMUSIC"});
}

std::string random_nest(Dice& dice, int scene) {
  const int in = dice.time() / 2, offset = dice.time() / 5;
  const char* speed = dice.one_of({"1", "1", "0.5", "1.7"});
  return fmt::format(
      R"({{"kind": "scene", "scene": "s{}", "in": {}, "offset": {}, "speed": {}, "loop": {}}})",
      std::max(scene + 1, playable_scenes), in, offset, speed,
      dice.one_of({"true", "false", R"("pingpong")"}));
}

std::string random_track(Dice& dice, int scene) {
  const int kind = dice.below(scene + 1 < all_scenes ? 6 : 4);
  if (kind == 5) return random_nest(dice, scene);
  if (kind == 4) {
    const int in = dice.time() / 2, length = dice.time();
    return fmt::format(R"({{"kind": "group", "in": {}, "out": {}, "tracks": [{}]}})", in,
                       in + length + 50, random_track(dice, scene));
  }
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
  for (int scene = 0; scene < all_scenes; ++scene) {
    std::string tracks = random_track(dice, scene);
    for (int n = dice.below(5); n > 0; --n) tracks += "," + random_track(dice, scene);
    const int duration = 50 + dice.time();
    const char* mode = dice.one_of({"end", "end", "hold"});
    std::string loop;
    if (dice.below(2) == 0) {
      const int to = 50 + 50 * dice.below(duration / 50);
      loop = fmt::format(R"("loopFrom": {}, "loopTo": {}, )", 50 * dice.below(to / 50), to);
    }
    files->put(
        fmt::format("scenes/s{}.json", scene),
        fmt::format(R"({{"duration": {}, "endMode": "{}", "onEnd": ["{}"], "tracks": [{}], {}}})",
                    duration, mode, random_token(dice, scene), tracks, loop + fields));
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
  if (input == 3) theatre.hold_skip(true);
  if (input >= 4) theatre.advance();
}

// Plays on, leaving each loop, and skipping only the holds, which nothing else ends.
void watch_to_the_end(Theatre& theatre) {
  while (theatre.director().current() != 0) {
    theatre.run(1h);
    theatre.director().looping() ? theatre.advance() : theatre.skip();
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
    for (int leg = 0; leg < 6; ++leg) {
      const Time length = dice.time() * 1ms;
      whole.run(length);
      run_in_pieces(cut, length, dice);
      REQUIRE(whole.heard() == cut.heard());
      REQUIRE(sprites_of(whole) == sprites_of(cut));
      REQUIRE(whole.director().skip_progress() == cut.director().skip_progress());
      const int input = dice.below(6);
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
      if (dice.below(3) == 0) skipped.advance();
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
    played.advance();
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

TEST_CASE("a snapshot or a reload at any moment changes no event and no picture") {
  int in_laps = 0, on_the_way_out = 0;
  for (int seed = 0; seed < property_cases / 2; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    const auto files = random_project(dice, R"("duck": true)");
    Theatre steady(files);
    std::optional<Theatre> restored(files);
    for (Theatre* theatre : {&steady, &*restored}) theatre->play("s0");
    for (int leg = 0; leg < 8; ++leg) {
      const Time length = dice.time() * 1ms / (1 + dice.below(3));
      for (Theatre* theatre : {&steady, &*restored}) theatre->run(length);
      REQUIRE(restored->heard() == steady.heard());
      if (dice.below(3) == 0) {
        for (Theatre* theatre : {&steady, &*restored}) theatre->advance();
      }
      const Playback* scene = steady.director().playing();
      if (!scene) break;
      if (scene->position() > scene->unlapped()) ++(scene->endless() ? in_laps : on_the_way_out);
      if (dice.below(2) == 0) {
        const std::string saved = *restored->engine.save();
        REQUIRE_OK(restored.emplace(files).engine.restore(saved));
        REQUIRE(restored->heard().empty());
      } else {
        restored->engine.reload();
        restored->run(0ms);
        REQUIRE(restored->heard() == "reloaded:" + scene->timeline().id);
      }
      REQUIRE(sprites_of(*restored) == sprites_of(steady));
    }
  }
  CHECK(in_laps > 5);
  CHECK(on_the_way_out > 5);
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
      give_input(theatre, dice.below(5), dice.time() * 1ms);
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
