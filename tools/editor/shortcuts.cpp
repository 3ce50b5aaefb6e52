// The keys, and the sheet that lists them, from one table.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "tools/editor/commands.hpp"
#include "tools/editor/filing.hpp"

namespace flipbook::core::editor {
namespace {

constexpr int ctrl = ImGuiKeyModFlags_Ctrl, shift = ImGuiKeyModFlags_Shift;

struct Shortcut {
  int modifiers;
  int key;
  void (*act)(Workbench& bench);
  const char* keys = nullptr;  // for the sheet; null when the line before covers it
  const char* meaning = nullptr;
  bool repeats = false;
};

template <int Frames>
void step_frames(Workbench& bench) {
  bench.transport.step(Frames);
}

constexpr Shortcut shortcuts[] = {
    {0, GLFW_KEY_SPACE, toggle_playing, "Space", "Play or pause"},
    {0, GLFW_KEY_R, [](Workbench& bench) { bench.transport.rewind(); }, "R", "Rewind, as a tape"},
    {0, GLFW_KEY_LEFT, step_frames<-1>, "← →", "A frame back or on; ten with Shift", true},
    {0, GLFW_KEY_RIGHT, step_frames<1>, nullptr, nullptr, true},
    {0, GLFW_KEY_COMMA, step_frames<-1>, nullptr, nullptr, true},
    {0, GLFW_KEY_PERIOD, step_frames<1>, nullptr, nullptr, true},
    {shift, GLFW_KEY_LEFT, step_frames<-10>, nullptr, nullptr, true},
    {shift, GLFW_KEY_RIGHT, step_frames<10>, nullptr, nullptr, true},
    {0, GLFW_KEY_UP, [](Workbench& bench) { jump_to_edit_point(bench, false); }, "↑ ↓",
     "To the previous or next keyframe, cue or edge", true},
    {0, GLFW_KEY_DOWN, [](Workbench& bench) { jump_to_edit_point(bench, true); }, nullptr, nullptr,
     true},
    {0, GLFW_KEY_HOME, [](Workbench& bench) { bench.transport.seek({}); }, "Home, End",
     "To the start or the end"},
    {0, GLFW_KEY_END, [](Workbench& bench) { bench.transport.seek(bench.timing().duration); }},
    {0, GLFW_KEY_V, [](Workbench& bench) { bench.tool = Tool::select; }, "V, C",
     "The Select and Cut tools"},
    {0, GLFW_KEY_C, [](Workbench& bench) { bench.tool = Tool::cut; }},
    {ctrl, GLFW_KEY_K, [](Workbench& bench) { cut_at_playhead(bench, bench.selection.tracks); },
     "Ctrl+K", "Cut the selected tracks at the playhead"},
    {0, GLFW_KEY_K,
     [](Workbench& bench) {
       if (const auto track = bench.selection.track()) add_item(bench, *track, bench.playhead());
     },
     "K", "Add a keyframe or a cue at the playhead"},
    {0, GLFW_KEY_M, add_marker_at_playhead, "M", "Add a marker at the playhead"},
    {0, GLFW_KEY_S, [](Workbench& bench) { bench.snapping = !bench.snapping; }, "S",
     "Snapping on or off; hold Alt to drag without it"},
    {ctrl, GLFW_KEY_A, select_all, "Ctrl+A, Escape", "Select all tracks, or nothing"},
    {0, GLFW_KEY_ESCAPE, [](Workbench& bench) { bench.selection = {}; }},
    {ctrl, GLFW_KEY_D, duplicate_selection, "Ctrl+D, Delete", "Duplicate or delete the selection"},
    {0, GLFW_KEY_DELETE, delete_selection},
    {0, GLFW_KEY_BACKSPACE, delete_selection},
    {ctrl, GLFW_KEY_Z, [](Workbench& bench) { bench.undo(); }, "Ctrl+Z", "Undo", true},
    {ctrl, GLFW_KEY_Y, [](Workbench& bench) { bench.redo(); }, "Ctrl+Y, Ctrl+Shift+Z", "Redo",
     true},
    {ctrl | shift, GLFW_KEY_Z, [](Workbench& bench) { bench.redo(); }, nullptr, nullptr, true},
    {ctrl, GLFW_KEY_S, [](Workbench& bench) { save_scene(bench); }, "Ctrl+S, Ctrl+N, Ctrl+Q",
     "Save, new scene, quit"},
    {ctrl, GLFW_KEY_N, show_new_scene},
    {ctrl, GLFW_KEY_Q, ask_to_quit},
    {ctrl, GLFW_KEY_I, choose_footage, "Ctrl+I, Ctrl+E", "New clip from video, export"},
    {ctrl, GLFW_KEY_E, show_export},
    {0, GLFW_KEY_F1, show_shortcuts},
};

class ShortcutSheet final : public Dialog {
 public:
  ShortcutSheet() : Dialog("Keys", 620) {}

  void draw(Workbench& /*bench*/) override {
    const auto line = [](const char* keys, const char* meaning) {
      ui::text(keys);
      ImGui::SameLine(ui::px(210));
      ui::text(meaning, ui::hue::dim);
    };
    for (const Shortcut& shortcut : shortcuts) {
      if (shortcut.keys) line(shortcut.keys, shortcut.meaning);
    }
    line("Wheel", "Zoom the preview, or scroll the tracks");
    line("Ctrl+wheel, Shift+wheel", "Zoom or pan the timeline");
    line("Middle button", "Pan the preview or the timeline");
    footer("", false, "Close");
  }
};

}  // namespace

void handle_shortcuts(Workbench& bench) {
  const int held = ImGui::GetIO().KeyMods;
  if (bench.had_popup || bench.had_active_control || ImGui::IsAnyItemActive() ||
      !bench.dialogs.empty())
    return;
  for (const Shortcut& shortcut : shortcuts) {
    if (shortcut.modifiers == held && ImGui::IsKeyPressed(shortcut.key, shortcut.repeats))
      shortcut.act(bench);
  }
}

void release_keyboard(Workbench& bench) {
  const ImGuiIO& io = ImGui::GetIO();
  if (bench.had_popup && ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false))
    ImGui::ClosePopupToLevel(0, true);
  if (io.WantTextInput && io.KeyCtrl && ImGui::IsKeyPressed(GLFW_KEY_S, false))
    ImGui::ClearActiveID();
  bench.had_active_control = ImGui::IsAnyItemActive();
}

void show_shortcuts(Workbench& bench) {
  bench.show(std::make_unique<ShortcutSheet>());
}

}  // namespace flipbook::core::editor
