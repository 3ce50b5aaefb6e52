// The window, its GL context and Dear ImGui's.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <vector>

#include "player/gl/renderer.hpp"

struct GLFWwindow;
struct GLFWcursor;

namespace flipbook::core::editor {

class Shell {
 public:
  static Result<std::unique_ptr<Shell>> open(double ui_scale);
  ~Shell();

  static GlLoader gl_loader();
  static void wake();  // ends `wait`, from any thread

  void wait(double seconds);  // for input; not at all while some is queued
  void begin_frame();
  void end_frame();

  float scale() const { return scale_; }
  bool had_input() const { return had_input_; }  // in this frame
  bool has_queued_input() const { return !queue_.empty(); }
  std::uint64_t releases() const { return releases_; }  // of keys and buttons, so far

  void set_title(const std::string& title);
  bool take_close_request();
  std::vector<std::filesystem::path> take_dropped() { return std::exchange(dropped_, {}); }

 private:
  struct Input {
    enum class Kind { move, button, wheel, key, letter };
    Kind kind = Kind::move;
    int code = 0;
    bool down = false;
    Vec2 at;
  };

  Shell() = default;
  void listen();
  void feed_input();
  void show_cursor();

  GLFWwindow* handle_ = nullptr;
  std::vector<GLFWcursor*> cursors_;
  int cursor_ = 0;
  float scale_ = 1;
  double frame_time_ = 0;
  std::deque<Input> queue_;
  bool had_input_ = false;
  std::uint64_t releases_ = 0;
  std::string title_;
  std::vector<std::filesystem::path> dropped_;
};

}  // namespace flipbook::core::editor
