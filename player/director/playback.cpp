#include "player/director/playback.hpp"

#include <algorithm>
#include <cmath>

#include "player/cutscene/alignment.hpp"
#include "player/cutscene/likeness.hpp"

namespace flipbook::core {
namespace {

Time scaled_up(Time time, double factor) {
  return Time(std::llround(std::ceil(static_cast<double>(time.count()) * factor)));
}

std::vector<std::uint32_t> token_keys(const std::vector<Playback::TokenTrace>& tokens, bool timed) {
  std::vector<std::uint32_t> keys;
  keys.reserve(tokens.size());
  for (const Playback::TokenTrace& token : tokens) {
    const auto ms = timed && token.time ? *token.time / std::chrono::milliseconds(1) + 1 : 0;
    keys.push_back(token.key * 0x9e3779b1U + static_cast<std::uint32_t>(ms));
  }
  return keys;
}

}  // namespace

Playhead first_playhead(const Timeline& timeline, const Request& request) {
  const Time start = request.from.value_or(request.rewind_speed ? timeline.duration : Time());
  return {std::clamp(start, Time(), timeline.duration), -request.rewind_speed.value_or(-1)};
}

Playback::Playback(std::shared_ptr<SceneLoad> load, const Request& request)
    : load_(std::move(load)), timeline_(load_->timeline()), rewind_speed_(request.rewind_speed) {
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

Time Playback::remaining() const {
  return std::max(length() - elapsed_, Time());
}

std::optional<Time> Playback::due() const {
  if (holding_) return std::nullopt;
  return cues_ahead().empty() ? remaining() : cues_ahead()[0].time - position();
}

Playhead Playback::playhead() const {
  return {position(), -rewind_speed_.value_or(-1)};
}

void Playback::seek(Time position) {
  position = std::clamp(position, Time(), timeline_->duration);
  elapsed_ = rewinding() ? scaled_up(timeline_->duration - position, 1 / *rewind_speed_) : position;
  next_cue_ = rewinding() ? timeline_->cues.size() : timeline_->first_cue_from(position);
  spent_.clear();
  holding_ = false;
}

void Playback::jump_to_end() {
  elapsed_ = std::max(elapsed_, length());
}

const TimedCommand* Playback::take_cue(Time until) {
  const auto ahead = cues_ahead();
  if (ahead.empty() || ahead[0].time > until) return nullptr;
  arm_from(next_cue_ + 1);
  return ahead.data();
}

void Playback::arm_from(std::size_t cue) {
  next_cue_ = cue;
  while (next_cue_ < timeline_->cues.size() && is_spent(next_cue_)) ++next_cue_;
}

std::vector<Playback::TokenTrace> Playback::lasting_tokens() const {
  std::vector<TokenTrace> tokens;
  const std::vector<TimedCommand>& cues = timeline_->cues;
  for (std::size_t i = 0; !rewinding() && i < cues.size() + timeline_->on_end.size(); ++i) {
    const bool is_cue = i < cues.size();
    const Command& command = is_cue ? cues[i].command : timeline_->on_end[i - cues.size()];
    if (command.cosmetic) continue;
    tokens.push_back({key_of(command), is_cue ? std::optional(cues[i].time) : std::nullopt,
                      i < next_cue_ || is_spent(i), i});
  }
  return tokens;
}

// Arms the lasting tokens that have not fired, behind the clock or ahead of it, and no others.
void Playback::spend(const std::vector<TokenTrace>& before) {
  const std::vector<TokenTrace> now = lasting_tokens();
  Alignment alignment(before.size(), now.size());
  for (const bool timed : {true, false})
    alignment.pair_moved(token_keys(before, timed), token_keys(now, timed));

  spent_.assign(next_cue_, true);
  spent_.resize(timeline_->cues.size() + timeline_->on_end.size());
  for (std::size_t i = 0; i < now.size(); ++i)
    spent_[now[i].index] = alignment.old_of(i) && before[*alignment.old_of(i)].fired;
  arm_from(0);
}

Playback::Progress Playback::progress() const {
  return {elapsed_, static_cast<std::uint32_t>(next_cue_), holding_, timeline_->duration,
          lasting_tokens()};
}

void Playback::resume(const Progress& progress, bool same_file) {
  holding_ = progress.holding && progress.elapsed >= length() && !rewinding() &&
             timeline_->end_mode == EndMode::hold;
  elapsed_ = holding_ ? progress.elapsed : std::min(progress.elapsed, length());
  if (rewinding()) {
    // Its time is counted from the end, which may have moved.
    if (progress.duration && progress.duration != timeline_->duration)
      seek(*progress.duration - scaled_up(progress.elapsed, *rewind_speed_));
    return;
  }
  const bool is_fresh = progress.next_cue == 0 && progress.elapsed == Time::zero();
  next_cue_ = same_file || is_fresh
                  ? std::min<std::size_t>(progress.next_cue, timeline_->cues.size())
                  : timeline_->first_cue_from(progress.elapsed + Time(1));
  if (progress.duration) spend(progress.tokens);
}

void Playback::replace(std::shared_ptr<SceneLoad> load) {
  const Time at = position();
  // It was sought here, and has not advanced since.
  const bool armed_now = !cues_ahead().empty() && cues_ahead()[0].time <= at;
  const Progress before = progress();
  load_ = std::move(load);
  timeline_ = load_->timeline();
  seek(at);
  if (rewinding()) return;
  if (!armed_now) next_cue_ = timeline_->first_cue_from(at + Time(1));
  // Other words or pictures must not undo what a restore has settled.
  if (token_keys(lasting_tokens(), true) == token_keys(before.tokens, true)) spend(before.tokens);
  if (before.holding && timeline_->end_mode == EndMode::hold && at >= timeline_->duration) {
    elapsed_ = at;
    holding_ = true;
  }
}

}  // namespace flipbook::core
