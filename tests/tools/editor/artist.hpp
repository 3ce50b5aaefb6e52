// Works the real editor on a virtual display, with the mouse and keys alone.
#pragma once

#include "formats/scene.hpp"
#include "tests/support/display.hpp"

namespace flipbook::test {

// Controls are found by name in the editor's --ui-map. Each action waits for its control to be
// there, and returns once the editor has dealt with it, so no step depends on the machine's speed.
class Artist {
 public:
  struct Box {
    double x = 0, y = 0, width = 0, height = 0;

    core::Vec2 at(double u = 0.5, double v = 0.5) const { return {x + u * width, y + v * height}; }
  };

  Artist();  // with a project of 320 by 180, which declares WARP and SAY
  void open(std::vector<std::string> args = {});
  void crash();
  Outcome wait_for_exit();

  bool sees(const std::string& control) const;  // now
  Box find(const std::string& control);
  void wait_until_gone(const std::string& control);
  double playhead() const;  // in milliseconds
  std::string notice() const;
  void look();  // again

  void click(const std::string& control) { click_at(find(control).at()); }
  void click_at(core::Vec2 point);
  void drag(core::Vec2 from, core::Vec2 to);
  void drag_by(const std::string& control, core::Vec2 by);
  void wheel(const std::string& control, int down);
  void press(const std::string& keys, int times = 1);  // as xdotool names them: "ctrl+s"
  void type(const std::string& text);
  void fill(const std::string& control, const std::string& text);  // and Enter
  void choose(const std::string& list, const std::string& item);

  core::Scene save(const std::string& id);  // by Ctrl+S; returns what is then on disk
  core::Scene scene_on_disk(const std::string& id) const;
  Outcome run_here(std::vector<std::string> args) const;

  TempDir root;
  Display display{{1280, 720}};

 private:
  void act(std::vector<std::string> xdotool_args);

  TempDir scratch_;
  std::optional<Process> editor_;
  core::Json map_;
  int pauses_ = 0;
};

}  // namespace flipbook::test
