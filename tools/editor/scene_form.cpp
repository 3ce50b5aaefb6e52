// The properties of the scene itself, and of a marker.
#include <algorithm>

#include <fmt/core.h>

#include "player/timeline/evaluate.hpp"
#include "player/timeline/scene_times.hpp"
#include "tools/editor/form.hpp"
#include "tools/editor/operations/markers.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

void stage_rows(Form& form, Scene& scene) {
  const Timeline& timeline = form.bench.timeline();
  form.optional(scene.duration, timeline.duration);
  form.optional(scene.width, timeline.stage.width);
  form.optional(scene.height, timeline.stage.height);
  form.optional(scene.bg, black);
  if (scene.id.empty()) return form.omit(scene.id);
  form.row({"id", "Id", [&] { return ui::text_field("", scene.id, ui::Typed::when_done); },
            [&] { scene.id.clear(); }});
}

void playback_rows(Form& form, Scene& scene) {
  form.section("Playback");
  if (form.field(scene.end_mode) && scene.end_mode == EndMode::end && !scene.loop_to)
    scene.loop_from.reset();
  // A loopTo cannot be without its loopFrom.
  if ((scene.end_mode == EndMode::hold || scene.loop_from) &&
      form.optional(scene.loop_from, {"end"}) && !scene.loop_from)
    scene.loop_to.reset();
  form.omit(scene.loop_from);
  if (form.optional(scene.loop_to, {"end"})) {
    if (scene.loop_to && !scene.loop_from) scene.loop_from.emplace();
    if (!scene.loop_to && scene.end_mode == EndMode::end) scene.loop_from.reset();
  }
  form.fields(scene.skippable, scene.skip_hint, scene.keep_music, scene.duck);
}

// Those that its keyframes leave alone.
void camera_rows(Form& form, Camera& camera) {
  const auto is_constant = [&](std::optional<double> CameraKeyframe::* number) {
    return std::ranges::none_of(camera.keyframes,
                                [&](auto& key) { return (key.*number).has_value(); });
  };
  const Vec2 centre = as_vec2(form.bench.timeline().stage) / 2;
  form.omit(camera.x, camera.y, camera.zoom, camera.rot);
  if (!form.section("Camera")) return;
  if (is_constant(&CameraKeyframe::x)) form.optional(camera.x, centre.x);
  if (is_constant(&CameraKeyframe::y)) form.optional(camera.y, centre.y);
  if (is_constant(&CameraKeyframe::zoom)) form.field(camera.zoom);
  if (is_constant(&CameraKeyframe::rot)) form.field(camera.rot);
  if (!camera.keyframes.empty())
    ui::paragraph("Its keyframes are edited in the file.", ui::hue::faint, ui::context().small);
}

void choose_end_token(Workbench& bench, std::size_t row) {
  const std::vector<std::string>& tokens = bench.scene().on_end;
  pick_token(bench, editing::TokenUse::on_end, row < tokens.size() ? tokens[row] : "",
             [&bench, row](const std::string& token) {
               bench.edit("Set onEnd", [&](Scene& scene) {
                 scene.on_end.resize(std::max(scene.on_end.size(), row + 1));
                 scene.on_end[row] = token;
               });
             });
}

// While a grip is held, its id stays with the row where the drag began, and so does the edit's
// base.
void end_token_rows(Form& form) {
  Workbench& bench = form.bench;
  const std::vector<std::string>& tokens = bench.scene().on_end;
  std::optional<std::size_t> dragged;
  std::size_t under_mouse = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string field = fmt::format("onEnd[{}]", i);
    {
      const ui::Scope scope(field);
      ui::press_area("grip", {px(16), ImGui::GetFrameHeight()});
      const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
      ui::draw_icon(Icon::grip, ui::last_item().GetCenter(),
                    ImGui::IsItemHovered() ? ui::hue::text : ui::hue::faint);
      if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
      if (ImGui::IsItemActive()) dragged = i;
      if (ImGui::GetMousePos().y >= ui::last_item().Min.y - px(2)) under_mouse = i;
      ImGui::SameLine(0, px(3));
      ImGui::SetNextItemWidth(-px(22));
      if (ui::value_button("", tokens[i])) choose_end_token(bench, i);
      ImGui::SameLine(0, px(3));
      if (ui::small_button(Icon::close, "remove", "Remove this token", ui::hue::dim))
        bench.edit("Remove from onEnd",
                   [&](Scene& scene) { scene.on_end.erase(scene.on_end.begin() + i); });
    }
    form.findings(field);
  }
  if (dragged) {
    bench.edit("Reorder onEnd", [&](Scene& scene) {
      const std::string moved = scene.on_end[*dragged];
      scene.on_end.erase(scene.on_end.begin() + *dragged);
      scene.on_end.insert(scene.on_end.begin() + under_mouse, moved);
    });
  }
  if (ui::button("Add token", {.icon = Icon::add, .tip = "A token to fire as the scene ends"}))
    choose_end_token(bench, tokens.size());
}

