#include "player/app/editor/editor.hpp"

#include <imgui.h>

#include "formats/disk.hpp"
#include "player/app/editor/shell.hpp"

namespace flipbook::core::editor {

int run(const Settings& settings, Console& console) {
  auto opened = Shell::open(settings.ui_scale);
  if (!opened) return console.fail(opened.error());
  Shell& shell = **opened;
  const auto scenes = list_stems(DiskSource(settings.root), "scenes", ".json");
  for (; !shell.take_close_request(); shell.wait(0.25)) {
    shell.begin_frame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::Begin("Scenes");
    for (const std::string& id : scenes) ImGui::TextUnformatted(id.c_str());
    ImGui::End();
    shell.end_frame();
  }
  return 0;
}

}  // namespace flipbook::core::editor
