#include "player/engine/scene_frames.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"

namespace flipbook::core {

SceneFrames::SceneFrames(std::shared_ptr<const Timeline> timeline, FramePolicy policy,
                         std::uint64_t budget, Playhead start, DecodePool& pool, FrameIndex& index)
    : timeline_(std::move(timeline)),
      policy_(policy),
      pool_(pool),
      clips_(timeline_->sequences.size()) {
  for (std::size_t i = 0; i < timeline_->layers.size(); ++i) {
    const auto* sprite = std::get_if<SpriteLayer>(&timeline_->layers[i].content);
    if (sprite) clips_[sprite->clock.sequence].layers.push_back(i);
  }

  const bool on_demand = policy == FramePolicy::on_demand;
  std::vector<ClipCost> costs;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Sequence& clip = timeline_->sequences[i];
    const auto is_new = [&](const std::string& file) { return !index.find(file, clip.size); };
    ClipCost& cost = costs.emplace_back(cost_of(i));
    cost.new_files = std::ranges::count_if(clip.files, is_new);
    cost.stream = clip.stream || on_demand;
  }
  const std::uint64_t taken = pool.ledger().promised.now();
  fit_budget(costs, on_demand || taken > budget ? 0 : budget - taken);

  for (std::size_t i = 0; i < clips_.size(); ++i)
    costs[i].buffers > 0 ? start_stream(i, costs[i].buffers) : hold(i, index);
  start_preload();
  if (on_demand) return;
  // A scene that is loaded ahead gets only a lead-in, and fills its windows once it plays.
  aim_ = {start, Time::min() / 2, min_stream_frames};
  plan_streams();
}

SceneFrames::SceneFrames(std::shared_ptr<const Timeline> timeline, DecodePool& pool,
                         FrameIndex& index)
    : timeline_(std::move(timeline)),
      policy_(FramePolicy::preload),
      pool_(pool),
      clips_(timeline_->sequences.size()),
      on_error_(Preload::OnError::go_on) {
  for (std::size_t i = 0; i < clips_.size(); ++i) hold(i, index);
  start_preload();
}

ClipCost SceneFrames::cost_of(std::size_t clip) const {
  const Sequence& sequence = timeline_->sequences[clip];
  return {frame_bytes(sequence.size), sequence.files.size(), sequence.files.size(),
          clips_[clip].layers.size(), clips_[clip].stream != nullptr};
}

void SceneFrames::hold(std::size_t clip, FrameIndex& index) {
  const Sequence& sequence = timeline_->sequences[clip];
  for (const std::string& file : sequence.files)
    clips_[clip].held.push_back(index.find_or_add(file, sequence.size));
}

void SceneFrames::start_stream(std::size_t clip, std::size_t buffers) {
  const Sequence& sequence = timeline_->sequences[clip];
  clips_[clip].held = {};
  clips_[clip].stream =
      std::make_shared<Stream>(sequence.files, sequence.size, buffers, pool_.ledger());
  pool_.add(clips_[clip].stream, /*urgent=*/true);
}

void SceneFrames::start_preload() {
  HeldFrames all;
  for (const ClipFrames& clip : clips_) all.insert(all.end(), clip.held.begin(), clip.held.end());
  preload_ = std::make_shared<Preload>(std::move(all), on_error_);
  if (!preload_->finished()) pool_.add(preload_, /*urgent=*/false);
}

bool SceneFrames::recover() {
  if (on_error_ == Preload::OnError::go_on || !preload_->finished() || load_errors().empty() ||
      !is_out_of_memory(load_errors()[0])) {
    return false;
  }
  // What it had been able to decode shows how much there is. The game needs some too.
  std::uint64_t decoded = 0;
  std::vector<ClipCost> costs;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    decoded +=
        costs.emplace_back(cost_of(i)).frame_bytes *
        std::ranges::count_if(clips_[i].held, [](auto& held) { return held->frame() != nullptr; });
  }
  fit_budget(costs, decoded / 2);
  bool has_made_room = false;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    if (clips_[i].stream || costs[i].buffers == 0) continue;
    preload_->let_go();
    start_stream(i, costs[i].buffers);
    has_made_room = true;
  }
  if (!has_made_room) return false;

  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Sequence& clip = timeline_->sequences[i];
    for (std::size_t file = 0; auto& held : clips_[i].held) {
      if (!held->frame())
        held = std::make_shared<HeldFrame>(clip.files[file], clip.size, pool_.ledger());
      ++file;
    }
  }
  start_preload();
  plan_streams();
  return true;
}

bool SceneFrames::loaded() {
  do {
    if (!preload_->finished()) return false;
  } while (recover());
  if (!load_errors().empty() || has_current_frames()) return true;
  plan_streams();  // one that has run short of memory has to place its frames again
  return false;
}

void SceneFrames::cancel() {
  preload_->cancel();
  for (const ClipFrames& clip : clips_) {
    if (clip.stream) clip.stream->plan({}, Time::min());
  }
}

void SceneFrames::forecast_needs(std::size_t index, Playhead playhead, std::size_t most,
                                 ClipLeads leads) {
  ClipFrames& clip = clips_[index];
  clip.needs.clear();
  for (const std::size_t i : clip.layers) {
    const TimelineLayer& layer = timeline_->layers[i];
    forecast_.clear();
    forecast(*timeline_, with_lead(std::get<SpriteLayer>(layer.content).clock, leads, i), playhead,
             most, forecast_);
    for (const FrameNeed& need : forecast_) {
      clip.needs.push_back({timeline_->sequences[index].file_of[need.frame], need.in, layer.track});
    }
  }
  std::ranges::sort(clip.needs, {}, &StreamNeed::in);
}

void SceneFrames::aim(Playhead playhead, Time now, ClipLeads leads) {
  if (policy_ == FramePolicy::on_demand) playhead.rate = 0;
  aim_ = {playhead, now};
  plan_streams(leads);
}

void SceneFrames::plan_streams(ClipLeads leads) {
  if (!aim_) return;
  const auto [playhead, now, most] = *aim_;
  bool has_work = false;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    ClipFrames& clip = clips_[i];
    if (!clip.stream) continue;
    forecast_needs(i, playhead, std::min(most, clip.stream->buffers()), leads);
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
  on_error_ = Preload::OnError::go_on;
  preload_ = std::make_shared<Preload>(std::move(kept), on_error_);
  if (!preload_->finished()) pool_.add(preload_, /*urgent=*/true);
  return spare;
}

}  // namespace flipbook::core
