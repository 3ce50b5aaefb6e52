#include "importer/video/sound.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "importer/video/sound_reader.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

using namespace std::chrono_literals;

// Decoding starts this long before the cut, by when no codec remembers what it missed.
constexpr Time run_up = 30s;
constexpr Time block_length = 500ms;
constexpr Time sampled_length = 30s;
constexpr Time shortest_respite = 250ms;  // losses that are nearer are told as one
constexpr std::size_t most_losses_told = 4;
constexpr double full_scale = 1 + 1e-9;  // with room for rounding
constexpr double highest_peak = 0.99;    // of sound that had to be turned down

// `losses` count from the start of `stretch`. Nothing when none falls within it.
std::optional<std::string> tell_losses(std::vector<Stretch> losses, Stretch stretch) {
  std::ranges::sort(losses, {}, &Stretch::from);
  std::vector<std::pair<Time, Time>> spans;
  for (const Stretch& loss : losses) {
    const Time from = std::max<Time>(loss.from, 0s);
    const Time to = std::min(loss.from + loss.length, stretch.length);
    if (to <= from) continue;
    if (spans.empty() || from - spans.back().second > shortest_respite)
      spans.emplace_back(from, to);
    spans.back().second = std::max(spans.back().second, to);
  }
  if (spans.empty()) return std::nullopt;
  std::string text;
  for (const auto& [from, to] : std::span(spans).first(std::min(spans.size(), most_losses_told))) {
    text += fmt::format("{}from {} to {}", text.empty() ? "" : ", ",
                        format_seconds(stretch.from + from), format_seconds(stretch.from + to));
  }
  if (spans.size() <= most_losses_told) return text;
  return fmt::format("{}, and in {} up to {}", text,
                     format_count(std::ssize(spans) - most_losses_told, "more place"),
                     format_seconds(stretch.from + spans.back().second));
}

// Writes one block in every `stride` of a stretch.
class Mixdown {
 public:
  Mixdown(const SoundSource& source, Stretch stretch, std::int64_t stride,
          std::function<bool()> cancelled)
      : source_(source),
        stretch_(stretch),
        stride_(stride),
        cancelled_(std::move(cancelled)),
        everything_(source.streams.size()) {}

  // Only hearing it all tells whether it must be made differently, which it seldom must.
  Result<std::uint64_t> write(const fs::path& flac) {
    auto bytes = attempt(flac);
    if (!bytes) return bytes;
    std::ranges::transform(readers_, everything_.begin(),
                           &SoundReader::may_be_all_in_omitted_channels);
    if (std::ranges::count(everything_, true) > 0) bytes = attempt(flac);
    if (!bytes || peak_ <= full_scale) return bytes;
    gain_ = highest_peak / peak_;
    return attempt(flac);
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      const std::string& name = source_.streams[i].name;
      if (const auto where = tell_losses(readers_[i].losses(), stretch_)) {
        warnings.push_back(fmt::format("{} is damaged, and could not be decoded {}", name, *where));
      } else if (readers_[i].is_barren()) {
        warnings.push_back(fmt::format("{} could not be decoded at all, and is silent", name));
      }
    }
    return warnings;
  }

 private:
  Status open_readers() {
    readers_.clear();
    for (const SoundSource::Stream& stream : source_.streams) {
      auto demuxer = Demuxer::open(source_.file, source_.joins);
      if (!demuxer) return demuxer.error();
      if (stream.index >= std::ssize(demuxer->streams())) return changed_while_read();
      // Where stamps are rounded, only counting from the start finds the very sample.
      const AVRational tick = demuxer->stream(stream.index).time_base;
      const bool exact = tick.num == 1 && tick.den == source_.format.rate;
      const auto wanted = [exact, stride = stride_](Time time) {
        if (stride > 1) return time >= 0s && time / block_length % stride == 0;
        return !exact || time >= -run_up;
      };
      demuxer->keep_only(stream.index);
      auto decoder = open_decoder(demuxer->stream(stream.index), nullptr, 1);
      if (!decoder) return decoder.error();
      readers_.emplace_back(
          std::move(*demuxer), std::move(*decoder),
          SoundReader::Setup{source_.format, source_.origin + stretch_.from,
                             everything_[readers_.size()] != 0, source_.scars, wanted, cancelled_});
    }
    return {};
  }

  Result<std::uint64_t> attempt(const fs::path& flac) {
    if (const Status opened = open_readers(); !opened) return opened.error();
    const SoundFormat& format = source_.format;
    const std::int64_t total = std::max<std::int64_t>(1, format.samples_in(stretch_.length));
    FlacWriter writer(format, flac);
    std::vector<double> block;
    for (Time time{}; format.samples_in(time) < total; time += stride_ * block_length) {
      const std::int64_t first = format.samples_in(time);
      const std::int64_t end = std::min(total, format.samples_in(time + block_length));
      block.assign((end - first) * format.channels, 0);
      for (SoundReader& reader : readers_) reader.add_to(block, first);
      if (cancelled_()) return cancellation();
      for (double& sample : block) {
        peak_ = std::max(peak_, std::abs(sample));
        sample *= gain_;
      }
      writer.write(block);
      if (writer.failed()) break;
    }
    return writer.finish();
  }

  const SoundSource& source_;
  Stretch stretch_;
  std::int64_t stride_;
  std::function<bool()> cancelled_;
  std::vector<std::uint8_t> everything_;  // by stream
  std::vector<SoundReader> readers_;
  double peak_ = 0;
  double gain_ = 1;
};

}  // namespace

Result<std::vector<std::string>> cut_sound(const SoundSource& source, Stretch stretch,
                                           const fs::path& flac,
                                           const std::function<bool()>& cancelled) {
  Mixdown mixdown(source, stretch, 1, cancelled);
  if (const auto written = mixdown.write(flac); !written) return written.error();
  return mixdown.warnings();
}

Result<std::uint64_t> estimate_flac_bytes(const SoundSource& source, Stretch stretch) {
  const std::int64_t stride = stretch.length / sampled_length + 1;
  const auto bytes = Mixdown(source, stretch, stride, [] { return false; }).write({});
  if (!bytes) return bytes.error();
  return *bytes * stride;
}

}  // namespace flipbook::core::importer
