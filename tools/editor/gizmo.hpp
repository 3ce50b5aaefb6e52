// The frame around the selected track's picture, by which it is moved, scaled and turned.
#pragma once

#include "player/text/box.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// Where the stage lies on the screen.
struct StageView {
  ImRect canvas;
  ImVec2 origin;
  double zoom = 1;

  ImVec2 to_screen(Vec2 point) const;
  Vec2 to_stage(ImVec2 point) const;
};

class Gizmo {
 public:
  void take_mouse(Workbench& bench, const StageView& view);  // just after the canvas's control
  void paint(const Workbench& bench, const StageView& view);

 private:
  enum class Handle { none, body, corner, knob };
  struct Outline {
    std::size_t track = 0;
    Placement placement;
    bool is_empty = false;  // a group of which nothing is in; the corners are its frame's
    std::array<ImVec2, 4> corners;
    ImVec2 top, knob;
  };
  struct Drag {
    Handle handle = Handle::none;
    Outline from;
    Vec2 pressed_at;
    double turned = 0;  // degrees, which count on past a whole turn
    bool moved = false;
  };

  std::optional<Outline> outline_of(const Workbench& bench, const StageView& view,
                                    std::size_t track);
  std::optional<Outline> selected_outline(const Workbench& bench, const StageView& view);
  std::optional<Outline> pick(Workbench& bench, const StageView& view);
  Vec2 size_of(const Workbench& bench, const TimelineLayer& layer, Time time);
  Box extent_of(const Workbench& bench, const GroupLayer& group, const Affine& from_group,
                const Affine& from_stage, Time time);
  Vec2 size_of_text(const Workbench& bench, const TextLayer& layer);
  static Handle handle_at(const Outline& outline, ImVec2 point);
  Named<double> dragged_values(const Workbench& bench, const StageView& view);

  std::optional<Drag> drag_;
  struct Measured {
    std::string text;
    TextStyle style;
    std::shared_ptr<const FontSet> fonts;
    Size stage;
    std::vector<TextRun> runs;

    bool operator==(const Measured&) const = default;
  } measured_;
  Vec2 measured_size_;
};

}  // namespace flipbook::core::editor
