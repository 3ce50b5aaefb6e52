#include "player/clips/scene_frames.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

// Under FramePolicy::stream the playhead jumps about, so a long look ahead is mostly wasted.
constexpr std::size_t most_frames_near = 24;
constexpr Time near_future = std::chrono::milliseconds(600);

// For frames that may never show, so that none of them stands in for a late one.
constexpr std::size_t no_viewer = script_viewer - 1;

constexpr std::uint64_t stills_in_sight = 4;  // a backdrop, and the portraits of three lines

// Of a stream from a remote pack: how much is asked for, and how much it takes to go on.
constexpr std::size_t most_frames_fetched = 240;
constexpr Time fetched_ahead = std::chrono::seconds(4);
constexpr Time safe_lead = std::chrono::milliseconds(750);

}  // namespace

SceneFrames::SceneFrames(Scheduler& scheduler, std::shared_ptr<const Timeline> timeline,
                         Terms terms, Outlook start)
    : scheduler_(scheduler),
      timeline_(std::move(timeline)),
      terms_(terms),
      outlook_(std::move(start)) {
  for (const Sequence& sequence : timeline_->sequences) clips_.push_back({&sequence});
  for (std::size_t i = 0; i < timeline_->viewers.size(); ++i)
    clips_[timeline_->viewers[i].clock.sequence].viewers.push_back(i);

  const bool inherits = terms_.policy == FramePolicy::stream;
  const Scheduler::Streams earlier =
      inherits ? scheduler_.exchange_streams({}) : Scheduler::Streams();
  const std::vector<ClipCost> costs = fit(room(), /*counts_held=*/false);
  Scheduler::Streams kept;
  for (std::size_t i = 0; ClipFrames& clip : clips_) {
    provide(clip, costs[i++].buffers, earlier);
    if (inherits) kept[clip.sequence->path] = clip.stream;
  }
  if (inherits) scheduler_.exchange_streams(std::move(kept));
  start_preload(all_held(), /*urgent=*/false);
  // A scene that is loaded ahead gets only a lead-in, and fills its windows once it plays.
  if (terms_.policy == FramePolicy::preload) most_ahead_ = min_stream_frames;
  plan_streams();
}

std::uint64_t SceneFrames::room() const {
  if (terms_.policy == FramePolicy::on_demand) return 0;
  // What is promised under that policy is for the streams that it is about to take over.
  if (terms_.policy == FramePolicy::stream) return terms_.budget;
  return terms_.budget - std::min(terms_.budget, scheduler_.ledger.promised.now());
}

// Unless it `counts_held`, the pictures that somebody holds already cost nothing.
std::vector<ClipCost> SceneFrames::fit(std::uint64_t available, bool counts_held) const {
  std::vector<ClipCost> costs;
  std::uint64_t whole = 0, largest_still = 0;
  for (const ClipFrames& clip : clips_) {
    const ClipReader& reader = *clip.sequence->reader;
    const bool streams =
        clip.stream || clip.sequence->stream || terms_.policy != FramePolicy::preload;
    ClipCost& cost =
        costs.emplace_back(ClipCost{frame_bytes(reader.size), reader.count, 0, clip.viewers.size(),
                                    streams, reader.window_bytes()});
    for (std::size_t i = 0; i < reader.count && !streams; ++i)
      cost.new_pictures += counts_held || !scheduler_.find(reader, i) ? 1 : 0;
    whole += cost.frame_bytes * cost.new_pictures;
    if (clip.sequence->is_still()) largest_still = std::max(largest_still, cost.frame_bytes);
  }
  const bool stills_stream = terms_.is_cutscene && whole > available;
  if (stills_stream) available -= std::min(available, stills_in_sight * largest_still);
  for (std::size_t i = 0; i < costs.size() && stills_stream; ++i) {
    if (clips_[i].sequence->is_still())
      costs[i] = {.frame_bytes = 1, .pictures = 1, .stream = true};
  }
  fit_budget(costs, available);
  return costs;
}

// Streams the clip through so many `buffers`, or with none holds it whole.
void SceneFrames::provide(ClipFrames& clip, std::size_t buffers,
                          const Scheduler::Streams& earlier) {
  const auto& reader = clip.sequence->reader;
  clip.held = {};
  if (buffers == 0) {
    for (std::size_t i = 0; i < reader->count; ++i) clip.held.push_back(scheduler_.hold(reader, i));
    return;
  }
  const auto known = earlier.find(clip.sequence->path);
  if (known != earlier.end() && known->second->serves(*reader, buffers)) {
    clip.stream = known->second;
  } else {
    clip.stream = std::make_shared<Stream>(reader, buffers, scheduler_.ledger);
    scheduler_.add(clip.stream, /*urgent=*/true);
  }
}

