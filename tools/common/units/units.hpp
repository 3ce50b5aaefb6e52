// Numbers, times and sizes as people type and read them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/base/error.hpp"
#include "formats/base/time.hpp"

namespace flipbook::core {

// A time as typed. One in frames has no length until the rate is known.
struct TypedTime {
  Time time{};
  std::optional<std::int64_t> frames;

  Time at(FrameRate rate) const { return frames ? rate.start_of(*frames) : time; }

  bool operator==(const TypedTime&) const = default;
};

// Errors here have the code `usage` and only a message; the caller knows the option.
Error is_not(std::string_view text, std::string_view expected);  // "x" is not a rate
Result<int> parse_whole(std::string_view text, int least, int most);
Result<TypedTime> parse_time(std::string_view text);  // "1.5s", "1500ms", "0:01.5", "36f", "1.5"
Result<std::uint64_t> parse_size(std::string_view text);  // "512MiB", "2G": powers of 1024

std::string format_size(std::uint64_t bytes);  // "512 B", "1.50 GiB"
std::string format_seconds(Time time);         // "1.5s", which parse_time reads
std::string format_count(std::int64_t count, std::string_view noun);  // "1 frame", "2 frames"
std::string abridged(std::span<const std::string> items, std::size_t most);  // "a, b and 3 more"

}  // namespace flipbook::core
