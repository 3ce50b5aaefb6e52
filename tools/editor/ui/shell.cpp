#include "tools/editor/ui/shell.hpp"

#include <algorithm>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace flipbook::core::editor {
namespace {

constexpr Size usual_window{1440, 860}, least_window{960, 540};

// Scaled, and no larger than the screen.
Size window_size(Size points, float scale) {
  const Size screen = GlWindow::screen();
  const auto side = [&](int wanted, int most) {
    const int scaled = static_cast<int>(static_cast<float>(wanted) * scale);
    return most > 0 ? std::min(scaled, most) : scaled;
  };
  return {side(points.width, screen.width), side(points.height, screen.height)};
}

void set_up_keyboard(GLFWwindow* window) {
  ImGuiIO& io = ImGui::GetIO();
  io.KeyRepeatDelay = 0.4F;
  // In the order of ImGuiKey.
  constexpr std::array<int, ImGuiKey_COUNT> keys{
      GLFW_KEY_TAB,      GLFW_KEY_LEFT,      GLFW_KEY_RIGHT, GLFW_KEY_UP,    GLFW_KEY_DOWN,
      GLFW_KEY_PAGE_UP,  GLFW_KEY_PAGE_DOWN, GLFW_KEY_HOME,  GLFW_KEY_END,   GLFW_KEY_INSERT,
      GLFW_KEY_DELETE,   GLFW_KEY_BACKSPACE, GLFW_KEY_SPACE, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE,
      GLFW_KEY_KP_ENTER, GLFW_KEY_A,         GLFW_KEY_C,     GLFW_KEY_V,     GLFW_KEY_X,
      GLFW_KEY_Y,        GLFW_KEY_Z};
  std::ranges::copy(keys, io.KeyMap);
  io.ClipboardUserData = window;
  io.GetClipboardTextFn = [](void* of) {
    return glfwGetClipboardString(static_cast<GLFWwindow*>(of));
  };
  io.SetClipboardTextFn = [](void* of, const char* text) {
    glfwSetClipboardString(static_cast<GLFWwindow*>(of), text);
  };
}

std::size_t hash_of_drawing(const ImDrawData& data) {
  std::size_t hash = 0;
  const auto add = [&](const auto& buffer) {
    const std::string_view bytes(reinterpret_cast<const char*>(buffer.Data),
                                 buffer.size_in_bytes());
    hash = 31 * hash + std::hash<std::string_view>()(bytes);
  };
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    add(list->VtxBuffer);
    add(list->CmdBuffer);
  }
  return hash;
}

