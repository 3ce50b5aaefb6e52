// A local search. It changes one value to meet the goal, and then others to mend what that broke.
#include "tools/check/fork_solver.hpp"

#include <algorithm>
#include <cmath>

#include "tools/check/terms.hpp"

namespace flipbook::core {
namespace {

constexpr int most_mends = 4;              // one after another
constexpr std::size_t moves_followed = 3;  // at each of those
constexpr int small_numbers = 12;          // are all tried
constexpr double largest_tried = 1e15, largest_count = 4e9;
constexpr double any_distance = HUGE_VAL;

using MaybeValue = std::optional<FlagValue>;

Flags with_value(Flags values, const std::string& name, const MaybeValue& value) {
  if (value) {
    values[name] = *value;
  } else {
    values.erase(name);
  }
  return values;
}

struct Move {
  std::string name;
  MaybeValue value;
  double distance = 0;

  auto rank() const {
    const double* number = value ? std::get_if<double>(&*value) : nullptr;
    const bool is_plain = !value || !std::holds_alternative<bool>(*value);
    return std::tuple(distance, number && *number < 0, value.has_value(), !is_plain,
                      number ? std::abs(*number) : 0);
  }
};

struct Demand {
  const Fork* fork = nullptr;
  ForkSide side = ForkSide::yes;
  int weight = 1;
  double distance = any_distance;  // at most
};

// The values that are worth trying for one of a fork's inputs.
class Prospector {
 public:
  Prospector(const Fork& fork, const Flags& all, const std::string& name, std::int64_t& work_left)
      : fork_(fork), name_(name), work_left_(work_left) {
    for (const std::string& input : fork.inputs) {
      if (const auto given = all.find(input); given != all.end()) values_.insert(*given);
    }
  }

  // `fineness` is 1 for the steps that the fork's own numbers suggest, and 10 for tenths of those.
  void run(const FlagUse& use, double fineness) {
    const auto has = [&]<class Kind>(const Kind& /*example*/) {
      const auto is_literal = [](const Expression::Node& node) {
        return node.op == Op::literal && std::holds_alternative<Kind>(node.value);
      };
      const auto is_other = [&](const auto& entry) {
        return entry.first != name_ && std::holds_alternative<Kind>(entry.second);
      };
      return std::ranges::any_of(fork_.test.nodes, is_literal) ||
             std::ranges::any_of(values_, is_other);
    };
    const bool has_text = has(std::string()), has_number = has(0.0);
    const bool is_text = has_text || (!has_number && !use.texts.empty());
    const bool is_number =
        has_number ||
        (!is_text && (use.is_reckoned_with || use.set_to.contains(ValueKind::number) ||
                      fork_.test.nodes.size() > 3 || fork_.test.nodes.back().op > Op::unequal));
    attempt({});
    if (is_number) try_numbers(fineness);
    if (is_count_) return;
    if (is_text) try_texts();
    if ((!is_text && !is_number) || fork_.kind() == Fork::Kind::exact) attempt(true);
  }

  std::map<MaybeValue, std::optional<Fork::Outcome>> found;

 private:
  using Op = Expression::Op;

  const std::optional<Fork::Outcome>& attempt(const MaybeValue& value) {
    const auto [entry, is_new] = found.try_emplace(value);
    if (!is_new) return entry->second;
    work_left_ -= 2 * std::ssize(fork_.test.nodes);
    values_ = with_value(std::move(values_), name_, value);
    return entry->second = fork_.outcome_with(values_);
  }

  void try_texts() {
    const std::string mark = "\x01";
    values_[name_] = mark;
    const GivenFacts facts(values_);
    const auto text_of = [&](const Expression& term) {
      const auto value = value_of(term, facts);
      const auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
      return text ? *text : "";
    };
    std::string own = text_of(fork_.left), wanted = text_of(fork_.right);
    if (own.find(mark) == std::string::npos) std::swap(own, wanted);
    // Without what `+` puts on either side of it.
    if (const std::size_t at = own.find(mark); at < own.size() && wanted.size() + 1 >= own.size())
      wanted = wanted.substr(at, wanted.size() + 1 - own.size());
    for (const std::string& text : {wanted, std::string("other"), wanted + "z"}) attempt(text);
    for (const Expression::Node& node : fork_.test.nodes) {
      if (node.op == Op::literal && std::holds_alternative<std::string>(node.value))
        attempt(node.value);
    }
  }

  // 100 where the finest number that it adds or compares is 0.25. A factor says nothing of that.
  double steps_in_one() const {
    const std::vector<Expression::Node>& nodes = fork_.test.nodes;
    double steps = 1;
    const auto refine = [&](const Expression::Node& node) {
      const auto& plain = node.op == Op::negate ? nodes[node.left] : node;
      const auto* number = plain.op == Op::literal ? std::get_if<double>(&plain.value) : nullptr;
      while (number && steps < 1e6 && std::round(*number * steps) / steps != *number) steps *= 10;
    };
    for (const Expression::Node& node : nodes) {
      if (node.op < Op::equal || node.op == Op::multiply || node.op == Op::divide) continue;
      refine(nodes[node.left]);
      refine(nodes[node.right]);
    }
    return steps;
  }

