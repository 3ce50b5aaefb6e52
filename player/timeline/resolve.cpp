#include "player/timeline/resolve.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"
#include "player/timeline/nested_scenes.hpp"
#include "player/timeline/resolver.hpp"

namespace flipbook::core {
namespace {

Scene scene_of_clip(const std::string& id, const Sequence& clip) {
  Scene scene{.duration = clip.length(),
              .width = clip.size.width,
              .height = clip.size.height,
              .bg = transparent};
  SpriteTrack sprite;
  sprite.id = sprite.clip = id;
  scene.tracks.emplace_back(sprite);
  if (clip.audio) scene.tracks.emplace_back(AudioTrack{.src = *clip.audio});
  TextTrack captions;
  captions.captions = id;
  captions.style.size = std::max(10.0, std::round(clip.size.height / 20.0));
  captions.style.outline_width = std::max(1.0, captions.style.size / 16);
  scene.tracks.emplace_back(captions);
  return scene;
}

Timeline resolve_all(const Scene& scene, const std::string& file, const ResolveContext& context,
                     SceneAssets& assets, Diagnostics& diagnostics) {
  Resolving shared{context.project,
                   assets,
                   diagnostics,
                   {context.files, context.project, context.language, diagnostics}};
  for (const NestedScene& nested :
       read_nested_scenes(scene, file, context.files, assets, diagnostics)) {
    assets.scenes[nested.file] = std::make_shared<const Timeline>(
        Resolver(nested.scene, nested.file, shared).run(transparent));
  }
  Timeline timeline = Resolver(scene, file, shared).run(black);
  timeline.sequences = std::move(assets.sequences);
  timeline.heard_clips = std::move(shared.heard_clips);
  timeline.fonts.assign(shared.fonts.begin(), shared.fonts.end());
  timeline.markup_fonts.assign(assets.markup_fonts.begin(), assets.markup_fonts.end());
  for (auto& [path, nested] : assets.scenes) timeline.nested.push_back(std::move(nested));
  return timeline;
}

// Visits a field that holds one thing, or a list of them.
void for_each_entry(const Json& owner, std::string_view field, const Place& place,
                    const std::function<void(const Json&, const Place&)>& visit) {
  const Json& value = owner[field];
  if (!value.array() && !value.is_null()) visit(value, place / field);
  for (std::size_t i = 0; i < value.items().size(); ++i)
    visit(value.items()[i], place / fmt::format("{}[{}]", field, i));
}

void open_presets(const Json& holder, const Place& place, SceneAssets& assets) {
  const auto open = [&](const Json& entry, const Place& where) {
    const Json& name = entry.object() ? entry["preset"] : entry;
    if (name.string()) assets.preset(*name.string(), where);
  };
  for (const char* field : {"preset", "fx"}) for_each_entry(holder, field, place, open);
  for (const char* field : {"tracks", "mask"}) {
    for_each_entry(holder, field, place, [&](const Json& track, const Place& where) {
      open_presets(track, where, assets);
    });
  }
}

}  // namespace

Resolver::Resolver(const Scene& scene, const std::string& file, Resolving& shared)
    : scene_(scene),
      shared_(shared),
      times_(scene, file, assets_, diagnostics_),
      sprites_(index_sprites(scene)),
      out_{.id = std::string(file_stem(file)),
           .file = file,
           .duration = times_.duration(),
           .stage = {scene.width.value_or(shared.project.width),
                     scene.height.value_or(shared.project.height)},
           .pixel_art = shared.project.pixel_art,
           .end_mode = scene.end_mode,
           .keep_music = scene.keep_music,
           .skippable = scene.skippable,
           .skip_hint = scene.skip_hint,
           .language = shared.translate.language(),
           .hint_text = shared.translate.skip_hint()} {}

Timeline Resolver::run(Color default_background) && {
  out_.background = scene_.bg.value_or(default_background);
  for (const auto& [name, marker] : scene_.markers) out_.markers.emplace_back(name, times_({name}));
  resolve_loop();
  resolve_camera();
  make_gates();
  out_.layers = layers_of(scene_.tracks, scene_.origin, "tracks", {{out_.file, ""}});
  for (std::size_t i = 0; i < scene_.on_end.size(); ++i) {
    auto timed = prepare(scene_.on_end[i], {out_.file, fmt::format("onEnd[{}]", i)});
    if (timed) out_.on_end.push_back(*timed->command);
  }
  order_cues();
  return std::move(out_);
}

void Resolver::resolve_loop() {
  if (!scene_.loop_from || (!scene_.loop_to && scene_.end_mode != EndMode::hold)) return;
  const auto warn = [&](const char* field, const char* message) {
    diagnostics_.warnings.push_back({ErrorCode::invalid, out_.file, field, message});
  };
  const Time from = std::max(times_(*scene_.loop_from), Time());
  const Time to = scene_.loop_to ? times_(*scene_.loop_to) : out_.duration;
  if (from >= out_.duration)
    return warn("loopFrom", "it is not before the scene's end, so nothing repeats");
  if (to <= from) return warn("loopTo", "it is not after loopFrom, so nothing repeats");
  if (to > out_.duration) warn("loopTo", "it is past the scene's end, so the loop ends there");
  if (scene_.loop_to) {
    out_.loop = {from, std::min(to, out_.duration)};
  } else {
    out_.loop_from = from;
  }
}

void Resolver::resolve_camera() {
  if (!scene_.camera) return;
  const Camera& camera = *scene_.camera;
  const auto number = [&](double constant, std::optional<double> CameraKeyframe::* property) {
    return curve(constant, camera.keyframes, property);
  };
  out_.camera = {number(camera.x.value_or(centre().position.x), &CameraKeyframe::x),
                 number(camera.y.value_or(centre().position.y), &CameraKeyframe::y),
                 number(camera.zoom, &CameraKeyframe::zoom),
                 number(camera.rot, &CameraKeyframe::rot)};
}

std::vector<TimelineLayer> Resolver::layers_of(const std::vector<Track>& tracks,
                                               const Origin& owner, std::string_view list,
                                               const Site& within) {
  std::vector<TimelineLayer> layers;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Site site{within.place / entry_place(owner, list, i), within.open, within.parallax};
    const std::uint32_t gate = track_gates_[tracks_added_++];
    const Counts before{out_.viewers.size(), out_.sounds.size(), out_.cues.size()};
    auto content = std::visit([&](const auto& track) { return add(track, site); }, tracks[i]);
    put_behind(gate, content ? std::get_if<SceneLayer>(&*content) : nullptr, before);
    if (!content) continue;
    const auto* fx = std::get_if<FxTrack>(&tracks[i]);
    layers.push_back(
        {i, fx ? fx->z.value_or(HUGE_VAL) : as_visual(tracks[i])->z, std::move(*content), gate});
  }
  stable_sort_by(layers, &TimelineLayer::z);
  return layers;
}

