#include "tools/check/forks.hpp"

#include <algorithm>
#include <cmath>

#include "tools/check/terms.hpp"

namespace flipbook::core {
namespace {

// In nodes. A term that outgrows its limit gives way to its value, and so depends on nothing.
constexpr std::size_t largest_flag_term = 160, largest_term = 2048;
constexpr std::size_t largest_trace = 30'000;

std::optional<double> as_number(const FlagValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::holds_alternative<bool>(value) ? std::optional<double>(is_set(value)) : std::nullopt;
}

bool is_absent(const Expression& term, const Facts& facts) {
  return term.nodes.size() == 1 && term.nodes[0].op == Expression::Op::flag &&
         !facts.flag(term.nodes[0].name());
}

// What the node at `index` adds to its left operand, if that is a whole number.
std::optional<double> whole_step_at(const Expression& term, std::size_t index) {
  using Op = Expression::Op;
  const Expression::Node& node = term.nodes[index];
  if (node.op != Op::add && node.op != Op::subtract) return std::nullopt;
  const auto* step = std::get_if<double>(&term.nodes[node.right].value);
  if (!step || *step != std::floor(*step)) return std::nullopt;
  return node.op == Op::add ? *step : -*step;
}

// gold - 10 - 10 becomes gold + -20, so that a counter's term does not grow with each lap.
Expression gathered(Expression term) {
  const std::size_t inner = term.nodes.back().left;
  const auto last = whole_step_at(term, term.nodes.size() - 1);
  const auto before = last ? whole_step_at(term, inner) : std::nullopt;
  if (!before) return term;
  return joined_term(Expression::Op::add, term_at(term, term.nodes[inner].left),
                     literal_term(*before + *last));
}

class ForkTracer {
 public:
  explicit ForkTracer(const Flags& values) : values_(values), facts_(values) {}

  // False once it has had enough.
  bool take(const Happening& happening) {
    now_ = &happening;
    ++reading_;
    if (happening.option > 0) {
      ++turn_;
    } else if (!happening.site) {
      own_[happening.flag] = happening.value ? literal_term(*happening.value) : flag_term("");
    } else {
      read();
    }
    return size_ < largest_trace;
  }

  ForkTrace trace;

 private:
  using Op = Expression::Op;

  void read() {
    const Site& site = *now_->site;
    const std::size_t root = site.expression.nodes.size() - 1;
    has_failed_ = false;
    Expression term = site.sets ? term_of(root, true) : condition_of(root, true);
    trace.has_type_fault |= now_->fault && !has_failed_;  // from a copy of an absent flag
    if (now_->flag.empty()) return;
    term = gathered(std::move(term));
    const bool is_kept = term.nodes.size() <= largest_flag_term && !names_in_term(term).empty();
    own_[now_->flag] = is_kept ? std::move(term) : folded(term);
  }

  Expression folded(const Expression& term) const {
    const auto value = value_of(term, facts_);
    return value ? literal_term(*value) : flag_term("");
  }

  Expression condition_of(std::size_t index, bool is_read) {
    Expression term = term_of(index, is_read);
    const Op op = now_->site->expression.nodes[index].op;
    if (is_read && (op < Op::logical_not || op > Op::greater))
      add(index, Fork::Kind::truth, Op::equal, term, literal_term(true));
    return term;
  }

  // `is_read` is false past an `and` or an `or` that is decided already.
  Expression term_of(std::size_t index, bool is_read) {
    const Expression::Node& node = now_->site->expression.nodes[index];
    if (node.op == Op::literal) return literal_term(node.value);
    if (node.op == Op::flag) {
      const auto own = own_.find(node.name());
      return own == own_.end() ? flag_term(node.name()) : own->second;
    }
    if (node.op == Op::played) {
      const double since = static_cast<double>(now_->times_played.at(node.name())) -
                           facts_.times_played(node.name());
      return joined_term(Op::add, flag_term(played_name(node.name())), literal_term(since));
    }
    const bool is_logical = node.op >= Op::logical_not && node.op <= Op::logical_and;
    Expression left = is_logical ? condition_of(node.left, is_read) : term_of(node.left, is_read);
    Expression right;
    if (node.op == Op::logical_and || node.op == Op::logical_or) {
      const auto held = holds(left, facts_);
      const bool goes_on = (held && *held) == (node.op == Op::logical_and);
      right = condition_of(node.right, is_read && *as_at_first(index, true, goes_on));
    } else if (node.op >= Op::equal) {
      right = term_of(node.right, is_read);
    }
    if (is_read && node.compares()) {
      add(index, now_->site->is_exact ? Fork::Kind::exact : Fork::Kind::comparison, node.op, left,
          right);
    }
    if (is_read && node.op >= Op::divide)
      add(node.right, Fork::Kind::divisor, Op::equal, right, literal_term(0.0));
    Expression term = joined_term(node.op, std::move(left), right);
    size_ += right.nodes.size() + 1;
    if (is_read && now_->fault && !has_failed_ && !value_of(term, facts_))
      judge_fault(term, node.op >= Op::divide ? right : Expression());
    return term.nodes.size() > largest_term ? folded(term) : term;
  }

