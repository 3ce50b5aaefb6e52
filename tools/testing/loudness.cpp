#include "tools/testing/loudness.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/json.hpp"

namespace flipbook::core {

Result<Loudness> measure_loudness(const RunOptions& options, Time length,
                                  const std::function<void(std::span<float>)>& filter) {
  constexpr std::size_t frames = 4800;  // a window, at the engine's 48 kHz
  Run run(options, {.frames = FramePolicy::none, .sound = true});
  run.start();
  Loudness loudness;
  std::vector<float> mix(2 * frames);
  while (run.elapsed() < length) {
    run.advance_to(run.elapsed() + loudness_window);
    run.pull_audio(mix);
    if (filter) filter(mix);
    std::array<double, 2> level{};
    for (std::size_t i = 0; i < mix.size(); ++i) level[i % 2] += mix[i] * mix[i];
    for (double& power : level)
      power = std::max(silence_db, std::round(1000 * std::log10(power / frames)) / 100);
    loudness.push_back(level);
  }
  if (!run.diagnostics().errors.empty()) return run.diagnostics().errors[0];
  return loudness;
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
