// The window of the preview or the editor, with an OpenGL 3.3 context and Dear ImGui's.
#pragma once

#include <string>
#include <vector>

#include "formats/image/image.hpp"
#include "system/filesystem.hpp"

struct GLFWwindow;

namespace flipbook::core {

struct WindowInput {
  enum class Kind { move, button, wheel, key, letter };

  Kind kind = Kind::move;
  int code = 0;    // a mouse button's is below every key's
  int action = 0;  // GLFW_PRESS, GLFW_REPEAT or GLFW_RELEASE
  Vec2 at;         // where the mouse is, in points, or how far the wheel turned
};

class GlWindow {
 public:
  GlWindow();
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;
  ~GlWindow();

  // The rest needs a display, and all but `screen` an open window.
  bool has_display() const { return has_display_; }
  static Size screen();  // its work area; 0x0 when that is unknown
  bool open(const std::string& title, Size size);

  GLFWwindow* handle() const { return handle_; }
  void toggle_fullscreen();

  // Waits up to `seconds` for something to happen, and gives the input since the last call.
  std::vector<WindowInput> wait(double seconds);
  Vec2 mouse() const;  // in pixels of the framebuffer
  Size pixels() const;
  double density() const;  // pixels a point
  float ui_scale() const;

  void clear();
  Image read_pixels() const;

  // These are set while it waits, for the owner to take.
  bool refocused = false;
  bool exposed = true;  // it must be painted, whatever it showed before
  std::vector<fs::path> dropped;

 private:
  void listen();

  bool has_display_;
  GLFWwindow* handle_ = nullptr;
  std::vector<WindowInput> inputs_;
  struct {
    int x = 0, y = 0, width = 0, height = 0;
  } windowed_;  // to go back to from full screen
};

}  // namespace flipbook::core
