#include "importer/pack/pictures/clip_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "formats/pack/packed_clip.hpp"
#include "importer/crew.hpp"
#include "importer/pack/pictures/clip_file.hpp"
#include "importer/pack/pictures/patch.hpp"
#include "importer/pack/pictures/sheet_writer.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::uint32_t tiles_a_patch = 512;
constexpr std::size_t most_read_at_once = 128 * mebibyte;
constexpr std::size_t most_held_codes = 192 * mebibyte;  // or eight pictures, where those are more

std::optional<double> psnr_of(double error) {
  return error > 0 ? std::optional(10 * std::log10(255 * 255 / error)) : std::nullopt;
}

class ClipEncoder {
 public:
  ClipEncoder(const ClipReader& clip, Quality quality, int threads, const Observer& observer,
              const ByteSink& write)
      : clip_(clip), standard_(quality), threads_(threads), observer_(observer), file_(write) {
    for (std::uint32_t first = 0; first < grid_.count; first += tiles_a_patch)
      patches_.emplace_back(grid_, first, std::min(tiles_a_patch, grid_.count - first), standard_);
  }

  Result<ClipFidelity> run() {
    const auto count = static_cast<std::uint32_t>(clip_.count);
    Status done = file_.begin(clip_.size, count);
    for (std::uint32_t picture = 0; done && picture < count; ++picture) {
      observer_.progress("packing", picture, count);
      done = read_ahead(picture);
      if (done) done = code(picture);
      if (done && is_time_to_write(picture + 1)) done = write_layers(picture + 1);
    }
    if (done) done = file_.finish();
    if (!done) return done.error();
    return ClipFidelity{psnr_of(worst_frame_), psnr_of(worst_tile_)};
  }

 private:
  Status share(std::size_t jobs, const std::function<Status(std::size_t)>& job) const {
    const Observer quiet{.cancelled = observer_.cancelled};
    Crew crew(jobs, "", quiet);
    return crew.run(threads_, [&]() -> Status {
      while (const auto next = crew.take()) {
        if (Status done = job(*next); !done) return done;
      }
      return {};
    });
  }

  // Leaves `picture` first in sight. Several are read at once, so that each thread has one.
  Status read_ahead(std::size_t picture) {
    if (in_sight_ > 0) {
      std::ranges::rotate(pictures_, pictures_.begin() + 1);
      --in_sight_;
    }
    Status read;
    while (read && in_sight_ <= pictures_ahead && picture + in_sight_ < clip_.count) {
      const std::size_t first = in_sight_;
      in_sight_ = std::min(first + readers_.size(), clip_.count - picture);
      pictures_.resize(std::max(pictures_.size(), in_sight_));
      read = share(in_sight_ - first, [&](std::size_t i) {
        auto& [scratch, image] = readers_[i];
        Status decoded = clip_.read(picture + first + i, scratch, image);
        if (decoded) cut_into_tiles(image, pictures_[first + i]);
        return decoded;
      });
    }
    return read;
  }

  // Finds about the coarsest step at which the picture meets the standard. The one that the last
  // picture suggests is mostly right.
  Status code(std::uint32_t picture) {
    const PicturesInSight in_sight(pictures_.data(), std::min(in_sight_, pictures_ahead + 1));
    std::vector<Errors> by_patch(patches_.size());
    for (int trial = 0;; ++trial) {
      Status tried = share(patches_.size(), [&](std::size_t i) {
        if (trial == 0) patches_[i].look(in_sight);
        return assign(by_patch[i], patches_[i].try_step(step_));
      });
      if (!tried) return tried;
      Errors errors;
      for (const Errors& more : by_patch) errors += more;
      const double error = static_cast<double>(errors.total) /
                           static_cast<double>(std::max<std::uint64_t>(errors.samples, 1));
      const float coarsest =
          standard_.coarsest_step(in_sight[0].peak, 1.0 * errors.coded_tiles / grid_.count);
      const float tried_step = std::exchange(step_, std::min(coarsest, next_step(errors, trial)));
      const bool is_far_off =
          trial == 0 && (step_ > 1.15F * tried_step || tried_step > 1.15F * coarsest);
      if (error > standard_.frame_error || is_far_off) continue;

      worst_frame_ = std::max(worst_frame_, error);
      worst_tile_ = std::max(worst_tile_, errors.worst_tile);
      return share(patches_.size(), [&](std::size_t i) {
        patches_[i].accept(picture);
        return Status();
      });
    }
  }

  // Aims a little inside the standard, since a miss costs a trial. Each miss makes it bolder.
  float next_step(const Errors& errors, int trial) const {
    constexpr double margin = 0.03, step_by_error = 0.75;  // the latter is a power
    const double spare = standard_.frame_error * static_cast<double>(errors.samples) -
                         static_cast<double>(errors.total);
    const double room = 1 - margin + spare / static_cast<double>(errors.by_step + 1);
    const double most = spare < 0 ? std::max(0.5, 0.98 - 0.02 * trial) : 1.5;
    const double factor = std::clamp(std::pow(std::max(room, 0.0), step_by_error), 0.5, most);
    return std::max(step_, 1.F) * static_cast<float>(factor);
  }

  std::size_t picture_bytes() const { return grid_.count * sizeof(Tile); }

  // What still shows must then be stored again, so the later the better.
  bool is_time_to_write(std::uint32_t end) const {
    std::size_t held = 0;
    for (const Patch& patch : patches_) held += patch.held_bytes();
    return end == clip_.count || end - written_ == packed::longest_layer ||
           held > std::max(most_held_codes, 8 * picture_bytes());
  }

  Status write_layers(std::uint32_t end) {
    std::vector<Stay> stays;
    for (Patch& patch : patches_) patch.take_stays(end, stays);
    const std::vector<LayerPlan> plans = plan_layers(stays, std::exchange(written_, end), grid_);
    std::vector<Bytes> layers(plans.size());
    Status done = share(plans.size(), [&](std::size_t i) {
      for (const auto& sheet : plans[i].sheets) append_sheet(sheet, grid_, Effort::keep, layers[i]);
      return Status();
    });
    for (std::size_t i = 0; done && i < plans.size(); ++i)
      done = file_.add_layer(plans[i].first, plans[i].end - plans[i].first, layers[i]);
    return done;
  }

  const ClipReader& clip_;
  const TileGrid grid_{clip_.size};
  const Standard standard_;
  const int threads_;
  const Observer& observer_;
  ClipFile file_;

  std::vector<std::pair<ImageReader, Image>> readers_{
      std::clamp<std::size_t>(most_read_at_once / picture_bytes(), 1, threads_)};
  std::vector<TiledPicture> pictures_;  // those in sight, and then spare ones
  std::size_t in_sight_ = 0;
  std::vector<Patch> patches_;
  float step_ = standard_.coarsest_step(255, 1);
  double worst_frame_ = 0, worst_tile_ = 0;  // mean squared errors
  std::uint32_t written_ = 0;                // pictures
};

}  // namespace

Result<ClipFidelity> encode_clip(const ClipReader& pictures, Quality quality, int threads,
                                 const Observer& observer, const ByteSink& write) try {
  return ClipEncoder(pictures, quality, std::max(threads, 1), observer, write).run();
} catch (const std::bad_alloc&) {
  return limit_error("there is not enough memory to pack the clip");
}

}  // namespace flipbook::core::importer
