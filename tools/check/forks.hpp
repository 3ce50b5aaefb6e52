// The comparisons that one playing met, each put in terms of the values that it started with.
#pragma once

#include <span>

#include "tools/check/transcript.hpp"

namespace flipbook::core {

// How a fork may come out. The last two are an equation's ways of failing.
enum class ForkSide { no, yes, below, above };

struct Fork {
  enum class Kind {
    truth,  // whether `left` is set
    comparison,
    exact,    // an `if` step's `equals`
    divisor,  // whether `left` is 0
  };
  using Id = std::tuple<std::size_t, std::size_t, Kind>;  // of its site, and its node there

  struct Outcome {
    bool holds = false;
    std::optional<double> gap;  // between two numbers: the left less the right
    double distance = 0;        // from where it would turn

    bool is(ForkSide side) const;
  };

  Id id;
  Expression left, right, test;
  std::vector<std::string> inputs;  // the values that it reads
  std::size_t reading = 0;          // the same for all of one expression, as it was read once
  std::size_t turn = 0;             // how many choices came before
  std::optional<Outcome> outcome;   // none at a fault
  std::optional<bool> needed;       // for the path to go as it did

  Kind kind() const { return std::get<2>(id); }
  std::optional<Outcome> outcome_with(const Flags& values) const;
};

struct ForkTrace {
  std::vector<Fork> forks;
  std::vector<const Happening*> faults;  // that values of no other type would have avoided
  bool has_type_fault = false;           // one that they would
};

// A happening may be listed again, for a lap that was never played: each of its forks is then
// `needed` as it came out the first time.
ForkTrace trace_forks(std::span<const Happening* const> happenings, const Flags& values);

}  // namespace flipbook::core
