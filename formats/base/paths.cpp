#include "formats/base/paths.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

bool has_drive(std::string_view path) {
  return path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
}

}  // namespace

Result<std::string> project_path(std::string_view folder, std::string_view path) {
  const auto refuse = [&](std::string_view why) {
    return Error{.message = fmt::format("the path \"{}\" {}", path, why)};
  };
  if (path.find('\0') != std::string_view::npos) return Error{.message = "a path cannot hold NUL"};
  constexpr std::string_view absolute = "is absolute; write it relative to the project";
  if (path.starts_with('/') || path.starts_with('\\') || has_drive(path)) return refuse(absolute);
  std::string result(folder);
  for (std::size_t start = 0; start < path.size();) {
    const std::size_t end = std::min(path.find_first_of("/\\", start), path.size());
    const std::string_view part = path.substr(start, end - start);
    start = end + 1;
    if (part == "..") {
      if (result.empty()) return refuse("leaves the project");
      result.resize(parent_path(result).size());
    } else if (!part.empty() && part != ".") {
      if (!result.empty()) result += '/';
      result += part;
    }
  }
  if (has_drive(result)) return refuse(absolute);  // as from "./C:/x"
  if (result == folder) return refuse("names no file");
  return result;
}

Status check_id(std::string_view id) {
  if (id.empty()) return Error{.message = "an id cannot be empty"};
  if (id.starts_with('.')) {
    return Error{.message = fmt::format("the id \"{}\" cannot start with a dot", id)};
  }
  if (id.find_first_of(std::string_view("/\\\0", 3)) != std::string_view::npos) {
    return Error{.message = fmt::format("the id \"{}\" must be one name, not a path", id)};
  }
  return {};
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view file_stem(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.substr(0, name.rfind('.'));
}

std::string_view parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string join_path(std::string_view folder, std::string_view name) {
  return folder.empty() ? std::string(name) : fmt::format("{}/{}", folder, name);
}

}  // namespace flipbook::core
