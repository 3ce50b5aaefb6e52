// Decides where a chain of scenes has come round again, when conditions may take it another way.
#pragma once

#include <map>
#include <set>
#include <string>

#include "player/director/onlooker.hpp"

namespace flipbook::core {

class ChainWatch final : public Onlooker {
 public:
  // It halted a chain that had not come round, after too many laps.
  bool still_counts() const { return still_counts_; }

 private:
  // The starts of one scene or cutscene.
  struct Visits {
    std::set<std::uint64_t> states;
    Time first{};
    std::uint64_t tests_before = 0;  // the latest
  };

  void note_condition(const Expression& when, const std::string& file,
                      const std::string& place) override;
  void note_step(const Instruction& step, const std::string& file) override;
  void note_change(const std::string&, const std::optional<FlagValue>&) override {}
  bool halts(const Venue& venue, bool comes_back) override;

  void note_reading(const Expression& expression);
  std::uint64_t state_of(const Venue& venue) const;

  std::map<std::string, Visits> visits_;  // by file
  PlaybackId started_ = 0;
  std::uint64_t tests_ = 0;         // how often a condition has been read
  std::set<std::string> computed_;  // the flags of `set` steps
  // What the expressions with a played() name: cutscenes, flags, and the largest number.
  std::set<std::string> counted_, bounding_flags_;
  double largest_number_ = 0;
  bool still_counts_ = false;
};

}  // namespace flipbook::core
