// A game that was saved in a scene, and is loaded after a patch has changed it.
#include <fmt/ranges.h>

#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

using Cues = std::vector<std::pair<int, std::string>>;  // a negative time is for onEnd

void write_scene(const Theatre& theatre, const Cues& cues, int duration = 1000) {
  std::vector<std::string> timed, last;
  for (const auto& [ms, token] : cues) {
    ms < 0 ? last.push_back('"' + token + '"')
           : timed.push_back(fmt::format(R"({{"t": {}, "token": "{}"}})", ms, token));
  }
  theatre.scene(
      "s",
      fmt::format(R"("duration": {}, "onEnd": [{}], "tracks": [{{"kind": "cue", "cues": [{}]}}])",
                  duration, fmt::join(last, ","), fmt::join(timed, ",")));
}

struct SavedScene : Theatre {
  std::string save_at(Time time, const Cues& cues, std::optional<double> rewind = {}) {
    write_scene(*this, cues);
    play("s", rewind);
    run(time);
    heard();
    return *engine.save();
  }
};

}  // namespace

TEST_CASE_METHOD(SavedScene, "a patched scene goes on at its time with each lasting token once") {
  const auto [patched, expected] = GENERATE(table<Cues, std::string>({
      {{{0, "SHAKE"}, {100, "A"}, {500, "B"}, {600, "SHAKE"}, {900, "A"}, {-1, "C"}},
       "600:SHAKE 900:A 1000:C"},
      {{{700, "A"}, {800, "B"}, {900, "A"}, {-1, "C"}}, "900:A 1000:C"},
      {{{100, "A"}, {200, "A"}, {300, "C"}, {-1, "B"}}, "200:A 300:C"},
      {{{900, "A"}}, "900:A"},
      {{{50, "A:new"}, {100, "a"}}, "50:A:new"},
  }));
  const std::string saved = save_at(500ms, {{100, "A"}, {500, "B"}, {900, "A"}, {-1, "C"}});
  write_scene(*this, patched);
  Theatre later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(later.director().playing()->time() == 500ms);
  if (GENERATE(false, true)) later.engine.set_language("en-GB");  // which reloads it
  later.run(1s);
  std::string heard_later = later.heard();
  if (const auto at = heard_later.find("reloaded:s "); at != std::string::npos)
    heard_later.erase(at, 11);
  CHECK(heard_later == expected + " end:s:finished unduck");
}

TEST_CASE_METHOD(SavedScene, "a scene that has become shorter than its saved time ends") {
  const std::string saved = save_at(500ms, {{100, "A"}, {900, "B"}});
  write_scene(*this, {{100, "A"}, {200, "B"}}, 300);
  Theatre later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(later.heard() == "200:B end:s:finished unduck");
}

TEST_CASE_METHOD(SavedScene, "a rewind goes on at its time in a scene that has become longer") {
  const std::string saved = save_at(100ms, {}, 2);
  write_scene(*this, {}, 3000);
  Theatre later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(later.director().playing()->time() == 800ms);
}

TEST_CASE_METHOD(SavedScene, "a scene that is gone fails and its flags and music come back") {
  const std::string saved = save_at(500ms, {{0, "MUSIC:half.wav"}, {0, "SETFLAG:f"}});
  files->remove("scenes/s.json");
  Theatre later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(later.heard() == "error end:s:failed unduck");
  CHECK(is_set(later.director().flags, "f"));
  later.run(200ms);
  CHECK(later.level(100) == Approx(0.5));
}

TEST_CASE("through any patches to a scene each lasting token fires once") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    INFO("seed " << seed);
    std::mt19937 dice(seed);
    const auto some_time = [&] { return static_cast<int>(dice() % 12) * 100 - 100; };
    const auto files = stocked_files();
    Cues cues;
    int last_id = 0;
    while (cues.size() < 6) cues.emplace_back(some_time(), fmt::format("A:{}", ++last_id));
    std::optional<Theatre> theatre(files);
    write_scene(*theatre, cues);
    theatre->play("s");
    std::map<std::string, int> fired;
    const auto hear = [&] {
      while (const auto event = theatre->engine.poll()) {
        if (event->command) ++fired[event->command->text];
      }
    };
    for (int patch = 0; patch < 3; ++patch) {
      theatre->run(dice() % 4 * 100ms);
      if (dice() % 2 == 0) hear();
      const std::string saved = *theatre->engine.save();
      const Time time = theatre->director().playing()->time();
      cues[dice() % cues.size()].first = some_time();
      cues[dice() % cues.size()] = {some_time(), fmt::format("A:{}", ++last_id)};
      std::ranges::shuffle(cues, dice);
      write_scene(*theatre, cues);
      REQUIRE_OK(theatre.emplace(files).engine.restore(saved));
      REQUIRE(theatre->director().playing()->time() == time);
    }
    dice() % 2 == 0 ? theatre->skip() : theatre->run(1s);
    hear();
    for (const auto& [ms, token] : cues) fired.try_emplace(token, 0);
    for (const auto& [token, times] : fired)
      REQUIRE(std::pair(token, times) == std::pair(token, 1));
  }
}
