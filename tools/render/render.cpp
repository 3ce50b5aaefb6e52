#include "tools/render/render.hpp"

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/png_write.hpp"
#include "player/engine/targets.hpp"
#include "player/platform/machine_memory.hpp"
#include "tools/render/canvas.hpp"
#include "tools/render/export/video_writer.hpp"
#include "tools/render/frame_folder.hpp"

namespace flipbook::core {
namespace {

enum class OutputKind { picture, sheet, folder, mix, video, page };

Result<OutputKind> output_kind(const RenderOptions& options) {
  if (options.output.empty()) return usage_error("-o needs the name of a file or a folder");
  const std::string extension = to_lower(options.output.extension().string());
  std::error_code unknown;
  OutputKind kind = OutputKind::folder;
  if (!extension.empty() && !fs::is_directory(options.output, unknown)) {
    if (extension == ".png") {
      kind = options.sheet > 0 ? OutputKind::sheet : OutputKind::picture;
    } else if (extension == ".wav") {
      kind = OutputKind::mix;
    } else if (extension == ".html") {
      kind = OutputKind::page;
    } else if (importer::video_format_for(extension)) {
      kind = OutputKind::video;
    } else {
      return usage_error(
          fmt::format("cannot write {} files; name a .png, .mp4, .webm, .gif, .wav or .html, or a "
                      "folder/",
                      extension));
    }
  }
  if (options.sheet > 0 && kind != OutputKind::sheet)
    return usage_error("--sheet needs a .png to write");
  if (options.runtime && kind != OutputKind::page)
    return usage_error("--runtime needs a .html to write");
  if (options.at && kind == OutputKind::page)
    return usage_error("--at is for one picture; a page plays the whole target");
  if (options.at && kind != OutputKind::picture)
    return usage_error("--at is for one picture; to stop early, use --until");
  return kind;
}

Status write_picture(Run& run, const RenderOptions& options) {
  auto canvas = OffscreenCanvas::create();
  if (!canvas) return canvas.error();
  canvas->reduced_flashing = options.reduced_flashing;
  run.advance_to(options.at.value_or(TypedTime()).at(run.rate()));
  Image image;
  if (Status taken = canvas->capture(run, options.size.value_or(run.stage()), image); !taken)
    return taken;
  return run.diagnostics().can_play() ? save_png(options.output, image) : Status();
}

Status write_frames(Run& run, Time length, const RenderOptions& options) {
  const auto count = frames_to_write(length, run.rate());
  if (!count) return count.error();
  auto canvas = OffscreenCanvas::create();
  if (!canvas) return canvas.error();
  canvas->reduced_flashing = options.reduced_flashing;
  const Size size = options.size.value_or(run.stage());
  Image image;
  return FrameFolder(options.output).replace(*count, [&](std::int64_t i) -> Result<Bytes> {
    run.advance_to(run.rate().start_of(i));
    if (Status taken = canvas->capture(run, size, image); !taken) return taken.error();
    if (Status going = options.step(i + 1, *count); !going) return going.error();
    return encode_png(image);
  });
}

}  // namespace

Status RenderOptions::step(std::int64_t done, std::int64_t total) const {
  progress(done, total);
  return cancelled() ? Error{ErrorCode::cancelled, output.string(), "", "cancelled"} : Status();
}

RunOptions in_one_pass(RunOptions run) {
  run.memory_budget = std::min(run.memory_budget.value_or(default_memory_budget()), 128 * mebibyte);
  return run;
}

Result<std::int64_t> frames_to_write(Time length, FrameRate rate) {
  const std::int64_t count = rate.index_at(length - Time(1)) + 1;
  if (count > max_clip_frames) {
    return limit_error(fmt::format("{} frames are past the limit of 1,000,000", count));
  }
  if (count > 0) return count;
  return Error{
      .message =
          "the target lasts no time, so it has no frames; give it a duration, or use --until"};
}

importer::Originals originals_of(const fs::path& root, const RunOptions& run) {
  const auto target = find_target(*run.files, run.target);
  return {root, target ? target->path : "",
          run.draft.scene ? write_scene(*run.draft.scene) : Json()};
}

Diagnostics render(const RunOptions& run_options, const RenderOptions& options) {
  const auto kind = output_kind(options);
  if (!kind) return {{kind.error()}};
  if (*kind == OutputKind::page) return export_page(run_options, options);
  const Status apart = importer::check_outputs(originals_of(options.root, run_options),
                                               *kind == OutputKind::folder
                                                   ? FrameFolder(options.output).files_at_risk()
                                                   : std::vector{options.output});
  if (!apart) return {{apart.error()}};
  if (*kind == OutputKind::video) return export_video(run_options, options);
  const FramePolicy frames = *kind == OutputKind::mix      ? FramePolicy::none
                             : *kind == OutputKind::folder ? FramePolicy::preload
                                                           : FramePolicy::on_demand;
  Run run(run_options, {.frames = frames,
                        .sound = *kind == OutputKind::mix,
                        .runs_on = *kind == OutputKind::picture});
  // A picture shows what a game would, but a mix must not pass for whole without one of its sounds.
  if (!run.start() || (*kind == OutputKind::mix && !run.diagnostics().errors.empty()))
    return run.diagnostics();

  std::vector<Error> warnings;
  const Status written = [&] {
    if (*kind == OutputKind::picture) return write_picture(run, options);
    const Time length = length_of_run(run_options, &warnings);
    if (*kind == OutputKind::sheet) return write_contact_sheet(run, length, options);
    if (*kind == OutputKind::mix) return write_mix(run, length, options);
    return write_frames(run, length, options);
  }();
  Diagnostics found = run.diagnostics();
  found.warnings.insert(found.warnings.end(), warnings.begin(), warnings.end());
  if (!written) found.errors.push_back(written.error());
  return found;
}

}  // namespace flipbook::core
