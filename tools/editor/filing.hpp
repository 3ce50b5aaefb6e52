// Opening, saving and leaving scenes, with the questions that keep any of it from losing work.
#pragma once

#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// `target` is as the library takes it, or empty for the scene that the user most likely wants.
Diagnostics open_first_scene(Workbench& bench, const std::string& target);
void switch_scene(Workbench& bench, const std::string& file);  // one that is not there begins empty

// `then` runs once the scene is safely on disk, which may be after a question, or never.
void save_scene(Workbench& bench, const std::function<void()>& then = [] {});
void ask_to_quit(Workbench& bench);

// Keeps the recovery file current, and follows changes that others make to the scene's file.
void keep_recovery_current(Workbench& bench);
void follow_disk(Workbench& bench);

}  // namespace flipbook::core::editor
