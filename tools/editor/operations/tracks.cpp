#include "tools/editor/operations/tracks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>

namespace flipbook::core::editing {
namespace {

// Infinite for an FX track with no `z`, and for what does not paint, minus that.
double depth_of(const Track& track) {
  std::optional<double> z = -HUGE_VAL;
  if_windowed(track, [&](const auto& kind) { z = kind.z; });
  return z.value_or(HUGE_VAL);
}

void set_depth(Track& track, double z) {
  if_windowed(track, [&](auto& kind) { kind.z = z; });
}

void set_id(Track& track, std::string id) {
  std::visit([&](auto& kind) { kind.id = std::move(id); }, track);
}

// The id by which markers and captions may know this track.
const std::string* clip_track_id(const Track& track) {
  const auto* sprite = std::get_if<SpriteTrack>(&track);
  return sprite && !sprite->clip.empty() && !sprite->id.empty() ? &sprite->id : nullptr;
}

void renumber(Scene& scene, std::span<const std::size_t> top_first) {
  // FX tracks that stay above everything, in the file's order, need no number.
  std::size_t kept = 0;
  while (kept < top_first.size() && depth_of(scene.tracks[top_first[kept]]) == HUGE_VAL &&
         (kept == 0 || top_first[kept] < top_first[kept - 1])) {
    ++kept;
  }
  for (std::size_t row = kept; row < top_first.size(); ++row)
    set_depth(scene.tracks[top_first[row]], static_cast<double>(top_first.size() - 1 - row));
}

using Ids = std::set<std::string, std::less<>>;

Ids ids_in(const Scene& scene) {
  Ids ids;
  for (const Track& top : scene.tracks)
    for_each_within(top, [&](const Track& track) { ids.insert(track_id(track)); });
  return ids;
}

std::string unused_id(const Ids& taken, std::string_view wanted) {
  const std::size_t digits = wanted.find_last_not_of("0123456789");
  const bool numbered = digits < wanted.size() - 1 && wanted[digits] == '_';
  std::string id(wanted);
  for (int copy = 2; taken.contains(id); ++copy)
    id = fmt::format("{}_{}", numbered ? wanted.substr(0, digits) : wanted, copy);
  return id;
}

void redirect_captions(Track& within, const std::map<std::string, std::string>& renamed) {
  for_each_within(within, [&](Track& track) {
    auto* text = std::get_if<TextTrack>(&track);
    if (text && renamed.contains(text->captions)) text->captions = renamed.at(text->captions);
  });
}

// For a track that is about to join the scene.
void give_own_ids(Track& newcomer, const Scene& scene) {
  const Ids in_scene = ids_in(scene);
  Ids taken = in_scene;
  for_each_within(newcomer, [&](const Track& track) { taken.insert(track_id(track)); });
  std::map<std::string, std::string> renamed;  // the clips' tracks
  for_each_within(newcomer, [&](Track& track) {
    if (track_id(track).empty() || !in_scene.contains(track_id(track))) return;
    const std::string& id = *taken.insert(unused_id(taken, track_id(track))).first;
    if (const std::string* old = clip_track_id(track)) renamed[*old] = id;
    set_id(track, id);
  });
  redirect_captions(newcomer, renamed);
}

void remove_captions(std::vector<Track>& tracks, const Ids& gone) {
  std::erase_if(tracks, [&](const Track& track) {
    const auto* text = std::get_if<TextTrack>(&track);
    return text && gone.contains(text->captions);
  });
  for (Track& track : tracks) {
    auto* group = std::get_if<GroupTrack>(&track);
    if (!group) continue;
    remove_captions(group->tracks, gone);
    remove_captions(group->mask, gone);
  }
}

}  // namespace

std::string unused_track_id(const Scene& scene, std::string_view wanted) {
  return unused_id(ids_in(scene), wanted);
}

std::size_t add_track(Scene& scene, Track track) {
  give_own_ids(track, scene);
  for (const Track& other : scene.tracks) {
    const double z = depth_of(other);
    if (z != HUGE_VAL && z > depth_of(track)) set_depth(track, z);
  }
  scene.tracks.push_back(std::move(track));
  return scene.tracks.size() - 1;
}

std::size_t insert_track_after(Scene& scene, std::size_t index, Track track) {
  give_own_ids(track, scene);
  scene.tracks.insert(scene.tracks.begin() + index + 1, std::move(track));
  return index + 1;
}

std::size_t duplicate_track(Scene& scene, std::size_t index) {
  return insert_track_after(scene, index, scene.tracks[index]);
}

void remove_tracks(Scene& scene, const TrackSet& tracks, const Timing& timing) {
  Ids gone;
  for (const std::size_t index : tracks) {
    for_each_within(scene.tracks[index], [&](const Track& track) {
      if (const std::string* id = clip_track_id(track)) gone.insert(*id);
    });
  }
  for (auto& [name, marker] : scene.markers) {
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (source && gone.contains(source->track)) marker = timing.retimed({}, timing({name}));
  }
  std::vector<Track> kept;
  for (std::size_t i = 0; i < scene.tracks.size(); ++i) {
    if (!tracks.contains(i)) kept.push_back(std::move(scene.tracks[i]));
  }
  remove_captions(kept, gone);
  scene.tracks = std::move(kept);
}

std::vector<std::string> clip_track_ids(const Scene& scene) {
  std::vector<std::string> ids;
  for (const Track& top : scene.tracks) {
    for_each_within(top, [&](const Track& track) {
      if (const std::string* id = clip_track_id(track)) ids.push_back(*id);
    });
  }
  return ids;
}

void rename_track(Scene& scene, std::size_t index, const std::string& id) {
  if (const std::string* old = clip_track_id(scene.tracks[index])) {
    for (auto& [name, marker] : scene.markers) {
      auto* source = std::get_if<SourceMarker>(&marker);
      if (source && source->track == *old) source->track = id;
    }
    const std::map<std::string, std::string> renamed{{*old, id}};
    for (Track& track : scene.tracks) redirect_captions(track, renamed);
  }
  set_id(scene.tracks[index], id);
}

bool paints(const Track& track) {
  return depth_of(track) != -HUGE_VAL;
}

std::vector<std::size_t> row_order(const Scene& scene) {
  std::vector<std::size_t> rows(scene.tracks.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, [&](std::size_t a, std::size_t b) {
    const double depth_a = depth_of(scene.tracks[a]), depth_b = depth_of(scene.tracks[b]);
    if (depth_a != depth_b) return depth_a > depth_b;
    return depth_a == -HUGE_VAL ? a < b : a > b;
  });
  return rows;
}

std::size_t move_to_row(Scene& scene, std::size_t index, std::size_t row) {
  std::vector<std::size_t> rows = row_order(scene);
  const auto painters = static_cast<std::size_t>(std::ranges::count_if(scene.tracks, paints));
  const bool is_painter = paints(scene.tracks[index]);
  row = is_painter ? std::min(row, painters - 1) : std::clamp(row, painters, rows.size() - 1);
  const std::size_t displaced = rows[row];
  if (displaced == index) return index;
  if (is_painter) {
    std::erase(rows, index);
    rows.insert(rows.begin() + row, index);
    renumber(scene, std::span(rows).first(painters));
    return index;
  }
  Track moved = std::move(scene.tracks[index]);
  scene.tracks.erase(scene.tracks.begin() + index);
  scene.tracks.insert(scene.tracks.begin() + displaced, std::move(moved));
  return displaced;
}

}  // namespace flipbook::core::editing
