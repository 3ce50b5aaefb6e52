#include "tools/editor/gizmo.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "player/picture/transform.hpp"
#include "player/text/layout.hpp"
#include "player/timeline/evaluate.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

// The route of the anchor from the first keyframe to the last, with a dot at each.
void paint_route(const Workbench& bench, const StageView& view, std::size_t index,
                 const Affine& camera) {
  const Track& track = bench.scene().tracks[index];
  if (!editing::is_animated(track, "x") && !editing::is_animated(track, "y")) return;
  const Motion& motion = *bench.resolved()->motion(index);
  const auto place_at = [&](Time time) {
    return view.to_screen(camera({motion.x.at(time), motion.y.at(time)}));
  };
  const std::vector<Time> times = editing::item_times(track, bench.timing());
  const auto [first, last] = std::ranges::minmax(times);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  constexpr int steps = 96;
  for (int i = 0; i <= steps; ++i)
    canvas.AddCircleFilled(place_at(first + (last - first) * i / steps), px(1),
                           ui::faded(ui::hue::key, 170), 6);
  for (const Time time : times) canvas.AddCircleFilled(place_at(time), px(4), ui::hue::key, 4);
}

}  // namespace

ImVec2 StageView::to_screen(Vec2 point) const {
  return origin + ImVec2(static_cast<float>(point.x * zoom), static_cast<float>(point.y * zoom));
}

Vec2 StageView::to_stage(ImVec2 point) const {
  return {(point.x - origin.x) / zoom, (point.y - origin.y) / zoom};
}

Vec2 Gizmo::size_of_text(const Workbench& bench, const TextLayer& layer) {
  const Wording* words = layer.captioned || layer.lines.empty() ? nullptr : &layer.lines[0].words;
  Measured wanted{words ? words->text : "Caption", layer.style, bench.resolved()->fonts,
                  bench.timeline().stage};
  for (const DrawItem& item : bench.transport.engine.last_draw_list().items) {
    const auto* shown = std::get_if<TextItem>(&item);
    if (!shown || shown->style != &layer.style) continue;
    wanted.text = shown->text;
    wanted.runs.assign(shown->runs.begin(), shown->runs.end());
  }
  if (wanted != measured_)
    measured_size_ = lay_out_text(wanted.text, words ? words->language : bench.timeline().language,
                                  layer.style, *wanted.fonts, wanted.stage, wanted.runs)
                         .size;
  measured_ = std::move(wanted);
  return measured_size_;
}

Vec2 Gizmo::size_of(const Workbench& bench, const TimelineLayer& layer, Time time) {
  if (const auto* sprite = std::get_if<SpriteLayer>(&layer.content)) return sprite->size;
  if (const auto* nest = std::get_if<SceneLayer>(&layer.content)) return nest->size;
  if (const auto* text = std::get_if<TextLayer>(&layer.content)) return size_of_text(bench, *text);
  if (const auto* rect = std::get_if<RectLayer>(&layer.content))
    return {rect->width.at(time), rect->height.at(time)};
  return as_vec2(bench.timeline().stage);
}

// Around what the group holds at `time`, where `from_stage` puts that. `from_group` leaves out the
// camera, which each track follows for itself.
Box Gizmo::extent_of(const Workbench& bench, const GroupLayer& group, const Affine& from_group,
                     const Affine& from_stage, Time time) {
  Box extent;
  for (const TimelineLayer& layer : group.layers) {
    const Visual* visual = layer.visual();
    if (!visual || !visual->window.contains(time)) continue;
    const Vec2 size = size_of(bench, layer, time);
    const Affine placed = from_group * placement_at(visual->motion, time).to_frame(size);
    if (const auto* inner = std::get_if<GroupLayer>(&layer.content)) {
      extent.include(extent_of(bench, *inner, placed, from_stage, time));
    } else {
      const Affine map = from_stage * view_at(bench.timeline(), time, visual->parallax) * placed;
      extent.include(bounds_of(corners_of({0, 0, size.x, size.y}, map)));
    }
  }
  return extent;
}

