// The parts of the window. Each draws into the current Dear ImGui window, and fills it.
#pragma once

#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

void draw_toolbar(Workbench& bench);
void draw_status_bar(Workbench& bench);

using Panel = std::function<void(Workbench&)>;

Panel make_preview_panel();
Panel make_timeline_panel();
Panel make_properties_panel();

// The whole window.
class Desktop {
 public:
  void draw(Workbench& bench, Time elapsed);

 private:
  Panel preview_ = make_preview_panel();
  Panel timeline_ = make_timeline_panel();
  Panel properties_ = make_properties_panel();
  float properties_width_ = ui::px(320);
  float preview_share_ = 0.5F;  // of the height that it divides with the timeline
  double filed_at_ = 0;
};

}  // namespace flipbook::core::editor
