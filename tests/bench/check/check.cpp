// Usage: bench_check [SCENEPLAY]
// Runs `sceneplay check` on a large project, and on ten times as much of each part of it in turn.
// It exits 1 when a part's time or memory grows faster than the part does.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/support/assets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

constexpr int rounds = 3;
constexpr double long_enough = 10;  // seconds of CPU, past which a run is not repeated
constexpr int factor = 10;
constexpr double most_growth = 20;  // sorting and caches add a little to 10; a quadratic gives 100

// A project that is being made.
struct Draft {
  TempDir root;
  std::vector<std::string> strings;  // entries, the same in each language
  int findings = 0;                  // that check should have
};

std::string list_of(int count, const std::function<std::string(int)>& item) {
  std::string list;
  for (int i = 0; i < count; ++i) list += (i > 0 ? ",\n" : "") + item(i);
  return list;
}

void put_clip(const Draft& draft, const std::string& id, const std::string& fields) {
  put_numbered_clip([&](auto& path, auto content) { draft.root.write(path, content); }, id, 1,
                    {16, 8}, fields);
}

// A chain of scenes, each with an image, a sound, a clip, a string, a cutscene and a test of its
// own. Every tenth misspells its image and the next scene.
void add_files(Draft& draft, int count) {
  for (int i = 0; i < count / 7; ++i) {
    const bool faulty = i % 10 == 9;
    const auto put = [&](const char* path, std::string_view content) {
      draft.root.write(fmt::format(fmt::runtime(path), i), content);
    };
    put("images/sign{}.png", numbered_png(i, {8, 8}));
    put("audio/chime{}.wav", steady_wav(10, 3000));
    put_clip(draft, fmt::format("door{}", i), R"("fps": 24)");
    put("scenes/room{}.json",
        fmt::format(R"({{"duration": 1000, "onEnd": ["PLAYSCENE:{1}{2}"], "tracks": [
          {{"image": "images/{3}{0}.png"}}, {{"clip": "door{0}"}},
          {{"kind": "audio", "src": "audio/chime{0}.wav"}},
          {{"kind": "text", "text": "Room", "lid": "room{0}"}}]}})",
                    i, faulty ? "rom" : "room", i + 1, faulty ? "sing" : "sign"));
    put("cutscenes/visit{}.json",
        fmt::format(R"({{"steps": [{{"type": "playScene", "scene": "room{}"}}]}})", i));
    put("tests/room{}.json", fmt::format(R"({{"target": "room{}"}})", i));
    draft.strings.push_back(fmt::format(R"("room{}": "Room")", i));
    draft.findings += faulty ? 2 : 0;
  }
}

// Sprites, texts, effects and sounds in one scene, each from a marker of its own.
void add_tracks(Draft& draft, int count) {
  const auto marker = [](int i) { return fmt::format(R"("m{}": {})", i, 100 * i); };
  const auto track = [](int i) {
    if (i % 4 == 3) return fmt::format(R"({{"kind": "audio", "src": "hum.wav", "at": "m{}"}})", i);
    const char* kind = std::array{R"("image": "dot.png")", R"("kind": "text", "text": "A line")",
                                  R"("kind": "fx", "preset": "shake")"}[i % 4];
    return fmt::format(R"({{{1}, "in": "m{0}", "out": "m{0}+900", "keyframes": [
                          {{"t": "m{0}", "{2}": 0}}, {{"t": "m{0}+500", "{2}": 1}}]}})",
                       i, kind, i % 4 == 2 ? "opacity" : "alpha");
  };
  draft.root.write("scenes/tracks.json",
                   fmt::format(R"({{"markers": {{{}}}, "tracks": [{}]}})", list_of(count, marker),
                               list_of(count, track)));
}

// Flags, the game's own verbs, and sounds that overlap until the mix clips.
void add_cues(Draft& draft, int count) {
  const auto cue = [](int i) {
    return fmt::format(R"({{"t": {}, "token": "{}"}})", 10 * i,
                       i % 5 == 0   ? "SOUND:hum.wav|6"
                       : i % 5 == 1 ? fmt::format("RUMBLE:{}", i)
                                    : fmt::format("SETFLAG:cue{}", i));
  };
  draft.root.write(
      "scenes/cues.json",
      fmt::format(R"({{"tracks": [{{"kind": "cue", "cues": [{}]}}]}})", list_of(count, cue)));
  ++draft.findings;
}

// One script, with an actor, a flag, a label and a choice to every eight steps.
void add_steps(Draft& draft, int count) {
  const auto actor = [](int i) { return fmt::format(R"("a{}": {{"at": [0, 0]}})", i); };
  const auto eight_steps = [](int i) {
    return fmt::format(R"({{"type": "move", "actor": "a{0}", "to": [80, 60], "parallel": true}},
      {{"type": "say", "speaker": "Guard", "text": "Line {0}"}}, {{"type": "sync"}},
      {{"type": "if", "flag": "seen{0}", "goto": "after{0}"}},
      {{"type": "choice", "skipBranch": 1, "options": [{{"text": "Yes"}}, {{"text": "No", "goto": "after{0}"}}]}},
      {{"type": "token", "token": "SETFLAG:seen{0}"}}, {{"type": "wait", "duration": 100}},
      {{"type": "label", "name": "after{0}"}})",
                       i);
  };
  draft.root.write("cutscenes/steps.json",
                   fmt::format(R"({{"actors": {{{}}}, "steps": [{}]}})", list_of(count / 8, actor),
                               list_of(count / 8, eight_steps)));
}

