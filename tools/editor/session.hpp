// One run of the editor: the window, and all that lives as long as it does.
#pragma once

#include "tools/editor/editor.hpp"
#include "tools/editor/panels.hpp"
#include "tools/editor/ui/shell.hpp"

namespace flipbook::core::editor {

class Session {
 public:
  static std::unique_ptr<Session> open(const Settings& settings, Diagnostics& failure);

  bool draw_frame();  // whether it was fit to be shown
  void run();         // until the user quits

  Workbench& bench() { return *bench_; }

 private:
  explicit Session(std::unique_ptr<Shell> shell) : shell_(std::move(shell)), ui_(shell_->scale()) {}
  void take_window_events();
  void write_ui_map();

  // In order of dependence.
  std::unique_ptr<Shell> shell_;
  ui::Context ui_;
  Gl gl_;
  std::optional<Workbench> bench_;
  Desktop desktop_;
  fs::path ui_map_;
  std::chrono::steady_clock::time_point drawn_at_ = std::chrono::steady_clock::now();
};

}  // namespace flipbook::core::editor
