#include "formats/base/time.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

constexpr double flicks_per_ms = flicks_per_second / 1000.0;
constexpr double slowest_rate = 0.001;
constexpr double fastest_rate = 1000;

std::pair<std::uint64_t, std::uint64_t> divide_floor(std::int64_t value, std::int64_t by) {
  const std::int64_t rest = value % by;
  return {value / by - (rest < 0 ? 1 : 0), rest < 0 ? rest + by : rest};
}

// a * b / c, where both are less than c.
std::uint64_t mul_div_rests(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  if (std::countl_zero(a) + std::countl_zero(b) >= 64) return a * b / c;
  std::uint64_t wholes = 0, rest = 0;
  const auto add = [&](std::uint64_t more) {
    rest += more;
    if (rest < c) return;
    rest -= c;
    ++wholes;
  };
  for (int bit = 63 - std::countl_zero(b); bit >= 0; --bit) {
    wholes *= 2;
    add(rest);
    if ((b >> bit & 1) != 0) add(a);
  }
  return wholes;
}

}  // namespace

Time from_ms(double ms) {
  return Time(std::llround(ms * flicks_per_ms));
}

double to_ms(Time time) {
  return static_cast<double>(time.count()) / flicks_per_ms;
}

double to_seconds(Time time) {
  return static_cast<double>(time.count()) / flicks_per_second;
}

std::string format_ms(Time time) {
  std::string text = fmt::format("{:.3f}", to_ms(time));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::int64_t mul_div_floor(std::int64_t a, std::int64_t b, std::int64_t c) {
  const auto [a_wholes, a_rest] = divide_floor(a, c);
  const auto [b_wholes, b_rest] = divide_floor(b, c);
  // Unsigned, since a term may overflow where the sum does not.
  return static_cast<std::int64_t>(a_wholes * b + a_rest * b_wholes +
                                   mul_div_rests(a_rest, b_rest, c));
}

Time FrameRate::start_of(std::int64_t index) const {
  return Time(-mul_div_floor(-index, den * flicks_per_second, num));
}

std::int64_t FrameRate::index_at(Time time) const {
  return mul_div_floor(time.count(), num, den * flicks_per_second);
}

std::optional<FrameRate> make_rate(std::int64_t num, std::int64_t den) {
  if (num <= 0 || den <= 0) return std::nullopt;
  const std::int64_t common = std::gcd(num, den);
  const FrameRate rate{num / common, den / common};
  const bool in_range = rate.per_second() >= slowest_rate && rate.per_second() <= fastest_rate;
  if (!in_range || rate.den > INT32_MAX) return std::nullopt;
  return rate;
}

std::optional<FrameRate> make_rate(double per_second) {
  if (!(per_second >= slowest_rate && per_second <= fastest_rate)) return std::nullopt;
  for (const int nominal : {12, 15, 24, 30, 48, 60, 120, 240}) {
    if (std::abs(per_second - nominal / 1.001) < 0.005) return make_rate(nominal * 1000, 1001);
  }
  return make_rate(std::llround(per_second * 1e6), 1'000'000);
}

std::optional<FrameRate> parse_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto num = parse_number(trim(text.substr(0, slash)));
  if (!num) return std::nullopt;
  if (slash == std::string_view::npos) return make_rate(*num);
  const auto den = parse_number(trim(text.substr(slash + 1)));
  const auto whole = [](double n) { return n == std::floor(n) && std::abs(n) < 1e15; };
  if (!den || !whole(*num) || !whole(*den)) return std::nullopt;
  return make_rate(std::llround(*num), std::llround(*den));
}

std::string format_rate(FrameRate rate) {
  return rate.den == 1 ? std::to_string(rate.num) : fmt::format("{}/{}", rate.num, rate.den);
}

}  // namespace flipbook::core
