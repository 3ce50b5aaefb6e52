#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace flipbook::core {

// Folds numbers and texts into one number, in which each of them, and their order, counts. It
// stands for them as a key, so it has all 64 bits even where std::hash has 32.
template <class... Values>
std::uint64_t hash_of(const Values&... values) {
  std::uint64_t state = 0;
  const auto mix = [&state](std::uint64_t value) {  // the SplitMix64 step
    state += value + 0x9e3779b97f4a7c15;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    state ^= state >> 31;
  };
  const auto add = [&mix]<class Value>(const Value& value) {
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
      const std::string_view text = value;
      mix(text.size());
      std::uint64_t word = 0;
      std::size_t at = 0;
      for (; at + sizeof word <= text.size(); at += sizeof word) {
        std::memcpy(&word, text.data() + at, sizeof word);
        mix(word);
      }
      for (const char letter : text.substr(at)) mix(static_cast<std::uint8_t>(letter));
    } else if constexpr (std::is_floating_point_v<Value>) {
      mix(std::bit_cast<std::uint64_t>(double{value} + 0.0));  // -0 becomes 0
    } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
      mix(value ? hash_of(*value) : 0);
    } else {
      mix(static_cast<std::uint64_t>(value));
    }
  };
  (add(values), ...);
  return state;
}

}  // namespace flipbook::core
