// How a snapshot knows the file of a scene or a cutscene again, in a project and in its pack.
#pragma once

#include <charconv>

#include "player/cutscene/likeness.hpp"

namespace flipbook::core {

// A pack drops the author's own fields from a file. In their place, this one holds the bits of the
// fingerprint that they changed, in hexadecimal.
inline constexpr const char* dropped_fields_mark = "x-dropped";

// The same however the file is spaced.
inline std::uint64_t fingerprint_of_file(const Json& json) {
  const std::string* mark = json[dropped_fields_mark].string();
  if (mark == nullptr) return fingerprint_of(format_json_line(json));
  std::uint64_t changed = 0;
  std::from_chars(mark->data(), mark->data() + mark->size(), changed, 16);
  Json rest = json;
  rest.erase(dropped_fields_mark);
  return fingerprint_of(format_json_line(rest)) ^ changed;
}

}  // namespace flipbook::core
