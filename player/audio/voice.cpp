#include "player/audio/voice.hpp"

#include <algorithm>
#include <cmath>

#include "player/timeline/timeline.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t most_idle_resamplers = 16;

// A looping clip's sound repeats with the picture, whatever its own length and loop points.
bool loops_with_clip(const StartVoice& command) {
  const TimedSound* sound = command.score.sound;
  return command.sound.loop && sound && sound->kind == TimedSound::Kind::clip;
}

Time pass_of(const SoundSpec& spec, const Sound& sound) {
  const Time rest = sound.length() - spec.trim_start;
  return std::min(spec.length.value_or(rest), rest);
}

bool repeats(const SoundSpec& spec, const Sound& sound) {
  return spec.loop && frames_in(spec.trim_start, sound.rate) <
                          frames_in(spec.trim_start + pass_of(spec, sound), sound.rate);
}

std::optional<Time> length_heard(const SoundSpec& spec, const Sound& sound) {
  std::optional<Time> end = spec.until;
  if (!repeats(spec, sound)) end = std::min(pass_of(spec, sound), end.value_or(Time::max()));
  return end ? std::optional(spec.at_speed(*end)) : std::nullopt;
}

}  // namespace

std::shared_ptr<const Resampler> VoiceContext::resampler_for(int from_rate, double speed) {
  const double key = from_rate * speed;
  if (const auto found = resamplers.find(key); found != resamplers.end()) return found->second;
  if (resamplers.size() >= most_idle_resamplers)
    std::erase_if(resamplers, [](const auto& entry) { return entry.second.use_count() == 1; });
  return resamplers[key] = std::make_shared<const Resampler>(from_rate, rate, speed);
}

Voice::Voice(const StartVoice& command, std::shared_ptr<const Sound> sound, int rate)
    : id(command.voice),
      bus(command.sound.bus),
      sound_(std::move(sound)),
      speed_(command.sound.speed),
      declick_(declick_frames(rate)),
      trim_(frames_in(command.sound.at_speed(command.sound.trim_start), rate)),
      itinerary_(command, length_heard(command.sound, *sound_), rate),
      volume_(command.sound.volume),
      envelope_(command.envelope.curve),
      duck_(command.sound.duck),
      fade_in_(frames_in(command.sound.at_speed(command.sound.fade_in), rate)),
      fade_out_(frames_in(command.sound.at_speed(command.sound.fade_out), rate)) {
  const SoundSpec& spec = command.sound;
  if (loops_with_clip(command)) {
    const auto flicks = static_cast<double>(command.score.sound->length.count());
    loop_length_ = std::max(flicks * sound_->rate / flicks_per_second, 1.0);
  } else if (repeats(spec, *sound_)) {
    const std::int64_t first = frames_in(spec.trim_start, sound_->rate);
    const std::int64_t last = frames_in(spec.trim_start + pass_of(spec, *sound_), sound_->rate);
    // What the trim leaves of the file's own loop; if that is nothing, the trimmed stretch.
    const bool marked = sound_->loop.begin < last && first < sound_->loop.end;
    loop_begin_ = marked ? std::max(first, sound_->loop.begin) : first;
    loop_length_ =
        static_cast<double>((marked ? std::min(last, sound_->loop.end) : last) - loop_begin_);
  }
  join_at(begin());
}

bool Voice::plays_through(std::int64_t frame) const {
  return begin() < frame && stopped_ > frame + declick_ &&
         std::ranges::any_of(itinerary_.pieces(), [&](const Piece& piece) {
           const bool goes_on = piece.joined && piece.begin <= frame + declick_;
           return (piece.begin < frame || goes_on) && piece.end() > frame + declick_;
         });
}

void Voice::join_at(std::int64_t frame) {
  frame = std::max(frame, begin());
  join_ = {frame, frame + declick_};
  heard_ = false;
}

void Voice::come_late(std::int64_t frame) {
  came_ = frame;
  join_at(frame);
}

void Voice::delay_to(std::int64_t frame, std::int64_t longest) {
  itinerary_.list_around(frame);
  const std::int64_t began = begin();
  if (itinerary_.pieces().empty() ||
      std::min(stopped_, itinerary_.pieces()[0].last) - began > longest)
    return;
  if (!itinerary_.delay_to(frame)) return;
  const std::int64_t delay = frame - began;
  stopped_ += delay;
  for (Ramp& ramp : stops_) ramp = {ramp.begin + delay, ramp.end + delay};
}