  void judge_fault(const Expression& term, const Expression& divisor) {
    has_failed_ = true;
    const auto by = value_of(divisor, facts_);
    const auto is_cured_by = [&](const std::optional<FlagValue>& value) {
      Flags retyped;
      for (const std::string& name : names_in_term(term)) {
        if (value && !cutscene_counted_by(name)) retyped[name] = *value;
      }
      return static_cast<bool>(value_of(term, GivenFacts(retyped)));
    };
    const bool divides_by_zero = by && as_number(*by) == 0.0;
    if (divides_by_zero ||
        !(is_cured_by({}) || is_cured_by(1.0) || is_cured_by(std::string("a")))) {
      trace.faults.push_back(now_);
    } else {
      trace.has_type_fault = true;
    }
  }

  std::optional<bool> as_at_first(std::size_t node, bool is_junction, std::optional<bool> now) {
    return first_outcomes_.try_emplace({now_, node, is_junction}, now).first->second;
  }

  void add(std::size_t node, Fork::Kind kind, Op op, const Expression& left,
           const Expression& right) {
    Fork fork{{now_->site->number, node, kind}, left, right, joined_term(op, left, right)};
    fork.inputs = names_in_term(fork.test);
    fork.reading = reading_;
    fork.turn = turn_;
    fork.outcome = fork.outcome_with(values_);
    if (fork.outcome) fork.needed = fork.outcome->holds;
    // No path should be kept to a division by zero.
    fork.needed = kind == Fork::Kind::divisor ? false : as_at_first(node, false, fork.needed);
    size_ += fork.test.nodes.size();
    trace.forks.push_back(std::move(fork));
  }

  const Flags& values_;
  const GivenFacts facts_;
  std::map<std::string, Expression> own_;  // the flags that have changed since the start
  std::map<std::tuple<const Happening*, std::size_t, bool>, std::optional<bool>> first_outcomes_;
  const Happening* now_ = nullptr;
  bool has_failed_ = false;  // within that
  std::size_t reading_ = 0, turn_ = 0, size_ = 0;
};

}  // namespace

bool Fork::Outcome::is(ForkSide side) const {
  if (side == ForkSide::no || side == ForkSide::yes) return holds == (side == ForkSide::yes);
  return gap && (side == ForkSide::below ? *gap < 0 : *gap > 0);
}

std::optional<Fork::Outcome> Fork::outcome_with(const Flags& values) const {
  const GivenFacts facts(values);
  const auto a = value_of(left, facts), b = value_of(right, facts);
  if (!a || !b) return std::nullopt;
  const auto x = as_number(*a), y = as_number(*b);
  if (kind() == Kind::exact) {
    return Outcome{matches_exactly(is_absent(left, facts) ? nullptr : &*a, *b),
                   x && y ? std::optional(*x - *y) : std::nullopt};
  }
  const auto held = holds(test, facts);
  if (!held) return std::nullopt;
  Outcome result{*held};
  if (kind() == Kind::truth) {
    result.gap = x;
  } else if (!x || !y) {
    // Another text is nearer than none.
    result.distance = *a == *b ? 0 : is_set(*a) && is_set(*b) ? 1 : 2;
  } else if (!std::holds_alternative<bool>(*a) && !std::holds_alternative<bool>(*b)) {
    result.gap = *x - *y;
    result.distance = std::round(std::abs(*x - *y) * 1e9) / 1e9;
  }
  return result;
}

ForkTrace trace_forks(std::span<const Happening* const> happenings, const Flags& values) {
  ForkTracer tracer(values);
  for (const Happening* happening : happenings) {
    if (!tracer.take(*happening)) break;
  }
  return std::move(tracer.trace);
}

}  // namespace flipbook::core
