#include "tools/locate.hpp"

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/common/project_root.hpp"

namespace flipbook::core {

namespace fs = std::filesystem;

Result<Located> locate_target(const std::string& typed, const std::optional<fs::path>& project) {
  std::error_code unknown;
  if (project && !fs::is_directory(*project, unknown))
    return Error{ErrorCode::not_found, project->string(), "", "no such folder"};
  const fs::path usual_root =
      project ? fs::weakly_canonical(fs::absolute(*project)) : find_project_root();
  const bool looks_like_path =
      typed.find('/') != std::string::npos || typed.ends_with(".json") || typed == ".";
  // A bare name is an id if the project has it, even where a folder here has that name too.
  const bool is_id =
      !looks_like_path && (fs::exists(usual_root / "scenes" / (typed + ".json"), unknown) ||
                           fs::exists(usual_root / "cutscenes" / (typed + ".json"), unknown) ||
                           fs::exists(usual_root / "clips" / typed, unknown));
  if (is_id || !fs::exists(typed, unknown)) {
    if (looks_like_path && !fs::exists(usual_root / typed, unknown))
      return Error{ErrorCode::not_found, typed, "", "no such file or folder"};
    return Located{usual_root, typed};
  }
  if (!fs::is_directory(typed, unknown) &&
      to_lower(fs::path(typed).extension().string()) != ".json") {
    return Error{ErrorCode::invalid, typed, "",
                 "this is not a scene, a cutscene or a clip; bake a video with sceneimport first"};
  }

  fs::path path = fs::absolute(typed).lexically_normal();
  if (!path.has_filename() || path.filename() == "clip.json") path = path.parent_path();
  const fs::path root = project ? usual_root : find_project_root(path);
  fs::path inside = path.lexically_relative(root);
  if (inside.empty() || *inside.begin() == "..") inside = fs::relative(path, root, unknown);
  if (inside.empty() || *inside.begin() == "..") {
    return Error{ErrorCode::usage, typed, "",
                 fmt::format("it is outside the project at {}", root.string())};
  }
  return Located{root, "./" + inside.generic_string()};
}

}  // namespace flipbook::core
