#include "player/audio/itinerary.hpp"

#include <cmath>

#include "player/timeline/sound_course.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time longest_look_back = 10s;
constexpr std::size_t most_ringing = 16;
// What jumps back all the time is a buzz, and there is no end to the work that it could ask for.
constexpr Time brief_step = 1ms;
constexpr int most_brief_steps = 32;
constexpr Time rest_from_buzz = 100ms;

}  // namespace

double Piece::gain_at(std::int64_t frame) const {
  return entry.at(frame) * (1 - Ramp{cut, cut + release}.at(frame)) * (1 - eviction.at(frame));
}

Time Piece::keyed_at(std::int64_t frame) const {
  return keyed + Time(std::llround(static_cast<double>(frame - keyed_frame) * keyed_step));
}

Itinerary::Itinerary(const StartVoice& command, std::optional<Time> length, int rate)
    : rate_(rate),
      speed_(command.sound.speed),
      lead_(command.sound.at_speed(command.sound.from)),
      length_(length),
      release_(declick_frames(rate)),
      rings_(command.sound.fade_out > Time::zero()),
      begin_(frames_in(command.at, rate)),
      score_(command.score) {
  if (!follows_scene()) {
    pieces_.push_back(piece_at(command.at, {true, command.played, command.envelope.time, speed_}));
    return;
  }
  const bool is_cue = score_.sound->kind == TimedSound::Kind::cue;
  const Time ring =
      is_cue ? length.value_or(Time()) : command.sound.at_speed(command.sound.fade_out);
  rings_ = ring > Time::zero();
  release_ = is_cue ? never - 1 : std::max(release_, frames_in(ring, rate));
  if (score_.sound->nest != 0) look_back_ = std::min(ring, longest_look_back);
  listed_from_ = listed_ = score_.at - std::min(look_back_, score_.playhead.position);
  leaves_ = scene_end();
  finished_ = false;
  list_until(score_.at);
  const std::int64_t booked = frames_in(score_.at, rate);
  if (!pieces_.empty() && pieces_.back().end() > booked) begin_ = booked;
}

std::int64_t Itinerary::end() const {
  if (!finished_) return never;
  std::int64_t latest = begin_;
  for (const Piece& piece : pieces_) latest = std::max(latest, piece.end());
  return latest;
}

void Itinerary::list_around(std::int64_t frame) {
  if (finished_) return;
  const Time now = FrameRate{rate_, 1}.start_of(frame);
  // After a leap, what lies between is not worth listing. It must not leap over the scene's end.
  if (const Time from = std::min(now - remembered_time, leaves_ - brief_step) - look_back_;
      listed_ < from) {
    listed_from_ = listed_ = from;
  }
  list_until(now + readying_time);
  const std::int64_t long_ago = frames_in(now - remembered_time, rate_);
  auto kept = pieces_.begin();
  while (pieces_.end() - kept > 1 && kept->end() < long_ago) ++kept;
  pieces_.erase(pieces_.begin(), kept);
}

bool Itinerary::delay_to(std::int64_t frame) {
  if (pieces_.empty() || (pieces_.size() > 1 && pieces_[1].joined)) return false;
  Piece& piece = pieces_[0];
  if (piece.begin != begin_) return false;
  const std::int64_t delay = frame - begin_;
  for (std::int64_t* at : {&begin_, &piece.begin, &piece.origin, &piece.last, &piece.keyed_frame})
    *at += delay;
  return true;
}

Time Itinerary::seam_after(std::int64_t laps) const {
  const std::optional<Lap>& loop = score_.timeline->loop;
  const Time position = loop ? loop->to + loop->period() * laps : Time();
  return score_.at + position - score_.playhead.position;
}

void Itinerary::set_laps(std::int64_t laps) {
  score_.playhead.laps = laps;
  leaves_ = scene_end();
  forget_from(seam_after(laps));
}

void Itinerary::leave_scene(Time at) {
  if (at >= leaves_) return;
  leaves_ = at;
  forget_from(at);
}

// The director stops it then, but a live mix gets there first.
Time Itinerary::scene_end() const {
  const Timeline& scene = *score_.timeline;
  if (scene.end_mode == EndMode::hold || (scene.loop && score_.playhead.laps == endless_laps))
    return Time::max();
  return seam_after(score_.playhead.laps) + scene.duration - (scene.loop ? scene.loop->to : Time());
}

