// The project's clips, with their costs.
#include <ranges>

#include <fmt/format.h>

#include "formats/base/paths.hpp"
#include "importer/upkeep/inventory.hpp"
#include "tools/editor/clip_words.hpp"
#include "tools/editor/commands.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

class ClipsDialog final : public Dialog {
 public:
  ClipsDialog() : Dialog("Clips", 880) {}

  void draw(Workbench& bench) override {
    // At first, and again after another dialog has been over this one.
    if (std::exchange(drawn_in_, ImGui::GetFrameCount()) != ImGui::GetFrameCount() - 1)
      take_stock(bench);
    reader_.poll();
    ui::begin_well("clips", {0, px(380)});
    if (stock_) {
      for (const importer::ListedClip& clip : stock_->clips) clip_row(bench, clip);
      for (const importer::StoredClip& skipped : stock_->skipped) skipped_row(skipped);
    }
    if (!stock_ || (stock_->clips.empty() && stock_->skipped.empty()))
      ui::draw_centred(ImGui::GetCurrentWindow()->Rect(),
                       stock_
                           ? "No clips yet. Make one from a video, or drop a video on the window."
                           : "Reading…",
                       ui::hue::faint);
    ui::end_well();
    ui::text(stock_ ? totals() : "", ui::hue::dim);
    if (!footer("New clip from video…", true, "Close")) return;
    closed = true;
    choose_footage(bench);
  }

 private:
  void take_stock(const Workbench& bench) {
    reader_.start([this, &bench](const importer::Observer&) -> Worker::Finish {
      const importer::Inventory found = importer::take_inventory(bench.root);
      std::map<std::string, std::optional<Sequence>> posters;
      Diagnostics ignored;  // the list says what is wrong with a clip
      for (const importer::ListedClip& listed : found.clips)
        posters[listed.summary.id] =
            open_clip(bench.files, importer::folder_of_clip(listed.summary.id), ignored);
      return [this, found, posters] {
        stock_ = found;
        posters_ = posters;
      };
    });
  }

  std::string totals() const {
    std::uint64_t disk = 0;
    for (const importer::ListedClip& clip : stock_->clips) disk += clip.summary.disk_bytes;
    return fmt::format(
        "{}, {} on disk{}", format_count(std::ssize(stock_->clips), "clip"), format_size(disk),
        stock_->skipped.empty() ? "" : fmt::format("; {} skipped", stock_->skipped.size()));
  }

  static ImRect begin_row() {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(48)});
    ui::mark("");
    const ImRect row = ui::last_item();
    ui::fill({row.GetBL() + px(0, 2), row.Max + px(0, 3)}, ui::rgb(0xffffff, 12));
    return row;
  }

  // Two lines, between two distances from the row's left.
  static void cell(const ImRect& row, float left, float right, std::string_view upper,
                   ImU32 upper_color, std::string_view lower, ImU32 lower_color = ui::hue::dim) {
    ui::draw_text({row.Min + px(left, 4), row.Min + px(right, 25)}, upper, upper_color);
    ui::draw_text({row.Min + px(left, 25), row.Min + px(right, 43)}, lower, lower_color,
                  ui::context().small);
  }

  static std::string users_of(const importer::ListedClip& clip) {
    return fmt::to_string(fmt::join(clip.used_by | std::views::transform(file_stem), ", "));
  }

  void clip_row(Workbench& bench, const importer::ListedClip& listed) {
    const importer::ClipSummary& clip = listed.summary;
    const ui::Scope scope(clip.id);
    const ImRect row = begin_row();
    if (!ImGui::IsItemVisible()) return;
    const std::optional<Sequence>& opened = posters_[clip.id];
    if (auto* poster =
            opened ? bench.sketches.thumbnail(*opened, opened->picture_of.size() / 2) : nullptr)
      poster->draw_fitted({row.Min, row.Min + px(84, 48)});
    cell(row, 96, 400, clip.id, ui::hue::text,
         listed.missing ? *listed.missing + " is missing" : clip_facts(clip),
         listed.missing ? ui::hue::error : ui::hue::dim);
    cell(row, 410, 505, format_size(clip.ram_bytes), gate_color(clip.gate, ui::hue::text),
         clip.stream ? "RAM, streamed" : "RAM");
    cell(row, 510, 595, format_size(clip.disk_bytes), ui::hue::text, "disk");
    const bool unused = listed.used_by.empty();
    cell(row, 600, 710, unused ? "Unused" : users_of(listed), unused ? ui::hue::dim : ui::hue::text,
         unused                      ? ""
         : listed.used_by.size() > 1 ? "use it"
                                     : "uses it");

    if (importer::name_of_clip(clip.id) != clip.id) return;  // scenes name what it stands in for
    const ImVec2 below = ImGui::GetCursorScreenPos();
    ImGui::SetCursorScreenPos(
        {row.Max.x - px(94), std::floor(row.GetCenter().y - ImGui::GetFrameHeight() / 2)});
    if (ui::tool(Icon::drop, "Replace Color", "Replace Color")) show_recolor(bench, clip.id);
    if (ui::button("Add", {.icon = Icon::add, .tip = "Add it to the scene, at the playhead"})) {
      closed = true;
      add_clip_track(bench, clip.id);
    }
    ImGui::SetCursorScreenPos(below);
  }

  static void skipped_row(const importer::StoredClip& skipped) {
    const ui::Scope scope(skipped.id + "/skipped");
    const ImRect row = begin_row();
    ui::draw_icon(Icon::alert, row.Min + px(42, 24), ui::hue::warning, 20);
    cell(row, 96, 810, skipped.id + " is skipped", ui::hue::warning, describe(skipped.reason));
  }

  std::optional<importer::Inventory> stock_;
  std::map<std::string, std::optional<Sequence>> posters_;  // by id
  int drawn_in_ = -2;
  Worker reader_;
};

}  // namespace

void show_clips(Workbench& bench) {
  bench.show(std::make_unique<ClipsDialog>());
}

}  // namespace flipbook::core::editor
