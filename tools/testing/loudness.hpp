// How loud a run's mix is over time, and the golden that records it.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "tools/render/run.hpp"

namespace flipbook::core {

inline constexpr Time loudness_window = std::chrono::milliseconds(100);
inline constexpr double silence_db = -70;  // and all that is quieter

// For each window, the RMS of the left and right channels in dB of full scale, to two decimals.
using Loudness = std::vector<std::array<double, 2>>;

// Of the first `length` of the run. Sounds that cannot be loaded are errors.
Result<Loudness> measure_loudness(const RunOptions& options, Time length,
                                  const std::function<void(std::span<float>)>& filter = {});

// One line of JSON for each window that differs from the one before it.
std::vector<std::string> format_loudness(const Loudness& loudness);
// Gives `windows` of them. Errors name no file.
Result<Loudness> parse_loudness(const std::vector<std::string>& lines, std::size_t windows);

}  // namespace flipbook::core
