// Watches a cutscene, or a dry run, along one path after another: through its choices, and to
// either side of each comparison that it meets on the way.
#pragma once

#include <deque>

#include "tools/check/fork_solver.hpp"
#include "tools/check/rehearsal.hpp"

namespace flipbook::core {

inline constexpr std::size_t most_paths = 200;

// How a path begins. From there on, each choice takes the option that it has taken least.
struct PathStart {
  Outset outset;
  std::vector<int> answers;
  bool is_far_fetched = false;  // see ForkSolution
};

struct WatchedPath {
  PathStart start;
  Rehearsal rehearsal;
  std::vector<Happening> happenings;
  std::vector<Error> faults;  // of expressions
  // It went wrong only because a flag was given a type that its use does not take.
  bool is_mistyped = false;
};

class PathExplorer {
 public:
  PathExplorer(Rehearser& rehearser, Target cutscene, const StorySurvey& survey);
  PathExplorer(Rehearse rehearse, const StorySurvey& survey);

  // Null when none is left, or after `most_paths`. Each option, and each side of a comparison, is
  // tried once before any are tried in combination.
  std::shared_ptr<const WatchedPath> next();

  // With these answers in place of its own, and then skipped if `skips`.
  Rehearsal replay(const PathStart& start, const std::vector<int>& answers, bool skips);

  // " (with gold=9 on answering 1, 2)", or nothing.
  std::string describe(const PathStart& start, const std::vector<int>& answers) const;

 private:
  class Guide;
  enum Urgency { unseen, edge, combination };
  using Path = std::shared_ptr<const WatchedPath>;
  using Lead = std::function<std::vector<PathStart>()>;  // worked out when its turn comes
  using Aim = std::pair<Fork::Id, ForkSide>;

  struct Progress {
    std::optional<double> nearest;  // see ForkGoal
    int waiting = 0, tries = 0;     // leads
  };

  Rehearsal play(const Outset& outset, Guide& guide, std::optional<std::size_t> skip_after);
  Path watch(PathStart start);
  const ForkTrace& trace_of(const Path& path);

  void add_lead(Urgency urgency, Lead lead);
  Urgency urgency_of(const std::string& novelty);
  void follow_choices(const Path& path, const Guide& guide);
  void follow_forks(const Path& path);
  void follow_laps(const Path& path);
  void follow_return(const Path& path);

  void aim_for(const Path& path, std::size_t fork, const Aim& aim, Urgency urgency);
  std::vector<PathStart> starts_for(const Path& path, const ForkGoal& goal, ForkSolver& solver);
  std::vector<PathStart> starts_for_laps(const Path& path, std::size_t from, std::size_t to);
  bool is_unseen(const Fork& fork, bool holds);

  Rehearse rehearse_;
  ForkSolver solver_, combiner_;  // most combinations cannot be had, so they get less work
  Sites sites_;

  std::array<std::deque<Lead>, 3> leads_;  // by urgency
  std::deque<PathStart> ready_{PathStart()};
  std::set<std::string> begun_, novelties_;
  std::map<Aim, Progress> progress_;
  std::pair<Path, ForkTrace> last_traced_;

  std::size_t watched_ = 0, cut_short_ = 0, laps_traced_ = 0;
  std::size_t leash_, longest_ = 0;  // in turns and happenings
};

}  // namespace flipbook::core
