// The forecast and the pacer, held to what evaluation shows in seeded random scenes.
#include "player/timeline/forecast.hpp"

#include <fmt/core.h>

#include "player/clips/clip_reader.hpp"
#include "player/timeline/evaluate.hpp"
#include "player/timeline/resolve.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace flipbook::test;
using namespace std::chrono_literals;

namespace {

constexpr int forecast_cases = 200;

// Scenes three deep, with every kind of clock, and a playhead somewhere in the outermost.
class Clockwork {
 public:
  explicit Clockwork(int seed) : dice(seed) {
    put_numbered_clip([&](auto& path, auto data) { files_.put(path, data); }, "c", 12, {1, 1},
                      R"("fps": 24)");
    for (int depth = 2; depth >= 0; --depth)
      files_.put(fmt::format("scenes/s{}.json", depth), scene(depth));
    Diagnostics found;
    const auto outermost = read_scene(files_, "scenes/s0.json", found);
    if (!outermost) FAIL(describe(found.errors[0]));
    const Project project;
    timeline = std::make_shared<const Timeline>(resolve_scene(
        *outermost, "scenes/s0.json",
        {files_, project, "", sequences_in(files_), [](auto&) { return Time(); }}, found));
    REQUIRE(found.errors.empty());
    start = {timeline->duration * dice.below(20) / 20, dice.below(4) == 0 ? -1.0 : 1.0};
    if (start.rate > 0) start.laps = dice.below(2) == 0 ? endless_laps : dice.below(3);
  }

  Playhead after(Time time) const {
    return {start.position + (start.rate < 0 ? -time : time), start.rate, start.laps};
  }

  bool plays_at(const Playhead& playhead) const {
    const Time unlapped = playhead.position - moment_at(*timeline, playhead).lapped;
    return unlapped >= Time::zero() &&
           (unlapped <= timeline->duration || timeline->end_mode == EndMode::hold);
  }

  // By viewer; -1 for one that does not show.
  std::vector<int> frames_at(const Playhead& playhead, ClipLeads leads = {}) {
    std::vector<int> frames(timeline->viewers.size(), -1);
    evaluate(*timeline, playhead, false, list_, leads);
    for (const DrawItem& item : list_.items) {
      if (const auto* sprite = std::get_if<SpriteItem>(&item))
        frames.at(sprite->viewer) = static_cast<int>(sprite->frame);
    }
    return frames;
  }

  Dice dice;
  std::string text;  // of its files
  std::shared_ptr<const Timeline> timeline;
  Playhead start;

 private:
  std::string window() {
    const int in = dice.below(2) * dice.time() / 2;
    const int out = in + 50 + dice.time();
    return fmt::format(R"("in": {})", in) +
           (dice.below(2) == 0 ? "" : fmt::format(R"(, "out": {})", out));
  }

  std::string track(int depth) {
    const int kind = dice.below(depth < 2 ? 5 : 2);
    const std::string open = window();
    if (kind == 2)
      return fmt::format(R"({{"kind": "group", {}, "tracks": [{}]}})", open, track(depth));
    const std::string source =
        kind < 2 ? R"("clip": "c")" : fmt::format(R"("kind": "scene", "scene": "s{}")", depth + 1);
    const char* speed = dice.one_of({"1", "1", "0.5", "1.7", "-1"});
    const int offset = dice.below(2) * dice.time();
    return fmt::format(R"({{{}, {}, "speed": {}, "offset": {}, "loop": {}}})", source, open, speed,
                       offset, dice.one_of({"false", "false", "true", R"("pingpong")"}));
  }

  std::string scene(int depth) {
    const int duration = 300 + dice.time() / 2;
    const int from = dice.below(duration - 100), to = from + 100 + dice.below(duration - from - 99);
    const bool holds = dice.below(2) == 0;
    std::string json =
        fmt::format(R"({{"duration": {}, "endMode": "{}", )", duration, holds ? "hold" : "end");
    const int loops = dice.below(3);
    if (loops == 2 || (loops == 1 && holds)) json += fmt::format(R"("loopFrom": {}, )", from);
    if (loops == 2) json += fmt::format(R"("loopTo": {}, )", to);
    json += R"("tracks": [)" + track(depth);
    json += ", " + track(depth) + "]}";
    text += fmt::format("s{}: {}\n", depth, json);
    return json;
  }

  MemoryFiles files_;
  DrawList list_;
};

}  // namespace

TEST_CASE("the forecast has each frame that will show from when it does and no other") {
  int compared = 0;
  for (int seed = 0; seed < forecast_cases; ++seed) {
    Clockwork clocks(seed);
    INFO("seed " << seed << "\n" << clocks.text);
    const std::vector<Viewer>& viewers = clocks.timeline->viewers;
    std::vector<std::vector<FrameNeed>> needs(viewers.size());
    for (std::size_t i = 0; i < viewers.size(); ++i) {
      forecast(*clocks.timeline, viewers[i], clocks.start, 250, needs[i]);
      for (const FrameNeed& need :
           std::span(needs[i]).first(std::min<std::size_t>(needs[i].size(), 8)))
        REQUIRE(clocks.frames_at(clocks.after(need.in))[i] == static_cast<int>(need.frame));
    }
    // Off every grid, since speeds round to a flick.
    for (Time time(1009); time < 1500ms && clocks.plays_at(clocks.after(time)); time += 13ms) {
      const std::vector<int> shown = clocks.frames_at(clocks.after(time));
      for (std::size_t i = 0; i < viewers.size(); ++i) {
        if (shown[i] < 0) continue;
        const auto next = std::ranges::upper_bound(needs[i], time, {}, &FrameNeed::in);
        if (next == needs[i].begin() || static_cast<int>(next[-1].frame) != shown[i])
          FAIL("viewer " << i << " shows frame " << shown[i] << " after " << to_ms(time) << " ms");
        ++compared;
      }
    }
  }
  CHECK(compared > 50 * forecast_cases);
}

TEST_CASE("a lead shows only what the scene shows a moment away and the forecast follows it") {
  int led = 0;
  for (int seed = 0; seed < forecast_cases; ++seed) {
    Clockwork clocks(seed);
    INFO("seed " << seed << "\n" << clocks.text);
    Pacer pacer;
    for (Time time{}, step{}; time < 1s && clocks.plays_at(clocks.after(time)); time += step) {
      const Playhead playhead = clocks.after(time);
      pacer.follow(clocks.timeline, playhead, step);
      const std::vector<int> paced = clocks.frames_at(playhead, pacer.leads());
      const std::vector<int> exact = clocks.frames_at(playhead);
      for (std::size_t i = 0; i < paced.size(); ++i) {
        if (paced[i] == exact[i]) continue;
        const Playhead shifted{playhead.position + pacer.shifts()[i], playhead.rate, playhead.laps};
        std::vector<FrameNeed> needs;
        forecast(*clocks.timeline, clocks.timeline->viewers[i], shifted, 1, needs);
        REQUIRE(std::chrono::abs(pacer.shifts()[i]) < 22ms);
        REQUIRE(clocks.frames_at(shifted)[i] == paced[i]);
        REQUIRE(static_cast<int>(needs.at(0).frame) == paced[i]);
        ++led;
      }
      step = Time(1s) / 60 + Time(1ms) * (clocks.dice.below(101) - 50) / 100;
    }
  }
  CHECK(led > forecast_cases);
}
