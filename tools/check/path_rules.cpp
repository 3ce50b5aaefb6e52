// Plays a cutscene along each path through its flags and choices, once watching and once skipping.
#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_paths = 200;
constexpr int most_repeats = 3;  // of one answer on one path, before it counts as going round

// How a path begins. From there on, each choice takes the option that it has taken least.
struct PathStart {
  Flags flags;
  std::vector<int> answers;

  auto operator<=>(const PathStart&) const = default;
};

// A path that parts from another at its `turn`th choice.
struct Turning {
  std::size_t turn = 0;
  int option = 0;
  std::string place;
};

// Answers the choices of one playing, and notes the turnings that it passed by.
class Guide {
 public:
  explicit Guide(const std::vector<int>& answers) : answers_(answers) {}

  int answer(const std::string& place, const std::vector<int>& offered) {
    std::map<int, int>& times = taken_[place];
    const std::size_t turn = turn_++;
    const bool is_free = turn >= answers_.size();
    const int option = is_free ? std::ranges::min(offered, {}, [&](int one) { return times[one]; })
                               : answers_[turn];
    for (const int one : offered) {
      if (is_free && times[one] == 0) turnings.push_back({turn, one, place});
    }
    return times[option]++ < most_repeats || !is_free ? option : 0;
  }

  std::vector<Turning> turnings;

 private:
  const std::vector<int>& answers_;
  std::size_t turn_ = 0;
  std::map<std::string, std::map<int, int>> taken_;  // by the choice's place, and the option
};

// The values that a game may have given to the flags that the script reads before it sets them.
std::set<std::pair<std::string, FlagValue>> flags_from_outside(const Cutscene& cutscene,
                                                               const Project& project) {
  std::set<std::pair<std::string, FlagValue>> read;
  std::set<std::string> own;
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string&) {
    const auto note = [&](const std::string& flag, const FlagValue& value) {
      if (!flag.empty() && !own.contains(flag))
        read.emplace(flag, value == FlagValue(false) ? true : value);
    };
    note(step.flag, step.equals);
    for (const ChoiceOption& option : step.options) note(option.if_flag, true);
    if (step.type != StepType::token) return;
    const auto command = make_command(step.token, project);
    if (const auto* set = command ? std::get_if<SetFlag>(&command->action) : nullptr)
      own.insert(set->name);
  });
  return read;
}

std::string describe_path(const Flags& flags, const std::vector<int>& answers) {
  std::string text;
  for (const auto& [name, value] : flags) {
    text +=
        fmt::format("{} {}={}", text.empty() ? " with" : ",", name,
                    std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value));
  }
  if (!answers.empty()) text += fmt::format(" on answering {}", fmt::join(answers, ", "));
  return text.empty() ? text : " (" + text.substr(1) + ")";
}

std::string describe_actor(const ActorState& actor) {
  return fmt::format("at [{:g}, {:g}] in {}", actor.at.x, actor.at.y, actor.animation);
}

// The first thing that differs, as watching leaves it and as skipping does.
std::optional<std::string> difference_of(const Rehearsal& watched, const Rehearsal& skipped) {
  const auto versus = [](const std::string& what, const std::string& one,
                         const std::string& other) {
    return fmt::format("watching {} {}, and a skip {}", what, one, other);
  };
  if (watched.tokens != skipped.tokens) {
    const auto [one, other] = std::ranges::mismatch(watched.tokens, skipped.tokens);
    return versus("fires", one == watched.tokens.end() ? "nothing more" : *one + " next",
                  other == skipped.tokens.end() ? "nothing more" : *other);
  }
  for (const auto& [name, actor] : watched.stage.actors) {
    const auto other = skipped.stage.actors.find(name);
    if (other == skipped.stage.actors.end() ||
        describe_actor(actor) == describe_actor(other->second))
      continue;
    return versus(fmt::format(R"(leaves "{}")", name), describe_actor(actor),
                  describe_actor(other->second));
  }
  if (watched.music != skipped.music) return "they leave different music playing";
  if (watched.flags != skipped.flags) return "they leave different flags";
  if (watched.stage != skipped.stage) return "they leave the stage differently";
  return std::nullopt;
}

