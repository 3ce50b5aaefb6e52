#include "tools/locate.hpp"

#include <array>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/pack/manifest.hpp"
#include "player/engine/project_files.hpp"
#include "tools/common/project_root.hpp"

namespace flipbook::core {

namespace {

Error pack_is_no_target(const std::string& pack) {
  const auto scenes = list_stems(*files_at(pack), "scenes", ".json");
  return {ErrorCode::usage, pack, "",
          fmt::format("this is a pack; name what to play from it, as in: sceneplay {} --project {}",
                      scenes.empty() ? "intro" : scenes[0], pack)};
}

}  // namespace

bool is_pack_file(const fs::path& path) {
  std::error_code unknown;
  if (!fs::is_regular_file(path, unknown)) return false;
  std::array<std::uint8_t, 2> opening{};
  return to_lower(path.extension().string()) == pack_extension ||
         (DiskSource("").read(path.string(), 0, opening) && as_letters(opening) == "PK");
}

bool is_pack(const fs::path& root) {
  std::error_code unknown;
  return is_pack_file(root) || fs::is_regular_file(root / manifest_file, unknown);
}

Status refuse_pack(const fs::path& root, std::string_view command) {
  if (!is_pack(root)) return {};
  return Error{ErrorCode::usage, root.string(), "",
               fmt::format("this is a pack, which cannot be changed; run {} on the project that it "
                           "was made from, and pack again",
                           command)};
}

Result<Located> locate_target(const std::string& typed, const std::optional<fs::path>& project) {
  std::error_code unknown;
  if (project && is_pack_file(*project)) return Located{*project, fs::path(typed).generic_string()};
  if (project && !fs::is_directory(*project, unknown)) {
    return Error{ErrorCode::not_found, project->string(), "",
                 fs::exists(*project, unknown)            ? "this is neither a folder nor a pack"
                 : project->extension() == pack_extension ? "no such pack"
                                                          : "no such folder"};
  }
  const fs::path usual_root = project
                                  ? fs::weakly_canonical(fs::absolute(*project, unknown), unknown)
                                  : find_project_root();
  const bool looks_like_path =
      fs::path(typed).has_parent_path() || typed.ends_with(".json") || typed == ".";
  // A bare name is an id if the project has it, even where a folder here has that name too.
  const bool is_id =
      !looks_like_path && (fs::exists(usual_root / "scenes" / (typed + ".json"), unknown) ||
                           fs::exists(usual_root / "cutscenes" / (typed + ".json"), unknown) ||
                           fs::exists(usual_root / "clips" / typed, unknown));
  if (is_id || !fs::exists(typed, unknown)) {
    if (looks_like_path && !fs::exists(usual_root / typed, unknown))
      return Error{ErrorCode::not_found, typed, "", "no such file or folder"};
    return Located{usual_root, fs::path(typed).generic_string()};
  }
  if (is_pack(typed)) return pack_is_no_target(typed);
  if (!fs::is_directory(typed, unknown) &&
      to_lower(fs::path(typed).extension().string()) != ".json") {
    return Error{ErrorCode::invalid, typed, "",
                 "this is not a scene, a cutscene or a clip; bake a video with sceneimport first"};
  }

  fs::path path = fs::absolute(typed, unknown).lexically_normal();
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

bool is_project_folder(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path / project_file, unknown) || fs::is_directory(path / "scenes", unknown) ||
         fs::is_directory(path / "cutscenes", unknown);
}

}  // namespace flipbook::core
