#include "tools/editor/lane_drag.hpp"

#include <algorithm>

#include "tools/editor/commands.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/markers.hpp"
#include "tools/editor/operations/retime.hpp"

namespace flipbook::core::editor {

LaneDrag::LaneDrag(Workbench& bench, const Lanes& lanes, const Grip& held)
    : grip(held),
      before_(bench.resolved()),
      track_(held.track),
      pressed_time_(lanes.time_at(pressed_at_.x)) {
  if (grip.on_track()) pressed_row_ = lanes.nearest_row(pressed_at_.y);
  select(bench, lanes);
  tracks_ = bench.selection.tracks;
  gather_edges(bench);
}

void LaneDrag::select(Workbench& bench, const Lanes& lanes) const {
  using enum Grip::Kind;
  editing::Selection& selection = bench.selection;
  const ImGuiIO& io = ImGui::GetIO();
  if (grip.kind == playhead) return;
  if (grip.kind == marker) {
    selection = {.marker = grip.index};
  } else if (grip.kind == item) {
    selection = {{track_}, grip.index};
  } else if (!grip.on_track() || grip.kind == lane) {
    selection = {};
  } else if (io.KeyShift && !selection.tracks.empty()) {
    const std::size_t other =
        std::ranges::find(lanes.rows, *selection.tracks.begin()) - lanes.rows.begin();
    selection = {selection.tracks};
    selection.tracks.insert(&lanes.rows[std::min(other, pressed_row_)],
                            &lanes.rows[std::max(other, pressed_row_)] + 1);
  } else if (io.KeyCtrl) {
    selection = {selection.tracks};
    if (selection.tracks.erase(track_) == 0) selection.tracks.insert(track_);
  } else {
    // A press on one of several may be the start of moving them all.
    const bool with_others = grip.kind == bar && selection.tracks.contains(track_);
    selection = {with_others ? selection.tracks : editing::TrackSet{track_}};
  }
}

void LaneDrag::gather_edges(const Workbench& bench) {
  const editing::Timing& timing = before_->timing;
  edges_ = {Time(), timing.duration};
  if (grip.kind != Grip::Kind::playhead) edges_.push_back(bench.playhead());
  for (const auto& [name, time] : timing.markers) edges_.push_back(time);
  for (std::size_t i = 0; i < before_->scene->tracks.size(); ++i) {
    if (grip.kind == Grip::Kind::bar && tracks_.contains(i)) continue;
    const Track& track = before_->scene->tracks[i];
    const editing::Span span = timing.span(track);
    // The first half of a cut ends one flick before the time that it means.
    const Time next = span.end + Time(1);
    edges_.insert(edges_.end(), {span.start, editing::tidy(next) == next ? next : span.end});
    if (tracks_.contains(i))
      std::ranges::copy(editing::item_times(track, timing), std::back_inserter(edges_));
  }
  // Or it could never be moved by less than the reach of a snap.
  if (grip.kind != Grip::Kind::playhead && grip.kind != Grip::Kind::bar)
    std::erase(edges_, grip.time);
}

// Something of some `length` snaps by either end.
Time LaneDrag::snapped(const Workbench& bench, const Lanes& lanes, Time time, Time length) {
  edge.reset();
  if (!bench.snapping || ImGui::GetIO().KeyAlt)
    return *(result = std::max<Time>(std::chrono::round<std::chrono::milliseconds>(time), Time()));
  const Time reach = lanes.time_across(ui::px(grip.kind == Grip::Kind::playhead ? 4 : 7));
  for (const Time part : {Time(), length}) {
    edge = editing::nearest_edge(time + part, edges_, reach);
    if (edge) return *(result = *edge - part);
  }
  return *(result = editing::nearest_frame(time, bench.transport.rate));
}

void LaneDrag::move_bars(Workbench& bench, const Lanes& lanes, Time wanted) {
  const ImVec2 mouse = ImGui::GetMousePos();
  const bool is_header = grip.kind == Grip::Kind::header;
  const std::size_t row =
      is_header || tracks_.size() == 1 ? lanes.nearest_row(mouse.y) : pressed_row_;
  const editing::Span span = before_->timing.span(before_->scene->tracks[track_]);
  // A hand that drags up or down wanders sideways.
  const Time slack = lanes.time_across(ui::px(row == pressed_row_ ? 3 : 20));
  const bool shifts = !is_header && std::chrono::abs(wanted - span.start) > slack;
  result = edge = std::nullopt;
  const Time by =
      shifts ? snapped(bench, lanes, wanted, span.end - span.start) - span.start : Time();
  bench.edit(is_header ? "Reorder" : "Move", [&](Scene& scene) {
    editing::move_tracks(scene, tracks_, by, before_->timing);
    grip.track = row == pressed_row_ ? track_ : editing::move_to_row(scene, track_, row);
    if (is_header || tracks_.size() == 1) bench.selection = {{grip.track}};
  });
}

void LaneDrag::update(Workbench& bench, const Lanes& lanes) {
  using enum Grip::Kind;
  const ImVec2 mouse = ImGui::GetMousePos();
  if (grip.kind == playhead)
    return bench.transport.seek(snapped(bench, lanes, lanes.time_at(mouse.x)));
  moved = moved || ImLengthSqr(mouse - pressed_at_) > ui::px(3) * ui::px(3);
  if (!moved || grip.kind == none || grip.kind == lane) return;
  const Time wanted = grip.time + lanes.time_at(mouse.x) - pressed_time_;
  if (grip.kind == header || grip.kind == bar) return move_bars(bench, lanes, wanted);

  const bool is_back = std::chrono::abs(wanted - grip.time) <= lanes.time_across(ui::px(1));
  const Time to = is_back ? grip.time : snapped(bench, lanes, wanted);
  const editing::Timing& timing = before_->timing;
  bench.edit(grip.kind == start || grip.kind == end ? "Trim" : "Move", [&](Scene& scene) {
    if (is_back) return;
    if (grip.kind == scene_end) scene.duration = to;
    if (grip.kind == marker) editing::move_marker(scene, grip.index, to, timing);
    if (grip.kind == start) editing::set_start(scene.tracks[track_], to, timing);
    if (grip.kind == end) editing::set_end(scene.tracks[track_], to, timing);
    if (grip.kind == item) editing::move_item(scene.tracks[track_], grip.index, to, timing);
  });
}

void LaneDrag::release(Workbench& bench) const {
  const ImGuiIO& io = ImGui::GetIO();
  if (moved || io.KeyCtrl || io.KeyShift) return;
  if (grip.kind == Grip::Kind::bar) bench.selection = {{track_}};
  if (doubled_ && (grip.kind == Grip::Kind::bar || grip.kind == Grip::Kind::lane))
    add_item(bench, track_, editing::nearest_frame(pressed_time_, bench.transport.rate));
  if (grip.kind == Grip::Kind::item || grip.kind == Grip::Kind::marker)
    bench.transport.seek(grip.time);
}

}  // namespace flipbook::core::editor
