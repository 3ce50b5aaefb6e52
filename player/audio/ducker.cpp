#include "player/audio/ducker.hpp"

#include <algorithm>
#include <cmath>

#include "player/audio/samples.hpp"

namespace flipbook::core {

Ducker::Ducker(int rate)
    : attack_(frames_in(std::chrono::milliseconds(30), rate)),
      release_(frames_in(std::chrono::milliseconds(120), rate)),
      declick_(declick_frames(rate)) {}

void Ducker::add(Span span, std::int64_t first) {
  if (span.begin < span.end && span.end > first - release_)
    spans_.insert(std::ranges::upper_bound(spans_, span.begin, {}, &Span::begin), span);
}

void Ducker::duck(VoiceId voice, std::int64_t begin, double gain, std::int64_t first,
                  std::span<double> gains) {
  merged_.clear();
  for (const Span& span : spans_) {
    if (span.begin >= first + std::ssize(gains)) break;
    // What was over when it began, or was being stopped, is nothing to recover from.
    if (span.voice == voice || span.end <= begin + declick_) continue;
    if (merged_.empty() || span.begin > merged_.back().end) merged_.push_back(span);
    merged_.back().end = std::max(merged_.back().end, span.end);
  }
  for (std::int64_t i = 0; !merged_.empty() && i < std::ssize(gains); ++i) {
    double depth = 0;
    for (const Span& span : merged_) {
      const Ramp down = span.begin <= begin ? Ramp() : Ramp{span.begin, span.begin + attack_};
      const Ramp up{span.end, span.end + release_};
      depth = std::max(depth, std::min(down.at(first + i), 1 - up.at(first + i)));
    }
    gains[i] *= std::lerp(1.0, gain, depth * depth * (3 - 2 * depth));
  }
}

}  // namespace flipbook::core