HeldFrames SceneFrames::all_held() const {
  HeldFrames all;
  for (const ClipFrames& clip : clips_) all.insert(all.end(), clip.held.begin(), clip.held.end());
  return all;
}

void SceneFrames::start_preload(HeldFrames frames, bool urgent) {
  const bool stops_at_error = !terms_.is_cutscene && !settled_;
  preload_ = std::make_shared<Preload>(std::move(frames), stops_at_error);
  if (!preload_->finished()) scheduler_.add(preload_, urgent);
}

void SceneFrames::add(Sequence still) {
  ClipFrames& clip = clips_.emplace_back(ClipFrames{&added_.emplace_back(std::move(still))});
  provide(clip, stills_in_sight * frame_bytes(clip.sequence->size) > room() ? 1 : 0);
  start_preload(preload_->finished() ? clip.held : all_held(), /*urgent=*/true);
}

bool SceneFrames::recover() {
  if (settled_ || !preload_->finished() || std::ranges::none_of(load_errors(), is_out_of_memory))
    return false;
  // What it had been able to decode shows how much there is. The game needs some too.
  std::uint64_t decoded = 0;
  for (const ClipFrames& clip : clips_) {
    for (const auto& held : clip.held) decoded += held->frame() ? frame_bytes(held->size()) : 0;
  }
  const std::vector<ClipCost> costs = fit(decoded / 2, /*counts_held=*/true);
  bool has_made_room = false;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    if (clips_[i].stream || costs[i].buffers == 0) continue;
    preload_->let_go();
    provide(clips_[i], costs[i].buffers);
    has_made_room = true;
  }
  if (!has_made_room) return false;

  for (ClipFrames& clip : clips_) {
    for (std::size_t i = 0; i < clip.held.size(); ++i) {
      if (!clip.held[i]->frame())
        clip.held[i] = std::make_shared<HeldFrame>(clip.sequence->reader, i, scheduler_.ledger);
    }
  }
  start_preload(all_held(), /*urgent=*/false);
  plan_streams();
  return true;
}

bool SceneFrames::loaded() {
  do {
    if (!preload_->finished()) return false;
  } while (recover());
  if (!terms_.is_cutscene && !load_errors().empty()) return true;
  if (has_current_frames()) return !buffering_;
  plan_streams();  // one that has run short of memory has to place its frames again
  return false;
}

void SceneFrames::cancel() {
  preload_->cancel();
  for (const ClipFrames& clip : clips_) {
    if (clip.stream) clip.stream->plan({}, now_);
  }
}

bool SceneFrames::streams() const {
  return std::ranges::any_of(clips_, [](const ClipFrames& clip) { return clip.stream != nullptr; });
}

void SceneFrames::forecast_needs(std::size_t index, std::size_t most, ClipLeads shifts) {
  ClipFrames& clip = clips_[index];
  const Sequence& sequence = *clip.sequence;
  const auto note = [&](std::size_t viewer) {
    for (const FrameNeed& need : forecast_) {
      if (terms_.policy != FramePolicy::stream || need.in <= near_future)
        clip.needs.push_back({sequence.picture_of[need.frame], need.in, viewer});
    }
    forecast_.clear();
  };
  clip.needs.clear();
  for (const std::size_t i : clip.viewers) {
    const Viewer& viewer = timeline_->viewers[i];
    if (is_shut(outlook_.shut, viewer.gate)) continue;
    Playhead paced = outlook_.playhead;
    if (!shifts.empty()) paced.position += shifts[i];
    forecast(*timeline_, viewer, paced, most, forecast_);
    note(i);
    // An `advance` may come a moment before the seam, when it is too late to decode.
    forecast_leaving(*timeline_, viewer, outlook_.playhead, most, forecast_);
    for (FrameNeed& need : forecast_) need.in += Time(1);  // after what the next lap needs then
    note(no_viewer);
  }
  for (const Sighting& seen : outlook_.sightings) {
    if (seen.sequence == index) forecast_repeats(sequence, {seen.in, seen.frame}, most, forecast_);
  }
  // An actor may take up any of its animations at any moment.
  if (terms_.is_cutscene && forecast_.empty() && !sequence.is_still()) forecast_.emplace_back();
  note(script_viewer);
  heap_sort(clip.needs, std::ranges::less(), &StreamNeed::in);
}

void SceneFrames::aim(const Outlook& outlook, Time now, ClipLeads shifts) {
  outlook_ = outlook;
  if (terms_.policy == FramePolicy::on_demand) outlook_.playhead.rate = 0;
  now_ = now;
  most_ahead_ = terms_.policy == FramePolicy::stream ? most_frames_near : SIZE_MAX;
  plan_streams(shifts);
}

