// New clip from footage of any kind.

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "importer/importer.hpp"
#include "importer/input.hpp"
#include "tools/editor/clip_words.hpp"
#include "tools/editor/commands.hpp"
#include "tools/editor/import_form.hpp"

namespace flipbook::core::editor {
namespace {

using importer::Gate;
using ui::Icon, ui::px;

void cost_card(const char* name, const std::string& figure, std::optional<Gate> gate,
               const std::string& remark, float width) {
  ImGui::Dummy({width, px(56)});
  if (gate) ui::mark(fmt::format("{}/{}", name, importer::gate_name(*gate)));
  const ImRect card = ui::last_item(),
               line(card.Min + px(14, 7), {card.Max.x - px(10), card.Min.y + px(29)});
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 color = gate ? gate_color(*gate, ui::hue::good) : ui::hue::text;
  ui::fill(card, ui::mixed(ui::hue::well, color, gate > Gate::green ? 0.12F : 0), px(4));
  canvas.AddRectFilled(card.Min, {card.Min.x + px(4), card.Max.y}, gate ? color : ui::hue::hover,
                       px(4), ImDrawFlags_RoundCornersLeft);
  ui::draw_text(line, name, ui::hue::dim);
  ui::draw_text({line.Min + px(44, 0), line.Max}, figure, color, ui::context().bold);
  ui::draw_text({line.GetBL(), line.Max + px(0, 20)}, remark, ui::hue::dim, ui::context().small);
}

class ImportDialog final : public Dialog {
 public:
  ImportDialog(const Workbench& bench, const fs::path& file)
      : Dialog("New clip from " + file.filename().string(), 820),
        id_(importer::default_id(file)),
        probe_(file, bench.root, bench.gl),
        file_(file) {}

  void draw(Workbench& bench) override {
    probe_.update(options_, bench.catalog.project,
                  /*may_start=*/!job.busy() && !ImGui::IsAnyMouseDown());
    ImGui::BeginGroup();
    picture();
    ImGui::EndGroup();
    ImGui::SameLine(0, px(20));
    ImGui::BeginGroup();
    ImGui::BeginDisabled(job.busy() || !probe_.footage());
    controls(bench);
    ImGui::EndDisabled();
    ImGui::EndGroup();
    ImGui::Dummy(px(0, 2));
    const bool affordable = costs();
    ImGui::Dummy({});
    const Status named = check_name(bench);
    const std::optional<Error> fault = !named     ? named.error()
                                       : failure_ ? failure_
                                                  : probe_.failure();
    if (fault) {
      Error brief = *fault;  // the title names the footage
      brief.file = fault->file == file_.string() ? "" : file_name(fault->file);
      ui::notice(Icon::alert, describe(brief), ui::hue::error);
      ui::mark("fault");
    } else if (replaces_) {
      ui::notice(Icon::alert,
                 "There is a clip of that name, which this one will replace. Frames that were "
                 "edited go to .trash/",
                 ui::hue::warning);
    } else {
      ui::text("");  // so that the buttons stay where they are
    }
    const bool ready = affordable && named && !probe_.failure();
    if (footer(replaces_ ? "Replace" : "Import", ready)) bake(bench);
  }

 private:
  void picture() const {
    ImGui::Dummy(px(384, 216));
    const ImRect room = ui::last_item();
    ui::fill(room, ui::hue::well, px(4));
    if (probe_.first_frame()) {
      ui::mark("first frame", probe_.first_frame().draw_fitted(room));
    } else if (!probe_.failure()) {
      ui::draw_centred(room, "Reading…", ui::hue::faint);
    }
    const importer::Footage* footage = probe_.footage();
    ui::text(!footage ? ""
                      : fmt::format("Source: {} × {}  ·  {:.5g} fps  ·  {}", footage->size.width,
                                    footage->size.height, footage->cadence.rate.per_second(),
                                    ui::clock_text(footage->cadence.length())),
             ui::hue::dim, ui::context().small);
  }

