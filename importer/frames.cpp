#include "importer/frames.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "formats/write/png/png_writer.hpp"
#include "importer/crew.hpp"
#include "importer/footage/digest.hpp"

namespace flipbook::core::importer {

Result<BakedFrames> encode_frames(const Job& job, std::span<const std::size_t> pictures,
                                  bool dedupe, const std::string& label, const FrameSink& sink,
                                  const Observer& observer) {
  // A run of frames that show one picture is encoded once. Run i is frames runs[i] to runs[i + 1].
  std::vector<std::size_t> runs;
  for (std::size_t frame = 0; frame < pictures.size(); ++frame) {
    if (frame == 0 || pictures[frame] != pictures[frame - 1]) runs.push_back(frame);
  }
  runs.push_back(pictures.size());

  BakedFrames baked{.files = std::vector<std::size_t>(pictures.size())};
  std::iota(baked.files.begin(), baked.files.end(), 0);
  std::map<Digest, std::size_t> first_seen;
  std::atomic<bool> alpha = false;

  Crew crew(runs.size() - 1, label, observer);
  const Status done = crew.run(job.threads, [&]() -> Status {
    const std::unique_ptr<Renderer> renderer = job.footage->make_renderer(job.plan.framing);
    const auto fetch = [&](std::size_t run) { return renderer->fetch(pictures[runs[run]]); };
    PngWriter writer(job.options.max_error.value_or(0));
    Planes picture;
    while (const auto run = crew.take(fetch)) {
      if (Status rendered = renderer->render(picture); !rendered) return rendered;
      if (picture.has_alpha()) alpha = true;
      const std::size_t first = runs[*run];
      std::size_t end = runs[*run + 1];
      if (dedupe) {
        const Digest digest = digest_of(picture);
        std::size_t file = first;
        const auto claim = [&] { file = first_seen.emplace(digest, first).first->second; };
        if (!crew.in_turn(*run, claim)) break;
        std::fill_n(&baked.files[first], end - first, file);
        if (file != first) continue;
        end = first + 1;
      }
      const std::span<const std::uint8_t> png = writer.encode(picture);
      for (std::size_t frame = first; frame < end; ++frame) {
        if (Status stored = sink(frame, png); !stored) return stored;
      }
    }
    return {};
  });
  if (!done) return done.error();
  baked.distinct = dedupe ? std::ssize(first_seen) : std::ssize(pictures);
  baked.alpha = alpha;
  return baked;
}

}  // namespace flipbook::core::importer