void SceneFrames::plan_streams(ClipLeads shifts) {
  bool has_work = false;
  Litter unseen;  // a still or two, freed here so that they are gone before the next are decoded
  for (std::size_t i = 0; i < clips_.size() && most_ahead_ > 0; ++i) {
    ClipFrames& clip = clips_[i];
    if (!clip.stream) continue;
    // Any number of actors may wear one clip, and each needs a frame and another to stand in.
    const std::size_t wearers = std::ranges::count(outlook_.sightings, i, &Sighting::sequence);
    const std::size_t least = std::min(2 * wearers, clip.sequence->reader->count);
    if (clip.stream->buffers() < least) provide(clip, least);
    forecast_needs(i, std::min(most_ahead_, clip.stream->buffers()), shifts);
    has_work |= clip.stream->plan(clip.needs, now_);
    if (terms_.is_cutscene && clip.needs.empty()) clip.stream->release_spare_buffers(unseen);
  }
  unseen.clear();
  if (has_work) scheduler_.wake();
}

void SceneFrames::fetch_ahead() {
  std::vector<std::pair<const ClipReader*, StreamNeed>> wanted;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    ClipFrames& clip = clips_[i];
    if (!clip.stream) continue;
    std::vector<StreamNeed> aimed_at = std::move(clip.needs);
    forecast_needs(i, most_frames_fetched);
    for (const StreamNeed& need : std::exchange(clip.needs, std::move(aimed_at))) {
      if (need.in <= fetched_ahead) wanted.emplace_back(clip.sequence->reader.get(), need);
    }
  }
  // Clips that play together take turns.
  stable_sort_by(wanted, [](const auto& one) { return one.second.in / safe_lead; });
  WishList list;
  for (const auto& [reader, need] : wanted) list.add(*reader, need.picture, need.in);
  buffering_ = list.send() <= (buffering_ ? safe_lead : Time::zero());
  preload_->wish(list);
  list.send();
  scheduler_.wake();
}

bool SceneFrames::has_current_frames() const {
  return std::ranges::all_of(clips_, [](const ClipFrames& clip) {
    return std::ranges::none_of(clip.needs, [&](const StreamNeed& need) {
      if (need.in > Time::zero()) return false;
      if (clip.stream) return clip.stream->show(need.picture, need.viewer).late;
      return !clip.held[need.picture]->frame() && !clip.held[need.picture]->error();
    });
  });
}

const Frame* SceneFrames::frame(const SpriteItem& sprite, std::uint64_t& late_frames) {
  ClipFrames& clip = clips_[sprite.sequence];
  const std::uint32_t picture = clip.sequence->picture_of[sprite.frame];
  if (!clip.stream) return clip.held[picture]->frame();
  const Stream::Shown shown = clip.stream->show(picture, sprite.viewer);
  if (shown.late && std::exchange(clip.last_late, sprite.frame) != sprite.frame) ++late_frames;
  return shown.frame;
}

bool SceneFrames::has_failed(std::uint32_t still) const {
  const ClipFrames& clip = clips_[still];
  if (!clip.stream) return clip.held[0]->error() != nullptr;
  const Stream::Shown shown = clip.stream->show(0, script_viewer);
  return !shown.frame && !shown.late;
}

std::optional<Error> SceneFrames::take_stream_error() {
  for (const ClipFrames& clip : clips_) {
    if (auto error = clip.stream ? clip.stream->take_error() : std::nullopt) return error;
  }
  return std::nullopt;
}

void SceneFrames::settle(const Playhead& end, Time now) {
  if (std::exchange(settled_, true) || terms_.policy == FramePolicy::stream) return;
  preload_->cancel();
  outlook_.playhead = {end.position, 0, end.laps};
  if (terms_.policy != FramePolicy::on_demand) aim(outlook_, now);
  Litter litter;
  HeldFrames kept;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    ClipFrames& clip = clips_[i];
    if (clip.stream) {
      clip.stream->release_spare_buffers(litter);
      continue;
    }
    forecast_needs(i, 1);
    const HeldFrames before = std::exchange(clip.held, HeldFrames(clip.held.size()));
    for (const StreamNeed& need : clip.needs)
      kept.push_back(clip.held[need.picture] = before[need.picture]);
    litter.insert(litter.end(), before.begin(), before.end());
  }
  litter.push_back(preload_);
  // A skip during loading ends a scene whose closing frames are still to be decoded.
  start_preload(std::move(kept), /*urgent=*/true);
  scheduler_.discard(std::move(litter));
}

void SceneFrames::take_apart(Litter& litter) {
  for (ClipFrames& clip : std::exchange(clips_, {})) {
    litter.insert(litter.end(), clip.held.begin(), clip.held.end());
    if (clip.stream && terms_.policy != FramePolicy::stream)
      clip.stream->release_spare_buffers(litter);
  }
  preload_->let_go();
}

}  // namespace flipbook::core
