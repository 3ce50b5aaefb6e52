#include "player/engine/targets.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core {
namespace {

using Kind = Target::Kind;

struct TargetHome {
  Kind kind;
  std::string_view name;
  const char* folder;
  std::string_view extension;

  Target target(std::string_view id) const {
    return {kind, join_path(folder, id) + std::string(extension)};
  }
};

constexpr std::array<TargetHome, 3> target_homes{
    {{Kind::scene, "scene", "scenes", ".json"},
     {Kind::cutscene, "cutscene", "cutscenes", ".json"},
     {Kind::clip, "clip", "clips", ""}}};

// Every id in a project.
struct TargetIds {
  std::map<std::string, std::string_view> kinds;  // the first that has each
  NameIndex index;
};

TargetIds list_targets(const FileSource& files) {
  std::map<std::string, std::string_view> kinds;
  std::vector<std::string> ids;
  for (const TargetHome& home : target_homes) {
    for (std::string& id : list_stems(files, home.folder, home.extension))
      kinds.emplace(ids.emplace_back(std::move(id)), home.name);
  }
  return {std::move(kinds), NameIndex(ids)};
}

// By its folder; a file that lies elsewhere, by what it holds.
bool is_cutscene_file(const FileSource& files, const std::string& path) {
  const std::string_view folder = file_name(parent_path(path));
  if (folder == "cutscenes" || folder == "scenes") return folder == "cutscenes";
  const auto json = read_json(files, path);
  return json && json->find("steps") && !json->find("tracks");
}

Result<Target> target_at(const FileSource& files, std::string_view name) {
  const auto path = project_path("", name);
  if (!path) return usage_error(path.error().message);
  if (file_name(*path) == "clip.json") return Target{Kind::clip, std::string(parent_path(*path))};
  if (!to_lower(*path).ends_with(".json")) return Target{Kind::clip, *path};
  return Target{is_cutscene_file(files, *path) ? Kind::cutscene : Kind::scene, *path};
}

}  // namespace

bool file_exists(const FileSource& files, const std::string& path) {
  const auto size = files.size(path);
  return size || size.error().code != ErrorCode::not_found;
}

bool target_exists(const FileSource& files, const Target& target) {
  if (target.kind != Kind::clip) return file_exists(files, target.path);
  return *files.once(target.path, [&] { return !files.list(target.path).empty(); });
}

Target localised(Target target, const Locale& locale) {
  if (!target.is_text())
    target.path = target.kind == Kind::clip ? locale.clip(target.path) : locale.file(target.path);
  return target;
}

Result<Target> find_target(const FileSource& files, std::string_view name, const Locale& locale) {
  if (name.find_first_of("/\\") != std::string_view::npos || name.ends_with(".json"))
    return target_at(files, name);
  const std::string_view prefix = name.substr(0, name.find(':'));
  const auto* stated = prefix == name ? target_homes.end()
                                      : std::ranges::find(target_homes, prefix, &TargetHome::name);
  const std::string_view id = stated == target_homes.end() ? name : name.substr(prefix.size() + 1);
  if (const Status valid = check_id(id); !valid) return usage_error(valid.error().message);
  if (stated != target_homes.end()) return stated->target(id);
  for (const bool is_own : {true, false}) {
    for (const TargetHome& home : target_homes) {
      Target target = home.target(id);
      if (target_exists(files, is_own ? target : localised(target, locale))) return target;
    }
  }
  return target_homes[0].target(id);
}

Error target_not_found(const FileSource& files, const Target& target) {
  const auto ids = files.once("", [&] { return list_targets(files); });
  const std::string id = target.id();
  const auto other = ids->kinds.find(id);
  const auto* home = std::ranges::find(target_homes, target.kind, &TargetHome::kind);
  return {ErrorCode::not_found, target.path, "",
          fmt::format("there is no {} \"{}\"{}", home->name, id,
                      other != ids->kinds.end()
                          ? fmt::format("; did you mean {}:{}?", other->second, id)
                          : ids->index.did_you_mean(id))};
}

}  // namespace flipbook::core
