#include "tools/editor/operations/scene_file.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::editing {

// Outside a string, JSON has no other use for a slash.
bool has_comments(std::string_view json_text) {
  bool in_string = false;
  for (std::size_t i = 0; i < json_text.size(); ++i) {
    if (json_text[i] == '/' && !in_string) return true;
    if (json_text[i] == '"') in_string = !in_string;
    if (json_text[i] == '\\') ++i;
  }
  return false;
}

Result<std::optional<std::string>> SceneFile::read() const {
  Bytes bytes;
  const Status status = read_file(DiskSource(root_), path_, max_json_bytes, bytes);
  if (status) return std::optional(std::string(bytes.begin(), bytes.end()));
  if (status.error().code == ErrorCode::not_found) return std::optional<std::string>();
  return status.error();
}

std::optional<Scene> SceneFile::load(Diagnostics& diagnostics) {
  auto text = read();
  auto json = text ? parse_json(text->value_or("{}"), path_) : text.error();
  if (!json) {
    diagnostics.errors.push_back(json.error());
    return std::nullopt;
  }
  auto scene = read_scene(std::move(*json), path_, diagnostics);
  if (scene) known_ = std::move(*text);
  return scene;
}

bool SceneFile::changed_on_disk() const {
  const auto now = read();
  return now && *now && *now != known_;
}

Result<std::string> SceneFile::back_up(const std::string& content) const {
  std::string name = path_ + ".bak";
  std::error_code unknown;
  for (int copy = 2; fs::exists(root_ / name, unknown); ++copy)
    name = fmt::format("{}.{}.bak", path_, copy);
  if (const Status saved = save_file(root_ / name, content); !saved) return saved.error();
  return name;
}

Result<SaveReport> SceneFile::save(const Scene& scene, IfChanged if_changed) {
  using enum SaveReport::Outcome;
  const auto present = read();
  if (!present) return present.error();
  const Json json = write_scene(scene);
  SaveReport report;
  if (const std::optional<std::string>& old = *present) {
    if (const auto parsed = parse_json(*old, path_); parsed && *parsed == json) {
      known_ = old;
      return SaveReport{unchanged};
    }
    if (old != known_ && if_changed == IfChanged::refuse) return SaveReport{conflict};
    if (has_comments(*old)) report.loss = SaveReport::Loss::comments;
    if (old != known_) report.loss = SaveReport::Loss::other_version;
  }
  std::string text = format_json(json);
  if (text.size() > max_json_bytes)
    return Error{ErrorCode::limit, path_, "", "the scene is past the limit of 16 MiB a file"};
  if (report.loss != SaveReport::Loss::none) {
    if (const Status kept = assign(report.backup, back_up(**present)); !kept) return kept.error();
  }
  if (const Status saved = save_file(root_ / path_, text); !saved) return saved.error();
  known_ = std::move(text);
  return report;
}

}  // namespace flipbook::core::editing
