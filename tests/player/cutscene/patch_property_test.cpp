// What holds for every patch that is made between a save and its restore.
#include <set>

#include "tests/player/cutscene/random_script.hpp"
#include "tools/translation/assign_lids.hpp"

using namespace flipbook::test;

namespace {

// A script with no branch, so that watching it fires each of its tokens exactly once.
class Story {
 public:
  enum Kind { token, say, wait, label, scene, timeline, move, set, call, kind_count };
  struct Step {
    int kind = token;
    int id = 0;
    int ms = 0;
    bool parallel = false;
    std::string typo;
    std::vector<Step>
        actions;  // of a timeline or a callee; or the cues of a scene, which edits leave alone
  };

  explicit Story(unsigned seed) : random_(seed) {
    for (int i = 4 + below(16); i > 0; --i) steps.push_back(fresh(below(kind_count)));
  }

  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  void edit(bool is_alone) {
    std::vector<Step>& from = some_list();
    const int how = from.empty() ? 0 : below(5);
    if (how == 0) {
      Step added = fresh(below(kind_count));
      if (added.kind == scene && !is_alone) add_tokens(added.actions, maybe_renamed);
      return put(std::move(added));
    }
    const auto chosen = from.begin() + below(from.size());
    if (how == 1) chosen->typo += "!";
    if (how == 2) chosen->ms = 50 * below(12);
    if (how < 3) return;
    Step taken = std::move(*chosen);
    from.erase(chosen);
    if (how == 3) put(std::move(taken));
  }

  void write(MemoryFiles& files) {
    text = script_text(list_text(steps, false, files));
    files.put("cutscenes/x.json", text);
  }

  static void add_tokens(const std::vector<Step>& list, std::set<std::string>& tokens) {
    for (const Step& step : list) {
      if (step.kind == token) tokens.insert(fmt::format("T:{}", step.id));
      if (step.kind == set) tokens.insert(fmt::format("SETFLAG:n{}|1", step.id));
      add_tokens(step.actions, tokens);
    }
  }

  std::vector<Step> steps;
  std::string text;
  // Of scenes that were added beside other edits, and may be taken for one that was renamed.
  std::set<std::string> maybe_renamed;

 private:
  Step fresh(int kind) {
    Step step{kind, ++last_id_, 50 * below(12), kind != say && below(4) == 0};
    for (int i = kind == timeline || kind == scene ? 1 + below(3) : 0; i > 0; --i)
      step.actions.push_back(fresh(token));
    for (int i = kind == call ? 1 + below(5) : 0; i > 0; --i)
      step.actions.push_back(fresh(std::array{token, set, say, wait, label}[below(5)]));
    step.parallel &= kind != call;
    return step;
  }

  // That may hold a step of this kind.
  std::vector<Step>& some_list(int kind = token) {
    Step* step = steps.empty() ? nullptr : &steps[below(steps.size())];
    const bool holds = step && (step->kind == timeline ? kind == token || kind == set
                                                       : step->kind == call && kind != call);
    return holds ? step->actions : steps;
  }

  void put(Step step) {
    std::vector<Step>& into = some_list(step.kind);
    into.insert(into.begin() + below(into.size() + 1), std::move(step));
  }

  static std::string list_text(const std::vector<Step>& list, bool timed, MemoryFiles& files) {
    std::string out;
    for (const Step& step : list) {
      out += (out.empty() ? "{" : ",\n{") + fields_of(step, files);
      if (step.id % 3 == 0) out += R"(, "when": "gold == 7")";
      out += timed ? fmt::format(R"(, "start": {}}})", step.ms)
                   : fmt::format(R"(, "parallel": {}}})", step.parallel);
    }
    return out;
  }

  static std::string fields_of(const Step& step, MemoryFiles& files) {
    std::string cues;
    switch (step.kind) {
      case token:
        return fmt::format(R"("type": "token", "token": "T:{}")", step.id);
      case say:
        return fmt::format(R"("type": "say", "text": "{0} {0} {0}{1}")", step.id, step.typo);
      case wait:
        return fmt::format(R"("type": "wait", "duration": {})", step.ms);
      case label:
        return fmt::format(R"("type": "label", "name": "L{}")", step.id);
      case move:
        return fmt::format(R"("type": "move", "actor": "a", "to": [{}, 0], "duration": 400)",
                           step.ms);
      case set:
        return fmt::format(R"("type": "set", "flag": "n{0}", "to": "n{0} + 1")", step.id);
      case call:
        files.put(fmt::format("cutscenes/c{}.json", step.id),
                  script_text(list_text(step.actions, false, files)));
        return fmt::format(R"("type": "call", "cutscene": "c{}")", step.id);
      case timeline:
        return fmt::format(R"("type": "timeline", "tracks": [{{"actions": [{}]}}])",
                           list_text(step.actions, true, files));
      default:
        for (const Step& cue : step.actions)
          cues += fmt::format(R"({}{{"t": {}, "token": "T:{}"}})", cues.empty() ? "" : ",", cue.ms,
                              cue.id);
        files.put(fmt::format("scenes/s{}.json", step.id),
                  fmt::format(R"({{"duration": 600, "tracks": [{{"kind": "cue", "cues": [{}]}}]}})",
                              cues));
        return fmt::format(R"("type": "playScene", "scene": "s{}")", step.id);
    }
  }

  std::mt19937 random_;
  int last_id_ = 0;
};

struct Witness {
  std::map<std::string, int> tokens;
  int locks = 0, ducks = 0, fallbacks = 0;

