#include "system/wildcards.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/base/names.hpp"
#include "formats/base/portable_names.hpp"
#include "player/platform/disk.hpp"
#include "system/process.hpp"

namespace flipbook::core {
namespace {

std::size_t character_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
  return length;
}

bool has_wildcard(const fs::path& names) {
  return names.string().find_first_of("*?") != std::string::npos;
}

}  // namespace

bool matches_name(std::string_view pattern, std::string_view name) {
  // Only the latest star ever has to take more.
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = {pattern, name};
    } else if (pattern.starts_with('?') || pattern.starts_with(name[0])) {
      name.remove_prefix(pattern[0] == '?' ? character_length(name) : 1);
      pattern.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(character_length(after_star->second));
      pattern = after_star->first;
      name = after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  const fs::path whole = pattern;
  std::error_code ignored;
  if (!has_wildcard(whole.relative_path()))
    return whole.empty() || fs::exists(whole, ignored) ? std::vector{whole.string()}
                                                       : std::vector<std::string>();
  const std::string last = whole.filename().string(), wanted = fold_case(last);
  std::vector<std::string> paths;
  for (const fs::path folder : paths_matching(whole.parent_path().string())) {
    if (!has_wildcard(last)) {
      if (fs::is_directory(folder, ignored) && fs::exists(folder / last, ignored))
        paths.push_back((folder / last).string());
      continue;
    }
    for (const std::string& name : DiskSource(folder).list("")) {
      if (name.starts_with('.') == last.starts_with('.') && matches_name(wanted, fold_case(name)))
        paths.push_back((folder / name).string());
    }
  }
  std::ranges::sort(paths, natural_less);
  return paths;
}

void expand_wildcards(std::vector<std::string>& paths) {
  if (shell_expands_wildcards()) return;
  for (const std::string& typed : std::exchange(paths, {})) {
    std::vector<std::string> found;
    if (has_wildcard(typed)) found = paths_matching(typed);
    if (found.empty()) found = {typed};
    paths.insert(paths.end(), found.begin(), found.end());
  }
}

}  // namespace flipbook::core