std::optional<Gizmo::Outline> Gizmo::outline_of(const Workbench& bench, const StageView& view,
                                                std::size_t track) {
  const Resolved& resolved = *bench.resolved();
  const Motion* motion = resolved.motion(track);
  const Time now = bench.transport.playhead();
  const editing::Span span = bench.timing().span(bench.scene().tracks[track]);
  // Past the scene's end, a track with no end of its own is still there to be given a keyframe.
  if (!motion || now < span.start || std::min(now, bench.timing().duration) > span.end)
    return std::nullopt;
  const TimelineLayer& layer = *resolved.layer(track);
  const Vec2 size = size_of(bench, layer, now);
  Outline outline{track, placement_at(*motion, now)};
  Placement& placement = outline.placement;
  placement.frame = view_at(bench.timeline(), now, layer.visual()->parallax);
  const Affine to_stage = placement.to_stage(size);
  Box box{0, 0, size.x, size.y};
  if (const auto* group = std::get_if<GroupLayer>(&layer.content)) {
    const Box extent =
        cross_product(to_stage.x, to_stage.y) == 0
            ? Box()
            : extent_of(bench, *group, placement.to_frame(size), inverse_of(to_stage),
                        std::min(now, bench.timing().duration));
    outline.is_empty = extent.empty();
    if (!outline.is_empty) box = extent;
  }
  std::ranges::transform(corners_of(box, to_stage), outline.corners.begin(),
                         [&](Vec2 corner) { return view.to_screen(corner); });
  outline.top = (outline.corners[0] + outline.corners[1]) / 2;
  const auto turn = static_cast<float>(placement.rotation * std::numbers::pi / 180 +
                                       std::atan2(placement.frame.x.y, placement.frame.x.x));
  const ImVec2 up = ImVec2(std::sin(turn), -std::cos(turn)) * px(22);
  outline.knob =
      view.canvas.Contains(outline.top + up * 1.3F) ? outline.top + up : outline.top - up;
  return outline;
}

std::optional<Gizmo::Outline> Gizmo::selected_outline(const Workbench& bench,
                                                      const StageView& view) {
  const auto track = bench.selection.track();
  return track && !bench.transport.playing() ? outline_of(bench, view, *track) : std::nullopt;
}

Gizmo::Handle Gizmo::handle_at(const Outline& outline, ImVec2 point) {
  const auto is_near = [&](ImVec2 handle) { return ImLengthSqr(point - handle) <= px(8) * px(8); };
  const auto& [a, b, c, d] = outline.corners;
  if (is_near(outline.knob)) return Handle::knob;
  // One that is too small for its handles can still be moved.
  if (ImLengthSqr(c - a) < px(16) * px(16) && is_near((a + c) / 2)) return Handle::body;
  if (std::ranges::any_of(outline.corners, is_near)) return Handle::corner;
  const bool inside =
      ImTriangleContainsPoint(a, b, c, point) || ImTriangleContainsPoint(a, c, d, point);
  return inside && ImTriangleArea(a, b, c) > 0 ? Handle::body : Handle::none;
}

// Selects the topmost thing that can be seen under the mouse, or nothing.
std::optional<Gizmo::Outline> Gizmo::pick(Workbench& bench, const StageView& view) {
  const std::vector<TimelineLayer>& layers = bench.timeline().layers;
  for (std::size_t i = layers.size(); i-- > 0;) {
    const auto outline = outline_of(bench, view, layers[i].track);
    if (!outline || outline->placement.alpha <= 0 || outline->is_empty) continue;
    const Handle handle = handle_at(*outline, ImGui::GetMousePos());
    if (handle != Handle::body && handle != Handle::corner) continue;
    bench.selection = {{outline->track}};
    bench.reveal_selection = true;
    return outline;
  }
  bench.selection = {};
  return std::nullopt;
}