class PathWalk {
 public:
  PathWalk(Inspection& inspection, const Cutscene& cutscene, const std::string& file)
      : inspection_(inspection),
        target_{Target::Kind::cutscene, file},
        skippable_(cutscene.skippable),
        outside_(flags_from_outside(cutscene, inspection.project)) {}

  // It stops at its first finding, which most other paths would repeat.
  void run() {
    for (std::size_t count = 0; count < most_paths; ++count) {
      std::deque<PathStart>& queue = fresh_.empty() ? others_ : fresh_;
      if (queue.empty()) return;
      const PathStart start = std::move(queue.front());
      queue.pop_front();
      if (!walk(start)) return;
    }
  }

 private:
  // A path that sets out with an answer or a flag that none has tried goes before the rest.
  void propose(const std::string& novelty, const std::function<PathStart()>& make) {
    std::deque<PathStart>& queue = tried_.insert(novelty).second ? fresh_ : others_;
    if (queue.size() == most_paths) return;
    if (PathStart start = make(); proposed_.insert(start).second) queue.push_back(std::move(start));
  }

  void propose_next(const PathStart& start, const Guide& guide, const std::vector<int>& answers) {
    for (const Turning& turning : guide.turnings) {
      propose(fmt::format("{} {}", turning.place, turning.option), [&] {
        PathStart next{start.flags, answers};
        next.answers.resize(turning.turn);
        next.answers.push_back(turning.option);
        return next;
      });
    }
    for (std::size_t i = 0; const auto& flag : outside_) {
      propose(std::to_string(i++), [&] {
        PathStart next{start.flags};
        next.flags.insert(flag);
        return next;
      });
    }
  }

  // The watcher closes each line at once, which is as far from a skip's patience as one can get.
  Rehearsal play(const Flags& flags, Guide& guide, std::optional<std::size_t> skip_after = {}) {
    Rehearsal played = inspection_.rehearser.rehearse(
        target_, {.flags = flags,
                  .skip_after = skip_after,
                  .hasty = true,
                  .improvise = std::bind_front(&Guide::answer, &guide)});
    // A walk that is taken over early ends at another angle, which harms nobody.
    for (auto& [name, actor] : played.stage.actors) actor.facing = Facing::down;
    return played;
  }

  // False after a finding.
  bool walk(const PathStart& start) {
    Guide guide(start.answers), skip_guide(start.answers);
    Rehearsal watched = play(start.flags, guide);
    if (has_failed(start, watched)) return false;
    propose_next(start, guide, watched.answers);
    if (watched.stop != Rehearsal::Stop::ended || !skippable_) return true;

    const Rehearsal skipped = play(start.flags, skip_guide, start.answers.size());
    if (has_failed(start, skipped)) return false;
    if (skipped.stop == Rehearsal::Stop::endless) {
      return warn(
          fmt::format("a skip gives up after {} steps, short of the end{}; does a "
                      "skipBranch lead back to its own choice?",
                      max_skipped_steps, describe_path(start.flags, start.answers)));
    }
    if (skipped.stop != Rehearsal::Stop::ended) return true;
    if (Guide same(skipped.answers); skipped.answers != watched.answers)
      watched = play(start.flags, same);
    const auto difference = difference_of(watched, skipped);
    return !difference ||
           warn(fmt::format("skipping and watching can disagree{}: {}; put a sync before the step "
                            "that depends on what runs in parallel",
                            describe_path(start.flags, skipped.answers), *difference));
  }

  // Faults in the scenes that it plays are for their own rules.
  bool has_failed(const PathStart& start, const Rehearsal& played) {
    const auto own = std::ranges::find(played.errors, target_.path, &Error::file);
    if (own == played.errors.end()) return false;
    Error finding = *own;
    finding.message += describe_path(start.flags, played.answers);
    inspection_.error(std::move(finding));
    return true;
  }

  bool warn(std::string message) {
    inspection_.warning({ErrorCode::invalid, target_.path, "steps", std::move(message)});
    return false;
  }

  Inspection& inspection_;
  Target target_;
  bool skippable_;
  std::set<std::pair<std::string, FlagValue>> outside_;
  std::deque<PathStart> fresh_{PathStart()}, others_;
  std::set<PathStart> proposed_{PathStart()};
  std::set<std::string> tried_;
};

}  // namespace

void check_paths(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  PathWalk(inspection, cutscene, file).run();
}

}  // namespace flipbook::core
