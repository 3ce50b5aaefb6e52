#include "importer/pack/pictures/standard.hpp"

#include <algorithm>
#include <cmath>

#include "formats/pack/manifest.hpp"

namespace flipbook::core::importer {
namespace {

constexpr float rungs_apart = 1.5;

double error_at(double psnr) {
  return 255 * 255 / std::pow(10, psnr / 10);
}

}  // namespace

Standard::Standard(Quality quality) : exact(quality == Quality::exact) {
  if (exact) return;
  frame_error = error_at(least_psnr(quality) + 0.01);  // so that no tool rounds it to less
  tile_error = error_at(std::max(least_psnr(quality) - 9, least_tile_psnr + 0.5));
  drift = 0.6 * frame_error;
  still_step = static_cast<float>(
      3.5 * std::sqrt(frame_error));  // at which most texture is just within `frame_error`
  smooth_step = rung_below(rung_below(still_step));
}

// The eye adapts to a dark picture. And it follows a lone moving thing, whose rim would shimmer
// against the still ground, and which costs little at any step.
float Standard::coarsest_step(int peak, double moving) const {
  const double by_light = std::clamp(peak / 192.0, 0.2, 1.0);
  const double by_motion = std::clamp(moving / 0.15, 0.35, 1.0);
  return static_cast<float>(8 * std::sqrt(frame_error) * std::min(by_light, by_motion));
}

float Standard::rung_below(float step) const {
  float rung = still_step * rungs_apart * rungs_apart;
  while (rung > 0.95F * step && rung >= finest_step) rung /= rungs_apart;
  return rung;
}

}  // namespace flipbook::core::importer
