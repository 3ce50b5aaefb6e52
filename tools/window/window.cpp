#include "tools/window/window.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace flipbook::core {
namespace {

// It calls so little GL itself that it needs no loader, and links no GL library.
template <class Function>
Function* gl(const char* name) {
  return reinterpret_cast<Function*>(glfwGetProcAddress(name));
}

GlWindow& owner_of(GLFWwindow* handle) {
  return *static_cast<GlWindow*>(glfwGetWindowUserPointer(handle));
}

}  // namespace

GlWindow::GlWindow() : has_display_(glfwInit() != 0) {}

GlWindow::~GlWindow() {
  if (handle_) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
  }
  glfwTerminate();
}

Size GlWindow::screen() {
  Size size;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.width, &size.height);
  return size;
}

bool GlWindow::open(const std::string& title, Size size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  handle_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
  if (!handle_) return false;
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  listen();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL3_Init("#version 330");
  return true;
}

void GlWindow::listen() {
  using Kind = WindowInput::Kind;
  glfwSetWindowUserPointer(handle_, this);
  glfwSetCursorPosCallback(handle_, [](GLFWwindow* from, double x, double y) {
    owner_of(from).inputs_.push_back({.kind = Kind::move, .at = {x, y}});
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* from, double x, double y) {
    owner_of(from).inputs_.push_back({.kind = Kind::wheel, .at = {x, y}});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* from, int button, int action, int) {
    owner_of(from).inputs_.push_back({Kind::button, button, action});
  });
  glfwSetKeyCallback(handle_, [](GLFWwindow* from, int key, int, int action, int) {
    owner_of(from).inputs_.push_back({Kind::key, key, action});
  });
  glfwSetCharCallback(handle_, [](GLFWwindow* from, unsigned letter) {
    owner_of(from).inputs_.push_back({Kind::letter, static_cast<int>(letter)});
  });
  glfwSetWindowFocusCallback(
      handle_, [](GLFWwindow* from, int focused) { owner_of(from).refocused |= focused != 0; });
  glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* from) { owner_of(from).exposed = true; });
  glfwSetDropCallback(handle_, [](GLFWwindow* from, int count, const char** paths) {
    owner_of(from).dropped.assign(paths, paths + count);
  });
}

void GlWindow::toggle_fullscreen() {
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

std::vector<WindowInput> GlWindow::wait(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(inputs_, {});
}

Vec2 GlWindow::mouse() const {
  Vec2 at;
  glfwGetCursorPos(handle_, &at.x, &at.y);
  return at * density();
}

double GlWindow::density() const {
  int points = 0;
  glfwGetWindowSize(handle_, &points, nullptr);
  return 1.0 * pixels().width / std::max(1, points);
}

Size GlWindow::pixels() const {
  Size size;
  glfwGetFramebufferSize(handle_, &size.width, &size.height);
  return size;
}

float GlWindow::ui_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return std::max(scale, 1.0F);
}

void GlWindow::clear() {
  gl<decltype(glClearColor)>("glClearColor")(0, 0, 0, 1);
  gl<decltype(glClear)>("glClear")(GL_COLOR_BUFFER_BIT);
}

Image GlWindow::read_pixels() const {
  const auto [width, height] = pixels();
  Image image({width, height});
  for (int y = 0; y < height; ++y) {
    gl<decltype(glReadPixels)>("glReadPixels")(0, height - 1 - y, width, 1, GL_RGBA,
                                               GL_UNSIGNED_BYTE, image.row(y));
  }
  return image;
}

}  // namespace flipbook::core