  // Which side so many steps from 0 fall on.
  std::optional<std::pair<bool, int>> side_at(double step) {
    const auto& outcome = attempt(step / steps_ + 0.0);
    if (!outcome) return std::nullopt;
    const double gap = outcome->gap.value_or(0);
    return std::pair(outcome->holds, (gap > 0) - (gap < 0));
  }

  bool is_possible(double step) const {
    return is_count_ ? step >= 0 && step <= largest_count : std::abs(step) <= largest_tried;
  }

  // It samples far and wide, and closes in on each change of side.
  void try_numbers(double fineness) {
    steps_ = is_count_ ? 1 : steps_in_one() * fineness;
    std::set<double> samples;
    const auto sample_around = [&](double step, int reach) {
      for (int by = -reach; by <= reach; ++by) {
        if (is_possible(std::round(step) + by)) samples.insert(std::round(step) + by);
      }
    };
    sample_around(0, small_numbers);
    for (int power = 2; power < 17; ++power) {
      for (const double sign : {-1.0, 1.0}) sample_around(sign * std::pow(8, power), 0);
    }
    for (const Expression::Node& node : fork_.test.nodes) {
      if (const auto* number = std::get_if<double>(&node.value)) sample_around(*number * steps_, 1);
    }
    // Where a straight line would cross, for a remainder's teeth are too fine for those.
    const auto one = attempt(1.0), two = attempt(2.0);
    if (one && two && one->gap && two->gap && one->gap != two->gap) {
      const double root = 1 + *one->gap / (*one->gap - *two->gap);
      sample_around(root * steps_, 2);
      if (fineness > 1 && !is_count_ && is_possible(root)) attempt(root);
    }
    for (auto low = samples.begin(), high = std::next(low); high != samples.end(); low = high++)
      close_in(*low, *high);
  }

  void close_in(double low, double high) {
    const auto low_side = side_at(low);
    if (low_side == side_at(high) || high - low <= 1) return;
    while (high - low > 1) {
      const double middle = std::floor((low + high) / 2);
      (side_at(middle) == low_side ? low : high) = middle;
    }
    side_at(high + 1);
  }

  const Fork& fork_;
  const std::string& name_;
  std::int64_t& work_left_;
  Flags values_;  // of its inputs
  const bool is_count_ = cutscene_counted_by(name_).has_value();
  double steps_ = 1;  // in 1
};

class ValueSearch {
 public:
  // The first of the demands is the goal.
  ValueSearch(std::vector<Demand> demands, const StorySurvey& survey, std::int64_t& work_left,
              double fineness = 1)
      : demands_(std::move(demands)), survey_(survey), work_left_(work_left), fineness_(fineness) {}

  // The best first.
  std::vector<Move> moves_for(const Demand& demand, const Flags& values) {
    std::vector<Move> moves;
    for (const std::string& name : demand.fork->inputs) {
      if (work_left_ <= 0) break;
      Prospector prospector(*demand.fork, values, name, work_left_);
      prospector.run(survey_.use_of(name), fineness_);
      for (const auto& [value, outcome] : prospector.found) {
        if (is_met(demand, outcome)) moves.push_back({name, value, outcome->distance});
      }
    }
    std::ranges::stable_sort(moves, {}, &Move::rank);
    return moves;
  }

  // True once `best` meets them all.
  bool meet(const Flags& values) { return mend(demands_[0], values, most_mends); }

  std::optional<Flags> best;  // it meets the goal, and as much else as any

 private:
  static bool is_met(const Demand& demand, const std::optional<Fork::Outcome>& outcome) {
    return outcome && outcome->is(demand.side) && outcome->distance <= demand.distance;
  }

  struct Attempt {
    Flags values;
    const Demand* broken = nullptr;  // the first
    int cost = 0;
  };

  Attempt judge(Flags values) {
    Attempt attempt{std::move(values)};
    for (const Demand& demand : demands_) {
      work_left_ -= 2 * std::ssize(demand.fork->test.nodes);
      if (is_met(demand, demand.fork->outcome_with(attempt.values))) continue;
      attempt.cost += demand.weight;
      if (!attempt.broken) attempt.broken = &demand;
      if (&demand == demands_.data()) return attempt;  // nothing else counts without the goal
    }
    if (attempt.cost < least_cost_) {
      least_cost_ = attempt.cost;
      best = attempt.values;
    }
    return attempt;
  }

