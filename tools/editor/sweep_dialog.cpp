// GC: unused clips to the trash, and back.
#include <fmt/format.h>

#include "importer/upkeep/inventory.hpp"
#include "tools/editor/clip_words.hpp"
#include "tools/editor/filing.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

class SweepDialog final : public Dialog {
 public:
  explicit SweepDialog(Workbench& bench) : Dialog("Unused clips", 560) { run(bench, Chore::look); }

  void draw(Workbench& bench) override {
    worker_.poll();
    ui::paragraph(
        "These clips are used by no scene, cutscene, token or test. They are moved to .trash/, and "
        "never deleted.");
    ui::begin_well("unused", {0, px(170)});
    const bool any_unused = unused_list();
    ui::end_well();
    trash_row(bench);
    if (!outcome_.empty()) ui::paragraph(outcome_, ui::hue::good);
    for (const Error& fault : faults_)
      ui::notice(Icon::alert, describe(fault), ui::hue::warning, ui::context().small);

    // Only saved files count as uses, and unsaved work may be all that uses a clip.
    if (bench.open->document.modified()) {
      ui::notice(Icon::alert,
                 "The scene has changes that are not saved, and they may use some of these",
                 ui::hue::warning);
      if (footer("Save the scene", !worker_.busy(), "Close"))
        save_scene(bench, [this, &bench] { run(bench, Chore::look); });
    } else if (footer("Move to trash", any_unused && !worker_.busy(), "Close")) {
      run(bench, Chore::sweep);
    }
  }

 private:
  enum class Chore { look, sweep, restore };

  bool unused_list() const {
    const ImRect well = ImGui::GetCurrentWindow()->Rect();
    if (!unused_) {
      ui::draw_centred(well, "Reading…", ui::hue::faint);
    } else if (!*unused_) {
      ui::notice(Icon::alert, describe(unused_->error()), ui::hue::error);
    } else if ((*unused_)->empty()) {
      ui::draw_centred(well, "There is nothing to move", ui::hue::faint);
    } else {
      for (const importer::ClipSummary& clip : **unused_)
        ui::list_item(clip.id, false, Icon::film, format_size(clip.disk_bytes));
      return true;
    }
    return false;
  }

  void trash_row(Workbench& bench) {
    if (ui::button("Restore",
                   {.icon = Icon::undo, .enabled = !trashed_.empty() && !worker_.busy()}))
      run(bench, Chore::restore);
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    ui::paragraph(trashed_.empty() ? "The trash has nothing to restore"
                                   : fmt::format("In the trash: {}", fmt::join(trashed_, ", ")));
  }

  static Result<std::string> do_chore(const fs::path& root, Chore chore,
                                      const importer::Observer& observer) {
    if (chore == Chore::look) return std::string();
    if (chore == Chore::restore) {
      const auto restored = importer::restore_swept(root, false, observer);
      if (!restored) return restored.error();
      return "Restored " + format_count(std::ssize(*restored), "clip");
    }
    const auto swept = importer::sweep_unused(root, false, observer);
    if (!swept) return swept.error();
    return fmt::format("Moved {} to .trash/", format_count(std::ssize(*swept), "clip"));
  }

  // Each ends with a fresh look.
  void run(Workbench& bench, Chore chore) {
    worker_.start([this, &bench, chore](const importer::Observer& observer) -> Worker::Finish {
      const auto done = do_chore(bench.root, chore, {});
      const auto unused = importer::sweep_unused(bench.root, true, observer);
      const auto trashed = importer::restore_swept(bench.root, true, observer);
      return [=, this, &bench] {
        unused_ = unused;
        trashed_ = trashed ? *trashed : std::vector<std::string>();
        outcome_ = done ? *done : "";
        faults_ = worker_.warnings;
        if (!done) faults_.push_back(done.error());
        bench.rescan();
      };
    });
  }

  std::optional<Result<std::vector<importer::ClipSummary>>> unused_;
  std::vector<std::string> trashed_;
  std::string outcome_;
  std::vector<Error> faults_;
  Worker worker_;
};

}  // namespace

void show_sweep(Workbench& bench) {
  bench.show(std::make_unique<SweepDialog>(bench));
}

}  // namespace flipbook::core::editor
