// A scene's tracks as a tree of groups.
#include <fmt/core.h>

#include "formats/scene_codecs.hpp"

namespace flipbook::core {
namespace {

void add_tracks(const std::vector<Track>& tracks, const Origin& owner, const std::string& prefix,
                std::string_view list, int depth, std::vector<FoundTrack>& all) {
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    all.push_back({&tracks[i], prefix + entry_place(owner, list, i), depth});
    const auto* group = std::get_if<GroupTrack>(&tracks[i]);
    if (!group) continue;
    const std::string within = all.back().place + '.';
    add_tracks(group->tracks, group->origin, within, "tracks", depth + 1, all);
    add_tracks(group->mask, group->origin, within, "mask", depth + 1, all);
  }
}

}  // namespace

bool GroupTrack::operator==(const GroupTrack&) const = default;

const std::string& track_id(const Track& track) {
  return std::visit([](const auto& kind) -> const std::string& { return kind.id; }, track);
}

const Expression& track_condition(const Track& track) {
  return std::visit([](const auto& kind) -> const Expression& { return kind.when; }, track);
}

const VisualTrack* as_visual(const Track& track) {
  return std::visit(
      []<class Kind>(const Kind& kind) -> const VisualTrack* {
        if constexpr (std::is_base_of_v<VisualTrack, Kind>) return &kind;
        return nullptr;
      },
      track);
}

std::vector<FoundTrack> all_tracks(const Scene& scene) {
  std::vector<FoundTrack> all;
  add_tracks(scene.tracks, scene.origin, "", "tracks", 0, all);
  return all;
}

std::string entry_place(const Origin& owner, std::string_view list, std::size_t index) {
  const Json* written = owner.json ? owner.json->find(list) : nullptr;
  const bool stands_alone = index == 0 && written && !written->array();
  return stands_alone ? std::string(list) : fmt::format("{}[{}]", list, index);
}

void check_nesting(const Scene& scene, Reader& reader) {
  const std::vector<FoundTrack> all = all_tracks(scene);
  if (all.size() > max_tracks)
    reader.error("the scene is past the limit of 100,000 tracks", ErrorCode::limit);
  const auto too_deep = std::ranges::find_if(all, [](const FoundTrack& found) {
    return found.depth == max_nesting && std::holds_alternative<GroupTrack>(*found.track);
  });
  if (too_deep == all.end()) return;
  const Reader::Step step(reader, too_deep->place);
  reader.error(fmt::format("groups nest past the limit of {} deep", max_nesting), ErrorCode::limit);
}

}  // namespace flipbook::core
