#include "player/audio/voice.hpp"

#include <algorithm>

namespace flipbook::core {

Voice::Voice(const StartVoice& command, std::shared_ptr<const Sound> sound,
             const Resampler& resampler, int rate)
    : id(command.voice),
      bus(command.sound.bus),
      sound_(std::move(sound)),
      resampler_(resampler),
      declick_(declick_frames(rate)),
      begin_(frames_in(command.at, rate)),
      origin_(frames_in(command.at - command.played, rate)),
      trim_(frames_in(command.sound.trim_start, rate)),
      volume_(command.sound.volume),
      fade_in_{origin_, origin_ + frames_in(command.sound.fade_in, rate)} {
  const SoundSpec& spec = command.sound;
  const Time rest = sound_->length() - spec.trim_start;
  const Time pass = std::min(spec.length.value_or(rest), rest);
  const std::int64_t pass_begin = frames_in(spec.trim_start, sound_->rate);
  const std::int64_t pass_end = frames_in(spec.trim_start + pass, sound_->rate);
  if (spec.loop && pass_begin < pass_end) {
    // What the trim leaves of the file's own loop; if that is nothing, the trimmed stretch.
    const bool marked = sound_->loop.begin < pass_end && pass_begin < sound_->loop.end;
    loop_begin_ = marked ? std::max(pass_begin, sound_->loop.begin) : pass_begin;
    loop_end_ = marked ? std::min(pass_end, sound_->loop.end) : pass_end;
  } else {
    end_ = frames_in(command.at - command.played + pass, rate);
    fade_away({end_ - frames_in(spec.fade_out, rate), end_});
  }
  join_at(begin_);
}

void Voice::join_at(std::int64_t frame) {
  frame = std::max(frame, begin_);
  join_ = frame > origin_ ? Ramp{frame, frame + declick_} : Ramp{};
  heard_ = false;
}

void Voice::delay(std::int64_t frames) {
  for (std::int64_t* position : {&begin_, &origin_, &end_, &fade_in_.begin, &fade_in_.end}) {
    *position += frames;
  }
  for (Ramp& ramp : fades_out_) ramp = {ramp.begin + frames, ramp.end + frames};
}

void Voice::fade_away(Ramp ramp) {
  if (ramp.begin < std::min(ramp.end, end_)) fades_out_.push_back(ramp);
  end_ = std::min(end_, ramp.end);
}

double Voice::gain_at(std::int64_t frame) const {
  double gain = volume_ * fade_in_.at(frame) * join_.at(frame);
  for (const Ramp& ramp : fades_out_) gain *= 1 - ramp.at(frame);
  return gain;
}

Resampler::Range Voice::input_for(std::int64_t first, std::int64_t count) const {
  return resampler_.input_for({first - origin_ + trim_, count});
}

// A loop is unrolled before it is resampled, so the filter runs across its seam.
void Voice::for_each_stretch(Resampler::Range input, const auto& visit) const {
  while (input.count > 0) {
    std::int64_t at = input.first;
    if (at >= loop_end_) at = loop_begin_ + (at - loop_begin_) % (loop_end_ - loop_begin_);
    const std::int64_t chunk_end = (at / SoundStream::chunk_frames + 1) * SoundStream::chunk_frames;
    std::int64_t limit = at < 0 ? 0 : std::min(chunk_end, loop_end_);
    if (at < sound_->frames) limit = std::min(limit, sound_->frames);
    const std::int64_t count = std::min(input.count, limit - at);
    visit(at, count);
    input = {input.first + count, input.count - count};
  }
}

SoundStream::Chunks Voice::chunks_in(Resampler::Range input) const {
  // One pass of a loop has all of its chunks.
  input.count = std::min(input.count, loop_end_ - std::min(input.first, loop_begin_));
  SoundStream::Chunks chunks;
  for_each_stretch(input, [&](std::int64_t at, std::int64_t /*count*/) {
    if (at >= sound_->held_frames() && at < sound_->frames)
      chunks.add(at / SoundStream::chunk_frames);
  });
  return chunks;
}

void Voice::feed_stream(std::int64_t first, std::int64_t count, VoiceContext& context) {
  if (!stream_) stream_ = std::make_shared<SoundStream>(sound_);
  // There must be enough left to fade out with, should the next chunk be late.
  const Resampler::Range needed = input_for(first, std::max<std::int64_t>(count, 1) + declick_);
  Executor* ahead = context.streaming.ahead;
  const std::int64_t spare = ahead ? 2 * SoundStream::chunk_frames : 0;
  if (!stream_->want(chunks_in({needed.first, needed.count + spare})) && ahead)
    stream_->decode_ahead(*ahead);
  if (count > 0) {
    const SoundStream::Chunks chunks = chunks_in(needed);
    while (context.streaming.waits && !stream_->has(chunks)) stream_->decode();
    const double supply = stream_->has(chunks) ? 1 : 0;
    if (supply != supply_.target()) supply_.go_to(supply, heard_ || supply > 0 ? declick_ : 0);
  }
  if (auto failure = stream_->take_failure()) context.failures.push_back(std::move(*failure));
}

void Voice::gather(Resampler::Range input, std::vector<float>& stereo) const {
  stereo.assign(2 * input.count, 0);
  float* to = stereo.data();
  for_each_stretch(input, [&](std::int64_t at, std::int64_t count) {
    if (at >= 0 && at < sound_->held_frames()) {
      std::copy_n(&sound_->held[2 * at], 2 * count, to);
    } else if (at >= 0 && at < sound_->frames) {
      stream_->copy(at, std::span(to, 2 * count));
    }
    to += 2 * count;
  });
}

bool Voice::add_to(std::int64_t first, std::span<float> stereo, VoiceContext& context) {
  if (first >= end_) {
    stream_.reset();
    return false;
  }
  const std::int64_t from = std::max(first, begin_);
  const std::int64_t count = std::min(first + std::ssize(stereo) / 2, end_) - from;
  if (sound_->streams()) feed_stream(from, count, context);
  if (count <= 0) return false;

  gather(input_for(from, count), context.input);
  context.output.resize(2 * count);
  resampler_.convert(context.input, from - origin_ + trim_, context.output);
  float* to = &stereo[2 * (from - first)];
  for (std::int64_t i = 0; i < count; ++i) {
    const auto gain = static_cast<float>(gain_at(from + i) * supply_.advance());
    to[2 * i] += gain * context.output[2 * i];
    to[2 * i + 1] += gain * context.output[2 * i + 1];
  }
  heard_ = true;
  return true;
}

}  // namespace flipbook::core
