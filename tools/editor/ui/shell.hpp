// The editor's window: its input for Dear ImGui, and its frames.
#pragma once

#include <deque>
#include <memory>

#include "player/gl/renderer.hpp"
#include "tools/window/window.hpp"

struct GLFWcursor;

namespace flipbook::core::editor {

class Shell {
 public:
  static Result<std::unique_ptr<Shell>> open(double ui_scale);

  static GlLoader gl_loader();

  void wait(double seconds);  // for input; not at all while some is queued
  void begin_frame();
  void end_frame(bool shown, bool new_pictures);  // those in textures

  float scale() const { return scale_; }
  bool had_input() const { return had_input_; }  // in this frame
  static bool anything_held();                   // a key or a button
  // Presses of the Pause key, which does nothing else: a script that sends one, and sees it counted
  // in the map, knows that all its earlier input has been dealt with.
  int pauses() const { return pauses_; }

  void set_title(const std::string& title);
  bool take_close_request();
  bool take_refocus() { return std::exchange(window_.refocused, false); }
  std::vector<fs::path> take_dropped() { return std::exchange(window_.dropped, {}); }

 private:
  Shell() = default;
  void feed_input();

  GlWindow window_;
  std::vector<GLFWcursor*> cursors_;
  int cursor_ = 0;
  float scale_ = 1;
  double frame_time_ = 0;
  std::deque<WindowInput> queue_;
  bool had_input_ = false;
  int pauses_ = 0;
  std::size_t drawing_ = 0;  // a hash of what it shows
  std::string title_;
};

}  // namespace flipbook::core::editor
