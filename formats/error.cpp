#include "formats/error.hpp"

namespace flipbook::core {

std::string describe(const Error& error) {
  std::string text;
  if (!error.file.empty()) text += error.file + ": ";
  if (!error.place.empty()) text += error.place + ": ";
  return text + error.message;
}

}  // namespace flipbook::core
