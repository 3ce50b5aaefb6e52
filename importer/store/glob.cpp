#include "importer/store/glob.hpp"

#include <optional>
#include <utility>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core::importer {
namespace {

std::size_t character_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
  return length;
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

Result<Glob> Glob::parse(std::string_view text) {
  const auto clean = project_path("", text == "." || text == "./" ? "**" : text);
  if (!clean) return clean.error();
  Glob glob;
  const std::vector<std::string_view> parts = split_fields(*clean, '/');
  glob.parts_.assign(parts.begin(), parts.end());
  glob.add_next(0);
  return glob;
}

Glob Glob::after(std::string_view path) const {
  Glob rest = *this;
  for (const std::string_view name : split_fields(path, '/')) {
    for (const std::size_t part : std::exchange(rest.next_, {})) {
      if (part == parts_.size() || parts_[part] == "**") {
        rest.add_next(part);
      } else if (matches_name(parts_[part], name)) {
        rest.add_next(part + 1);
      }
    }
  }
  return rest;
}

bool Glob::matches() const {
  return !next_.empty() && next_.back() == parts_.size();
}

void Glob::add_next(std::size_t part) {
  if (next_.empty() || next_.back() < part) next_.push_back(part);
  if (part < parts_.size() && parts_[part] == "**") add_next(part + 1);  // it may be no folder
}

}  // namespace flipbook::core::importer
