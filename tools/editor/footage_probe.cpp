#include "tools/editor/footage_probe.hpp"

#include "formats/base/limits.hpp"
#include "importer/crew.hpp"
#include "importer/estimate.hpp"
#include "importer/frames.hpp"
#include "importer/store/system.hpp"

namespace flipbook::core::editor {
namespace {

double pixels_in(const importer::Plan& plan) {
  return static_cast<double>(plan.frames()) * plan.framing.output.width *
         plan.framing.output.height;
}

}  // namespace

FootageProbe::FootageProbe(fs::path file, fs::path root, Gl& gl)
    : file_(std::move(file)), root_(std::move(root)), gl_(gl) {
  job_.threads = importer::usable_threads({});
  open({});
}

bool FootageProbe::opens_differently(const importer::BakeOptions& options) const {
  const auto what_counts = [&](const importer::BakeOptions& given) {
    return std::tuple(
        given.grid, given.grid_margin, given.grid_spacing, given.video.audio_streams,
        kind_ == importer::InputKind::sheet ? given.colours() : importer::ColourOptions(),
        job_.footage->untimed ? given.fps : std::nullopt);
  };
  return job_.footage && what_counts(options) != what_counts(opened_with_);
}

void FootageProbe::open(const importer::BakeOptions& options) {
  opened_with_ = options;
  opened_with_.video.audio = true;
  is_open_ = false;
  worker_.start([this, options = opened_with_](const importer::Observer&) -> Worker::Finish {
    const auto input = importer::Input::find(file_, options, footage_observer_);
    if (!input) return fail(input.error());
    auto footage = input->open(options, job_.threads);
    if (!footage) return fail(footage.error());
    return [this, kind = input->kind(),
            opened = std::make_shared<std::unique_ptr<importer::Footage>>(std::move(*footage))] {
      job_.footage = std::move(*opened);
      kind_ = kind;
      is_open_ = true;
      options_.reset();
    };
  });
}

Worker::Finish FootageProbe::fail(const Error& error) {
  return [this, error] {
    if (error.code != ErrorCode::cancelled) failure_ = error;
  };
}

Worker::Finish FootageProbe::draw_first_frame(const importer::Observer& observer) {
  Image whole;
  const auto decode = [&](std::size_t /*frame*/, std::span<const std::uint8_t> png) {
    return ImageReader().decode(png, "", whole);
  };
  const auto encoded =
      importer::encode_frames(job_, {job_.plan.pictures.data(), 1}, false, "", decode, observer);
  if (!encoded) return fail(encoded.error());
  return
      [this, alpha = encoded->alpha, image = std::make_shared<Image>(shrunk(whole, {1024, 576}))] {
        seen_alpha_ = seen_alpha_ || alpha;
        first_frame_ = Texture(gl_, *image);
      };
}

Worker::Finish FootageProbe::measure(const importer::Observer& observer) {
  const auto costs = importer::estimate_costs(job_, observer);
  if (!costs) return fail(costs.error());
  // The footage was opened with its sound, whether or not that is wanted.
  const auto sound = job_.options.video.audio
                         ? std::uint64_t{0}
                         : job_.footage->estimate_sound_bytes(job_.plan.stretch);
  if (!sound) return fail(sound.error());
  const Measurement found{
      static_cast<double>(costs->frame_bytes) / pixels_in(job_.plan),
      static_cast<double>(costs->other_bytes - *sound) / to_seconds(job_.plan.stretch.length),
      importer::with_margin(job_, costs->disk_bytes()) - costs->disk_bytes(),
      importer::free_bytes(root_ / "clips")};
  return [this, found, alpha = costs->alpha] {
    seen_alpha_ = seen_alpha_ || alpha;
    measurement_ = found;
    measured_ = next_ == Next::nothing;
  };
}

void FootageProbe::update(importer::BakeOptions options, const Project& project, bool may_start) {
  worker_.poll();
  if (opens_differently(options)) open(options);
  if (!is_open_) return;
  options.subtitles.clear();  // they cost next to nothing, and recording them reads their files
  if (const auto recorded = importer::record_options(options, root_, "probe");
      recorded && options_ != *recorded) {
    options_ = *recorded;
    auto plan = importer::make_plan(*job_.footage, project, options);
    failure_ = plan ? std::nullopt : std::optional(plan.error());
    plan_ = plan ? std::optional(std::move(*plan)) : std::nullopt;
    next_ = plan_ ? Next::picture : Next::nothing;
    measured_ = false;
    if (measuring_) worker_.cancel();
  }
  // The picture follows a drag, but the costs wait for its end.
  if (worker_.busy() || next_ == Next::nothing || (next_ == Next::costs && !may_start)) return;
  job_.options = options;
  job_.plan = *plan_;
  measuring_ = next_ == Next::costs;
  next_ = measuring_ ? Next::nothing : Next::costs;
  worker_.start([this, costs = measuring_](const importer::Observer& observer) {
    return costs ? measure(observer) : draw_first_frame(observer);
  });
}

std::optional<FootageProbe::DiskCost> FootageProbe::disk_cost() const {
  if (!measurement_ || !plan_) return std::nullopt;
  const auto bytes = static_cast<std::uint64_t>(
      std::llround(measurement_->bytes_a_pixel * pixels_in(*plan_) +
                   measurement_->other_bytes_a_second * to_seconds(plan_->stretch.length)));
  const std::uint64_t free = measurement_->free.value_or(UINT64_MAX);
  using enum importer::Gate;
  return DiskCost{bytes, measured_, measurement_->free,
                  bytes + measurement_->margin > free    ? red
                  : bytes > std::min(free / 2, gibibyte) ? amber
                                                         : green};
}

}  // namespace flipbook::core::editor