void Voice::fade_away(Ramp ramp) {
  if (ramp.begin < std::min(ramp.end, end())) stops_.push_back(ramp);
  stopped_ = std::min(stopped_, ramp.end);
}

Voice::Range Voice::heard_part(const Piece& piece, Range frames) const {
  const std::int64_t from = std::max({frames.first, piece.begin, begin()});
  return {from, std::min({frames.first + frames.count, piece.end(), stopped_}) - from};
}

double Voice::gain_at(const Piece& piece, std::int64_t frame) const {
  double gain = volume_;
  if (envelope_) gain = std::clamp(envelope_->at(piece.keyed_at(frame)), 0.0, max_volume);
  gain *= Ramp{piece.origin, piece.origin + fade_in_}.at(frame);
  if (piece.origin < join_.begin || (piece.joined && begin() < join_.begin))
    gain *= join_.at(frame);
  gain *= 1 - Ramp{piece.last - fade_out_, piece.last}.at(frame);
  for (const Ramp& ramp : stops_) gain *= 1 - ramp.at(frame);
  return itinerary_.follows_scene() ? gain * piece.gain_at(frame) : gain;
}

// Among the frames that the resampler makes of the file.
std::int64_t Voice::index_of(const Piece& piece, std::int64_t frame) const {
  return frame - piece.origin + trim_;
}

Voice::Range Voice::input_for(const Piece& piece, Range frames) const {
  return resampler_->input_for({index_of(piece, frames.first), frames.count});
}

// Loops are unrolled and pieces joined before they are resampled, so the filter runs across seams.
void Voice::for_each_stretch(const Piece& piece, Range input, const auto& visit) const {
  const auto place = [&](const Piece& within, std::int64_t frame) {
    return resampler_->input_at(index_of(within, frame));
  };
  const Piece* next = &piece + 1;
  const bool has_before = piece.joined && &piece != itinerary_.pieces().data();
  const bool has_next = &piece != &itinerary_.pieces().back() && next->joined;
  const std::int64_t own_first = has_before ? place(piece, piece.begin) : -never;
  const std::int64_t own_end = has_next ? place(piece, next->begin) : never;
  while (input.count > 0) {
    std::int64_t at = input.first;
    std::int64_t count = input.count;
    if (at < own_first) {
      count = std::min(count, own_first - at);
      at += place(*(&piece - 1), piece.begin) - own_first;
    } else if (at < own_end) {
      count = std::min(count, own_end - at);
    } else {
      at += place(*next, next->begin) - own_end;
    }
    if (loop_length_ > 0 && at >= 0) {
      const auto start_of = [&](double pass) {
        return static_cast<std::int64_t>(std::ceil(pass * loop_length_ - 0.5));
      };
      const double into_loop = static_cast<double>(std::max(at, loop_begin_) - loop_begin_);
      const double pass = std::floor((into_loop + 0.5) / loop_length_);
      count = std::clamp<std::int64_t>(loop_begin_ + start_of(pass + 1) - at, 1, count);
      at -= start_of(pass);
    }
    const std::int64_t chunk_end = (at / SoundStream::chunk_frames + 1) * SoundStream::chunk_frames;
    if (at < sound_->frames)
      count = std::min(count, (at < 0 ? 0 : std::min(chunk_end, sound_->frames)) - at);
    visit(at, count);
    input = {input.first + count, input.count - count};
  }
}

void Voice::add_chunks(const Piece& piece, Range input, SoundStream::Chunks& chunks) const {
  // One pass of a loop has all of its chunks.
  const std::int64_t pass = std::max<std::int64_t>(loop_begin_ - input.first, 0) +
                            static_cast<std::int64_t>(std::ceil(loop_length_));
  if (loop_length_ > 0 && !itinerary_.follows_scene()) input.count = std::min(input.count, pass);
  for_each_stretch(piece, input, [&](std::int64_t at, std::int64_t /*count*/) {
    if (at >= sound_->held_frames() && at < sound_->frames)
      chunks.add(at / SoundStream::chunk_frames);
  });
}

