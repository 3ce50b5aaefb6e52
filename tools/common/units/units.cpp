#include "tools/common/units/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

// Far beyond any use, and far from overflowing a Time even when counted in the slowest frames.
constexpr double longest_seconds = 1e9;
constexpr double most_frames = 1e7;
constexpr double largest_size = 0x1p62;

struct Quantity {
  std::string_view number;
  std::string unit;  // in lower case
};

Quantity split_unit(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_not_of("0123456789.:"), text.size());
  return {text.substr(0, end), to_lower(trim(text.substr(end)))};
}

// "SS", "MM:SS" or "HH:MM:SS", where only the seconds may have a fraction.
std::optional<double> parse_clock(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const auto last = parse_number(text.substr(colon + 1));
  if (!last || colon == std::string_view::npos) return last;
  const std::string_view head = text.substr(0, colon);
  if (*last >= 60 || head.find('.') != std::string_view::npos) return std::nullopt;
  if (std::ranges::count(head, ':') > 1) return std::nullopt;
  const auto minutes = parse_clock(head);
  return minutes ? std::optional(*minutes * 60 + *last) : std::nullopt;
}

Error is_too(std::string_view text, std::string_view much) {
  return usage_error(fmt::format("\"{}\" is too {}", text, much));
}

}  // namespace

Error is_not(std::string_view text, std::string_view expected) {
  return usage_error(fmt::format("\"{}\" is not {}", text, expected));
}

Result<int> parse_whole(std::string_view text, int least, int most) {
  const auto number = parse_number(text);
  if (number >= least && number <= most && *number == std::floor(*number)) {
    return static_cast<int>(*number);
  }
  return is_not(text, most == INT32_MAX ? fmt::format("a whole number from {} up", least)
                                        : fmt::format("a whole number from {} to {}", least, most));
}

Result<TypedTime> parse_time(std::string_view text) {
  const auto [digits, unit] = split_unit(text);
  const auto number = unit.empty() ? parse_clock(digits) : parse_number(digits);
  if (number && unit == "f" && *number == std::floor(*number)) {
    if (*number > most_frames) return is_too(text, "many frames");
    return TypedTime{.frames = std::llround(*number)};
  }
  if (number && (unit.empty() || unit == "s" || unit == "ms")) {
    const double ms = unit == "ms" ? *number : *number * 1000;
    if (ms > longest_seconds * 1000) return is_too(text, "long a time");
    return TypedTime{.time = from_ms(ms)};
  }
  return is_not(text, "a time; write one such as 1.5s, 1500ms, 0:01.5 or 36f");
}

Result<std::uint64_t> parse_size(std::string_view text) {
  const auto [digits, unit] = split_unit(text);
  const auto number = parse_number(digits);
  double multiple = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (number && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
      if (*number * multiple > largest_size) return is_too(text, "large a size");
      return static_cast<std::uint64_t>(*number * multiple);
    }
    multiple *= 1024;
  }
  return is_not(text, "a size; write one such as 512MiB or 2G");
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  double value = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; value >= 1023.5 && unit + 1 < units.size(); ++unit) value /= 1024;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string format_seconds(Time time) {
  return format_ms(time / 1000) + "s";
}

std::string format_count(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string abridged(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return fmt::to_string(fmt::join(items, ", "));
  return fmt::format("{} and {} more", abridged(items.first(most), most), items.size() - most);
}

}  // namespace flipbook::core
