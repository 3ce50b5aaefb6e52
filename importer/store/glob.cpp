#include "importer/store/glob.hpp"

#include <utility>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "system/wildcards.hpp"

namespace flipbook::core::importer {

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
