#include "player/audio/mixer.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t block_samples = 2 * 256;
constexpr Time volume_glide_time = 20ms;
// A hit or a click is mostly its attack, and live output is always mixed a little ahead.
constexpr Time longest_short_sound = 1s;
constexpr Time latest_whole_start = 100ms;
constexpr Time longest_line = 10s;  // of speech, or the ring of a bell

}  // namespace

void Mixer::start(const StartVoice& command, const std::shared_ptr<const Sound>& sound) {
  if (!sound) return;
  const auto [found, is_new] = voices_.try_emplace(command.voice, command, sound, rate_);
  if (!is_new) return;
  Voice& voice = found->second;
  if (next_ && *next_ > voice.begin()) {
    if (command.played == Time{} &&
        *next_ - voice.begin() <= frames_in(latest_whole_start, rate_)) {
      voice.delay_to(*next_, frames_in(longest_short_sound, rate_));
    }
    voice.come_late(*next_);
  }
  booked_.emplace(voice.begin(), &voice);
}

void Mixer::stop(const StopVoice& command) {
  if (command.voice == every_voice) {
    // They fade in the tail, which a pause does not hold back.
    const std::optional<std::int64_t> next = next_;
    leave();
    next_ = next;
    booked_.clear();
    active_.clear();
    return voices_.clear();
  }
  const auto found = voices_.find(command.voice);
  if (found == voices_.end()) return;
  Voice& voice = found->second;
  const std::int64_t at = frames_in(command.at, rate_);
  const std::int64_t from = voice.heard() && next_ ? std::max(at, *next_) : at;
  if (at <= voice.begin() && !voice.heard()) return cancel(voice);
  const std::int64_t end = at > voice.begin() ? frames_in(command.at + command.fade, rate_) : at;
  steer({command.voice, command.at});
  voice.fade_away({from, std::max(end, from + declick_frames(rate_))});
}

void Mixer::steer(const SteerVoice& command) {
  const auto found = voices_.find(command.voice);
  if (found == voices_.end() || !found->second.itinerary().follows_scene()) return;
  Voice& voice = found->second;
  Itinerary& itinerary = voice.itinerary();
  const Time mixed = next_ ? FrameRate{rate_, 1}.start_of(*next_) : Time();
  if (command.laps) {
    // Live, the mix may have gone round once more already, and must then be crossfaded.
    if (next_ && frames_in(itinerary.seam_after(*command.laps), rate_) < *next_) leave();
    itinerary.set_laps(*command.laps);
  } else if (frames_in(command.at, rate_) < voice.begin() && !voice.heard()) {
    cancel(voice);
  } else {
    itinerary.leave_scene(voice.heard() ? std::max(command.at, mixed) : command.at);
  }
}

void Mixer::cancel(Voice& voice) {
  const auto [first, last] = booked_.equal_range(voice.begin());
  const auto booking = std::find_if(first, last, [&](auto& each) { return each.second == &voice; });
  if (booking != last) {
    booked_.erase(booking);
  } else {
    std::erase(active_, &voice);
  }
  voices_.erase(VoiceId(voice.id));
}

void Mixer::set_volume(Bus bus, double volume) {
  Glide& glide = volumes_[static_cast<int>(bus)];
  if (volume == glide.target()) return;
  glide.go_to(volume, silent_frames_ > 0 ? 0 : frames_in(volume_glide_time, rate_));
}

void Mixer::mix(std::int64_t first, std::span<float> interleaved) {
  if (next_ != first) {
    leave();
    join_at(first);
  }
  render(interleaved);
  add_tail(interleaved);
}

void Mixer::rest(std::span<float> interleaved) {
  leave();
  std::ranges::fill(interleaved, 0.0F);
  silent_frames_ += std::ssize(interleaved) / 2;
  add_tail(interleaved);
}

void Mixer::cut() {
  next_.reset();
  for (Voice* voice : active_) voice->join_at(voice->begin());
}

void Mixer::skip_to(std::int64_t frame) {
  cut();
  tail_.clear();
  silent_frames_ = never;
  wake_and_retire(frame);
}

void Mixer::keep_whole(VoiceId id, std::int64_t frame) {
  wake_and_retire(frame);  // since a booking goes by the start
  const auto found = voices_.find(id);
  if (found == voices_.end()) return;
  Voice& voice = found->second;
  // Pieces of music must meet exactly.
  const Time longest = voice.bus == Bus::music ? longest_short_sound : longest_line;
  voice.delay_to(frame, frames_in(longest, rate_));
}

bool Mixer::plays_through(std::int64_t frame) const {
  return std::ranges::any_of(active_,
                             [&](const Voice* voice) { return voice->plays_through(frame); });
}

// Mixes a little more from where it was, fading out, into the tail.
void Mixer::leave() {
  if (next_ && silent_frames_ == 0) {
    const Ramp ramp{0, declick_frames(rate_)};
    fading_.resize(2 * ramp.end);
    render(fading_);
    tail_.resize(fading_.size());
    for (std::int64_t i = 0; i < std::ssize(tail_); ++i) {
      tail_[i] += fading_[i] * static_cast<float>(1 - ramp.at(i / 2));
    }
  }
  cut();
}

void Mixer::join_at(std::int64_t frame) {
  wake_and_retire(frame);
  for (Voice* voice : active_) voice->join_at(frame);
  next_ = frame;
}

void Mixer::wake_and_retire(std::int64_t frame) {
  const std::int64_t soon = frame + frames_in(readying_time, rate_);
  for (; !booked_.empty() && booked_.begin()->first < soon; booked_.erase(booked_.begin())) {
    // In the order of their ids, because a float sum depends on its order.
    Voice* voice = booked_.begin()->second;
    active_.insert(std::ranges::upper_bound(active_, voice->id, {}, &Voice::id), voice);
  }
  const std::int64_t long_ago = frame - frames_in(remembered_time, rate_);
  std::erase_if(active_, [&](const Voice* voice) {
    return voice->end() < long_ago && voices_.erase(voice->id) > 0;
  });
}

void Mixer::render(std::span<float> interleaved) {
  while (!interleaved.empty()) {
    const std::span<float> block = interleaved.first(std::min(block_samples, interleaved.size()));
    interleaved = interleaved.subspan(block.size());
    wake_and_retire(*next_);
    for (std::vector<float>& bus : buses_) bus.assign(block.size(), 0);
    context_.ducker.clear();
    for (Voice* voice : active_) voice->look_ahead(*next_, context_.ducker);
    bool sounding = false;
    for (Voice* voice : active_) {
      sounding |= voice->add_to(*next_, buses_[static_cast<int>(voice->bus)], context_);
    }
    std::ranges::fill(block, 0.0F);
    for (int bus = 0; bus < bus_count; ++bus) {
      for (std::size_t i = 0; i + 1 < block.size(); i += 2) {
        const auto volume = static_cast<float>(volumes_[bus].advance());
        block[i] += volume * buses_[bus][i];
        block[i + 1] += volume * buses_[bus][i + 1];
      }
    }
    *next_ += std::ssize(block) / 2;
    silent_frames_ = sounding ? 0 : silent_frames_ + std::ssize(block) / 2;
  }
}

void Mixer::add_tail(std::span<float> interleaved) {
  if (tail_.empty()) return;
  const std::int64_t count = std::min(std::ssize(tail_), std::ssize(interleaved));
  for (std::int64_t i = 0; i < count; ++i) interleaved[i] += tail_[i];
  tail_.erase(tail_.begin(), tail_.begin() + count);
  silent_frames_ = std::min(silent_frames_, (std::ssize(interleaved) - count) / 2);
}

}  // namespace flipbook::core
