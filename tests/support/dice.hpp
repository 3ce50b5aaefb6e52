// Seeded choices for property tests.
#pragma once

#include <initializer_list>
#include <random>

namespace flipbook::test {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  int below(int count) { return static_cast<int>(engine_() % count); }
  const char* one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  // In milliseconds, on a coarse grid, so that cues, ends and inputs often coincide.
  int time() { return 50 * below(21); }

 private:
  std::mt19937 engine_;
};

}  // namespace flipbook::test
