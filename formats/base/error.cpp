#include "formats/error.hpp"

#include <algorithm>

namespace flipbook::core {

std::string describe(const Error& error) {
  std::string text;
  if (!error.file.empty()) text += error.file + ": ";
  if (!error.place.empty()) text += error.place + ": ";
  return text + error.message;
}

bool Diagnostics::can_play() const {
  return std::ranges::all_of(errors, &Error::minor);
}

}  // namespace flipbook::core
