#include "player/director/playback.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

Time scaled_up(Time time, double factor) {
  return Time(std::llround(std::ceil(static_cast<double>(time.count()) * factor)));
}

}  // namespace

Playhead first_playhead(const Timeline& timeline, const Request& request) {
  const Time start = request.from.value_or(request.rewind_speed ? timeline.duration : Time());
  return {std::clamp(start, Time(), timeline.duration), -request.rewind_speed.value_or(-1)};
}

Playback::Playback(PlaybackId id, std::shared_ptr<SceneLoad> load, const Request& request)
    : id_(id),
      load_(std::move(load)),
      timeline_(load_->timeline()),
      rewind_speed_(request.rewind_speed) {
  seek(first_playhead(*timeline_, request).position);
}

Time Playback::length() const {
  return rewinding() ? scaled_up(timeline_->duration, 1 / *rewind_speed_) : timeline_->duration;
}

Time Playback::position() const {
  if (!rewinding()) return elapsed_;
  if (elapsed_ >= length()) return {};
  return std::max(timeline_->duration - scaled_up(elapsed_, *rewind_speed_), Time());
}

Time Playback::time() const {
  return std::min(position(), timeline_->duration);
}

Time Playback::end_time() const {
  return rewinding() ? Time() : timeline_->duration;
}

Time Playback::remaining() const {
  return std::max(length() - elapsed_, Time());
}

Playhead Playback::playhead() const {
  return {position(), -rewind_speed_.value_or(-1)};
}

void Playback::seek(Time position) {
  position = std::clamp(position, Time(), timeline_->duration);
  elapsed_ = rewinding() ? scaled_up(timeline_->duration - position, 1 / *rewind_speed_) : position;
  next_cue_ = rewinding() ? timeline_->cues.size() : timeline_->first_cue_from(position);
  holding_ = false;
}

void Playback::jump_to_end() {
  elapsed_ = std::max(elapsed_, length());
}

const TimedCommand* Playback::next_cue() const {
  return next_cue_ < timeline_->cues.size() ? &timeline_->cues[next_cue_] : nullptr;
}

Playback::Progress Playback::progress() const {
  return {elapsed_, static_cast<std::uint32_t>(next_cue_), holding_};
}

// A clip that was baked again may have changed the scene's length, and with it the cues.
void Playback::resume(const Progress& progress) {
  holding_ = progress.holding && progress.elapsed >= length() && !rewinding() &&
             timeline_->end_mode == EndMode::hold;
  elapsed_ = holding_ ? progress.elapsed : std::min(progress.elapsed, length());
  if (!rewinding()) next_cue_ = std::min<std::size_t>(progress.next_cue, timeline_->cues.size());
}

void Playback::replace(std::shared_ptr<SceneLoad> load) {
  const Time at = position();
  const bool armed_now = next_cue() && next_cue()->time <= at;  // sought here, and not yet advanced
  const bool was_holding = holding_;
  load_ = std::move(load);
  timeline_ = load_->timeline();
  seek(at);
  if (rewinding()) return;
  if (!armed_now) next_cue_ = timeline_->first_cue_from(at + Time(1));
  if (was_holding && timeline_->end_mode == EndMode::hold && at >= timeline_->duration) {
    elapsed_ = at;
    holding_ = true;
  }
}

}  // namespace flipbook::core
