#include "importer/bake.hpp"

#include <atomic>

#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "importer/costs.hpp"
#include "importer/estimate.hpp"
#include "importer/frames.hpp"
#include "player/platform/executor.hpp"

namespace flipbook::core::importer {

Status admit_job(const Job& job, const fs::path& root, const Observer& observer) {
  // How many frames are distinct shows only in the bake.
  const std::int64_t files = job.options.dedupe ? 1 : job.plan.frames();
  if (ram_bytes(job, files) > ram_limit(job.options)) return ram_refusal(job, files);

  const auto free = free_bytes(root / "clips");
  if (disk_refusals(job, uncompressed_bytes(job), free).empty()) return {};
  const auto estimate = estimate_costs(job, observer, ram_limit(job.options));
  if (!estimate) return estimate.error();
  const std::vector<Error> refusals = disk_refusals(job, estimate->disk_bytes(), free);
  return refusals.empty() ? Status() : refusals.front();
}

Status bake_job(const Job& job, Draft& draft, Clip& clip, const Observer& observer) {
  const bool has_sound = job.footage->sound_bytes_per_second > 0;
  std::atomic<bool> abandoned = false;
  Executor aside(job.threads > 1 ? 1 : Executor::no_threads);
  auto sound = aside.submit([&] {
    const auto stop = [&] { return abandoned || observer.cancelled(); };
    return has_sound ? job.footage->write_sound(job.plan.stretch, draft.path_of(sound_file), stop)
                     : Status();
  });

  const std::uint64_t disk_limit = job.options.max_disk.value_or(UINT64_MAX);
  std::atomic<std::int64_t> files = 0;
  std::atomic<std::uint64_t> bytes = 0;
  const FrameSink store = [&](std::size_t frame, std::span<const std::uint8_t> png) -> Status {
    if (const std::int64_t count = ++files; ram_bytes(job, count) > ram_limit(job.options)) {
      return ram_refusal(job, count, true);
    }
    bytes += png.size();
    if (bytes > disk_limit) return disk_refusal(bytes, disk_limit, true);
    return draft.write(frame_file(frame), png);
  };
  const auto baked =
      encode_frames(job, job.plan.pictures, job.options.dedupe, job.id, store, observer);
  abandoned = !baked;
  if (!baked) return baked.error();
  if (const Status heard = sound.get(); !heard)
    return in_file(folder_of_clip(job.id), heard.error());

  clip.width = job.plan.framing.output.width;
  clip.height = job.plan.framing.output.height;
  clip.alpha = baked->alpha;
  clip.fps = job.plan.fps;
  clip.stream = job.options.stream;
  if (has_sound) clip.audio = sound_file;
  for (std::size_t frame = 0; frame < baked->files.size(); ++frame) {
    clip.frames.push_back({frame_file(baked->files[frame])});
    if (!job.plan.durations.empty()) clip.frames.back().duration = job.plan.durations[frame];
  }
  if (!job.options.max_disk) return {};
  const std::uint64_t total = folder_bytes(draft.path_of("")) +
                              format_json(write_clip(clip)).size() +
                              checksums_bytes(files, clip.captions.size());
  return total > disk_limit ? disk_refusal(total, disk_limit) : Status();
}

}  // namespace flipbook::core::importer
