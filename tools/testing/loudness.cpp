#include "tools/testing/loudness.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/json.hpp"

namespace flipbook::core {

Result<Loudness> measure_loudness(const RunOptions& options, Time length) {
  constexpr std::size_t frames = 4800;  // a window, at the engine's 48 kHz
  Run run(options, {.frames = FramePolicy::none, .sound = true});
  run.start();
  Loudness loudness;
  std::vector<float> mix(2 * frames);
  while (run.elapsed() < length) {
    run.advance_to(run.elapsed() + loudness_window);
    run.pull_audio(mix);
    std::array<double, 2> level{};
    for (std::size_t i = 0; i < mix.size(); ++i) level[i % 2] += mix[i] * mix[i];
    for (double& power : level)
      power = std::max(silence_db, std::round(1000 * std::log10(power / frames)) / 100);
    loudness.push_back(level);
  }
  if (!run.diagnostics().errors.empty()) return run.diagnostics().errors[0];
  return loudness;
}

double distance_past_loss(const Loudness& expected, std::size_t window, int side, double level) {
  // A codec keeps a sound's own level roughly, and spills some into its silences and other side.
  constexpr double drift_db = 1.5, spill_db = -26;
  double loudest = silence_db;
  for (std::size_t i = window > 0 ? window - 1 : 0; i <= window + 1 && i < expected.size(); ++i)
    loudest = std::max({loudest, expected[i][0], expected[i][1]});
  const auto power = [](double db) { return std::pow(10, db / 10); };
  const double own = expected[window][side];
  const double spill = power(loudest + spill_db);
  const auto excess = [&](double high, double low) {
    return high - 10 * std::log10(power(low + drift_db) + spill);
  };
  return std::max({0.0, excess(level, own), excess(own, level)});
}

std::vector<std::string> format_loudness(const Loudness& loudness) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < loudness.size(); ++i) {
    if (i > 0 && loudness[i] == loudness[i - 1]) continue;
    lines.push_back(fmt::format(R"({{"t":{},"left":{},"right":{}}})",
                                format_ms(loudness_window * i), loudness[i][0], loudness[i][1]));
  }
  return lines;
}

Result<Loudness> parse_loudness(const std::vector<std::string>& lines, std::size_t windows) {
  Loudness loudness;
  std::array<double, 2> level{silence_db, silence_db};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto json = parse_json(lines[i], "");
    const auto field = [&](const char* name) { return json ? (*json)[name].number() : nullptr; };
    if (!field("t") || !field("left") || !field("right")) {
      return Error{ErrorCode::invalid, "", fmt::format("line {}", i + 1),
                   "this golden is damaged; write it again with --update"};
    }
    while (loudness.size() < windows && to_ms(loudness_window * loudness.size()) < *field("t"))
      loudness.push_back(level);
    level = {*field("left"), *field("right")};
  }
  loudness.resize(windows, level);
  return loudness;
}

}  // namespace flipbook::core
