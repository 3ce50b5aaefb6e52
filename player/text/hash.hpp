#pragma once

#include <cstdint>
#include <functional>

namespace flipbook::core {

// Folds values into one number, in which each of them, and their order, counts.
template <class... Values>
std::uint64_t hash_of(const Values&... values) {
  std::uint64_t state = 0;
  const auto add = [&state](std::uint64_t value) {  // the SplitMix64 step
    state += value + 0x9e3779b97f4a7c15;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    state ^= state >> 31;
  };
  (add(std::hash<Values>{}(values)), ...);
  return state;
}

}  // namespace flipbook::core
