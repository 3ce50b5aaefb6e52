// Paths inside a project: UTF-8, separated by '/', relative to its root.
#pragma once

#include <string>
#include <string_view>

#include "formats/base/error.hpp"

namespace flipbook::core {

// `path`, written in a file that is in `folder` ("" for the root), as a path from the root with no
// '\', "." or "..". A path that is absolute or leaves the root is an error with only a message.
Result<std::string> project_path(std::string_view folder, std::string_view path);

// Why `id` cannot name a clip or scene, as an error with only a message.
Status check_id(std::string_view id);

std::string_view file_name(std::string_view path);    // "a/b.png" -> "b.png"
std::string_view file_stem(std::string_view path);    // "a/b.png" -> "b"
std::string_view parent_path(std::string_view path);  // "a/b.png" -> "a"
std::string join_path(std::string_view folder, std::string_view name);

inline std::string clip_folder(std::string_view id) {
  return join_path("clips", id);
}
inline std::string scene_file(std::string_view id) {
  return join_path("scenes", id) + ".json";
}

}  // namespace flipbook::core
