// The timeline's rows: where they lie on the screen, what is under the mouse, and how they look.
#pragma once

#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

struct Lanes {
  ImRect ruler, headers, area;    // the ruler is above the area, and the headers to its left
  std::vector<std::size_t> rows;  // the track in each
  double first_second = 0;        // at the area's left edge
  double pixels_a_second = 100;
  float scroll = 0;  // in pixels, down

  static float row_height() { return ui::px(33); }

  float x_of(Time time) const;  // what is far out of sight is brought to just out of sight
  Time time_at(float x) const;
  Time time_across(float pixels) const;

  ImRect lane(std::size_t row) const;
  ImRect bar(std::size_t row, editing::Span span) const;
  ImVec2 item_centre(std::size_t row, const Track& track, Time time) const;
  std::size_t nearest_row(float y) const;  // of at least one
  bool shows(std::size_t row) const { return area.Overlaps(lane(row)); }

  ImRect marker_tag(const std::string& name, Time time) const;
};

// What a press of the mouse takes hold of.
struct Grip {
  enum class Kind { none, playhead, marker, scene_end, header, lane, bar, start, end, item };

  Kind kind = Kind::none;
  std::size_t track = 0;
  std::size_t index = 0;  // of the keyframe, cue or marker
  Time time{};            // where it stood

  bool on_track() const { return kind >= Kind::header; }
};

Grip grip_at(const Workbench& bench, const Lanes& lanes, ImVec2 point);

// `lit` is what the mouse holds, or else what it is over.
void paint_ruler(const Workbench& bench, const Lanes& lanes, const Grip& lit);
void paint_rows(Workbench& bench, const Lanes& lanes, const Grip& lit);
void paint_playhead(const Workbench& bench, const Lanes& lanes);

}  // namespace flipbook::core::editor
