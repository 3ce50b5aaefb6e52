#include "player/director/playback.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/locale.hpp"
#include "player/cutscene/alignment.hpp"
#include "player/cutscene/likeness.hpp"

namespace flipbook::core {
namespace {

Time scaled_up(Time time, double factor) {
  return Time(std::llround(std::ceil(static_cast<double>(time.count()) * factor)));
}

std::uint32_t key_of_conditions(const Timeline& timeline, const TimedCommand& cue) {
  std::uint64_t key = 0;
  const auto add = [&](const std::shared_ptr<const Condition>& when) {
    if (when) key = key * 31 + fingerprint_of(when->expression.source);
  };
  add(cue.command->when);
  for (std::uint32_t gate = cue.gate; gate != 0; gate = timeline.gates[gate].parent)
    add(timeline.gates[gate].when);
  return static_cast<std::uint32_t>(key);
}

std::vector<std::uint32_t> token_keys(const std::vector<Playback::TokenTrace>& tokens, bool timed,
                                      bool with_conditions = false) {
  std::vector<std::uint32_t> keys;
  keys.reserve(tokens.size());
  for (const Playback::TokenTrace& token : tokens) {
    const auto ms = timed && token.time ? *token.time / std::chrono::milliseconds(1) + 1 : 0;
    keys.push_back(token.key * 0x9e3779b1U + static_cast<std::uint32_t>(ms) +
                   (with_conditions ? token.when : 0));
  }
  return keys;
}

// An audio track's token has its file's length in it, and a clip's has its folder.
std::uint32_t key_in_any_language(const Command& command) {
  const SoundSpec* sound = command.sound();
  return static_cast<std::uint32_t>(
      fingerprint_of(sound ? without_locale(sound->src) : std::string_view(command.text)));
}

// The latest of the scene's times that it has played.
Time farthest(const Playback::Progress& progress) {
  const bool has_lapped = progress.seam && progress.laps > 0;
  return std::max(progress.elapsed, has_lapped ? *progress.seam - Time(1) : Time());
}

// A damaged snapshot may claim any number.
Time length_of_laps(const Lap& loop, std::uint64_t laps) {
  const auto most = static_cast<std::uint64_t>(Time::max() / 4 / loop.period());
  return loop.period() * static_cast<std::int64_t>(std::min(laps, most));
}

}  // namespace

Playhead first_playhead(const Timeline& timeline, const Request& request) {
  const Time start = request.from.value_or(request.rewind_speed ? timeline.duration : Time());
  Playhead first{std::clamp(start, Time(), timeline.duration), -request.rewind_speed.value_or(-1)};
  if (const auto& loop = timeline.loop; loop && !request.rewind_speed) {
    const Time lapped = length_of_laps(*loop, first.position < loop->from ? 0 : request.laps);
    first.laps = first.position < loop->to ? endless_laps : lapped / loop->period();
    first.position += lapped;
  }
  return first;
}

Playback::Playback(std::shared_ptr<SceneLoad> load, const Request& request, bool ignores_loop)
    : load_(std::move(load)),
      timeline_(load_->timeline()),
      rewind_speed_(request.rewind_speed),
      ignores_loop_(ignores_loop) {
  seek(request.from.value_or(rewinding() ? timeline_->duration : Time()));
}

const Lap* Playback::loop() const {
  return timeline_->loop && !rewinding() && !ignores_loop_ ? &*timeline_->loop : nullptr;
}

bool Playback::looping() const {
  return endless() && elapsed_ >= loop()->from;
}

Time Playback::length() const {
  return rewinding() ? scaled_up(timeline_->duration, 1 / *rewind_speed_) : timeline_->duration;
}

Time Playback::position() const {
  if (!rewinding()) return elapsed_;
  if (elapsed_ >= length()) return {};
  return std::max(timeline_->duration - scaled_up(elapsed_, *rewind_speed_), Time());
}

Time Playback::unlapped() const {
  return position() - lapped();
}

Time Playback::time() const {
  return std::min(unlapped(), timeline_->duration);
}

Time Playback::position_of(Time time) const {
  if (laps_ == 0 || time < loop()->to) return time;
  return endless() ? Time::max() : time + loop()->period() * laps_;
}

Time Playback::remaining() const {
  return std::max(length() - (elapsed_ - lapped()), Time());
}

std::optional<Time> Playback::due() const {
  if (holding_) return std::nullopt;
  if (cues_ahead().empty()) return endless() ? std::nullopt : std::optional(remaining());
  const Time next = position_of(cues_ahead()[0].time);
  return next == Time::max() ? std::nullopt : std::optional(next - position());
}

Playhead Playback::playhead() const {
  return {position(), -rewind_speed_.value_or(-1), laps_};
}

// On the seam itself the next lap has begun, and may have been seen and heard.
bool Playback::leave_loop() {
  if (!endless()) return false;
  laps_ = laps_so_far();
  return true;
}

void Playback::seek(Time position) {
  position = std::clamp(position, Time(), timeline_->duration);
  elapsed_ = rewinding() ? scaled_up(timeline_->duration - position, 1 / *rewind_speed_) : position;
  laps_ = loop() && position < loop()->to ? endless_laps : 0;
  next_cue_ = rewinding() ? timeline_->cues.size() : timeline_->first_cue_from(position);
  spent_.clear();
  holding_ = false;
}

void Playback::jump_to_end() {
  leave_loop();
  elapsed_ += remaining();
}

const TimedCommand* Playback::take_cue(Time until) {
  const auto ahead = cues_ahead();
  if (ahead.empty() || position_of(ahead[0].time) > until) return nullptr;
  arm_from(next_cue_ + 1);
  return ahead.data();
}

bool Playback::is_armed(const TimedCommand& cue) const {
  const auto index = static_cast<std::size_t>(&cue - timeline_->cues.data());
  return index >= next_cue_ && !is_spent(index);
}

bool Playback::is_heard(const TimedCommand& cue) const {
  return !is_shut(answers.shut, cue.gate) && (!cue.command->when || answers.of(cue) == true);
}

void Playback::arm_from(std::size_t cue) {
  next_cue_ = cue;
  while (next_cue_ < timeline_->cues.size() && is_spent(next_cue_)) ++next_cue_;
}

std::vector<Playback::TokenTrace> Playback::lasting_tokens() const {
  std::vector<TokenTrace> tokens;
  std::map<const Command*, std::uint32_t> keys;  // the passes of a nested scene share their tokens
  const std::vector<TimedCommand>& cues = timeline_->cues;
  for (std::size_t i = 0; !rewinding() && i < cues.size() + timeline_->on_end.size(); ++i) {
    const bool is_cue = i < cues.size();
    const Command& command = is_cue ? *cues[i].command : timeline_->on_end[i - cues.size()];
    if (command.cosmetic) continue;
    const auto [key, is_new] = keys.try_emplace(&command);
    if (is_new) key->second = key_of(command);
    tokens.push_back({key->second, is_cue ? std::optional(cues[i].time) : std::nullopt,
                      i < next_cue_ || is_spent(i), i,
                      is_cue ? key_of_conditions(*timeline_, cues[i]) : 0});
  }
  return tokens;
}

// Arms the lasting tokens that have not fired, behind the clock or ahead of it, and no others.
void Playback::spend(const std::vector<TokenTrace>& before) {
  const std::vector<TokenTrace> now = lasting_tokens();
  Alignment alignment(before.size(), now.size());
  // Of two like tokens, one may have been passed over so that the other can fire.
  for (const bool with_conditions : {true, false}) {
    for (const bool timed : {true, false}) {
      alignment.pair_moved(token_keys(before, timed, with_conditions),
                           token_keys(now, timed, with_conditions));
    }
  }

  spent_.assign(next_cue_, true);
  spent_.resize(timeline_->cues.size() + timeline_->on_end.size());
  for (std::size_t i = 0; i < now.size(); ++i)
    spent_[now[i].index] = alignment.old_of(i) && before[*alignment.old_of(i)].fired;
  arm_from(0);
}

Playback::Progress Playback::progress() const {
  return {elapsed_ - lapped(),
          static_cast<std::uint32_t>(next_cue_),
          holding_,
          timeline_->duration,
          lasting_tokens(),
          loop() ? std::optional(loop()->to) : std::nullopt,
          static_cast<std::uint64_t>(laps_so_far()),
          loop() && !endless(),
          answers.by_text};
}

// Sets the clock, in a scene whose end and loop may have moved. One that waited for the player
// still does, even if its loop is now behind it.
void Playback::go_on_from(const Progress& before) {
  holding_ = before.holding && before.elapsed >= length() && !rewinding() &&
             timeline_->end_mode == EndMode::hold;
  elapsed_ = holding_ ? before.elapsed : std::min(before.elapsed, length());
  laps_ = 0;
  const Lap* lap = loop();
  if (!lap) return;
  const bool waits = !before.leaving && !holding_ && (before.seam || elapsed_ < lap->to);
  const bool keeps_laps = before.seam == lap->to && elapsed_ >= lap->from;
  const Time lapped = length_of_laps(*lap, keeps_laps ? before.laps : 0);
  elapsed_ += lapped;
  laps_ = waits ? endless_laps : lapped / lap->period();
}

void Playback::resume(const Progress& progress, bool same_file) {
  answers.by_text = progress.answers;
  go_on_from(progress);
  if (rewinding()) {
    // Its time is counted from the end, which may have moved.
    if (progress.duration && progress.duration != timeline_->duration)
      seek(*progress.duration - scaled_up(progress.elapsed, *rewind_speed_));
    return;
  }
  const bool is_fresh = progress.next_cue == 0 && progress.elapsed == Time::zero();
  next_cue_ = same_file || is_fresh
                  ? std::min<std::size_t>(progress.next_cue, timeline_->cues.size())
                  : timeline_->first_cue_from(farthest(progress) + Time(1));
  if (progress.duration) spend(progress.tokens);
}

void Playback::replace(std::shared_ptr<SceneLoad> load) {
  const Time at = unlapped();
  // It was sought here, and has not advanced since.
  const bool armed_now = !cues_ahead().empty() && position_of(cues_ahead()[0].time) <= position();
  const Progress before = progress();
  const bool is_translation = load->timeline()->language != timeline_->language;
  std::map<std::uint32_t, int> heard;  // how often each cosmetic token has fired
  for (std::size_t i = 0; is_translation && i < timeline_->cues.size(); ++i) {
    const Command& command = *timeline_->cues[i].command;
    if (command.cosmetic && (i < next_cue_ || is_spent(i))) ++heard[key_in_any_language(command)];
  }
  load_ = std::move(load);
  timeline_ = load_->timeline();
  seek(at);
  if (rewinding()) return;
  go_on_from(before);
  if (!armed_now) next_cue_ = timeline_->first_cue_from(farthest(before) + Time(1));
  // Other words or pictures must not undo what a restore has settled.
  if (is_translation || token_keys(lasting_tokens(), true) == token_keys(before.tokens, true))
    spend(before.tokens);
  if (!is_translation) return;
  // Another language may time its cues otherwise. Music that is now behind is still owed.
  const Time reached = farthest(before);
  for (std::size_t i = 0; i < timeline_->cues.size(); ++i) {
    const TimedCommand& cue = timeline_->cues[i];
    if (!cue.command->cosmetic) continue;
    const bool has_fired = heard[key_in_any_language(*cue.command)]-- > 0;
    spent_[i] = has_fired || (cue.time < reached && !changes_music(*cue.command));
  }
  arm_from(0);
}

}  // namespace flipbook::core
