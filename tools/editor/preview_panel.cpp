// The picture, and the transport under it.
#include <algorithm>

#include <fmt/core.h>

#include "tools/editor/commands.hpp"
#include "tools/editor/gizmo.hpp"
#include "tools/editor/panels.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

constexpr double longest_side_drawn = 4096;

void transport_buttons(Workbench& bench) {
  Transport& transport = bench.transport;
  ImGui::SetCursorPosX(std::floor((ImGui::GetWindowWidth() - px(258)) / 2));
  if (ui::tool(Icon::rewind, "Rewind", "Rewind, as a tape (R)", transport.rewinding()))
    transport.rewind();
  ui::divider();
  if (ui::tool(Icon::to_start, "To start", "To the start (Home)")) transport.seek({});
  if (ui::tool(Icon::back, "Frame back", "A frame back (←)")) transport.step(-1);
  const bool playing = transport.playing();
  if (ui::tool(playing ? Icon::pause : Icon::play, playing ? "Pause" : "Play",
               "Play or pause (Space)", playing))
    toggle_playing(bench);
  if (ui::tool(Icon::stop, "Stop", "Stop, and go back to where it began")) transport.stop();
  if (ui::tool(Icon::forward, "Frame on", "A frame on (→)")) transport.step(1);
  if (ui::tool(Icon::to_end, "To end", "To the end (End)")) transport.seek(bench.timing().duration);
  ui::divider();
  if (ui::tool(Icon::loop, "Loop", "Play it round and round", transport.loops))
    transport.loops = !transport.loops;
}

class PreviewPanel {
 public:
  void operator()(Workbench& bench) {
    if (std::exchange(scenes_opened_, bench.scenes_opened) != bench.scenes_opened) zoom_.reset();
    const ImVec2 corner = ImGui::GetWindowPos();
    view_.canvas = {corner,
                    corner + ImGui::GetWindowSize() - ImVec2(0, ImGui::GetFrameHeight() + px(10))};
    draw_strip(bench);
    ImGui::SetCursorScreenPos(corner);
    ImGui::InvisibleButton("canvas", ImMax(view_.canvas.GetSize(), {1, 1}),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    move_view(bench.timeline().stage);
    gizmo_.take_mouse(bench, view_);
    bench.catch_up();

    ImGui::PushClipRect(view_.canvas.Min, view_.canvas.Max, true);
    paint_stage(bench);
    gizmo_.paint(bench, view_);
    ImGui::PopClipRect();
  }

 private:
  void draw_strip(Workbench& bench) {
    ImGui::SetCursorScreenPos(view_.canvas.GetBL() + px(12, 5));
    ImGui::AlignTextToFramePadding();
    ui::text(ui::clock_text(bench.transport.playhead()));
    ImGui::SameLine(0, 0);
    ui::text(" / " + ui::clock_text(bench.timing().duration), ui::hue::faint);
    ImGui::SameLine();
    transport_buttons(bench);
    ImGui::SetCursorPosX(ImGui::GetWindowWidth() - px(112));
    ImGui::SetNextItemWidth(px(104));
    if (ui::begin_list("zoom", fmt::format("{}{:.0f}%", zoom_ ? "" : "Fit · ", 100 * view_.zoom))) {
      if (ui::list_item("Fit", !zoom_)) zoom_.reset();
      for (const double zoom : {0.25, 0.5, 1.0, 2.0, 4.0}) {
        if (ui::list_item(fmt::format("{:.0f}%", 100 * zoom), zoom_ == zoom)) zoom_ = zoom;
      }
      ui::end_list();
    }
  }

  double fitting_zoom(Size stage) const {
    const ImVec2 room = ImMax(view_.canvas.GetSize() - px(24, 20), {1, 1});
    return std::min(1.0 * room.x / stage.width, 1.0 * room.y / stage.height);
  }

  void move_view(Size stage) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!zoom_) centre_ = as_vec2(stage) / 2;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
      const Vec2 fixed = view_.to_stage(io.MousePos);
      zoom_ = std::clamp(view_.zoom * std::pow(1.2, io.MouseWheel), 0.01, 64.0);
      const double share = view_.zoom / *zoom_;
      centre_ = {std::lerp(fixed.x, centre_.x, share), std::lerp(fixed.y, centre_.y, share)};
    } else if (ImGui::IsItemActive() && !io.MouseDown[ImGuiMouseButton_Left] &&
               ImLengthSqr(io.MouseDelta) > 0) {
      zoom_ = view_.zoom;
      centre_ = centre_ - Vec2{io.MouseDelta.x, io.MouseDelta.y} / view_.zoom;
    }
    view_.zoom = zoom_.value_or(fitting_zoom(stage));
    view_.origin = {};
    view_.origin = ImFloor(view_.canvas.GetCenter() - view_.to_screen(centre_));
  }

  // Zoomed in, the stage's own pixels are magnified: drawing more would only cost time.
  Size size_to_draw(const Timeline& timeline) const {
    const Size stage = timeline.stage;
    double zoom = std::min({view_.zoom, std::max(fitting_zoom(stage), 1.0),
                            longest_side_drawn / std::max(stage.width, stage.height)});
    if (timeline.pixel_art && zoom > 1) zoom = 1;
    const Size fitted = fit_stage(stage, scaled(stage, zoom), timeline.pixel_art).size;
    return {std::max(fitted.width, 1), std::max(fitted.height, 1)};
  }

  void paint_stage(Workbench& bench) const {
    const Size stage = bench.timeline().stage;
    const Texture& picture =
        bench.monitor.picture(bench.transport.engine, size_to_draw(bench.timeline()));
    ImRect box(view_.origin, ImFloor(view_.to_screen(as_vec2(stage))));
    if (ImLengthSqr(box.GetSize() - picture.size()) < 9)
      box.Max = box.Min + picture.size();  // pixel for pixel
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    ui::fill(view_.canvas, ui::hue::well);
    canvas.AddRect(box.Min - px(1, 1), box.Max + px(1, 1), ui::hue::line, 0, 0, px(1));
    canvas.AddImage(picture.id(), box.Min, box.Max, {0, 1}, {1, 0});
    ui::mark("stage", box);
  }

  StageView view_;
  Gizmo gizmo_;
  std::optional<double> zoom_;  // else it fits
  Vec2 centre_;                 // the point of the stage in the middle of the canvas
  int scenes_opened_ = 0;
};

}  // namespace

Panel make_preview_panel() {
  return PreviewPanel();
}

}  // namespace flipbook::core::editor
