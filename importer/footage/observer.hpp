#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "formats/base/error.hpp"

namespace flipbook::core::importer {

// How a long job talks to whoever started it. Any thread of the job may call these: `cancelled` at
// any moment, the others one call at a time.
struct Observer {
  std::function<void(std::string_view label, std::int64_t done, std::int64_t total)> progress =
      [](std::string_view, std::int64_t, std::int64_t) {};
  std::function<void(const Error&)> warn = [](const Error&) {};
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<bool()> cancelled = [] { return false; };
};

inline Error cancellation() {
  return {.code = ErrorCode::cancelled, .message = "cancelled"};
}

// `error`, blamed on `file` unless it names one already.
inline Error in_file(const std::string& file, Error error) {
  if (error.file.empty() && error.code != ErrorCode::cancelled) error.file = file;
  return error;
}

}  // namespace flipbook::core::importer
