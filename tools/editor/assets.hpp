// From the scene being edited to all that it takes to show it.
#pragma once

#include <filesystem>

#include "player/audio/sound.hpp"
#include "player/text/fonts.hpp"
#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editor {

// One version of the scene. It never changes.
struct Resolved {
  std::shared_ptr<const Scene> scene;
  Timeline timeline;
  editing::Timing timing;
  std::shared_ptr<const FontSet> fonts;
  std::map<std::string, std::shared_ptr<const Sound>> sounds;  // by path

  // Null for a track that does not paint, or whose asset is missing.
  const TimelineLayer* layer(std::size_t track) const;
  template <class Content>
  const Content* layer_as(std::size_t track) const {
    const TimelineLayer* found = layer(track);
    return found ? std::get_if<Content>(&found->content) : nullptr;
  }
};

const Motion* motion_of(const TimelineLayer& layer);  // null for an FX track's

// Keeps sounds and fonts from one edit to the next, and notices when a file behind them changes.
class Assets {
 public:
  Assets(std::filesystem::path root, std::shared_ptr<const FileSource> files)
      : root_(std::move(root)), files_(std::move(files)) {}

  // What is missing or damaged is left out; it is for `check` to say so.
  std::shared_ptr<const Resolved> resolve(std::shared_ptr<const Scene> scene,
                                          const std::string& file, const Project& project,
                                          const std::string& language);

  bool changed_on_disk() const;  // any file that a scene has used
  void forget();

 private:
  std::filesystem::file_time_type stamp_of(const std::string& path) const;
  void watch(const std::string& path);
  void watch_files_of(const Resolved& resolved);

  std::filesystem::path root_;
  std::shared_ptr<const FileSource> files_;
  std::map<std::string, Result<std::shared_ptr<const Sound>>> sounds_;
  std::vector<std::string> font_paths_;
  std::shared_ptr<const FontSet> fonts_;
  std::map<std::string, std::filesystem::file_time_type> stamps_;
};

}  // namespace flipbook::core::editor