Named<double> Gizmo::dragged_values(const Workbench& bench, const StageView& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const Placement& from = drag_->from.placement;
  const Affine unviewed = inverse_of(from.frame);  // to where x and y count, before the camera
  const Vec2 mouse = unviewed(view.to_stage(io.MousePos)), pressed = unviewed(drag_->pressed_at);
  const auto distance = [&](Vec2 to) {
    return std::hypot(to.x - from.position.x, to.y - from.position.y);
  };
  const auto degrees = [&](Vec2 to) {
    return std::atan2(to.y - from.position.y, to.x - from.position.x) * 180 / std::numbers::pi;
  };
  if (drag_->handle == Handle::corner) {
    const double steps = io.KeyShift ? 4 : 1000;
    return {{"scale", std::round(from.scale * distance(mouse) /
                                 std::max(distance(pressed), px(8) / view.zoom) * steps) /
                          steps}};
  }
  if (drag_->handle == Handle::knob) {
    drag_->turned += std::remainder(degrees(mouse) - degrees(pressed) - drag_->turned, 360);
    const double step = io.KeyShift ? 15 : 1;
    return {{"rot", std::round((from.rotation + drag_->turned) / step) * step}};
  }
  Vec2 by = mouse - pressed;
  if (io.KeyShift) (std::abs(by.x) > std::abs(by.y) ? by.y : by.x) = 0;
  const auto settle = [&](double start, double distance_moved, int stage_side) {
    if (distance_moved == 0) return editing::rounded(start);
    const double at = start + distance_moved, middle = stage_side / 2.0;
    return bench.snapping && !io.KeyAlt && std::abs(at - middle) * view.zoom < px(4)
               ? middle
               : std::round(at);
  };
  const Size stage = bench.timeline().stage;
  return {{"x", settle(from.position.x, by.x, stage.width)},
          {"y", settle(from.position.y, by.y, stage.height)}};
}

void Gizmo::take_mouse(Workbench& bench, const StageView& view) {
  const ImVec2 mouse = ImGui::GetMousePos();
  if (ImGui::IsItemHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    bench.transport.pause();
    auto outline = selected_outline(bench, view);
    Handle handle = outline ? handle_at(*outline, mouse) : Handle::none;
    if (handle == Handle::none) {
      outline = pick(bench, view);
      handle = Handle::body;
    }
    if (outline) drag_ = {handle, *outline, view.to_stage(mouse)};
  }
  if (!drag_) return;
  if (!ImGui::IsItemActive()) {
    if (!drag_->moved && drag_->handle == Handle::body) pick(bench, view);
    return drag_.reset();
  }
  drag_->moved = drag_->moved || ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left, px(2));
  if (!drag_->moved) return;
  const Named<double> values = dragged_values(bench, view);
  const std::size_t track = drag_->from.track;
  bench.selection = {{track}};
  bench.edit(drag_->handle == Handle::body   ? "Move"
             : drag_->handle == Handle::knob ? "Turn"
                                             : "Scale",
             [&](Scene& scene) {
               for (const auto& [channel, value] : values)
                 editing::set_key(scene.tracks[track], channel, bench.playhead(), value,
                                  bench.timing());
             });
  std::string readout;
  for (const auto& [channel, value] : values)
    readout += fmt::format("{}{} {:g}", readout.empty() ? "" : "   ", channel, value);
  ui::show_tip(readout);
}

void Gizmo::paint(const Workbench& bench, const StageView& view) {
  const auto outline = selected_outline(bench, view);
  if (!outline) return;
  paint_route(bench, view, outline->track, outline->placement.frame);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 anchor = view.to_screen(outline->placement.frame(outline->placement.position));
  // Dark under light, to show on any picture.
  for (const auto& [color, width] :
       {std::pair(ui::rgb(0x000000, 120), px(3)), {ui::hue::bright, px(1)}}) {
    canvas.AddPolyline(outline->corners.data(), 4, color, ImDrawFlags_Closed, width);
    canvas.AddLine(outline->top, outline->knob, color, width);
    canvas.AddCircle(anchor, px(4), color, 0, width);
  }
  const auto handle = [&](const std::string& name, ImVec2 at, float rounding) {
    const ImRect box(ImFloor(at) - px(4, 4), ImFloor(at) + px(5, 5));
    ui::fill(box, ui::hue::accent, rounding);
    ui::fill({box.Min + px(1, 1), box.Max - px(1, 1)}, ui::hue::text, rounding);
    ui::mark(name, box);
  };
  for (int i = 0; const ImVec2 corner : outline->corners)
    handle(fmt::format("corners[{}]", i++), corner, 0);
  handle("turn", outline->knob, px(5));
  ui::mark("anchor", {anchor - px(4, 4), anchor + px(4, 4)});
  const Handle under = drag_                      ? drag_->handle
                       : ImGui::IsWindowHovered() ? handle_at(*outline, ImGui::GetMousePos())
                                                  : Handle::none;
  if (under == Handle::corner) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
  if (under == Handle::knob) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

}  // namespace flipbook::core::editor
