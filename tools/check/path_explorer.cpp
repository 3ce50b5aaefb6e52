#include "tools/check/path_explorer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "tools/check/terms.hpp"

namespace flipbook::core {
namespace {

constexpr int most_repeats = 3;  // of one answer on one path, before it counts as going round
constexpr int most_tries = 4;    // for one side of one comparison
constexpr std::size_t laps_counted = 32, most_laps = 128, most_laps_traced = 512;
constexpr std::int64_t solving_work = 10'000'000, combining_work = 300'000;
constexpr std::size_t most_cut_short = 8;  // paths, after which none are combined
constexpr std::size_t longest_leash = 100'000, shortest_leash = 1000;

std::vector<const Happening*> pointers_to(std::span<const Happening> happenings) {
  std::vector<const Happening*> pointers;
  pointers.reserve(happenings.size());
  for (const Happening& happening : happenings) pointers.push_back(&happening);
  return pointers;
}

std::vector<int> answers_among(std::span<const Happening* const> happenings, std::size_t most) {
  std::vector<int> answers;
  for (const Happening* happening : happenings) {
    if (happening->option > 0 && answers.size() < most) answers.push_back(happening->option);
  }
  return answers;
}

bool counts(const Happening& happening) {
  return happening.site && happening.site->sets &&
         std::ranges::count(names_in_term(happening.site->expression), happening.flag) > 0;
}

std::vector<std::string> keys_of_taken(const OnceMemory& memory) {
  std::vector<std::string> keys;
  for (const auto& [cutscene, options] : memory) {
    for (std::size_t i = 0; i < options.size(); ++i) {
      if (options[i].taken) keys.push_back(fmt::format("{}/{}", cutscene, i));
    }
  }
  return keys;
}

std::string key_of_start(const PathStart& start) {
  std::string key = fmt::format("{};{};", fmt::join(start.answers, ","),
                                fmt::join(keys_of_taken(start.outset.once), ","));
  for (const auto& [name, value] : start.outset.values)
    key += fmt::format("{}={}:{};", name, value.index(), value_as_typed(value));
  return key;
}

ForkSide side_where(bool holds) {
  return holds ? ForkSide::yes : ForkSide::no;
}

std::vector<ForkSide> sides_of(const Fork& fork) {
  const Expression::Op op = fork.test.nodes.back().op;
  const bool is_equation = op == Expression::Op::equal || op == Expression::Op::unequal;
  if (fork.kind() != Fork::Kind::comparison || !is_equation) return {ForkSide::yes, ForkSide::no};
  return {ForkSide::yes, ForkSide::no, ForkSide::above, ForkSide::below};
}

}  // namespace

// Answers the choices of one playing, and notes the turnings that it passed by.
class PathExplorer::Guide {
 public:
  // A path that parts from another at its `turn`th choice.
  struct Turning {
    std::size_t turn = 0;
    int option = 0;
    std::string choice;
  };

  Guide(const std::vector<int>& answers, Sites& sites) : transcript(sites), answers_(answers) {}

  int answer(const std::string& file, const std::string& place, const std::vector<int>& offered) {
    const std::string choice = fmt::format("{} {}", file, place);
    std::map<int, int>& times = taken_[choice];
    const std::size_t turn = turn_++;
    // Other values may have taken the path elsewhere.
    is_free_ =
        is_free_ || turn >= answers_.size() || std::ranges::count(offered, answers_[turn]) == 0;
    const int option = is_free_ ? std::ranges::min(offered, {}, [&](int one) { return times[one]; })
                                : answers_[turn];
    for (const int one : offered) {
      if (is_free_ && times[one] == 0) turnings.push_back({turn, one, choice});
    }
    if (times[option]++ >= most_repeats && is_free_) return 0;
    transcript.note_answer(file, place, option);
    return option;
  }

  std::vector<Turning> turnings;
  Transcript transcript;

