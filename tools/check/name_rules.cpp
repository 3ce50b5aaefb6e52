// Names that work here, but not on every system.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/portable_names.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

using Twins = std::set<std::string>;  // names in one folder that differ only in letter case

auto twins_in(const FileSource& files, const std::string& folder) {
  return files.once(folder, [&] {
    std::map<std::string, Twins> by_folded_name;
    for (const std::string& name : files.list(folder)) by_folded_name[fold_case(name)].insert(name);
    return by_folded_name;
  });
}

void check_twins(Inspection& inspection, const std::string& folder, const Twins& twins) {
  for (const std::string& name : twins) {
    const auto warn = [&](std::string_view why) {
      inspection.warning({ErrorCode::invalid, join_path(folder, name), "",
                          fmt::format("Windows cannot hold this name: {}; rename it", why)});
    };
    if (const auto objection = windows_objection(name)) warn(*objection);
    if (name != *twins.begin())
      warn(fmt::format(R"(it differs only in letter case from "{}")", *twins.begin()));
  }
}

// A link may lead anywhere, so only the project's own folders are followed through one.
bool is_searched(const Inspection& inspection, const std::string& path) {
  constexpr std::string_view own[] = {"clips", "scenes", "cutscenes", "strings",
                                      "fx",    "tests",  "locales"};
  if (file_name(path).starts_with('.') || inspection.files.size(path)) return false;
  return std::ranges::count(own, path) > 0 || !inspection.options.is_link(path);
}

}  // namespace

// From listings, because asking for the file itself succeeds where the system ignores case.
std::optional<std::string> check_spelling(Inspection& inspection, const std::string& path) {
  std::string spelt;
  for (const std::string_view name : split_fields(path, '/')) {
    const auto listing = twins_in(inspection.files, spelt);
    const auto found = listing->find(fold_case(name));
    if (found == listing->end()) return std::nullopt;
    const Twins& twins = found->second;
    check_twins(inspection, spelt, twins);
    spelt = join_path(spelt, twins.contains(std::string(name)) ? name : *twins.begin());
  }
  return spelt;
}

void check_names_under(Inspection& inspection, const std::string& folder) {
  const auto listing = twins_in(inspection.files, folder);
  for (const auto& [folded, twins] : *listing) {
    check_twins(inspection, folder, twins);
    for (const std::string& name : twins) {
      const std::string path = join_path(folder, name);
      if (is_searched(inspection, path)) check_names_under(inspection, path);
    }
  }
}

}  // namespace flipbook::core
