// One press of the mouse on the timeline, from the click that selects to the end of the drag.
#pragma once

#include "tools/editor/lanes.hpp"

namespace flipbook::core::editor {

// Each frame's edit replaces the one before, so all is measured from the scene as the press found
// it.
class LaneDrag {
 public:
  LaneDrag(Workbench& bench, const Lanes& lanes, const Grip& held);

  void update(Workbench& bench, const Lanes& lanes);
  void release(Workbench& bench) const;

  Grip grip;                   // it follows a track that changes its place in the file
  bool moved = false;          // further than a click does
  std::optional<Time> result;  // where the grip now stands
  std::optional<Time> edge;    // that it has snapped to

 private:
  void select(Workbench& bench, const Lanes& lanes) const;
  void gather_edges(const Workbench& bench);
  Time snapped(const Workbench& bench, const Lanes& lanes, Time time, Time length = {});
  void move_bars(Workbench& bench, const Lanes& lanes, Time wanted);

  std::shared_ptr<const Resolved> before_;
  std::size_t track_;
  editing::TrackSet tracks_;
  ImVec2 pressed_at_ = ImGui::GetMousePos();
  bool doubled_ = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  Time pressed_time_;
  std::size_t pressed_row_ = 0;
  std::vector<Time> edges_;
};

}  // namespace flipbook::core::editor
