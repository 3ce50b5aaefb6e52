#include "tools/testing/lossy_sound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace flipbook::core {
namespace {

constexpr double drift_db = 1;
constexpr double spill_db = -26;  // of the loudest window nearby
constexpr double usual_treble_db = 1;

// An eighth-order Butterworth low-pass for stereo, at a quarter of the rate: 12 kHz.
class TrebleCut {
 public:
  void operator()(std::span<float> mix) {
    for (std::size_t i = 0; i < mix.size(); ++i) {
      double sample = mix[i] + 1e-20;  // so that silence never decays into slow subnormals
      for (std::size_t k = 0; k < dampings.size(); ++k) {
        auto& [last, before] = state_[i % 2][k];
        const double now = (sample - (2 - dampings[k]) * before) / (2 + dampings[k]);
        sample = now + 2 * last + before;
        before = last;
        last = now;
      }
      mix[i] = static_cast<float>(sample);
    }
  }

 private:
  static constexpr std::array dampings{0.3902, 1.1111, 1.6629, 1.9616};  // 1 / Q of each section

  std::array<std::array<std::array<double, 2>, dampings.size()>, 2> state_{};
};

}  // namespace

SoundLoss::SoundLoss(const RunOptions& unpacked, Time length) {
  const auto whole = measure_loudness(unpacked, length);
  const auto cut = whole ? measure_loudness(unpacked, length, TrebleCut()) : whole;
  if (!cut) return;
  treble_ = *whole;
  for (std::size_t i = 0; i < treble_.size(); ++i) {
    for (const int side : {0, 1}) treble_[i][side] -= std::min((*cut)[i][side], treble_[i][side]);
  }
}

double SoundLoss::distance_past(const Loudness& expected, std::size_t window, int side,
                                double level) const {
  double loudest = silence_db;
  for (std::size_t i = window > 0 ? window - 1 : 0; i <= window + 1 && i < expected.size(); ++i)
    loudest = std::max({loudest, expected[i][0], expected[i][1]});
  const auto excess = [&](double high, double low) {
    const auto power = [](double db) { return std::pow(10, db / 10); };
    return high - 10 * std::log10(power(low + drift_db) + power(loudest + spill_db));
  };
  const double own = expected[window][side];
  const double treble = treble_.empty() ? usual_treble_db : treble_[window][side];
  return std::max({0.0, excess(level, own), excess(own - treble, level)});
}

}  // namespace flipbook::core
