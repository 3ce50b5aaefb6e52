#include "tools/editor/filing.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/engine/targets.hpp"
#include "system/files.hpp"
#include "tools/editor/commands.hpp"
#include "tools/editor/operations/recovery.hpp"

namespace flipbook::core::editor {
namespace {

using editing::SaveReport;
using Then = std::function<void()>;

void drop_own_recovery(Workbench& bench) {
  if (std::exchange(bench.open->in_recovery, nullptr))
    editing::discard_recovery(bench.root, bench.open->file.path());
}

void offer_recovery(Workbench& bench) {
  const std::string file = bench.open->file.path();
  const auto found = editing::find_recovery(bench.root, file);
  if (!found) return;
  if (found->scene == bench.open->document.scene())
    return editing::discard_recovery(bench.root, file);
  ask(bench, "Recover unsaved work?",
      fmt::format(
          "The editor was last closed without a chance to save its changes to {}.{}", file,
          found->file_is_newer
              ? " The file has been saved since, and may hold newer work; Undo brings that back."
              : ""),
      {{"Discard", [&bench, file] { editing::discard_recovery(bench.root, file); }},
       {"Recover", [&bench, kept = found->scene] {
          bench.open->document.replace("Recover", kept);
          bench.open->in_recovery = bench.open->document.snapshot();
        }}});
}

Diagnostics load_scene(Workbench& bench, const std::string& path) {
  editing::SceneFile file(bench.root, path);
  Diagnostics found;
  auto scene = file.load(found);
  if (!scene) return {found.errors};
  if (bench.open) drop_own_recovery(bench);
  bench.adopt(std::move(file), std::move(*scene));
  offer_recovery(bench);
  return {};
}

// As a step, so that Undo gives back what was here.
void take_disk_version(Workbench& bench) {
  OpenScene& open = *bench.open;
  Diagnostics found;
  const auto theirs = open.file.load(found);
  open.told_of_change = !theirs;
  if (!theirs)
    return bench.notify("It changed on disk, and cannot be read: " + describe(found.errors.front()),
                        Tone::error);
  open.document.replace("Load from disk", *theirs);
  open.document.mark_saved();
  bench.notify(open.file.path() + " changed on disk, and was loaded again");
}

void write_scene_file(Workbench& bench, editing::IfChanged if_changed, const Then& then) {
  OpenScene& open = *bench.open;
  const std::string& path = open.file.path();
  const auto report = open.file.save(open.document.scene(), if_changed);
  if (!report) return ask(bench, "The scene was not saved", describe(report.error()), {{"OK"}});
  if (report->outcome == SaveReport::Outcome::conflict) {
    return ask(bench, "The file has changed on disk",
               fmt::format(
                   "Something else wrote {} after it was opened here. Overwrite keeps that version "
                   "in a backup beside it. Load theirs can be undone.",
                   path),
               {{"Cancel"},
                {"Load theirs", [&bench] { take_disk_version(bench); }},
                {"Overwrite", [&bench, then] {
                   write_scene_file(bench, editing::IfChanged::overwrite, then);
                 }}});
  }
  open.document.mark_saved();
  open.told_of_change = false;
  drop_own_recovery(bench);
  bench.rescan();
  bench.notify("Saved " + path, Tone::good);
  if (report->loss == SaveReport::Loss::none) return then();
  ask(bench, "Saved, with a backup",
      fmt::format("{} It is kept as {}.",
                  report->loss == SaveReport::Loss::comments
                      ? "The file had comments, which the editor cannot write."
                      : "The version that was on disk has been replaced.",
                  report->backup),
      {{"OK", then}});
}

void leave_scene(Workbench& bench, const Then& then) {
  if (!bench.open->document.modified()) return then();
  ask(bench, "Save the changes?", bench.open->file.path() + " has changes that are not saved.",
      {{"Cancel"}, {"Don't save", then}, {"Save", [&bench, then] { save_scene(bench, then); }}});
}

class NewScene final : public Dialog {
 public:
  NewScene() : Dialog("New scene", 420) {}

