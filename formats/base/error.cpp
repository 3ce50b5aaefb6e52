#include "formats/base/error.hpp"

#include <algorithm>
#include <cerrno>

#include "formats/base/names.hpp"

namespace flipbook::core {

std::string describe(const Error& error) {
  std::string text;
  if (!error.file.empty()) text += error.file + ": ";
  if (!error.place.empty()) text += error.place + ": ";
  return text + error.message;
}

Error system_failure(const std::string& file, std::string_view doing, std::error_code cause) {
  return {ErrorCode::io, file, "",
          "cannot " + std::string(doing) + ": " + to_lower(cause.message())};
}

std::error_code last_system_error() {
  return {errno, std::generic_category()};
}

void Diagnostics::take(Diagnostics& other) {
  std::ranges::move(std::exchange(other.errors, {}), std::back_inserter(errors));
  std::ranges::move(std::exchange(other.warnings, {}), std::back_inserter(warnings));
}

bool Diagnostics::can_play() const {
  return std::ranges::all_of(errors, &Error::minor);
}

}  // namespace flipbook::core
