#include "player/timeline/nested_scenes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/paths.hpp"

namespace flipbook::core {
namespace {

// Of a scene with all that it nests.
struct Bulk {
  std::size_t tracks = 0;
  int depth = 0;
};

class NestReader {
 public:
  NestReader(const FileSource& files, SceneAssets& assets, Diagnostics& diagnostics)
      : files_(files), assets_(assets), diagnostics_(diagnostics) {}

  std::vector<NestedScene> run(const Scene& scene, const std::string& file) && {
    if (!measure(scene, file, 0)) return {};
    return std::move(read_);
  }

 private:
  // `above` is how many groups and scenes hold it. Nothing is returned when all is refused.
  std::optional<Bulk> measure(const Scene& scene, const std::string& file, int above) {
    open_.push_back(file);
    Bulk bulk;
    for (const FoundTrack& found : all_tracks(scene)) {
      const Place place{file, found.place};
      const auto* nest = std::get_if<SceneTrack>(found.track);
      const bool holds = nest || std::holds_alternative<GroupTrack>(*found.track);
      const int depth = found.depth + (holds ? 1 : 0);
      std::optional<Bulk> inner = Bulk();
      if (nest && above + depth <= max_nesting)
        inner = enter(assets_.locale.file(scene_file(nest->scene)), place / "scene", above + depth);
      if (!inner) return std::nullopt;
      bulk = {bulk.tracks + 1 + inner->tracks, std::max(bulk.depth, depth + inner->depth)};
      if (above + bulk.depth > max_nesting) {
        return refuse(
            place.fault(fmt::format("from {}, groups and scenes nest past the limit of {} deep",
                                    file_stem(open_[0]), max_nesting),
                        ErrorCode::limit));
      }
      if (bulk.tracks > max_tracks) {
        return refuse(place.fault(
            "with the scenes that it nests, the scene is past the limit of 100,000 tracks",
            ErrorCode::limit));
      }
    }
    open_.pop_back();
    return bulk;
  }

  std::optional<Bulk> enter(const std::string& file, const Place& place, int above) {
    if (const auto again = std::ranges::find(open_, file); again != open_.end()) {
      std::string chain;
      for (auto link = again; link != open_.end(); ++link)
        chain.append(file_stem(*link)).append(" > ");
      return refuse(
          place.fault(fmt::format("scenes nest in a cycle: {}{}", chain, file_stem(file))));
    }
    if (const auto known = bulks_.find(file); known != bulks_.end()) return known->second;

    Diagnostics found;
    std::optional<Scene> scene = read_scene(files_, file, found);
    for (Error& error : found.errors) assets_.report(std::move(error), place);
    std::ranges::move(found.warnings, std::back_inserter(diagnostics_.warnings));
    const std::optional<Bulk> bulk = scene ? measure(*scene, file, above) : Bulk();
    if (!bulk) return std::nullopt;
    if (scene) read_.push_back({file, std::move(*scene)});
    return bulks_[file] = *bulk;
  }

  std::nullopt_t refuse(Error error) {
    diagnostics_.errors.push_back(std::move(error));
    return std::nullopt;
  }

  const FileSource& files_;
  SceneAssets& assets_;
  Diagnostics& diagnostics_;
  std::vector<std::string> open_;  // the files on the way down to the one in hand
  std::map<std::string, Bulk> bulks_;
  std::vector<NestedScene> read_;
};

}  // namespace

std::vector<NestedScene> read_nested_scenes(const Scene& scene, const std::string& file,
                                            const FileSource& files, SceneAssets& assets,
                                            Diagnostics& diagnostics) {
  return NestReader(files, assets, diagnostics).run(scene, file);
}

}  // namespace flipbook::core
