// A GLFW window with an OpenGL 3.3 context.
#pragma once

#include <memory>
#include <vector>

#include "formats/image/image.hpp"

struct GLFWwindow;

namespace flipbook::preview {

// A key, or a mouse button (whose codes are below every key's).
struct Stroke {
  int code = 0;
  int action = 0;  // GLFW_PRESS, GLFW_REPEAT or GLFW_RELEASE
};

class Window {
 public:
  static core::Result<std::unique_ptr<Window>> open(const std::string& title, core::Size picture);
  ~Window();

  void fit(core::Size picture);  // at 1:1, unless the screen is too small for that
  void toggle_fullscreen();

  // Waits up to `seconds` for something to happen, and gives the strokes since the last call.
  std::vector<Stroke> wait(double seconds);
  bool is_down(int key) const;
  bool closed() const;
  core::Vec2 mouse() const;  // in pixels of the framebuffer
  core::Size pixels() const;
  float ui_scale() const;

  void clear();
  core::Image read_pixels() const;
  void present();

 private:
  Window() = default;

  GLFWwindow* handle_ = nullptr;
  std::vector<Stroke> strokes_;
  struct {
    int x = 0, y = 0, width = 0, height = 0;
  } windowed_;  // to go back to from full screen
};

}  // namespace flipbook::preview
