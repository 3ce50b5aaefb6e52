#include "tools/editor/commands.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/write/save.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/markers.hpp"
#include "tools/editor/operations/retime.hpp"

namespace flipbook::core::editor {
namespace {

constexpr Time usual_track_length = std::chrono::seconds(3);

void add_and_select(Workbench& bench, const Track& track,
                    const std::optional<Track>& companion = {}) {
  bench.edit(fmt::format("Add {} track", kind_look(track).name), [&](Scene& scene) {
    bench.selection = {{editing::add_track(scene, track)}};
    if (companion) editing::add_track(scene, *companion);
  });
  bench.reveal_selection = true;
}

// For a track with no length of its own. It runs to the scene's end, if there is any scene left.
template <class Kind>
Kind placed(Kind track, const Workbench& bench) {
  track.in.offset = bench.playhead();
  if (bench.playhead() >= editing::tidy(bench.timing().duration))
    track.out = TimePoint{"", bench.playhead() + usual_track_length};
  return track;
}

bool overflows(Size picture, Size stage) {
  return picture.width > stage.width || picture.height > stage.height;
}

// Never over another file.
Result<std::string> bring_into_project(const fs::path& root, const fs::path& file,
                                       const char* folder) {
  std::error_code failure;
  const fs::path inside = fs::relative(file, root, failure);
  if (!inside.empty() && *inside.begin() != "..") return inside.generic_string();
  std::string path = join_path(folder, file.filename().string());
  for (int copy = 2; fs::exists(root / path, failure); ++copy)
    path = fmt::format("{}/{}_{}{}", folder, file.stem().string(), copy, file.extension().string());
  const Status copied = replace_file(root / path, [&](const fs::path& draft) -> Status {
    if (fs::copy_file(file, draft, failure)) return {};
    return Error{ErrorCode::io, file.string(), "",
                 "cannot copy it into the project: " + failure.message()};
  });
  if (!copied) return copied.error();
  return path;
}

void add_cue(Workbench& bench, std::size_t track, Time at) {
  pick_token(bench, editing::TokenUse::cue, "", [&bench, track, at](const std::string& token) {
    bench.edit("Add cue", [&](Scene& scene) {
      std::vector<Cue>& cues = std::get<CueTrack>(scene.tracks[track]).cues;
      cues.push_back({{"", at}, token});
      bench.selection = {{track}, cues.size() - 1};
    });
  });
}

}  // namespace

void add_clip_track(Workbench& bench, const std::string& id) {
  Diagnostics found;
  const auto clip = open_clip(bench.files, clip_folder(id), found);
  if (!clip) return bench.fail(found.errors.front());
  SpriteTrack sprite;
  sprite.id = sprite.clip = id;
  sprite.in.offset = bench.playhead();
  // Opaque footage is a shot, which fills the stage; a cut-out keeps its size.
  const bool is_shot = !read_clip(bench.files, clip_folder(id), found).value_or(Clip()).alpha &&
                       !bench.catalog.project.pixel_art;
  if (is_shot || overflows(clip->size, bench.timeline().stage)) sprite.fit = Fit::contain;
  std::optional<Track> sound;
  if (clip->audio) sound = AudioTrack{.id = id + "_sound", .src = *clip->audio, .at = sprite.in};
  add_and_select(bench, sprite, sound);
}

void add_image_track(Workbench& bench, const std::string& path) {
  Diagnostics found;
  const auto image = open_image(bench.files, path, found);
  if (!image) return bench.fail(found.errors.front());
  SpriteTrack sprite;
  sprite.id = file_stem(path);
  sprite.image = path;
  if (overflows(image->size, bench.timeline().stage)) sprite.fit = Fit::contain;
  add_and_select(bench, placed(sprite, bench));
}

void add_audio_track(Workbench& bench, const std::string& path) {
  const std::string_view name =
      path.starts_with("clips/") ? file_name(parent_path(path)) : file_stem(path);
  add_and_select(bench,
                 AudioTrack{.id = std::string(name), .src = path, .at = {"", bench.playhead()}});
}

void add_fx_track(Workbench& bench, const std::string& preset) {
  add_and_select(bench, placed(FxTrack{{preset}, {}, preset}, bench));
}

void add_text_track(Workbench& bench) {
  TextTrack text;
  text.id = "text";
  text.text = "Your text";
  text.style.size = std::max(10.0, std::round(bench.timeline().stage.height / 12.0));
  add_and_select(bench, placed(text, bench));
}

void add_cue_track(Workbench& bench) {
  add_and_select(bench, CueTrack{.id = "cues"});
  add_cue(bench, *bench.selection.track(), bench.playhead());
}

void add_file(Workbench& bench, const fs::path& file) {
  const bool is_image = is_image_name(file.filename().string());
  if (!is_image && !editing::is_sound_name(file.filename().string()))
    return show_import(bench, file);
  const auto path = bring_into_project(bench.root, file, is_image ? "images" : "audio");
  if (!path) return bench.fail(path.error());
  (is_image ? add_image_track : add_audio_track)(bench, *path);
  bench.rescan();
}

std::optional<PictureChoice> list_pictures(const editing::Catalog& catalog,
                                           std::string_view selected) {
  std::vector<std::string> names = catalog.clips;
  names.insert(names.end(), catalog.images.begin(), catalog.images.end());
  const auto is_clip = [&](std::size_t i) { return i < catalog.clips.size(); };
  const auto chosen = ui::list_items(names, selected, [&](std::size_t i) {
    return is_clip(i) ? ui::Icon::film : ui::Icon::picture;
  });
  if (!chosen) return std::nullopt;
  return is_clip(*chosen) ? PictureChoice{.clip = names[*chosen]}
                          : PictureChoice{.image = names[*chosen]};
}

bool can_add_item(const Workbench& bench) {
  return bench.selection.track().has_value();
}

void add_item(Workbench& bench, std::size_t track, Time at) {
  if (std::holds_alternative<CueTrack>(bench.scene().tracks[track]))
    return add_cue(bench, track, at);
  const Track& written = bench.scene().tracks[track];
  Named<double> still;  // what is keyed when nothing is animated yet
  if (const Motion* motion = bench.resolved()->motion(track)) {
    still = {{"x", motion->x.at(at)},
             {"y", motion->y.at(at)},
             {"scale", motion->scale.at(at)},
             {"rot", motion->rot.at(at)},
             {"alpha", motion->alpha.at(at)}};
  } else if (const auto* fx = std::get_if<FxTrack>(&written)) {
    still = {{"opacity", fx->opacity}};
  } else if (const auto* audio = std::get_if<AudioTrack>(&written)) {
    still = {{"vol", audio->vol}};
  }
  bench.edit("Add keyframe", [&](Scene& scene) {
    Track& edited = scene.tracks[track];
    std::optional<std::size_t> item = editing::hold_channels(edited, at, bench.timing());
    if (item) still.clear();
    for (const auto& [channel, value] : still)
      item = editing::set_key(edited, channel, at, editing::rounded(value), bench.timing());
    bench.selection = {{track}, item};
  });
}

void add_marker_at_playhead(Workbench& bench) {
  bench.edit("Add marker", [&](Scene& scene) {
    bench.selection = {.marker = editing::add_marker(scene, bench.playhead())};
  });
}

void cut_at_playhead(Workbench& bench, const editing::TrackSet& tracks) {
  editing::TrackSet halves;
  bench.edit("Cut", [&](Scene& scene) {
    for (const std::size_t track : tracks) {
      const std::size_t index = track + halves.size();
      if (!editing::can_split(scene.tracks[index], bench.playhead(), bench.timing())) continue;
      editing::split_track(scene, index, bench.playhead(), bench.timing());
      halves.insert(index + 1);
    }
  });
  if (!halves.empty()) {
    bench.selection = {halves};
    return;
  }
  if (tracks.empty()) return bench.notify("Select a track to cut");
  const Track& track = bench.scene().tracks[*tracks.begin()];
  const auto* sound = std::get_if<AudioTrack>(&track);
  if (sound && sound->loop) return bench.notify("A looping sound has no end, so it cannot be cut");
  const editing::Span span = bench.timing().span(track);
  bench.notify(
      bench.playhead() > std::max(span.start, Time()) && bench.playhead() < span.end
          ? "A cut here would change the track's transitions: move the playhead clear of them"
          : "A track is cut at the playhead: move the playhead inside it first");
}

void duplicate_selection(Workbench& bench) {
  const editing::Selection chosen = bench.selection;
  bench.edit("Duplicate", [&](Scene& scene) {
    if (chosen.item) {
      Track& track = scene.tracks[*chosen.track()];
      const bool at_playhead = editing::tidy(editing::item_times(
                                   track, bench.timing())[*chosen.item]) == bench.playhead();
      const Time to = bench.playhead() + (at_playhead ? from_ms(200) : Time());
      bench.selection.item = editing::duplicate_item(track, *chosen.item, to, bench.timing());
      return;
    }
    bench.selection.tracks.clear();
    for (const std::size_t track : chosen.tracks)
      bench.selection.tracks.insert(
          editing::duplicate_track(scene, track + bench.selection.tracks.size()));
  });
}

void delete_selection(Workbench& bench) {
  const editing::Selection chosen = std::exchange(bench.selection, {});
  if (chosen.item) bench.selection.tracks = chosen.tracks;
  bench.edit("Delete", [&](Scene& scene) {
    if (chosen.marker) return editing::remove_marker(scene, *chosen.marker, bench.timing());
    if (chosen.item) return editing::remove_item(scene.tracks[*chosen.track()], *chosen.item);
    editing::remove_tracks(scene, chosen.tracks, bench.timing());
  });
}

void select_all(Workbench& bench) {
  bench.selection = {};
  for (std::size_t i = 0; i < bench.scene().tracks.size(); ++i) bench.selection.tracks.insert(i);
}

void jump_to_edit_point(Workbench& bench, bool forward) {
  std::set<Time> points{Time(), bench.timing().duration};
  for (std::size_t i = 0; const Track& track : bench.scene().tracks) {
    if (!bench.selection.tracks.contains(i++) && !bench.selection.tracks.empty()) continue;
    const editing::Span span = bench.timing().span(track);
    points.insert({span.start, span.end});
    for (const Time time : editing::item_times(track, bench.timing())) points.insert(time);
  }
  const Time slack = from_ms(0.02), now = bench.transport.playhead();
  const auto next = points.upper_bound(forward ? now + slack : now - slack);
  if (next == (forward ? points.end() : points.begin())) return;
  // A cut's two edges are a flick apart, and the later is the one that means something.
  const Time found = forward ? *next : *std::prev(next);
  bench.transport.seek(points.contains(found + Time(1)) ? found + Time(1) : found);
}

void toggle_playing(Workbench& bench) {
  bench.transport.playing() ? bench.transport.pause() : bench.transport.play();
}

}  // namespace flipbook::core::editor
