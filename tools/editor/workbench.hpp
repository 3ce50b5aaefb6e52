// What the panels share: the project, the scene that is open, and the user's place in it.
#pragma once

#include "tools/common/watched_files.hpp"
#include "tools/editor/dialog.hpp"
#include "tools/editor/monitor.hpp"
#include "tools/editor/operations/catalog.hpp"
#include "tools/editor/operations/document.hpp"
#include "tools/editor/operations/places.hpp"
#include "tools/editor/operations/scene_file.hpp"
#include "tools/editor/sketches.hpp"
#include "tools/editor/transport.hpp"

namespace flipbook::core::editor {

enum class Tool { select, cut };
enum class Tone { plain, good, warning, error };

struct Finding : Error {
  bool is_error = false;

  ImU32 color() const { return is_error ? ui::hue::error : ui::hue::warning; }
};

struct OpenScene {
  editing::SceneFile file;
  editing::Document document;
  std::shared_ptr<const Scene> in_recovery;  // the recovery file's, once it is this run's own
  bool told_of_change = false;               // on disk
};

class Workbench {
 public:
  Workbench(fs::path project_root, Gl& functions, std::unique_ptr<GlRenderer> renderer,
            std::uint64_t memory_budget);

  // These lag behind an edit until `catch_up`, which runs between panels, so a panel may hold
  // references into them while it edits.
  const std::shared_ptr<const Resolved>& resolved() const { return resolved_; }
  const Scene& scene() const { return *resolved_->scene; }
  const editing::Timing& timing() const { return resolved_->timing; }
  const Timeline& timeline() const { return *resolved_->timeline; }
  Time playhead() const { return editing::tidy(transport.playhead()); }  // as it is written

  void begin_frame(Time elapsed);
  void catch_up();

  // All the edits of one drag, or of one visit to a field, are one step. A refusal is shown.
  void edit(std::string label, const editing::Change& change);
  void refuse(const std::string& why);
  void undo();
  void redo();

  void adopt(editing::SceneFile file, Scene scene);
  void rescan();  // the project's files
  void set_language(std::string tag);
  const std::string& language() const {
    return language_.empty() ? catalog.project.language : language_;
  }

  void notify(std::string text, Tone tone = Tone::plain);
  void fail(const Error& error) { notify(describe(error), Tone::error); }
  void show(std::unique_ptr<Dialog> dialog) { dialogs.push_back(std::move(dialog)); }

  const fs::path root;
  const DiskSource files{root};
  fs::path last_folder = root;  // that a file was chosen from
  Gl& gl;
  editing::Catalog catalog;
  std::optional<OpenScene> open;  // always, from the first `adopt` on
  int scenes_opened = 0;
  std::vector<Finding> findings;  // errors first; a little behind the scene

  const std::shared_ptr<WatchedFiles> scene_files;  // all that the engine has asked for
  Transport transport;
  Monitor monitor;
  Sketches sketches{gl, files};

  editing::Selection selection;
  Tool tool = Tool::select;
  bool snapping = true;
  bool reveal_selection = false;  // asks the timeline to scroll to it

  struct Notice {
    std::string text;
    Tone tone = Tone::plain;
    double since = 0;
  } notice;
  // A condition that is blank or has a mistake. It stays in its field until the scene changes.
  struct UnfinishedCondition {
    std::shared_ptr<const Scene> scene;
    std::string place, text, mistake;
  } unfinished;
  std::vector<std::unique_ptr<Dialog>> dialogs;
  bool had_popup = false;  // as this frame began
  bool had_active_control = false;
  bool quitting = false;

 private:
  void check_scene();
  void forget_files();

  std::string language_;
  std::shared_ptr<const Resolved> resolved_;
  bool stale_ = false;  // though the scene is the same
  std::shared_ptr<const Resolved> checked_;
  std::uint32_t gestures_ = 0;
  Worker checker_, scanner_;
};

std::string track_name(const Track& track);  // its id, else what it holds

struct KindLook {
  const char* name;
  ui::Icon icon;
  ImU32 color;
};
KindLook kind_look(const Track& track);

}  // namespace flipbook::core::editor
