#include "player/audio/resampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "formats/base/time.hpp"

namespace flipbook::core {
namespace {

// Flat to 0.41 of the lower rate, and 90 dB down from half of it.
constexpr double filter_taps = 64;
constexpr double filter_cutoff = 0.455;
constexpr double kaiser_beta = 9;
constexpr double most_phases = 640;  // 11,025 to 48,000 Hz; odder ratios interpolate between rows
constexpr std::size_t lanes = 16;
constexpr int steps_per_hertz = 1000;  // so that no speed drifts by a millisecond in a day

double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-10 * sum; ++k) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

// Separate sums let the compiler use vectors without reordering any addition.
std::array<float, 2> weigh(const float* stereo, const float* weights, std::size_t count) {
  std::array<float, lanes> sums{};
  for (std::size_t i = 0; i < count; i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      sums[lane] += stereo[i + lane] * weights[i + lane];
    }
  }
  std::array<float, 2> frame{};
  for (std::size_t lane = 0; lane < lanes; ++lane) frame[lane % 2] += sums[lane];
  return frame;
}

}  // namespace

Resampler::Resampler(int from_rate, int to_rate, double speed)
    : step_(std::llround(from_rate * speed * steps_per_hertz)),
      divisions_(std::int64_t{to_rate} * steps_per_hertz) {
  const std::int64_t common = std::gcd(step_, divisions_);
  step_ /= common;
  divisions_ /= common;
  if (step_ == divisions_) return;
  const double stretch =
      std::max(1.0, static_cast<double>(step_) / static_cast<double>(divisions_));
  phases_ = std::min(divisions_, static_cast<std::int64_t>(std::ceil(most_phases / stretch)));
  taps_ = static_cast<std::int64_t>(std::ceil(filter_taps * stretch / lanes) * lanes);
  const double half = static_cast<double>(taps_) / 2;
  std::vector<double> row(taps_);
  for (std::int64_t phase = 0; phase <= phases_; ++phase) {
    const double centre = half - 1 + static_cast<double>(phase) / static_cast<double>(phases_);
    for (std::int64_t tap = 0; tap < taps_; ++tap) {
      const double distance = static_cast<double>(tap) - centre;
      const double angle = 2 * std::numbers::pi * filter_cutoff / stretch * distance;
      const double inside = std::max(0.0, 1 - (distance / half) * (distance / half));
      row[tap] =
          (angle == 0 ? 1 : std::sin(angle) / angle) * bessel_i0(kaiser_beta * std::sqrt(inside));
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    for (const double weight : row)
      table_.insert(table_.end(), 2, static_cast<float>(weight / sum));
  }
}

Resampler::Range Resampler::input_for(Range output) const {
  const std::int64_t first = mul_div_floor(output.first, step_, divisions_);
  const std::int64_t last = mul_div_floor(output.first + output.count - 1, step_, divisions_);
  return {first - (taps_ - 1) / 2, last - first + taps_};
}

std::int64_t Resampler::input_at(std::int64_t output) const {
  return -mul_div_floor(-output, step_, divisions_);
}

void Resampler::convert(std::span<const float> input, std::int64_t first,
                        std::span<float> output) const {
  if (table_.empty()) {
    std::ranges::copy(input, output.begin());
    return;
  }
  const std::size_t row_size = 2 * taps_;
  std::int64_t position = first % divisions_ * step_ % divisions_;
  for (std::size_t i = 0; i < output.size(); i += 2, position += step_) {
    const float* window = &input[2 * (position / divisions_)];
    const std::int64_t phase = position % divisions_ * phases_;
    const float* row = &table_[phase / divisions_ * row_size];
    std::array<float, 2> frame = weigh(window, row, row_size);
    if (const std::int64_t rest = phase % divisions_; rest != 0) {
      const std::array<float, 2> next = weigh(window, row + row_size, row_size);
      const float share = static_cast<float>(rest) / static_cast<float>(divisions_);
      frame = {std::lerp(frame[0], next[0], share), std::lerp(frame[1], next[1], share)};
    }
    std::ranges::copy(frame, &output[i]);
  }
}

}  // namespace flipbook::core