// GLFW names a key by its place on a US keyboard, but Ctrl+Z is wherever the Z is printed.
int key_as_printed(int key) {
  const char* name = glfwGetKeyName(key, 0);
  const bool is_letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
  return is_letter ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

Result<std::unique_ptr<Shell>> Shell::open(double ui_scale) {
  std::unique_ptr<Shell> shell(new Shell());
  GlWindow& window = shell->window_;
  if (!window.has_display()) return unsupported_error("the editor needs a display");
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorContentScale(monitor, &shell->scale_, nullptr);
  shell->scale_ = ui_scale > 0 ? static_cast<float>(ui_scale) : std::max(shell->scale_, 1.0F);
  if (!window.open("sceneplay edit", window_size(usual_window, shell->scale_)))
    return unsupported_error("the editor needs OpenGL 3.3, which this display lacks");
  const Size least = window_size(least_window, shell->scale_);
  glfwSetWindowSizeLimits(window.handle(), least.width, least.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  set_up_keyboard(window.handle());
  // In the order of ImGuiMouseCursor.
  for (const int shape : {GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_CROSSHAIR_CURSOR,
                          GLFW_VRESIZE_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_CROSSHAIR_CURSOR,
                          GLFW_CROSSHAIR_CURSOR, GLFW_HAND_CURSOR, GLFW_ARROW_CURSOR}) {
    shell->cursors_.push_back(glfwCreateStandardCursor(shape));
  }
  return shell;
}

GlLoader Shell::gl_loader() {
  return [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); };
}

bool Shell::anything_held() {
  return ImGui::IsAnyMouseDown() || std::ranges::count(ImGui::GetIO().KeysDown, true) > 0;
}

void Shell::wait(double seconds) {
  for (WindowInput& input : window_.wait(queue_.empty() ? seconds : 0)) {
    if (input.code == GLFW_KEY_UNKNOWN || input.action == GLFW_REPEAT) continue;
    if (input.kind == WindowInput::Kind::button && input.code >= ImGuiMouseButton_COUNT) continue;
    if (input.kind == WindowInput::Kind::key) input.code = key_as_printed(input.code);
    queue_.push_back(input);
  }
}

// Dear ImGui samples its input once a frame. So that a quick click or keystroke is not lost in a
// slow one, a frame takes one press or release, and the rest wait their turn.
void Shell::feed_input() {
  using Kind = WindowInput::Kind;
  ImGuiIO& io = ImGui::GetIO();
  const double density = window_.density();
  had_input_ = !queue_.empty();
  bool moved = false;
  for (bool full = false; !full && !queue_.empty(); queue_.pop_front()) {
    const WindowInput& input = queue_.front();
    const bool down = input.action == GLFW_PRESS;
    if (input.kind == Kind::move) {
      io.MousePos = {static_cast<float>(input.at.x * density),
                     static_cast<float>(input.at.y * density)};
      moved = true;
    } else if (input.kind == Kind::wheel) {
      io.MouseWheelH += static_cast<float>(input.at.x);
      io.MouseWheel += static_cast<float>(input.at.y);
      full = queue_.size() > 1 && queue_[1].kind != Kind::wheel;
    } else if (input.kind == Kind::letter) {
      io.AddInputCharacter(input.code);
      full = true;
    } else if (input.kind == Kind::button && moved) {
      break;  // the control under the mouse must see it arrive first
    } else {
      (input.kind == Kind::key ? io.KeysDown[input.code] : io.MouseDown[input.code]) = down;
      pauses_ += input.kind == Kind::key && input.code == GLFW_KEY_PAUSE && down ? 1 : 0;
      // A key and the letter that it types belong together.
      full = input.kind == Kind::button ||
             (down && (queue_.size() == 1 || queue_[1].kind != Kind::letter));
      // The same key again must be seen to have come up.
      full |= !down && queue_.size() > 1 && queue_[1].code == input.code;
    }
  }
  const auto either = [&](int left, int right) { return io.KeysDown[left] || io.KeysDown[right]; };
  io.KeyCtrl = either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
  io.KeyShift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
  io.KeyAlt = either(GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
  io.KeySuper = either(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER);
}

void Shell::begin_frame() {
  ImGuiIO& io = ImGui::GetIO();
  const Size pixels = window_.pixels();
  io.DisplaySize = {static_cast<float>(pixels.width), static_cast<float>(pixels.height)};
  // Capped, so that one slow frame does not make a tapped key repeat.
  const double now = glfwGetTime();
  const bool key_held = std::ranges::count(io.KeysDown, true) > 0;
  io.DeltaTime = static_cast<float>(
      std::clamp(now - std::exchange(frame_time_, now), 1e-4, key_held ? 0.05 : 1.0));
  feed_input();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Shell::end_frame(bool shown, bool new_pictures) {
  const int cursor = std::max(ImGui::GetMouseCursor(), 0);
  if (std::exchange(cursor_, cursor) != cursor) glfwSetCursor(window_.handle(), cursors_[cursor]);
  ImGui::Render();
  window_.exposed |= new_pictures;
  if (!shown) return;
  // Most moves of the mouse change nothing, and without a GPU each frame is dear.
  const std::size_t drawing = hash_of_drawing(*ImGui::GetDrawData());
  const bool is_same = std::exchange(drawing_, drawing) == drawing;
  if (!std::exchange(window_.exposed, false) && is_same) return;
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_.handle());
}

void Shell::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.handle(), title.c_str());
}

bool Shell::take_close_request() {
  const bool asked = glfwWindowShouldClose(window_.handle()) != 0;
  glfwSetWindowShouldClose(window_.handle(), GLFW_FALSE);
  return asked;
}

}  // namespace flipbook::core::editor
