#include "tools/editor/pack_form.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "tools/common/units/units.hpp"
#include "tools/editor/filing.hpp"

namespace flipbook::core::editor {
namespace {

constexpr std::array pack_qualities{Quality::exact, Quality::high, Quality::medium, Quality::low};
constexpr std::array pack_quality_names{"Exact", "High", "Medium", "Low"};

std::string promise_of(Quality quality) {
  if (quality == Quality::exact) return "The same pixels and the same sound";
  return fmt::format("Every frame at {} dB or better, and lossless sound as Vorbis",
                     least_psnr(quality));
}

}  // namespace

std::string PackForm::output() const {
  return path_.ends_with('/') || file_name(path_).find('.') != std::string::npos
             ? path_
             : path_ + ".fbpack";
}

void PackForm::controls() {
  Dialog::label("To");
  bool changed = ui::text_field("path", path_, ui::Typed::at_once);
  ui::tip("A path from the project's folder, or a whole one. End it with / for loose files");
  Dialog::label("Quality");
  changed |= ui::segments("quality", quality_, pack_quality_names);
  Dialog::label("");
  ui::text(promise_of(pack_qualities[quality_]), ui::hue::faint, ui::context().small);
  if (changed) report_.reset();
}

void PackForm::status(const Workbench& bench, const Worker& job) {
  if (job.busy()) {
    const std::scoped_lock lock(mutex_);
    Dialog::label("Packing");
    return ui::text(step_);
  }
  if (report_) draw_report();
  constexpr std::size_t most_warnings = 3;
  for (std::size_t i = 0; i < std::min(warnings_.size(), most_warnings); ++i)
    ui::notice(ui::Icon::alert, describe(warnings_[i]), ui::hue::warning, ui::context().small);
  if (warnings_.size() > most_warnings) {
    ui::paragraph(
        fmt::format("and {} more, which sceneimport pack lists", warnings_.size() - most_warnings),
        ui::hue::faint, ui::context().small);
  }
  if (failure_) {
    ui::notice(ui::Icon::alert, describe(*failure_), ui::hue::error);
    ui::mark("fault");
  }
  if (bench.open->document.modified()) {
    ui::notice(ui::Icon::alert, "A pack holds what is saved, and this scene has unsaved changes",
               ui::hue::warning);
  }
}

void PackForm::draw_report() const {
  ImGui::Dummy(ui::px(0, 4));
  ui::paragraph(fmt::format("Packed {} into {}", format_size(report_->source_bytes),
                            format_size(report_->bytes)),
                ui::hue::good);
  ui::mark("packed");
  ui::begin_well("entries", {0, ui::px(170)});
  for (const importer::PackedEntry& entry : report_->entries)
    ui::list_item(entry.path, false, ui::Icon::none, format_size(entry.bytes));
  for (const importer::LeftOut& item : report_->left_out)
    ui::list_item(item.path, false, ui::Icon::none, "left out: " + item.reason);
  ui::end_well();
}

void PackForm::start(Workbench& bench, Worker& job) {
  if (!bench.open->document.modified()) return pack(bench, job);
  save_scene(bench, [this, &bench, &job] { pack(bench, job); });
}

void PackForm::pack(Workbench& bench, Worker& job) {
  report_.reset();
  failure_.reset();
  warnings_.clear();
  step_ = "the project";
  const importer::PackRequest request{
      .root = bench.root, .output = bench.root / output(), .quality = pack_qualities[quality_]};
  job.start([this, alive = shared_from_this(), &bench, &job,
             request](const importer::Observer& observer) -> Worker::Finish {
    importer::Observer telling = observer;
    telling.progress = [&](std::string_view label, std::int64_t done, std::int64_t total) {
      observer.progress(label, done, total);
      const std::scoped_lock lock(mutex_);
      step_ = label;
    };
    return [this, &bench, &job, packed = importer::pack_project(request, telling)] {
      if (!packed && packed.error().code == ErrorCode::cancelled) return;
      warnings_ = job.warnings;
      if (!packed) {
        failure_ = packed.error();
        return;
      }
      report_ = *packed;
      std::ranges::stable_sort(report_->entries, std::greater(), &importer::PackedEntry::bytes);
      bench.notify(fmt::format("Packed {}, {}", output(), format_size(packed->bytes)), Tone::good);
    };
  });
}

}  // namespace flipbook::core::editor
