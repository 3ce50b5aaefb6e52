// A scene's file on disk: opening and saving it without ever losing what it held.
#pragma once

#include "formats/scene.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::editing {

enum class IfChanged { refuse, overwrite };

struct SaveReport {
  enum class Outcome { written, unchanged, conflict };
  enum class Loss { none, comments, other_version };

  Outcome outcome = Outcome::written;
  Loss loss = Loss::none;  // what the file no longer holds
  std::string backup;      // the project path that does
};

class SceneFile {
 public:
  SceneFile(fs::path root, std::string path) : root_(std::move(root)), path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  bool exists() const { return known_.has_value(); }  // as of the last load or save

  // An empty scene when there is no file yet; nothing when it has errors.
  std::optional<Scene> load(Diagnostics& diagnostics);
  Result<SaveReport> save(const Scene& scene, IfChanged if_changed = IfChanged::refuse);

  // Whether it holds something other than at the last load or save.
  bool changed_on_disk() const;

 private:
  Result<std::optional<std::string>> read() const;  // nothing when there is no file
  Result<std::string> back_up(const std::string& content) const;

  fs::path root_;
  std::string path_;
  std::optional<std::string> known_;
};

bool has_comments(std::string_view json_text);

}  // namespace flipbook::core::editing
