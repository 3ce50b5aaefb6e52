// Waiting for another program to let go of a file, which only Windows needs.
#pragma once

#include <chrono>
#include <system_error>
#include <thread>

namespace flipbook::core {

inline bool is_busy(std::error_code failure) {
  return failure == std::errc::device_or_resource_busy;
}

// It asks often, since a previewer that streams a clip leaves only short gaps.
template <class Attempt, class MayPass>
std::error_code patiently(const Attempt& attempt, const MayPass& is_passing) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 2s;
  std::error_code failure = attempt();
  while (is_passing(failure) && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(2ms);
    failure = attempt();
  }
  return failure;
}

}  // namespace flipbook::core