  bool mend(const Demand& demand, const Flags& values, int mends_left) {
    std::vector<Attempt> attempts;
    for (const Move& move : moves_for(demand, values)) {
      Flags moved = with_value(values, move.name, move.value);
      if (work_left_ <= 0 || !seen_.insert(moved).second) continue;
      attempts.push_back(judge(std::move(moved)));
      if (!attempts.back().broken) return true;
    }
    if (mends_left == 0) return false;
    // With one value to change, every way of changing it has now been tried.
    std::erase_if(attempts, [&](const Attempt& attempt) {
      return &demand != demands_.data() && demand.fork->inputs.size() == 1 &&
             attempt.broken->fork->inputs == demand.fork->inputs;
    });
    std::ranges::stable_sort(attempts, {}, &Attempt::cost);
    attempts.resize(std::min(attempts.size(), moves_followed));
    return std::ranges::any_of(attempts, [&](const Attempt& attempt) {
      return mend(*attempt.broken, attempt.values, mends_left - 1);
    });
  }

  std::vector<Demand> demands_;
  const StorySurvey& survey_;
  std::int64_t& work_left_;
  double fineness_;
  std::set<Flags> seen_;
  int least_cost_ = INT32_MAX;
};

// The goal, and the forks before it that share a value with it, or with one that does.
std::vector<Demand> demands_of(std::span<const Fork> forks, const ForkGoal& goal) {
  const Fork& last = forks[goal.fork];
  std::vector<Demand> demands{{&last, goal.side, 10'000}};
  std::set<std::string_view> names(last.inputs.begin(), last.inputs.end());
  std::vector<bool> is_taken(goal.fork);
  const auto is_named = [&](const std::string& name) { return names.contains(name); };
  for (int round = 0; round < most_mends; ++round) {
    for (std::size_t i = goal.fork; i-- > 0;) {
      const Fork& fork = forks[i];
      if (is_taken[i] || !fork.needed || std::ranges::none_of(fork.inputs, is_named)) continue;
      is_taken[i] = true;
      names.insert(fork.inputs.begin(), fork.inputs.end());
      // An earlier condition may steer nothing, but the goal's own surely leads to it.
      demands.push_back({&fork, *fork.needed ? ForkSide::yes : ForkSide::no,
                         fork.reading == last.reading ? 100 : 1});
    }
  }
  return demands;
}

bool goes_below_zero(const Flags& before, const Flags& after) {
  return std::ranges::any_of(after, [&](const auto& entry) {
    const auto* number = std::get_if<double>(&entry.second);
    const auto old = before.find(entry.first);
    return number && *number < 0 && (old == before.end() || old->second != entry.second);
  });
}

// For `a * b > 10`, or two equations, no one change will do.
std::vector<Flags> footholds(const Fork& fork, const Flags& values) {
  if (fork.inputs.size() < 2) return {};
  std::vector<Flags> all{values};
  for (const std::string& name : fork.inputs) all[0][name] = 1.0;
  for (int number = 1; number <= small_numbers; ++number) {
    for (const std::string& name : std::span(fork.inputs).first(2))
      all.push_back(with_value(values, name, static_cast<double>(number)));
  }
  return all;
}

}  // namespace

std::vector<ForkSolution> ForkSolver::solve(std::span<const Fork> forks, const Flags& values,
                                            const ForkGoal& goal) {
  const Fork& fork = forks[goal.fork];
  const std::vector<Demand> demands = demands_of(forks, goal);
  std::vector<ForkSolution> solutions;
  const auto keep = [&](const Flags& found, bool has_fraction = false) {
    const bool is_asked_about = goal.side <= ForkSide::yes && fork.kind() != Fork::Kind::divisor;
    solutions.push_back(
        {found, has_fraction || (!is_asked_about && goes_below_zero(values, found))});
    return solutions;
  };

  ValueSearch anywhere(demands, survey_, work_left_);
  if (const std::vector<Move> moves = anywhere.moves_for(demands[0], values); !moves.empty()) {
    if (goal.nearest_yet && *goal.nearest_yet <= moves[0].distance) return {};
    std::vector<Demand> narrow = demands;
    narrow[0].distance = moves[0].distance;
    ValueSearch at_edge(std::move(narrow), survey_, work_left_);
    const bool is_met = at_edge.meet(values);
    if (at_edge.best) keep(*at_edge.best);
    if (is_met) return solutions;
  }
  if (goal.nearest_yet || goal.side > ForkSide::yes) return solutions;

  if (anywhere.meet(values)) return keep(*anywhere.best);
  for (const Flags& foothold : footholds(fork, values)) {
    if (anywhere.meet(foothold)) return keep(*anywhere.best);
  }
  for (const double fineness : {10.0, 1000.0}) {
    ValueSearch finer(demands, survey_, work_left_, fineness);
    if (finer.meet(values)) return keep(*finer.best, /*has_fraction=*/true);
  }
  return solutions.empty() && anywhere.best ? keep(*anywhere.best) : solutions;
}

}  // namespace flipbook::core
