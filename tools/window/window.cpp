#include "tools/window/window.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

namespace flipbook::preview {
namespace {

// The preview calls so little GL itself that it needs no loader, and links no GL library.
template <class Function>
Function* gl(const char* name) {
  return reinterpret_cast<Function*>(glfwGetProcAddress(name));
}

core::Size size_on_screen(core::Size picture) {
  int width = 0, height = 0;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  if (width == 0 || (picture.width <= width && picture.height <= height)) return picture;
  const double shrink = 0.9 * std::min(1.0 * width / picture.width, 1.0 * height / picture.height);
  return {std::max(1, static_cast<int>(picture.width * shrink)),
          std::max(1, static_cast<int>(picture.height * shrink))};
}

}  // namespace

core::Result<std::unique_ptr<Window>> Window::open(const std::string& title, core::Size picture) {
  if (!glfwInit())
    return core::unsupported_error(
        "there is no display for a window; \"sceneplay render\" writes pictures without one");
  std::unique_ptr<Window> window(new Window());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  const core::Size size = size_on_screen(picture);
  GLFWwindow* handle = window->handle_ =
      glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
  if (!handle)
    return core::unsupported_error("cannot open a window with OpenGL 3.3 on this display");

  glfwMakeContextCurrent(handle);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(handle, window.get());
  static constexpr auto record = [](GLFWwindow* from, int code, int action) {
    static_cast<Window*>(glfwGetWindowUserPointer(from))->strokes_.push_back({code, action});
  };
  glfwSetKeyCallback(
      handle, [](GLFWwindow* from, int key, int, int action, int) { record(from, key, action); });
  glfwSetMouseButtonCallback(
      handle, [](GLFWwindow* from, int button, int action, int) { record(from, button, action); });
  return window;
}

Window::~Window() {
  glfwTerminate();
}

void Window::fit(core::Size picture) {
  const core::Size size = size_on_screen(picture);
  if (!glfwGetWindowMonitor(handle_)) glfwSetWindowSize(handle_, size.width, size.height);
}

void Window::toggle_fullscreen() {
  auto& [x, y, width, height] = windowed_;
  if (glfwGetWindowMonitor(handle_))
    return glfwSetWindowMonitor(handle_, nullptr, x, y, width, height, 0);
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (!monitor) return;
  glfwGetWindowPos(handle_, &x, &y);
  glfwGetWindowSize(handle_, &width, &height);
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

std::vector<Stroke> Window::wait(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(strokes_, {});
}

bool Window::is_down(int key) const {
  return glfwGetKey(handle_, key) == GLFW_PRESS;
}

bool Window::closed() const {
  return glfwWindowShouldClose(handle_) != 0;
}

core::Vec2 Window::mouse() const {
  core::Vec2 at;
  core::Size points;
  glfwGetCursorPos(handle_, &at.x, &at.y);
  glfwGetWindowSize(handle_, &points.width, &points.height);
  const double density = 1.0 * pixels().width / std::max(1, points.width);
  return {at.x * density, at.y * density};
}

core::Size Window::pixels() const {
  core::Size size;
  glfwGetFramebufferSize(handle_, &size.width, &size.height);
  return size;
}

float Window::ui_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return std::max(scale, 1.0F);
}

void Window::clear() {
  gl<decltype(glClearColor)>("glClearColor")(0, 0, 0, 1);
  gl<decltype(glClear)>("glClear")(GL_COLOR_BUFFER_BIT);
}

core::Image Window::read_pixels() const {
  const auto [width, height] = pixels();
  core::Image image({width, height});
  for (int y = 0; y < height; ++y) {
    gl<decltype(glReadPixels)>("glReadPixels")(0, height - 1 - y, width, 1, GL_RGBA,
                                               GL_UNSIGNED_BYTE, image.row(y));
  }
  return image;
}

void Window::present() {
  glfwSwapBuffers(handle_);
}

}  // namespace flipbook::preview
