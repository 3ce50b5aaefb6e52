// Dialogs lie over the whole window, and only the newest is drawn.
#pragma once

#include <functional>

#include "system/filesystem.hpp"
#include "tools/editor/operations/tokens.hpp"
#include "tools/editor/ui/ui.hpp"
#include "tools/editor/ui/worker.hpp"

namespace flipbook::core::editor {

class Workbench;

class Dialog {
 public:
  Dialog(std::string heading, float points_wide) : title(std::move(heading)), width(points_wide) {}
  virtual ~Dialog() = default;

  virtual void draw(Workbench& bench) = 0;
  virtual void dismiss();  // Escape, or Cancel

  static void label(std::string_view words);  // for the control that follows, which fills the line

  std::string title;
  float width;
  float height = 0;  // in pixels, as last drawn
  bool closed = false;
  Worker job;  // for an action that takes long. Only its Finish may use the dialog

 protected:
  // The row of buttons at the bottom: `cancel`, which dismisses, and `action`, whose press it
  // returns. An empty one is left out. While the job runs, a bar shows how far it has got.
  bool footer(std::string_view action, bool enabled, std::string_view cancel = "Cancel");
};

void draw_dialogs(Workbench& bench);

struct Answer {
  std::string label;
  std::function<void()> act;  // Escape gives the answer that has none
};
void ask(Workbench& bench, std::string title, std::string text,
         std::vector<Answer> answers);  // the likeliest last

using NameFilter = std::function<bool(std::string_view)>;
void pick_file(Workbench& bench, std::string title, NameFilter wanted,
               std::function<void(const fs::path&)> then);
void pick_token(Workbench& bench, editing::TokenUse use, std::string_view token,
                std::function<void(const std::string&)> then);

void show_new_scene(Workbench& bench);
void show_clips(Workbench& bench);
void choose_footage(Workbench& bench);  // and import it
void show_import(Workbench& bench, const fs::path& footage);
void show_recolor(Workbench& bench, std::string clip);
void show_sweep(Workbench& bench);
void show_export(Workbench& bench);
void show_shortcuts(Workbench& bench);

}  // namespace flipbook::core::editor
