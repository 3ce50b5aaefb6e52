#include "tools/common/project_root.hpp"

#include "formats/locale.hpp"
#include "formats/project.hpp"

namespace flipbook::core {

fs::path find_project_root(const fs::path& named) {
  std::error_code ignored;
  fs::path start = fs::absolute(named.empty() ? "." : named, ignored).lexically_normal();
  if (!start.has_filename()) start = start.parent_path();
  if (!named.empty()) start = start.parent_path();

  for (fs::path folder = start;; folder = folder.parent_path()) {
    if (fs::is_regular_file(folder / project_file, ignored)) return folder;
    if (!folder.has_relative_path()) break;
  }
  // No deeper than clips/<id>/, so that a project kept somewhere under ~/clips/ is its own root.
  const auto root_of = [](const fs::path& own_folder) {
    const fs::path above = own_folder.parent_path();
    const bool is_language = above.parent_path().filename() == locales_folder;
    return is_language ? above.parent_path().parent_path() : above;
  };
  const fs::path name = start.filename();
  if (name == "scenes" || name == "cutscenes" || name == "clips") return root_of(start);
  const bool is_project =
      fs::is_directory(start / "clips", ignored) || fs::is_directory(start / "scenes", ignored);
  if (start.parent_path().filename() == "clips" && !is_project) {
    return root_of(start.parent_path());
  }
  return start;
}

}  // namespace flipbook::core
