#include <algorithm>

#include <fmt/core.h>

#include "formats/write/save.hpp"
#include "importer/footage/observer.hpp"
#include "tools/render/canvas.hpp"
#include "tools/render/export/video_writer.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core {
namespace {

using importer::in_file, importer::VideoSettings, importer::VideoWriter;

constexpr FrameRate video_samples{importer::export_sample_rate, 1};

// Only the pictures can tell whether there is alpha, so at the first that has any, it stops and
// sets `settings.alpha`, to be called again.
Status encode_run(const RunOptions& run_options, const RenderOptions& options,
                  OffscreenCanvas& canvas, VideoSettings& settings, std::int64_t count,
                  const fs::path& draft, std::vector<Error>& warnings) {
  const auto about_output = [&](const Error& error) {
    return in_file(options.output.string(), error);
  };
  auto writer = VideoWriter::open(settings, draft);
  if (!writer) return about_output(writer.error());
  Run run(run_options, {.sound = true});
  run.start();
  Image image;
  std::vector<float> mix;
  for (std::int64_t i = 0, mixed = 0; i < count; ++i) {
    if (Status taken = canvas.capture(run, settings.size, image); !taken) return taken;
    if (!run.diagnostics().errors.empty()) return run.diagnostics().errors[0];
    if (settings.format.has_alpha && !settings.alpha && !image.opaque) {
      settings.alpha = true;
      return {};
    }

    const Time next = settings.rate.start_of(i + 1);
    run.advance_to(next);
    const std::int64_t due = video_samples.index_at(next);
    mix.resize(2 * (due - std::exchange(mixed, due)));
    run.pull_audio(mix);

    Status written = (*writer)->write_picture(image);
    if (written) written = (*writer)->write_sound(mix);
    if (!written) return about_output(written.error());
    if (Status going = options.step(i + 1, count); !going) return going;
  }
  for (const Error& warning : run.diagnostics().warnings) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  const Status finished = (*writer)->finish();
  return finished ? Status() : about_output(finished.error());
}

}  // namespace

Diagnostics export_video(const RunOptions& run_options, const RenderOptions& options) {
  const std::string name = options.output.string();
  const auto format = importer::video_format_for(options.output.extension().string());

  // A run with no frames finds what is missing before any time is spent on encoding.
  Run probe(run_options, {.frames = FramePolicy::none});
  probe.start();
  VideoSettings settings{*format, options.size.value_or(probe.stage()), probe.rate()};
  while (probe.advance()) {
  }
  probe.explain_stop();
  Diagnostics found = probe.diagnostics();
  if (!found.errors.empty()) return found;
  if (settings.rate.per_second() > format->max_rate) {
    settings.rate = {format->max_rate, 1};
    found.warnings.push_back({ErrorCode::limit, name, "",
                              fmt::format("it is written at {} frames a second, the most that "
                                          "players show of this format",
                                          format->max_rate)});
  }
  const auto count = frames_to_write(probe.elapsed(), settings.rate);
  if (!count) return {{count.error()}, found.warnings};
  auto canvas = OffscreenCanvas::create();
  if (!canvas) return {{canvas.error()}, found.warnings};
  canvas->reduced_flashing = options.reduced_flashing;

  const RunOptions streaming = in_one_pass(run_options);
  const Status written = replace_file(options.output, [&](const fs::path& draft) {
    const auto attempt = [&] {
      return encode_run(streaming, options, *canvas, settings, *count, draft, found.warnings);
    };
    Status opaque = attempt();
    return settings.alpha ? attempt() : opaque;
  });
  if (!written) found.errors.push_back(written.error());
  return found;
}

}  // namespace flipbook::core