SoundCourse Itinerary::course_at_time(Time time) const {
  Playhead playhead = score_.playhead;
  playhead.position += time - score_.at;
  return sound_course_at(*score_.timeline, *score_.sound, playhead);
}

Piece Itinerary::piece_at(Time time, const SoundCourse& course) const {
  const Time origin = time - course.played - lead_;
  Piece piece{.begin = frames_in(time, rate_),
              .origin = frames_in(origin, rate_),
              .last = length_ ? frames_in(origin + *length_, rate_) : never,
              .release = release_,
              .scene_ends = course.scene_ends,
              .keyed = course.keyed};
  if (course.keyed_rate <= 0) return piece;
  // Counted from the scene's zero, so that a seek gives the samples that playing through does.
  const double to_zero = static_cast<double>(course.keyed.count()) / course.keyed_rate;
  piece.keyed = {};
  piece.keyed_frame = frames_in(time - Time(std::llround(to_zero)), rate_);
  piece.keyed_step = course.keyed_rate * flicks_per_second / rate_;
  return piece;
}

void Itinerary::list_until(Time time) {
  while (listed_ < std::min(time, leaves_)) {
    const Time from = listed_;
    const SoundCourse course = course_at_time(from);
    brief_steps_ = course.steady_for < brief_step ? brief_steps_ + 1 : 0;
    const bool buzzes = brief_steps_ > most_brief_steps;
    const Time step = buzzes ? rest_from_buzz : course.steady_for;
    listed_ = step == Time::max() ? leaves_ : std::min(from + step, leaves_);
    if (!course.on || buzzes || step < sliver) continue;
    Piece piece = piece_at(from, course);
    if (listed_ != Time::max()) piece.cut = frames_in(listed_, rate_);
    if (piece.origin < piece.begin && from != listed_from_)
      piece.entry = {piece.begin, piece.begin + declick_frames(rate_)};
    add(piece);
  }
  if (listed_ >= leaves_ && !finished_) finish();
}

void Itinerary::add(Piece piece) {
  if (piece.last <= piece.begin) return;
  if (!pieces_.empty()) {
    Piece& before = pieces_.back();
    const bool is_cue = score_.sound->kind == TimedSound::Kind::cue;
    const bool starts_over = piece.begin - piece.origin <= frames_in(lead_, rate_);
    const bool rings_on =
        rings_ && (is_cue || before.scene_ends) && starts_over && before.origin != piece.origin;
    piece.joined = !rings_on && piece.begin <= std::min(before.last, before.cut) + 1;
    if (piece.joined) {
      before.cut = piece.begin;
      before.release = 0;
      piece.entry = before.entry;
    }
  }
  if (pieces_.size() >= most_ringing) {
    Ramp& eviction = pieces_[pieces_.size() - most_ringing].eviction;
    eviction = {piece.begin, piece.begin + declick_frames(rate_)};
  }
  pieces_.push_back(piece);
}

// What is heard as the scene ends plays straight on, and so do its keyframes.
void Itinerary::finish() {
  finished_ = true;
  if (leaves_ == Time::max()) return;
  const std::int64_t frame = frames_in(leaves_, rate_);
  const TimedSound& sound = *score_.sound;
  Piece piece;
  if (!pieces_.empty() && pieces_.back().cut == frame && pieces_.back().last > frame) {
    piece = pieces_.back();
    piece.begin = frame;
  } else if (const SoundCourse course = course_at_time(leaves_);
             course.on && sound.nest == 0 && sound.kind != TimedSound::Kind::clip) {
    piece = piece_at(leaves_, course);
  } else {
    return;
  }
  piece.cut = never;
  piece.release = 0;
  piece.keyed = piece.keyed_at(frame);
  piece.keyed_frame = frame;
  piece.keyed_step = speed_ * flicks_per_second / rate_;
  add(piece);
}

void Itinerary::forget_from(Time time) {
  finished_ = false;
  if (time > listed_) return;
  listed_ = std::max(time, listed_from_);
  const std::int64_t frame = frames_in(listed_, rate_);
  while (!pieces_.empty() && pieces_.back().begin >= frame) pieces_.pop_back();
  if (pieces_.empty()) return;
  Piece& last = pieces_.back();
  last.scene_ends = last.scene_ends && last.cut <= frame;
  last.cut = std::min(last.cut, frame);
  last.release = release_;
}

}  // namespace flipbook::core
