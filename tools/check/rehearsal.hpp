// Plays a cutscene with no picture or sound, along a chosen path through its choices.
#pragma once

#include "player/engine/engine.hpp"
#include "tools/check/outset.hpp"
#include "tools/check/transcript.hpp"

namespace flipbook::core {

struct RehearsalPlan {
  Outset outset;
  // For each choice in turn, the option to take: its place in the file, from 1. A choice that a
  // skip answers has its turn too, but takes its skipBranch.
  std::vector<int> answers;
  // Skips once this many choices have been answered, and again wherever the skip has stopped.
  std::optional<std::size_t> skip_after;
  // Closes each line as it opens. Else it lets all that runs come to rest first, as a skip does.
  bool hasty = false;
  // Once `answers` have run out: gives one of the options that the choice at `place` offers, or 0.
  std::function<int(const std::string& file, const std::string& place,
                    const std::vector<int>& offered)>
      improvise;
  Transcript* transcript = nullptr;
  std::function<bool(std::size_t turns)> gives_up;  // sooner than at max_rehearsal_turns
};

struct Rehearsal {
  enum class Stop {
    ended,    // see `reason`
    asks,     // at a choice that the plan has no answer for, or a wrong one
    endless,  // it has come round, has taken max_rehearsal_turns, or the plan or a skip gave up
  };

  Stop stop = Stop::ended;
  EndReason reason = EndReason::finished;
  std::vector<int> answers;  // that were taken, by the plan or by a skip
  std::vector<int> offered;  // when it asks: the options, by their places in the file
  std::string place;         // of that choice

  StageState stage;  // without the times at which animations and emotes began
  Outset left;
  std::string music;
  std::vector<std::string> tokens;  // those that are not cosmetic, in order
  std::vector<Error> errors;
  bool skip_came_round = false;  // see Transcript, without which it stays false
};

using Rehearse = std::function<Rehearsal(const RehearsalPlan&)>;

inline constexpr std::size_t max_rehearsal_turns = 20'000;

// Each file is loaded once, so only the first rehearsal to meet a fault in it has that error. A
// dialog step goes to the label that its skipBranch names, and a scene that holds is skipped.
class Rehearser {
 public:
  Rehearser(std::shared_ptr<const FileSource> files, std::string language);

  Rehearsal rehearse(const Target& cutscene, const RehearsalPlan& plan);

 private:
  Engine engine_;
};

}  // namespace flipbook::core