void Voice::feed_stream(Range frames, bool sounding, VoiceContext& context) {
  if (!stream_) stream_ = std::make_shared<SoundStream>(sound_);
  Executor* ahead = context.streaming.ahead;
  SoundStream::Chunks needed;
  for (const Piece& piece : itinerary_.pieces()) {
    // There must be enough left to fade out with, should the next chunk be late.
    const Range part = heard_part(piece, frames);
    if (part.count > 0)
      add_chunks(piece, input_for(piece, {part.first, part.count + declick_}), needed);
  }
  SoundStream::Chunks wanted = needed;
  for (const Piece& piece : itinerary_.pieces()) {
    if (!ahead || wanted.count == wanted.indexes.size()) break;
    const Range rest = heard_part(piece, {frames.first, never});
    if (rest.count <= 0) continue;
    Range input = input_for(piece, {rest.first, std::min<std::int64_t>(rest.count, context.rate)});
    input.count = std::min(input.count, 2 * SoundStream::chunk_frames + frames.count + declick_);
    add_chunks(piece, input, wanted);
  }
  if (!stream_->want(wanted) && ahead) stream_->decode_ahead(*ahead);
  const double supply = context.streaming.waits || stream_->has(needed) ? 1 : 0;
  if (sounding && supply != supply_.target())
    supply_.go_to(supply, heard_ || supply > 0 ? declick_ : 0);
}

void Voice::gather(const Piece& piece, Range input, VoiceContext& context) const {
  if (stream_ && context.streaming.waits) {
    SoundStream::Chunks chunks;
    add_chunks(piece, input, chunks);
    while (!stream_->has(chunks)) {
      if (!stream_->decode()) stream_->want(chunks);  // more pieces ring than it has room for
    }
  }
  context.input.assign(2 * input.count, 0);
  float* to = context.input.data();
  for_each_stretch(piece, input, [&](std::int64_t at, std::int64_t count) {
    if (at >= 0 && at < sound_->held_frames()) {
      std::copy_n(&sound_->held[2 * at], 2 * count, to);
    } else if (at >= 0 && at < sound_->frames) {
      stream_->copy(at, std::span(to, 2 * count));
    }
    to += 2 * count;
  });
}

void Voice::look_ahead(std::int64_t first, Ducker& ducker) {
  if (first < stopped_) itinerary_.list_around(first);
  if (bus != Bus::voice) return;
  for (const Piece& piece : itinerary_.pieces())
    ducker.add({std::max({piece.begin, begin(), came_}), std::min(piece.end(), stopped_), id},
               first);
}

bool Voice::add_to(std::int64_t first, std::span<float> stereo, VoiceContext& context) {
  const Range block{first, std::ssize(stereo) / 2};
  bool is_due = false;
  bool sounding = false;
  for (const Piece& piece : itinerary_.pieces()) {
    is_due = is_due || heard_part(piece, {first, never}).count > 0;
    sounding = sounding || heard_part(piece, block).count > 0;
  }
  if (!is_due) {
    stream_.reset();
    resampler_.reset();
    return false;
  }
  if (!resampler_) resampler_ = context.resampler_for(sound_->rate, speed_);
  if (sound_->streams()) feed_stream(block, sounding, context);

  if (sounding) {
    context.gains.resize(block.count);
    for (double& gain : context.gains) gain = supply_.advance();
    if (duck_ != 1) context.ducker.duck(id, begin(), duck_, first, context.gains);
    heard_ = true;
  }
  for (const Piece& piece : itinerary_.pieces()) {
    const auto [from, count] = heard_part(piece, block);
    if (count <= 0) continue;
    gather(piece, input_for(piece, {from, count}), context);
    context.output.resize(2 * count);
    resampler_->convert(context.input, index_of(piece, from), context.output);
    float* to = &stereo[2 * (from - first)];
    for (std::int64_t i = 0; i < count; ++i) {
      const auto gain =
          static_cast<float>(gain_at(piece, from + i) * context.gains[from - first + i]);
      to[2 * i] += gain * context.output[2 * i];
      to[2 * i + 1] += gain * context.output[2 * i + 1];
    }
  }
  if (auto failure = stream_ ? stream_->take_failure() : std::nullopt)
    context.failures.push_back(std::move(*failure));
  return sounding;
}

}  // namespace flipbook::core
