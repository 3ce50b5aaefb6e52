#include "importer/scenes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/scene.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "importer/store/uses.hpp"
#include "player/platform/disk.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

constexpr Time unnoticeable = std::chrono::milliseconds(1);
constexpr std::size_t most_listed = 8;
constexpr std::string_view holders_of_times[] = {"tracks", "mask",  "markers", "keyframes",
                                                 "cues",   "lines", "fx",      "camera"};

// A time written as a number, which stays put when the picture under it moves.
struct PlainTime {
  std::string place;
  Time time{};
};

void collect_plain_times(const Json& json, const std::string& place,
                         std::vector<PlainTime>& found) {
  for (int i = 0; const Json& item : json.items())
    collect_plain_times(item, fmt::format("{}[{}]", place, i++), found);
  for (const auto& [key, value] : json.fields()) {
    const std::string inner = place.empty() ? key : fmt::format("{}.{}", place, key);
    const bool is_point = key == "t" || key == "in" || key == "out" || key == "at" ||
                          key == "loopFrom" || key == "loopTo" || place == "markers";
    if (value.number() != nullptr && is_point) {
      found.push_back({inner, from_ms(*value.number())});
    } else if (std::ranges::count(holders_of_times, key) > 0) {
      collect_plain_times(value, inner, found);
    }
  }
}

class SceneReview {
 public:
  SceneReview(const std::string& id, const Clip& before, const Clip& after,
              const Observer& observer)
      : id_(id),
        observer_(observer),
        from_(after.source->from),
        shift_(after.source->from - before.source->from),
        old_length_(frame_starts(before).back()),
        length_(frame_starts(after).back()),
        new_footage_(after.source->hash != before.source->hash),
        // Another rate rounds the same span to another length.
        resized_(std::chrono::abs(length_ - old_length_) >
                 std::max(before.fps.start_of(1), after.fps.start_of(1))) {}

  void review(const std::string& file, const Scene& scene) const {
    std::vector<const SpriteTrack*> tracks;
    for (const FoundTrack& found : all_tracks(scene)) {
      const auto* sprite = std::get_if<SpriteTrack>(found.track);
      if (sprite != nullptr && sprite->clip == id_) tracks.push_back(sprite);
    }
    if (tracks.empty()) return;
    review_markers(file, scene, tracks);

    std::vector<PlainTime> times;
    collect_plain_times(*scene.origin.json, "", times);
    std::vector<std::string> adrift;
    for (const PlainTime& plain : times) {
      if (std::ranges::any_of(tracks, [&](const auto* t) { return is_adrift(plain.time, *t); })) {
        adrift.push_back(fmt::format("{} ({})", plain.place, format_ms(plain.time)));
      }
    }
    const auto ended_with = [&](const SpriteTrack* track) {
      return std::chrono::abs(*scene.duration - end_of(*track, old_length_)) < 100 * unnoticeable;
    };
    if (resized_ && scene.duration && std::ranges::any_of(tracks, ended_with)) {
      adrift.push_back(fmt::format("duration ({})", format_ms(*scene.duration)));
    }
    if (shifted() &&
        std::ranges::any_of(tracks, [](const auto* t) { return t->offset > Time(0); })) {
      adrift.emplace_back("the track's offset");
    }
    if (adrift.empty()) return;
    observer_.warn({.file = file,
                    .message = fmt::format(
                        "{}, so these plain times {} line up: {}; a source "
                        "marker would follow its picture",
                        change(), shifted() || !new_footage_ ? "no longer" : "may no longer",
                        abridged(adrift, most_listed))});
  }

 private:
  bool shifted() const { return std::chrono::abs(shift_) >= unnoticeable; }

  // In the scene's time, taking a track that starts on a marker to start at its offset from it.
  static Time end_of(const SpriteTrack& track, Time clip_length) {
    const double speed = std::max(std::abs(track.speed), 0.001);
    return track.in.offset + from_ms(to_ms(clip_length - track.offset) / speed);
  }