void marker_list(Workbench& bench) {
  const Named<Marker>& markers = bench.scene().markers;
  for (std::size_t i = 0; i < markers.size(); ++i) {
    const Time time = bench.timing()({markers[i].first});
    if (!ui::list_item(markers[i].first, false, Icon::flag, ui::clock_text(time))) continue;
    bench.selection = {.marker = i};
    bench.transport.seek(time);
  }
}

// Of the clip's track that has this id, in a group too.
const SpriteLayer* find_sprite(const std::vector<Track>& tracks,
                               const std::vector<TimelineLayer>& layers, const std::string& id) {
  for (const TimelineLayer& layer : layers) {
    const Track& track = tracks[layer.track];
    const auto* sprite = std::get_if<SpriteTrack>(&track);
    if (sprite && sprite->id == id && !sprite->clip.empty())
      return &std::get<SpriteLayer>(layer.content);
    const auto* group = std::get_if<GroupTrack>(&track);
    if (!group) continue;
    const auto& held = std::get<GroupLayer>(layer.content);
    const SpriteLayer* found = find_sprite(group->tracks, held.layers, id);
    if (!found && held.mask) found = find_sprite(group->mask, *held.mask, id);
    if (found) return found;
  }
  return nullptr;
}

// The time of the source video that a sprite track shows at `at`.
Time source_time(const Workbench& bench, const std::string& id, Time at) {
  const SpriteLayer* layer = find_sprite(bench.scene().tracks, bench.timeline().layers, id);
  if (!layer) return {};
  const Time in_clip = locate(bench.timeline(), layer->clock, {at, at}).time;
  return bench.timeline().sequences[layer->clock.sequence].source_from + std::max(in_clip, Time());
}

}  // namespace

void scene_form(Form& form, Scene scene) {
  form.describe({codec::scene_shape(), &scene});
  stage_rows(form, scene);
  playback_rows(form, scene);
  if (scene.camera) camera_rows(form, *scene.camera);
  form.other_fields();
  if (form.section("On end")) end_token_rows(form);
  if (form.section("Markers", !scene.markers.empty())) marker_list(form.bench);
  if (form.changed.empty()) return;
  form.bench.edit("Set " + form.changed, [&](Scene& old) {
    scene.tracks = std::move(old.tracks);
    old = scene;
  });
}

void marker_form(Form& form, std::size_t index) {
  Workbench& bench = form.bench;
  std::string name = bench.scene().markers[index].first;
  Marker marker = bench.scene().markers[index].second;
  const Time time = bench.timing()({name});
  if (form.row({.field = "name",
                .label = "Name",
                .control = [&] { return ui::text_field("", name, ui::Typed::when_done); },
                .help = "Letters, digits and _. The times that use it follow."})) {
    bench.edit("Rename marker", [&](Scene& scene) {
      if (!editing::rename_marker(scene, index, name))
        bench.notify("Another marker is called " + name, Tone::error);
    });
    return;
  }
  auto* source = std::get_if<SourceMarker>(&marker);
  std::string track = source ? source->track : "";
  if (form.row({.field = "track",
                .label = "Pinned to",
                .control =
                    [&] {
                      return ui::choose("", track, editing::clip_track_ids(bench.scene()),
                                        "The scene");
                    },
                .help = "Pinned to a clip's track, it stays on its picture when the track is moved "
                        "or the clip is baked again."})) {
    marker = track.empty() ? Marker(TimePoint{"", time})
                           : SourceMarker{track, source_time(bench, track, time)};
  } else if (source) {
    form.row({.field = "source",
              .label = "Source time",
              .control = [&] { return Form::length_control(source->source); },
              .help = "A time in the track's source video."});
  } else {
    form.row({.field = "t",
              .label = "Time",
              .control = [&] { return form.time_control(std::get<TimePoint>(marker)); },
              .help = "From the scene's start or end, or from another marker."});
  }
  if (!form.changed.empty())
    bench.edit("Move marker", [&](Scene& scene) { scene.markers[index].second = marker; });
}

}  // namespace flipbook::core::editor