  void hear(Playhouse& house) {
    while (const auto event = house.engine.poll()) {
      if (event->command && !event->command->cosmetic) ++tokens[event->command->text];
      locks += int{event->kind == EventKind::lock} - int{event->kind == EventKind::unlock};
      ducks += int{event->kind == EventKind::duck} - int{event->kind == EventKind::unduck};
      if (event->kind == EventKind::warning)
        fallbacks += event->error.message.starts_with("the step at");
      if (event->kind == EventKind::error) FAIL(describe(event->error));
    }
  }
};

void watch(Playhouse& house, int turns) {
  for (; turns > 0 && house.director().performing(); --turns)
    house.runner().dialogue() ? house.close_line() : house.run(130ms);
}

// The id that the open line shows; 0 for none.
int open_line(const Playhouse& house) {
  const RunningStep* open = house.director().performing() ? house.runner().dialogue() : nullptr;
  return open ? std::stoi(open->speech->plain_text) : 0;
}

}  // namespace

TEST_CASE("through any patches each lasting token fires once") {
  int fallbacks = 0, lines_found = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    Story story(seed);
    const auto files = stocked_files();
    files->put("flipbook.json", "{}");
    story.write(*files);
    std::string history = story.text;
    std::optional<Playhouse> house(files);
    house->engine.set_flag("gold", 7.0);
    REQUIRE_OK(house->engine.fire("MUSIC:half.wav"));
    house->play("x");
    house->run(0ms);
    Witness tally;
    for (int patches = 1 + story.below(3); patches > 0; --patches) {
      watch(*house, story.below(8));
      if (!house->director().performing()) break;
      tally.hear(*house);
      const std::string saved = *house->engine.save();
      const int line = open_line(*house), fallbacks_before = tally.fallbacks;
      const int edits = 1 + story.below(5);
      for (int i = 0; i < edits; ++i) story.edit(edits == 1);
      story.write(*files);
      history += "\n" + saved + "\n" + story.text;
      INFO("seed " << seed << ":\n" << history);
      REQUIRE_OK(house.emplace(files).engine.restore(saved));
      tally.hear(*house);
      const auto same = std::ranges::find(story.steps, line, &Story::Step::id);
      if (same == story.steps.end() || (edits > 1 && !same->typo.empty())) continue;
      REQUIRE(open_line(*house) == line);
      REQUIRE(tally.fallbacks == fallbacks_before);
      ++lines_found;
    }
    INFO("seed " << seed << ":\n" << history);
    watch(*house, 1000);
    tally.hear(*house);
    std::set<std::string> wanted;
    Story::add_tokens(story.steps, wanted);
    for (const std::string& token : wanted) {
      if (!story.maybe_renamed.contains(token)) tally.tokens.try_emplace(token, 0);
    }
    for (const auto& [token, times] : tally.tokens) {
      INFO(token);
      REQUIRE(times == 1);
    }
    REQUIRE(tally.locks == 0);
    REQUIRE(tally.ducks == 0);
    for (const auto& [name, value] : house->director().flags)
      REQUIRE(value == FlagValue(name == "gold" ? 7.0 : 1.0));
    const auto& journal = house->director().triggers.state.journal;
    for (const Story::Step& step : story.steps) {
      if (step.kind == Story::call) REQUIRE(journal.at(fmt::format("c{}", step.id)).times == 1);
    }
    REQUIRE(journal.at("x").times == 1);
    REQUIRE(house->director().soundtrack.music()->src == "half.wav");
    fallbacks += tally.fallbacks;
  }
  CHECK(fallbacks > 20);
  CHECK(lines_found > 50);
}

TEST_CASE("a snapshot opens in any script and is the same game in one that only looks different") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomScript random(seed);
    const auto files = random.project(false);
    const std::string text = random.text;
    INFO("seed " << seed << ": " << text);
    Playhouse first(files), twin(files);
    first.play("x");
    const auto take_turns = [&](int count, std::initializer_list<Playhouse*> houses) {
      for (; count > 0; --count) {
        const Time step = random.below(8) * 100ms;
        for (Playhouse* house : houses) {
          house->run(step);
          house->advance();
          static_cast<void>(house->engine.direct([](Director& d) { return d.finish_dialog(""); }));
        }
      }
    };
    take_turns(1 + random.below(8), {&first});
    first.heard();
    const std::string saved = *first.engine.save();

    // A label at the top changes every step's number, and nothing that the game can see.
    std::string shifted = text;
    shifted.insert(text.find(R"("steps": [)") + 10, R"({"type": "label", "name": "new"}, )");
    files->put("cutscenes/x.json", shifted);
    if (seed % 2 == 1) {
      // Nor do lids, though they change every line.
      files->put("cutscenes/x.json", text);
      const auto assigned = assign_lids(*files, read_text_catalog(*files));
      REQUIRE_OK(assigned);
      for (const AssignedFile& file : *assigned) files->put(file.change.path, file.change.content);
    }
    REQUIRE_OK(twin.engine.restore(saved));
    take_turns(20, {&first, &twin});
    REQUIRE(twin.heard() == first.heard());
    if (twin.director().cutscene()) REQUIRE(twin.stage() == first.stage());

    Playhouse stranger(random.project(false));
    REQUIRE_OK(stranger.engine.restore(saved));
    take_turns(20, {&stranger});
    stranger.stop();
    stranger.heard();
    REQUIRE(std::ranges::count(stranger.events, EventKind::unlock, &Event::kind) ==
            (twin.director().cutscene() ? 1 : 0));
  }
}