  bool is_adrift(Time time, const SpriteTrack& track) const {
    const bool loops = track.loop != Loop::none;
    const bool placed = track.in.marker.empty();
    if (time <= track.in.offset) return false;
    if (placed && !loops && time > end_of(track, old_length_) + unnoticeable) return false;
    if (shifted() || new_footage_) return true;
    return resized_ && time >= end_of(track, std::min(length_, old_length_)) - unnoticeable;
  }

  std::string change() const {
    if (shifted()) {
      return fmt::format("\"{}\" now starts {} {} in its footage", id_,
                         format_seconds(std::chrono::abs(shift_)),
                         shift_ > Time(0) ? "later" : "earlier");
    }
    if (new_footage_) return fmt::format("the footage of \"{}\" has changed", id_);
    return fmt::format("\"{}\" is now {} long, not {}", id_, format_seconds(length_),
                       format_seconds(old_length_));
  }

  void review_markers(const std::string& file, const Scene& scene,
                      const std::vector<const SpriteTrack*>& tracks) const {
    std::vector<std::string> names;
    for (const auto& [name, marker] : scene.markers) {
      const auto* source = std::get_if<SourceMarker>(&marker);
      if (source == nullptr || std::ranges::count(tracks, source->track, &SpriteTrack::id) == 0)
        continue;
      names.push_back(name);
      const bool early = source->source < from_ - unnoticeable;
      if (!early && source->source <= from_ + length_) continue;
      observer_.warn(
          {.file = file,
           .place = "markers." + name,
           .message = fmt::format("the trim of \"{}\" cuts off its picture at {}, so it "
                                  "clamps to the clip's {}",
                                  id_, format_seconds(source->source), early ? "start" : "end")});
    }
    if (!new_footage_ || names.empty()) return;
    observer_.warn({.file = file,
                    .message = fmt::format("the footage of \"{}\" has changed, so look again at "
                                           "these source markers: {}",
                                           id_, fmt::join(names, ", "))});
  }

  const std::string& id_;
  const Observer& observer_;
  Time from_;
  Time shift_;
  Time old_length_;
  Time length_;
  bool new_footage_;
  bool resized_;
};

}  // namespace

Status write_starter_scene(const fs::path& root, const std::string& id, const Clip& clip,
                           const Observer& observer) {
  const std::string file = scene_file(id);
  if (std::error_code ignored; fs::exists(root / file, ignored)) {
    observer.note(file + " is there already, and is left as it is");
    return {};
  }
  Json::Array tracks{Json::Object{{"id", "picture"}, {"clip", id}, {"fit", "contain"}}};
  if (clip.audio) {
    tracks.emplace_back(
        Json::Object{{"kind", "audio"}, {"src", join_path(clip_folder(id), *clip.audio)}});
  }
  if (!clip.captions.empty()) {
    tracks.emplace_back(Json::Object{
        {"kind", "text"}, {"captions", "picture"}, {"style", Json::Object{{"outlineWidth", 3}}}});
  }
  Status saved = save_file(root / file, format_json(Json::Object{{"id", id}, {"tracks", tracks}}));
  if (saved) observer.note("wrote " + file);
  return saved;
}

void review_scenes(const fs::path& root, const std::string& id, const Clip& before,
                   const Clip& after, const Observer& observer) {
  const Uses uses = find_uses(root);
  const std::vector<std::string> files = uses.of(id);
  if (!files.empty()) observer.note(fmt::format("{} is used by {}", id, fmt::join(files, ", ")));
  const SceneReview review(id, before, after, observer);
  for (const std::string& file : files) {
    if (!without_locale(file).starts_with("scenes/")) continue;
    Diagnostics ignored;
    if (const auto scene = read_scene(DiskSource(root), file, ignored)) review.review(file, *scene);
  }
  for (const Error& error : uses.unreadable) {
    observer.warn({.file = error.file,
                   .message = fmt::format("this cannot be read, so it was not checked against the "
                                          "new \"{}\"",
                                          id)});
  }
}

}  // namespace flipbook::core::importer