 private:
  const std::vector<int>& answers_;
  std::size_t turn_ = 0;
  bool is_free_ = false;
  std::map<std::string, std::map<int, int>> taken_;  // by the choice, and the option
};

PathExplorer::PathExplorer(Rehearser& rehearser, Target cutscene, const StorySurvey& survey)
    : PathExplorer(std::bind_front(&Rehearser::rehearse, &rehearser, std::move(cutscene)), survey) {
}

PathExplorer::PathExplorer(Rehearse rehearse, const StorySurvey& survey)
    : rehearse_(std::move(rehearse)),
      solver_(survey, solving_work),
      combiner_(survey, combining_work),
      leash_(longest_leash) {}

std::shared_ptr<const WatchedPath> PathExplorer::next() {
  while (watched_ < most_paths) {
    if (!ready_.empty()) {
      PathStart start = std::move(ready_.front());
      ready_.pop_front();
      if (begun_.insert(key_of_start(start)).second) return watch(std::move(start));
      continue;
    }
    const auto queue = std::ranges::find_if(leads_, [](const auto& one) { return !one.empty(); });
    if (queue == leads_.end() || (&*queue == &leads_[combination] && cut_short_ > most_cut_short))
      break;
    const Lead lead = std::move(queue->front());
    queue->pop_front();
    std::ranges::move(lead(), std::back_inserter(ready_));
  }
  return nullptr;
}

// The watcher closes each line at once, which is as far from a skip's patience as one can get.
Rehearsal PathExplorer::play(const Outset& outset, Guide& guide,
                             std::optional<std::size_t> skip_after) {
  // Once one path has counted on for ever, the next that goes far past the rest will too.
  std::size_t effort = 0;
  const std::size_t leash = skip_after ? SIZE_MAX : std::max(leash_, 2 * longest_);
  Rehearsal played = rehearse_({.outset = outset,
                                .skip_after = skip_after,
                                .hasty = true,
                                .improvise = std::bind_front(&Guide::answer, &guide),
                                .transcript = &guide.transcript,
                                .gives_up = [&](std::size_t turns) {
                                  effort = turns + guide.transcript.count;
                                  return effort > leash;
                                }});
  if (played.stop != Rehearsal::Stop::endless) {
    longest_ = std::max(longest_, effort);
  } else if (effort > shortest_leash) {
    leash_ = shortest_leash;
    ++cut_short_;
  }
  // A walk that is taken over early ends at another angle, which harms nobody.
  for (auto& [name, actor] : played.stage.actors) actor.facing = Facing::down;
  return played;
}

Rehearsal PathExplorer::replay(const PathStart& start, const std::vector<int>& answers,
                               bool skips) {
  Guide guide(answers, sites_);
  return play(start.outset, guide, skips ? std::optional(answers.size()) : std::nullopt);
}

PathExplorer::Path PathExplorer::watch(PathStart start) {
  ++watched_;
  const auto path = std::make_shared<WatchedPath>(WatchedPath{std::move(start)});
  Guide guide(path->start.answers, sites_);
  path->rehearsal = play(path->start.outset, guide, {});
  path->happenings = std::move(guide.transcript.happenings);

  const ForkTrace& trace = trace_of(path);
  for (const Happening* met : trace.faults)
    path->faults.push_back({ErrorCode::invalid, met->site->file, met->site->place, *met->fault});
  path->is_mistyped = trace.has_type_fault;
  for (const Fork& fork : trace.forks) {
    for (const ForkSide side : sides_of(fork)) {
      if (!fork.outcome || !fork.outcome->is(side)) continue;
      std::optional<double>& nearest = progress_[{fork.id, side}].nearest;
      nearest = std::min(nearest.value_or(HUGE_VAL), fork.outcome->distance);
    }
  }
  follow_choices(path, guide);
  follow_forks(path);
  follow_laps(path);
  follow_return(path);
  return path;
}

const ForkTrace& PathExplorer::trace_of(const Path& path) {
  if (last_traced_.first != path)
    last_traced_ = {path, trace_forks(pointers_to(path->happenings), path->start.outset.values)};
  return last_traced_.second;
}

void PathExplorer::add_lead(Urgency urgency, Lead lead) {
  if (urgency != combination || leads_[urgency].size() < most_paths)
    leads_[urgency].push_back(std::move(lead));
}

PathExplorer::Urgency PathExplorer::urgency_of(const std::string& novelty) {
  return novelties_.insert(novelty).second ? unseen : combination;
}

void PathExplorer::follow_choices(const Path& path, const Guide& guide) {
  for (const Guide::Turning& turning : guide.turnings) {
    add_lead(urgency_of(fmt::format("{} {}", turning.choice, turning.option)),
             [path, turn = turning.turn, option = turning.option] {
               PathStart next = path->start;
               next.answers = path->rehearsal.answers;
               next.answers.resize(turn);
               next.answers.push_back(option);
               return std::vector{next};
             });
  }
}

void PathExplorer::follow_forks(const Path& path) {
  const std::vector<Fork>& forks = trace_of(path).forks;
  std::map<Fork::Id, int> times_met;
  for (std::size_t i = 0; i < forks.size(); ++i) {
    const Fork& fork = forks[i];
    if (fork.inputs.empty()) continue;
    const int earlier = times_met[fork.id]++;
    for (const ForkSide side : sides_of(fork)) {
      const Progress& progress = progress_[{fork.id, side}];
      const bool is_new = side <= ForkSide::yes && !progress.nearest;
      if (earlier < 2 && progress.nearest != 0.0 && progress.tries < most_tries &&
          progress.waiting < most_tries)
        aim_for(path, i, {fork.id, side}, is_new ? unseen : edge);
    }
    if (earlier > 0 || !fork.outcome || fork.kind() == Fork::Kind::divisor) continue;
    add_lead(combination, [this, path, i, side = side_where(!fork.outcome->holds)] {
      return starts_for(path, {i, side, HUGE_VAL}, combiner_);
    });
    // A count is worth a try at 1, whatever it is compared with.
    for (const std::string& name : fork.inputs) {
      if (!cutscene_counted_by(name) || urgency_of(name) != unseen) continue;
      add_lead(edge, [path, name] {
        PathStart next = path->start;
        next.outset.values[name] = 1.0;
        return std::vector{next};
      });
    }
  }
}

void PathExplorer::aim_for(const Path& path, std::size_t fork, const Aim& aim, Urgency urgency) {
  ++progress_[aim].waiting;
  add_lead(urgency, [=, this]() -> std::vector<PathStart> {
    Progress& progress = progress_[aim];
    --progress.waiting;
    if (progress.nearest == 0.0 || progress.tries == most_tries) return {};
    if (urgency == unseen && (progress.nearest || progress.tries > 0)) {
      aim_for(path, fork, aim, edge);
      return {};
    }
    std::vector<PathStart> starts = starts_for(path, {fork, aim.second, progress.nearest}, solver_);
    if (!starts.empty() || progress.nearest) ++progress.tries;
    // A skip from the very start may meet the same comparison.
    if (urgency == unseen && !starts.empty() && !starts.back().answers.empty()) {
      add_lead(edge, [next = starts.back()] {
        return std::vector{PathStart{next.outset, {}, next.is_far_fetched}};
      });
    }
    return starts;
  });
}

std::vector<PathStart> PathExplorer::starts_for(const Path& path, const ForkGoal& goal,
                                                ForkSolver& solver) {
  if (solver.is_spent()) return {};
  const std::vector<Fork>& forks = trace_of(path).forks;
  std::vector<int> answers = path->rehearsal.answers;
  answers.resize(std::min(answers.size(), forks[goal.fork].turn));
  std::vector<PathStart> starts;
  for (ForkSolution& solution : solver.solve(forks, path->start.outset.values, goal)) {
    starts.push_back({{std::move(solution.values), path->start.outset.once},
                      answers,
                      solution.is_far_fetched || path->start.is_far_fetched});
  }
  return starts;
}

// A lap goes from one answer to the next at the same choice, each with the conditions that led to
// it.
void PathExplorer::follow_laps(const Path& path) {
  const std::span<const Happening> all = path->happenings;
  std::map<const Site*, std::size_t> last_begun;
  for (std::size_t at = 0, since_change = 0; at < all.size(); ++at) {
    const std::size_t to = since_change;
    if (all[at].option > 0 || !all[at].flag.empty()) since_change = at + 1;
    if (all[at].option == 0) continue;
    const std::size_t from =
        std::exchange(last_begun.try_emplace(all[at].site, to).first->second, to);
    if (std::ranges::none_of(all.subspan(from, to - from), counts)) continue;
    const std::vector<int> lap = answers_among(pointers_to(all.subspan(from, to - from)), SIZE_MAX);
    if (urgency_of(fmt::format("lap {} {}", all[at].site->number, fmt::join(lap, ","))) == unseen)
      add_lead(edge, [=, this] { return starts_for_laps(path, from, to); });
  }
}

bool PathExplorer::is_unseen(const Fork& fork, bool holds) {
  return !progress_[{fork.id, side_where(holds)}].nearest;
}

// Takes the lap as often as it needs to turn a comparison that no path has turned: `bought >= 5`.
std::vector<PathStart> PathExplorer::starts_for_laps(const Path& path, std::size_t from,
                                                     std::size_t to) {
  const auto is_open = [&](const Fork& fork) {
    return fork.kind() != Fork::Kind::divisor && (is_unseen(fork, true) || is_unseen(fork, false));
  };
  if (std::ranges::none_of(trace_of(path).forks, is_open)) return {};
  const Outset& outset = path->start.outset;
  std::vector<const Happening*> longer = pointers_to(path->happenings);
  const auto lap = pointers_to(std::span(path->happenings).subspan(from, to - from));
  std::vector<PathStart> starts;
  std::set<Fork::Id> turned;
  for (std::size_t laps = 1; laps <= most_laps && laps_traced_ < most_laps_traced; ++laps) {
    longer.insert(longer.begin() + static_cast<std::ptrdiff_t>(to), lap.begin(), lap.end());
    if (laps > laps_counted && laps % laps_counted != 0) continue;
    ++laps_traced_;
    const std::vector<Fork> forks = trace_forks(longer, outset.values).forks;
    std::optional<ForkGoal> cost;  // the last that needs other values, such as more gold
    for (std::size_t i = 0; i < forks.size(); ++i) {
      const Fork& fork = forks[i];
      if (!fork.outcome) continue;
      if (is_unseen(fork, fork.outcome->holds) && turned.insert(fork.id).second) {
        const auto solved =
            cost ? solver_.solve(forks, outset.values, *cost) : std::vector<ForkSolution>();
        starts.push_back({{solved.empty() ? outset.values : solved.back().values, outset.once},
                          answers_among(longer, fork.turn),
                          path->start.is_far_fetched});
      }
      if (fork.needed && fork.needed != fork.outcome->holds && !fork.inputs.empty())
        cost = {i, side_where(*fork.needed)};
    }
  }
  return starts;
}

// Comes back with all that this path has left behind, if it has used up a `once` option.
void PathExplorer::follow_return(const Path& path) {
  const std::vector<std::string> taken = keys_of_taken(path->rehearsal.left.once);
  if (path->rehearsal.stop != Rehearsal::Stop::ended ||
      taken == keys_of_taken(path->start.outset.once))
    return;
  Urgency urgency = urgency_of(fmt::format("{} taken", taken.size()));
  for (const std::string& key : taken) urgency = std::min(urgency, urgency_of("taken " + key));
  add_lead(urgency, [path] {
    return std::vector{PathStart{path->rehearsal.left, {}, path->start.is_far_fetched}};
  });
}

std::string PathExplorer::describe(const PathStart& start, const std::vector<int>& answers) const {
  Outset told{{}, start.outset.once};
  for (const auto& [where, site] : sites_) {
    for (const std::string& name : names_in_term(site.expression)) {
      const auto given = start.outset.values.find(name);
      if (given != start.outset.values.end()) told.values.insert(*given);
    }
  }
  std::string text = describe_outset(told);
  if (!answers.empty())
    text += fmt::format("{}on answering {}", text.empty() ? "" : " ", fmt::join(answers, ", "));
  return text.empty() ? text : fmt::format(" ({})", text);
}

}  // namespace flipbook::core
