// Names inside a scene that refer to its markers and tracks.
#include <unordered_map>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core {
namespace {

using IndexByName = std::unordered_map<std::string_view, std::size_t>;
using TimeVisitor = std::function<void(TimePoint&)>;

// A `reader` is kept at the place of the time that is visited.
void visit_times(codec::Value value, Reader* reader, const TimeVisitor& visit) {
  using enum codec::Kind;
  const codec::Kind kind = value.shape.kind;
  const auto enter = [&](const auto& place, codec::Value part) {
    std::optional<Reader::Step> step;
    if (reader) step.emplace(*reader, place);
    visit_times(part, reader, visit);
  };
  if (kind == time_point) visit(codec::as<TimePoint>(value.address));
  if (kind == reference) visit_times({value.shape.target(), value.address}, reader, visit);
  if (kind == either || kind == tagged || (kind == optional && value.state() > 0))
    visit_times(value.part(), reader, visit);
  for (std::size_t i = 0; kind == list && i < value.state(); ++i) {
    const bool stands_alone = value.shape.takes_one && value.state() == 1;
    stands_alone ? visit_times(value.part(), reader, visit) : enter(i, value.part(i));
  }
  for (std::size_t i = 0; kind == named && i < value.state(); ++i)
    enter(value.shape.key(value.address, i), value.part(i));
  for (const bool own : {true, false}) {
    for (const codec::FieldInfo& field : value.shape.fields) {
      const codec::Kind inner = field.shape->inner().kind;
      if (own ? inner == time_point : inner >= optional) enter(field.name, value.field(field));
    }
  }
}

IndexByName index_markers(const Scene& scene) {
  IndexByName index;
  for (std::size_t i = 0; i < scene.markers.size(); ++i) index.emplace(scene.markers[i].first, i);
  return index;
}

// Which marker each marker is measured from, if any.
std::vector<std::optional<std::size_t>> marker_bases(const Scene& scene) {
  std::unordered_map<std::string_view, const TimePoint*> sprite_starts;
  for (const FoundTrack& found : all_tracks(scene)) {
    if (const auto* sprite = std::get_if<SpriteTrack>(found.track)) {
      sprite_starts.emplace(sprite->id, &sprite->in);
    }
  }
  const IndexByName markers = index_markers(scene);
  std::vector<std::optional<std::size_t>> bases(scene.markers.size());
  for (std::size_t i = 0; i < bases.size(); ++i) {
    const Marker& marker = scene.markers[i].second;
    const auto* source = std::get_if<SourceMarker>(&marker);
    const TimePoint* from = source ? sprite_starts[source->track] : &std::get<TimePoint>(marker);
    const auto base = from ? markers.find(from->marker) : markers.end();
    if (base != markers.end()) bases[i] = base->second;
  }
  return bases;
}

void check_marker_uses(const Scene& scene, Reader& reader) {
  const IndexByName markers = index_markers(scene);
  std::vector<std::string> names{"end"};
  for (const auto& [name, marker] : scene.markers) names.push_back(name);
  visit_times(
      {codec::scene_shape(), const_cast<Scene*>(&scene)}, &reader, [&](const TimePoint& time) {
        if (time.marker.empty() || time.marker == "end" || markers.contains(time.marker)) return;
        const bool numeric = time.marker[0] >= '0' && time.marker[0] <= '9';
        reader.error(fmt::format("unknown marker \"{}\"{}", time.marker,
                                 numeric ? "; write a plain time as milliseconds without quotes"
                                         : reader.suggest(time.marker, names)));
      });
}

void check_marker_definitions(const Scene& scene, Reader& reader) {
  std::vector<bool> ordered(scene.markers.size());
  for (const std::size_t i : marker_order(scene)) ordered[i] = true;
  const auto bases = marker_bases(scene);
  for (std::size_t i = 0; i < scene.markers.size(); ++i) {
    const std::string& name = scene.markers[i].first;
    const Reader::Step step(reader, "markers." + name);
    if (name == "end") {
      reader.error("\"end\" always means the scene's duration; choose another name");
    } else if (!is_word(name)) {
      reader.error("a marker's name may hold only letters, digits and _");
    } else if (!ordered[i]) {
      reader.error(fmt::format(R"("{}" is measured from "{}", which leads into a cycle of markers)",
                               name, scene.markers[*bases[i]].first));
    }
  }
}

void check_track_uses(const Scene& scene, Reader& reader) {
  std::unordered_map<std::string_view, int> counts;
  std::vector<std::string> names;
  const std::vector<FoundTrack> tracks = all_tracks(scene);
  for (const FoundTrack& found : tracks) {
    const auto* sprite = std::get_if<SpriteTrack>(found.track);
    if (!sprite || !sprite->image.empty() || sprite->id.empty()) continue;
    if (++counts[sprite->id] == 1) names.push_back(sprite->id);
  }
  const auto check = [&](const std::string& id, const std::string& place) {
    const Reader::Step step(reader, place);
    if (counts[id] > 1) reader.error(fmt::format("more than one track has the id \"{}\"", id));
    if (counts[id] > 0) return;
    reader.error(
        fmt::format("no track with a clip has the id \"{}\"{}", id, reader.suggest(id, names)));
  };
  for (const auto& [name, marker] : scene.markers) {
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (source) check(source->track, fmt::format("markers.{}.track", name));
  }
  for (const FoundTrack& found : tracks) {
    const auto* text = std::get_if<TextTrack>(found.track);
    if (text && !text->captions.empty()) check(text->captions, found.place + ".captions");
  }
}

}  // namespace

void for_each_time(Scene& scene, const TimeVisitor& visit) {
  visit_times({codec::scene_shape(), &scene}, nullptr, visit);
}

void for_each_time(Track& track, const TimeVisitor& visit) {
  visit_times({codec::track_shape(), &track}, nullptr, visit);
}

std::vector<std::size_t> marker_order(const Scene& scene) {
  const auto bases = marker_bases(scene);
  std::vector<std::vector<std::size_t>> dependents(bases.size());
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < bases.size(); ++i)
    (bases[i] ? dependents[*bases[i]] : order).push_back(i);
  for (std::size_t next = 0; next < order.size(); ++next) {
    const auto& ready = dependents[order[next]];
    order.insert(order.end(), ready.begin(), ready.end());
  }
  return order;
}

void check_references(const Scene& scene, Reader& reader) {
  check_marker_definitions(scene, reader);
  check_marker_uses(scene, reader);
  check_track_uses(scene, reader);
}

}  // namespace flipbook::core