// Each overlaps the next, on a track that has a keyframe for every tenth.
void add_captions(Draft& draft, int count) {
  const auto caption = [](int i) {
    return fmt::format(R"({{"in": {}, "out": {}, "text": "Caption {}"}})", 500 * i, 500 * i + 900,
                       i);
  };
  const auto key = [](int i) {
    return fmt::format(R"({{"t": {}, "alpha": {}}})", 5000 * i, i % 2);
  };
  put_clip(draft, "talk", fmt::format(R"("captions": {{"en": [{}]}})", list_of(count, caption)));
  draft.root.write("scenes/captions.json",
                   fmt::format(R"({{"tracks": [{{"id": "talk", "clip": "talk"}},
                                  {{"kind": "text", "captions": "talk", "keyframes": [{}]}}]}})",
                               list_of(count / 10, key)));
}

// Fifty to a scene. Every tenth is under an old name, so unused and missing in both languages.
void add_strings(Draft& draft, int count) {
  for (int first = 0; first < count; first += 50) {
    const auto text = [&](int i) {
      draft.strings.push_back(
          fmt::format(R"("{}{}": "Words")", i % 10 == 0 ? "old" : "line", first + i));
      return fmt::format(R"({{"kind": "text", "lid": "line{}"}})", first + i);
    };
    draft.root.write(fmt::format("scenes/words{}.json", first),
                     fmt::format(R"({{"duration": 1000, "tracks": [{}]}})", list_of(50, text)));
  }
  draft.findings += 4 * count / 10;
}

struct Part {
  const char* name;
  int count;  // in the large project
  void (*add)(Draft&, int count);
};

constexpr Part parts[] = {{"files", 2100, add_files},         {"tracks", 4000, add_tracks},
                          {"cues", 5000, add_cues},           {"steps", 800, add_steps},
                          {"captions", 10'000, add_captions}, {"strings", 5000, add_strings}};

struct Cost {
  double seconds = HUGE_VAL;  // of CPU
  double mebibytes = HUGE_VAL;
};

// The least of several runs, on a project with `times` as much of each part.
Cost measure(const std::string& sceneplay, const std::function<int(const Part&)>& times) {
  Draft draft;
  draft.root.write("flipbook.json", R"({"width": 1280, "height": 720})");
  draft.root.write("dot.png", numbered_png(0, {8, 8}));
  draft.root.write("hum.wav", steady_wav(100, 3000));
  for (const Part& part : parts) {
    if (times(part) > 0) part.add(draft, times(part) * part.count);
  }
  for (const char* file : {"strings/en.json", "strings/de.json"})
    draft.root.write(file, fmt::format("{{{}}}", fmt::join(draft.strings, ",\n")));

  Cost cost;
  for (int round = 0; round < rounds; ++round) {
    const Outcome outcome = run({{sceneplay, "check"}, draft.root.path()});
    // Another count would mean that some other fault has cut the work short.
    if (outcome.status > 1 || std::ranges::count(outcome.out, '\n') != draft.findings) {
      throw std::runtime_error(fmt::format("expected {} findings, but got:\n{:.1000}{}",
                                           draft.findings, outcome.out, outcome.err));
    }
    cost = {std::min(cost.seconds, outcome.cpu_seconds),
            std::min(cost.mebibytes, static_cast<double>(outcome.peak_bytes) / (1 << 20))};
    if (cost.seconds > long_enough) break;
  }
  return cost;
}

bool grows_in_step(const std::string& sceneplay) {
  const Cost empty = measure(sceneplay, [](const Part&) { return 0; });
  const Cost base = measure(sceneplay, [](const Part&) { return 1; });
  fmt::print("{:>16} {:>16} {:>16}   the part alone, less an empty project\n", "", "CPU", "peak");
  fmt::print("{:>16} {:7.2f} s {:10.0f} MiB\n", "the base", base.seconds, base.mebibytes);
  bool met = true;
  for (const Part& part : parts) {
    const auto with = [&](int times, int others) {
      return measure(sceneplay, [&](const Part& each) { return &each == &part ? times : others; });
    };
    // In the whole, the other five would hide much of this part's growth.
    const Cost whole = with(factor, 1), few = with(1, 0), many = with(factor, 0);
    const auto growth = [&](double Cost::* of, double least) {
      return (many.*of - empty.*of) / std::max(few.*of - empty.*of, least);
    };
    const double time = growth(&Cost::seconds, 0.01), memory = growth(&Cost::mebibytes, 4);
    fmt::print(
        "{:7} {:8} {:7.2f} s {:5.1f}x {:3.0f} MiB {:4.1f}x   {:.2f} to {:.2f} s, {:.1f}x; "
        "memory {:.1f}x\n",
        factor * part.count, part.name, whole.seconds, whole.seconds / base.seconds,
        whole.mebibytes, whole.mebibytes / base.mebibytes, few.seconds - empty.seconds,
        many.seconds - empty.seconds, time, memory);
    std::fflush(stdout);
    met = met && std::max(time, memory) <= most_growth &&
          std::max(whole.seconds / base.seconds, whole.mebibytes / base.mebibytes) <= factor;
  }
  fmt::print("targets: at most {}x for the whole, and {}x for a part alone\n", factor, most_growth);
  return met;
}

}  // namespace
}  // namespace flipbook::test

int main(int count, char** arguments) try {
  using namespace flipbook::test;
  return grows_in_step(count > 1 ? std::filesystem::absolute(arguments[1]).string()
                                 : program("sceneplay"))
             ? 0
             : 1;
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}