  void controls(Workbench& bench) {
    label("Name");
    ui::text_field("name", id_, ui::Typed::at_once);
    import_form(bench, probe_, options_);
    label("");
    ui::check("add", adds_track_, "Add it to the scene");
  }

  // Whether the clip is within its limits.
  bool costs() const {
    const importer::Plan* plan = probe_.plan();
    const Size size = plan ? plan->framing.output : Size();
    const std::uint64_t ram = plan ? importer::ram_bytes(size, plan->frames(), options_.stream) : 0;
    const Gate ram_gate = importer::gate_for(ram, red_ram_bytes);
    const float third =
        std::floor((ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3);
    cost_card("Clip", plan ? fmt::format("{} × {}", size.width, size.height) : "…", std::nullopt,
              plan ? fmt::format("{}, {}", format_count(plan->frames(), "frame"),
                                 ui::clock_text(plan->stretch.length))
                   : "",
              third);
    ImGui::SameLine();
    const std::array<std::string, 3> ram_remarks{
        "while it plays", "a lot for one clip: over " + format_size(amber_ram_bytes),
        "over the limit: lower, trim or stream it"};
    cost_card("RAM", plan ? format_size(ram) : "…", plan ? std::optional(ram_gate) : std::nullopt,
              ram_remarks[static_cast<int>(ram_gate)], third);
    ImGui::SameLine();
    const auto disk = probe_.disk_cost();
    cost_card("Disk", disk ? (disk->measured ? "" : "about ") + format_size(disk->bytes) : "…",
              disk ? std::optional(disk->gate) : std::nullopt,
              disk && disk->free ? format_size(*disk->free) + " is free" : "", third);
    return plan && ram_gate != Gate::red && !(disk && disk->measured && disk->gate == Gate::red);
  }

  Status check_name(const Workbench& bench) {
    if (std::exchange(checked_id_, id_) != id_)
      stored_ = check_id(id_) ? importer::inspect_clip(bench.root, id_).state
                              : importer::ClipState::absent;
    replaces_ = stored_ == importer::ClipState::baked;
    if (!replaces_ && stored_ != importer::ClipState::absent)
      return Error{.message = "a clip of that name was not made from video, and is never replaced"};
    return importer::check_new_id(id_);
  }

  void bake(Workbench& bench) {
    failure_.reset();
    const importer::ImportRequest request{
        .root = bench.root, .input = file_, .id = id_, .options = options_, .force = replaces_};
    job.start([this, &bench, request](const importer::Observer& observer) -> Worker::Finish {
      return [this, &bench, reports = importer::import_footage(request, observer)] {
        if (!reports) {
          if (reports.error().code != ErrorCode::cancelled) failure_ = reports.error();
          return;
        }
        closed = true;
        if (adds_track_) add_clip_track(bench, reports->front().clip.id);
        announce_clip(bench, reports->front().clip, job.warnings);
      };
    });
  }

  std::string id_, checked_id_;
  importer::ClipState stored_ = importer::ClipState::absent;
  bool replaces_ = false;
  bool adds_track_ = true;
  importer::BakeOptions options_;
  FootageProbe probe_;
  fs::path file_;
  std::optional<Error> failure_;  // of the last bake
};

bool is_footage_name(std::string_view name) {
  return importer::is_still_name(name) || importer::is_sheet_name(name) ||
         editing::has_extension(
             name, {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".apng", ".ogv",
                    ".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".mxf", ".wmv", ".flv"});
}

}  // namespace

void show_import(Workbench& bench, const fs::path& footage) {
  bench.show(std::make_unique<ImportDialog>(bench, footage));
}

void choose_footage(Workbench& bench) {
  pick_file(bench, "Choose a video, a picture or a sprite sheet", is_footage_name,
            [&bench](const auto& file) { show_import(bench, file); });
}

}  // namespace flipbook::core::editor