Timeline resolve_scene(const Scene& scene, const std::string& file, const ResolveContext& context,
                       Diagnostics& diagnostics) {
  SceneAssets assets(context, diagnostics);
  return resolve_all(scene, file, context, assets, diagnostics);
}

void check_presets_of_invalid_scene(const ResolveContext& context, const std::string& file,
                                    Diagnostics& diagnostics) {
  const auto json = read_json(context.files, file);
  if (!json) return;
  SceneAssets assets(context, diagnostics);
  open_presets(*json, {file, ""}, assets);
}

std::optional<Timeline> resolve_clip(const std::string& folder, const ResolveContext& context,
                                     Diagnostics& diagnostics) {
  SceneAssets assets(context, diagnostics);
  auto clip = context.open_sequence(assets.locale.clip(folder), /*is_clip=*/true, diagnostics);
  if (!clip) return std::nullopt;
  const std::string id(folder.empty() ? "clip" : file_name(folder));
  const Scene scene = scene_of_clip(id, *clip);
  assets.add_clip(id, std::move(*clip));
  const std::size_t first_error = diagnostics.errors.size();
  Timeline timeline = resolve_all(scene, folder, context, assets, diagnostics);
  timeline.id = id;
  timeline.is_clip = true;
  // The made-up scene's places would mean nothing to the user.
  for (Error& error : std::span(diagnostics.errors).subspan(first_error)) {
    if (error.file == folder) error.place.clear();
  }
  return timeline;
}

}  // namespace flipbook::core