  void draw(Workbench& bench) override {
    label("Name");
    if (height == 0) ImGui::SetKeyboardFocusHere();
    ui::text_field("name", id_, ui::Typed::at_once, "intro");
    const bool entered = ui::was_entered();
    Status usable = check_id(id_);
    if (usable) usable = check_new_name(id_ + ".json");
    if (usable && bench.files.size(scene_file(id_)))
      usable = Error{.message = "there is a scene of that name already"};
    if (!usable && !id_.empty())
      ui::notice(ui::Icon::alert, usable.error().message, ui::hue::error);
    if (!(footer("Create", bool(usable)) || (entered && usable))) return;
    closed = true;
    switch_scene(bench, scene_file(id_));
  }

 private:
  std::string id_;
};

}  // namespace

Diagnostics open_first_scene(Workbench& bench, const std::string& target) {
  if (target.empty()) {
    std::vector<std::string> ids = editing::recoverable_scenes(bench.root);
    ids.insert(ids.end(), bench.catalog.scenes.begin(), bench.catalog.scenes.end());
    for (const std::string& id : ids) {
      if (load_scene(bench, scene_file(id)).errors.empty()) return {};
    }
    return load_scene(bench, scene_file("untitled"));
  }
  const auto found = find_target(bench.files, target);
  if (!found) return {{found.error()}};
  if (found->kind == Target::Kind::scene) return load_scene(bench, found->path);
  if (found->kind == Target::Kind::cutscene)
    return {
        {{ErrorCode::usage, found->path, "", "the editor opens scenes, and this is a cutscene"}}};
  if (bench.files.list(clip_folder(found->id())).empty())
    return {{target_not_found(bench.files, *found)}};
  Diagnostics loaded = load_scene(bench, scene_file(found->id()));
  if (!loaded.errors.empty() || bench.open->file.exists() || !bench.dialogs.empty()) return loaded;
  bench.catch_up();
  add_clip_track(bench, found->id());
  return {};
}

void switch_scene(Workbench& bench, const std::string& file) {
  leave_scene(bench, [&bench, file] {
    std::string faults;
    for (const Error& error : load_scene(bench, file).errors)
      faults += (faults.empty() ? "" : "\n") + describe(error);
    if (!faults.empty()) ask(bench, "The scene cannot be opened", faults, {{"OK"}});
  });
}

void show_new_scene(Workbench& bench) {
  bench.show(std::make_unique<NewScene>());
}

void save_scene(Workbench& bench, const Then& then) {
  write_scene_file(bench, editing::IfChanged::refuse, then);
}

void ask_to_quit(Workbench& bench) {
  if (!bench.dialogs.empty() && bench.dialogs.back()->title == "Save the changes?")
    bench.dialogs.back()->closed = true;
  leave_scene(bench, [&bench] {
    drop_own_recovery(bench);
    bench.quitting = true;
  });
}

void keep_recovery_current(Workbench& bench) {
  OpenScene& open = *bench.open;
  if (!open.document.modified()) return drop_own_recovery(bench);
  if (open.in_recovery == open.document.snapshot()) return;
  open.in_recovery = open.document.snapshot();
  if (const Status kept = editing::keep_recovery(bench.root, open.file.path(), *open.in_recovery);
      !kept)
    bench.notify("A crash would lose this work: " + describe(kept.error()), Tone::warning);
}

void follow_disk(Workbench& bench) {
  OpenScene& open = *bench.open;
  if (!open.file.changed_on_disk()) return;
  if (!open.document.modified()) return take_disk_version(bench);
  if (std::exchange(open.told_of_change, true)) return;
  bench.notify(open.file.path() + " has changed on disk; saving will ask which version to keep",
               Tone::warning);
}

}  // namespace flipbook::core::editor
