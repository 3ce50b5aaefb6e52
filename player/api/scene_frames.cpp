#include "player/api/scene_frames.hpp"

#include <algorithm>

#include "formats/limits.hpp"
#include "player/frames/budget.hpp"

namespace flipbook::core {

SceneFrames::SceneFrames(std::shared_ptr<const Timeline> timeline, FramePolicy policy,
                         std::uint64_t budget, Playhead start, DecodePool& pool, FrameIndex& index)
    : timeline_(std::move(timeline)),
      policy_(policy),
      pool_(pool),
      clips_(timeline_->sequences.size()) {
  for (const TimelineLayer& layer : timeline_->layers) {
    const auto* sprite = std::get_if<SpriteLayer>(&layer.content);
    if (sprite) clips_[sprite->clock.sequence].layers.push_back(&layer);
  }

  const bool on_demand = policy == FramePolicy::on_demand;
  std::vector<ClipCost> costs;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Sequence& clip = timeline_->sequences[i];
    const auto is_new = [&](const std::string& file) { return !index.find(file, clip.size); };
    costs.push_back({frame_bytes(clip.size), clip.files.size(),
                     static_cast<std::uint64_t>(std::ranges::count_if(clip.files, is_new)),
                     clips_[i].layers.size(), clip.stream || on_demand});
  }
  const std::uint64_t taken = pool.ledger().promised.now();
  fit_budget(costs, on_demand || taken > budget ? 0 : budget - taken);

  HeldFrames all;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Sequence& clip = timeline_->sequences[i];
    if (costs[i].buffers > 0) {
      clips_[i].stream =
          std::make_shared<Stream>(clip.files, clip.size, costs[i].buffers, pool.ledger());
      pool.add(clips_[i].stream, /*urgent=*/true);
      continue;
    }
    for (const std::string& file : clip.files)
      clips_[i].held.push_back(index.find_or_add(file, clip.size));
    all.insert(all.end(), clips_[i].held.begin(), clips_[i].held.end());
  }
  preload_ = std::make_shared<Preload>(std::move(all));
  if (!preload_->finished()) pool.add(preload_, /*urgent=*/false);
  // A scene that is loaded ahead gets only a lead-in, and fills its windows once it plays.
  if (!on_demand) aim(start, Time::min() / 2, min_stream_frames);
}

bool SceneFrames::loaded() {
  return preload_->finished() && (load_error() || has_current_frames());
}

void SceneFrames::cancel() {
  preload_->cancel();
  for (const ClipFrames& clip : clips_) {
    if (clip.stream) clip.stream->plan({}, Time::min());
  }
}

void SceneFrames::forecast_needs(std::size_t index, Playhead playhead, std::size_t most) {
  ClipFrames& clip = clips_[index];
  clip.needs.clear();
  for (const TimelineLayer* layer : clip.layers) {
    forecast_.clear();
    forecast(*timeline_, std::get<SpriteLayer>(layer->content).clock, playhead, most, forecast_);
    for (const FrameNeed& need : forecast_) {
      clip.needs.push_back(
          {timeline_->sequences[index].file_of[need.frame], need.in, layer->track});
    }
  }
  std::ranges::sort(clip.needs, {}, &StreamNeed::in);
}

void SceneFrames::aim(Playhead playhead, Time now) {
  if (policy_ == FramePolicy::on_demand) playhead.rate = 0;
  aim(playhead, now, SIZE_MAX);
}

void SceneFrames::aim(Playhead playhead, Time now, std::size_t most) {
  bool has_work = false;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    ClipFrames& clip = clips_[i];
    if (!clip.stream) continue;
    forecast_needs(i, playhead, std::min(most, clip.stream->buffers()));
    has_work |= clip.stream->plan(clip.needs, now);
  }
  if (has_work) pool_.wake();
}

bool SceneFrames::has_current_frames() const {
  return std::ranges::all_of(clips_, [](const ClipFrames& clip) {
    return std::ranges::none_of(clip.needs, [&](const StreamNeed& need) {
      if (need.in > Time::zero()) return false;
      if (clip.stream) return clip.stream->show(need.file, need.viewer).late;
      return !clip.held[need.file]->frame() && !clip.held[need.file]->error();
    });
  });
}

const Frame* SceneFrames::frame(const SpriteItem& sprite, std::uint64_t& late_frames) {
  ClipFrames& clip = clips_[sprite.sequence];
  const std::uint32_t file = timeline_->sequences[sprite.sequence].file_of[sprite.frame];
  if (!clip.stream) return clip.held[file]->frame();
  const Stream::Shown shown = clip.stream->show(file, sprite.track);
  if (shown.late && std::exchange(clip.last_late, sprite.frame) != sprite.frame) ++late_frames;
  return shown.frame;
}

std::optional<Error> SceneFrames::take_stream_error() {
  for (const ClipFrames& clip : clips_) {
    if (auto error = clip.stream ? clip.stream->take_error() : std::nullopt) return error;
  }
  return std::nullopt;
}

std::shared_ptr<void> SceneFrames::settle(Time position, Time now) {
  const Playhead still{position, 0};
  auto spare = std::make_shared<std::vector<std::shared_ptr<void>>>();
  preload_->cancel();
  spare->push_back(preload_);
  HeldFrames kept;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    ClipFrames& clip = clips_[i];
    if (clip.stream) {
      if (policy_ != FramePolicy::on_demand) aim(still, now);
      spare->push_back(clip.stream->release_spare_buffers());
      continue;
    }
    forecast_needs(i, still, 1);
    auto before =
        std::make_shared<HeldFrames>(std::exchange(clip.held, HeldFrames(clip.held.size())));
    for (const StreamNeed& need : clip.needs)
      kept.push_back(clip.held[need.file] = (*before)[need.file]);
    spare->push_back(std::move(before));
  }
  // A skip during loading ends a scene whose closing frames are still to be decoded.
  preload_ = std::make_shared<Preload>(std::move(kept));
  if (!preload_->finished()) pool_.add(preload_, /*urgent=*/true);
  return spare;
}

}  // namespace flipbook::core
