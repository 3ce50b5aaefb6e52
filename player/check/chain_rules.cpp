// Scenes that queue one another in a ring. A skip fires the same tokens, so it is no way out.
#include <algorithm>

#include <fmt/core.h>

#include "formats/paths.hpp"
#include "player/check/rules.hpp"

namespace flipbook::core {
namespace {

// One scene on the way through a chain, and how many of its links have been followed.
struct ChainStep {
  std::string file;
  const Links* links = nullptr;
  std::size_t followed = 0;
};

// A scene that was not asked about is read only for its links.
const Links& links_of(Inspection& inspection, const std::string& file) {
  Diagnostics ignored;
  const auto scene =
      inspection.links.contains(file) ? std::nullopt : read_scene(inspection.files, file, ignored);
  if (scene) {
    SceneAssets assets(inspection.files, inspection.resolve_context().sound_length, ignored);
    note_links(inspection, *scene, file, SceneTimes(*scene, file, assets, ignored));
  }
  return inspection.links[file];
}

void report_ring(Inspection& inspection, std::span<const ChainStep> ring) {
  constexpr std::size_t most_named = 8;
  std::string names;
  for (const ChainStep& step : ring.first(std::min(ring.size(), most_named)))
    names += fmt::format("{} -> ", file_stem(step.file));
  names += fmt::format("{}{}", ring.size() > most_named ? "... -> " : "", file_stem(ring[0].file));
  const ChainStep& last = ring.back();
  const Place place{last.file, last.links->next[last.followed - 1].second};
  if (std::ranges::any_of(ring, [](const ChainStep& step) { return step.links->takes_time; })) {
    inspection.warning(
        place.fault(fmt::format("the chain {} never ends, even when skipped", names)));
  } else {
    inspection.error(place.fault(fmt::format("the chain {} never ends, and takes no time", names)));
  }
}

}  // namespace

void note_links(Inspection& inspection, const Scene& scene, const std::string& file,
                const SceneTimes& times) {
  Links links{.takes_time = times.duration() > Time::zero() || scene.end_mode == EndMode::hold};
  for (const PlacedToken& token : tokens_of(scene, file)) {
    if (token.time && times(*token.time) > times.duration()) continue;
    const auto command = make_command(token.text, inspection.project);
    const auto* next = command ? std::get_if<PlayScene>(&command->action) : nullptr;
    // A rewind fires no token, so it leads nowhere.
    if (next && !next->rewind_speed)
      links.next.emplace_back(scene_file(next->id), token.place.path);
  }
  inspection.links[file] = std::move(links);
}

void check_chains(Inspection& inspection) {
  std::vector<std::string> starts;
  starts.reserve(inspection.links.size());
  for (const auto& entry : inspection.links) starts.push_back(entry.first);
  std::map<std::string, std::size_t> entered_at;  // the depth in `path`
  std::vector<ChainStep> path;
  const auto enter = [&](const std::string& file) {
    const auto [entry, is_new] = entered_at.try_emplace(file, path.size());
    if (is_new) return path.push_back({file, &links_of(inspection, file)});
    if (entry->second < path.size() && path[entry->second].file == file)
      report_ring(inspection, std::span(path).subspan(entry->second));
  };
  for (const std::string& start : starts) {
    for (enter(start); !path.empty();) {
      ChainStep& step = path.back();
      if (step.followed < step.links->next.size()) {
        enter(step.links->next[step.followed++].first);
      } else {
        path.pop_back();
      }
    }
  }
}

}  // namespace flipbook::core
