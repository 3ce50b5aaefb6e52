// The one clock: integer flicks, which hold milliseconds, frame rates and sample rates exactly.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flipbook::core {

inline constexpr std::int64_t flicks_per_second = 705'600'000;
using Time = std::chrono::duration<std::int64_t, std::ratio<1, flicks_per_second>>;

Time from_ms(double ms);  // to the nearest flick
double to_ms(Time time);
double to_seconds(Time time);

// Milliseconds with at most three decimals and no trailing zeros: "1500", "33.367".
std::string format_ms(Time time);

// floor(a * b / c) with no overflow in the product. c > 0.
std::int64_t mul_div_floor(std::int64_t a, std::int64_t b, std::int64_t c);

// Frames (or samples) per second, as a fraction in lowest terms.
struct FrameRate {
  std::int64_t num = 24;
  std::int64_t den = 1;

  // The first flick of frame `index`. Computed, never summed, so no error builds up.
  Time start_of(std::int64_t index) const;
  // The frame that shows at `time`: index_at(start_of(i)) == i.
  std::int64_t index_at(Time time) const;
  double per_second() const { return static_cast<double>(num) / static_cast<double>(den); }

  bool operator==(const FrameRate&) const = default;
};

// Rates run from 0.001 to 1000. 23.976, 29.97, 59.94 and their kin mean the exact x/1001 rates.
std::optional<FrameRate> make_rate(std::int64_t num, std::int64_t den);
std::optional<FrameRate> make_rate(double per_second);
std::optional<FrameRate> parse_rate(std::string_view text);  // "12", "29.97", "30000/1001"
std::string format_rate(FrameRate rate);                     // "12", "30000/1001"

}  // namespace flipbook::core
