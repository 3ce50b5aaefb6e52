#include "importer/pack/pictures/clip_encoder.hpp"

#include <algorithm>
#include <cmath>

#include <libdeflate.h>

#include "formats/pack/packed_clip.hpp"
#include "importer/crew.hpp"
#include "importer/pack/pictures/patch.hpp"
#include "importer/pack/pictures/sheet_writer.hpp"
#include "tune.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::uint32_t tiles_a_patch = 512;
constexpr std::size_t most_read_ahead_bytes = 128 * mebibyte;

void append_words(std::initializer_list<std::size_t> words, Bytes& to) {
  for (const std::size_t word : words) {
    for (int shift = 0; shift < 32; shift += 8)
      to.push_back(static_cast<std::uint8_t>(word >> shift));
  }
}

std::uint32_t checksum_of(ByteView bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::optional<double> psnr_of(double error) {
  return error > 0 ? std::optional(10 * std::log10(255 * 255 / error)) : std::nullopt;
}

class ClipEncoder {
 public:
  ClipEncoder(const ClipReader& clip, Quality quality, int threads, const Observer& observer,
              const ByteSink& write)
      : clip_(clip), standard_(quality), threads_(threads), observer_(observer), write_(write) {
    for (std::uint32_t first = 0; first < grid_.count; first += tiles_a_patch)
      patches_.emplace_back(first, std::min(tiles_a_patch, grid_.count - first), grid_, standard_);
  }

  Result<ClipFidelity> run() {
    frame_.assign(packed::clip_signature.begin(), packed::clip_signature.end());
    append_words({packed::clip_version, static_cast<std::size_t>(clip_.size.width),
                  static_cast<std::size_t>(clip_.size.height), clip_.count},
                 frame_);
    const std::size_t header_bytes = frame_.size();
    Status done = write_(frame_);
    for (std::uint32_t picture = 0; done && picture < clip_.count; ++picture) {
      observer_.progress("packing", picture, static_cast<std::int64_t>(clip_.count));
      done = read_ahead(picture);
      if (done) done = code(picture);
      if (done && is_time_to_write(picture + 1)) done = write_layers(picture + 1);
    }
    append_words({layer_count_, checksum_of(frame_)}, frame_);
    if (done) done = write_(ByteView(frame_).subspan(header_bytes));
    if (!done) return done.error();
    if (TUNE("V", 0))
      printf(
          "trials %.2f step %.1f layers %.1f sheets %.1f  alpha %zu png %zu 444 %zu stored/frame "
          "%.2f\n",
          trials_ / double(clip_.count), steps_ / double(clip_.count), live_ / double(clip_.count),
          lives_ / double(clip_.count), ab_, pb_, fb_, stored_ / double(clip_.count) / grid_.count);
    return ClipFidelity{psnr_of(worst_frame_), psnr_of(worst_tile_)};
  }
  double trials_ = 0, steps_ = 0, live_ = 0, lives_ = 0, stored_ = 0;
  std::size_t ab_ = 0, pb_ = 0, fb_ = 0;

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
    const std::size_t unread = clip_.count - picture - in_sight_;
    if (in_sight_ > pictures_ahead || unread == 0) return {};
    const std::size_t at_once =
        std::clamp<std::size_t>(most_read_ahead_bytes / (grid_.count * sizeof(Tile)), 1, threads_);
    const std::size_t count = std::min(unread, pictures_ahead + at_once - in_sight_);
    pictures_.resize(std::max(pictures_.size(), in_sight_ + count));
    const std::size_t first = std::exchange(in_sight_, in_sight_ + count);
    return share(count, [&](std::size_t i) {
      ImageReader reader;
      Image image;
      Status read = clip_.read(picture + first + i, reader, image);
      if (read) cut_into_tiles(image, pictures_[first + i]);
      return read;
    });
  }

  // Finds about the coarsest step at which the picture meets the standard. The last picture's is
  // mostly right.
  Status code(std::uint32_t picture) {
    const PicturesInSight in_sight(pictures_.data(), std::min(in_sight_, pictures_ahead + 1));
    std::vector<Errors> by_patch(patches_.size());
    for (int trial = 0;; ++trial) {
      Status tried = share(patches_.size(), [&](std::size_t i) {
        if (trial == 0) patches_[i].look(in_sight);
        return assign(by_patch[i], patches_[i].try_step(step_));
      });
      if (!tried) return tried;
      ++trials_;
      Errors errors;
      for (const Errors& more : by_patch) errors += more;

      const auto samples = static_cast<double>(errors.samples),
                 total = static_cast<double>(errors.total);
      const double spare = standard_.frame_error * samples - total;
      const double flexible = std::max(static_cast<double>(errors.by_step), 1.0);
      const double wanted =
          std::pow(std::max(1 + spare / flexible - TUNE("AIM", 0.03), 0.0), TUNE("GAMMA", 0.75));
      const float tried_step = step_;
      const double most = spare < 0 ? 0.98 - 0.02 * std::min(trial, 20) : 1.5;
      step_ = std::min(
          standard_.coarsest_step,
          std::max(step_, 1.F) * static_cast<float>(std::clamp(wanted, std::min(0.5, most), most)));
      if (spare < 0 || (trial == 0 && step_ > TUNE("RETRY", 1.15) * tried_step)) continue;

      steps_ += tried_step;
      if (TUNE("V", 0) > 1)
        printf("%u: %d trials step %.2f psnr %.2f flexible %.2f\n", picture, trial + 1, tried_step,
               *psnr_of(total / samples), flexible / total);
      worst_frame_ = std::max(worst_frame_, total / std::max(samples, 1.0));
      worst_tile_ = std::max(worst_tile_, errors.worst_tile);
      return share(patches_.size(), [&](std::size_t i) {
        patches_[i].accept(picture);
        return Status();
      });
    }
  }

  // What still shows must then be stored again, so it waits for many pictures' worth of codes.
  bool is_time_to_write(std::uint32_t end) const {
    std::size_t held = 0;
    for (const Patch& patch : patches_) held += patch.held_bytes();
    return end == clip_.count || end - written_ == packed::longest_layer ||
           held > std::max<std::size_t>(192 * mebibyte, 8 * sizeof(Tile) * grid_.count);
  }

  Status write_layers(std::uint32_t end) {
    std::vector<Stay> stays;
    for (Patch& patch : patches_) patch.take_stays(end, stays);
    const std::vector<LayerPlan> plans = plan_layers(stays, std::exchange(written_, end), grid_);
    std::vector<Bytes> layers(plans.size());
    Status done = share(plans.size(), [&](std::size_t i) {
      for (const auto& sheet : plans[i].sheets) {
        const std::size_t before = layers[i].size();
        append_sheet(sheet, Effort::keep, layers[i]);
        const Recipe r = sheet[0].code->recipe;
        if (TUNE("V", 0)) {
          (packed::holds_alpha(r.coding) ? ab_
           : r.coding == Coding::png     ? pb_
                                         : fb_) += r.subsampled ? 0 : layers[i].size() - before;
          stored_ += double(sheet.size());
        }
      }
      return Status();
    });
    for (std::size_t i = 0; done && i < plans.size(); ++i) {
      append_words(
          {plans[i].first, plans[i].end - plans[i].first, layers[i].size(), checksum_of(layers[i])},
          frame_);
      live_ += plans[i].end - plans[i].first;
      lives_ += double((plans[i].end - plans[i].first) * plans[i].sheets.size());
      done = write_(layers[i]);
    }
    layer_count_ += plans.size();
    return done;
  }

  const ClipReader& clip_;
  const TileGrid grid_{clip_.size};
  const Standard standard_;
  const int threads_;
  const Observer& observer_;
  const ByteSink& write_;

  std::vector<TiledPicture> pictures_;  // those in sight, and then spare ones
  std::size_t in_sight_ = 0;
  std::vector<Patch> patches_;
  float step_ = standard_.coarsest_step;
  double worst_frame_ = 0, worst_tile_ = 0;  // mean squared errors

  std::uint32_t written_ = 0;  // pictures
  std::size_t layer_count_ = 0;
  Bytes frame_;  // the header and the index, which have one checksum
};

}  // namespace

Result<ClipFidelity> encode_clip(const ClipReader& pictures, Quality quality, int threads,
                                 const Observer& observer, const ByteSink& write) try {
  return ClipEncoder(pictures, quality, std::max(threads, 1), observer, write).run();
} catch (const std::bad_alloc&) {
  return limit_error("there is not enough memory to pack the clip");
}

}  // namespace flipbook::core::importer
