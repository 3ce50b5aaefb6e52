#include "player/timeline/sequence.hpp"

#include <algorithm>
#include <unordered_map>

#include "formats/base/paths.hpp"
#include "formats/image/image.hpp"

namespace flipbook::core {
namespace {

bool measure_first_frame(const FileSource& files, Sequence& sequence, Diagnostics& diagnostics) {
  const auto size = read_image_size(files, sequence.files.front());
  if (!size) {
    diagnostics.errors.push_back(size.error());
    return false;
  }
  sequence.size = *size;
  return true;
}

Time wrap(Time clock, Time period) {
  const Time rest = clock % period;
  return rest < Time::zero() ? rest + period : rest;
}

ClipPosition locate_within(const Sequence& sequence, Time time) {
  const auto next = std::ranges::upper_bound(sequence.starts, time);
  return {static_cast<std::uint32_t>(next - sequence.starts.begin() - 1), time,
          time - next[-1] + Time(1), *next - time};
}

}  // namespace

std::optional<Sequence> open_clip(const FileSource& files, const std::string& folder,
                                  Diagnostics& diagnostics) {
  auto clip = read_clip(files, folder, diagnostics);
  if (!clip) return std::nullopt;
  Sequence sequence{.path = folder,
                    .size = {clip->width, clip->height},
                    .starts = frame_starts(*clip),
                    .rate = clip->fps,
                    .stream = clip->stream,
                    .source_from = clip->source ? clip->source->from : Time(),
                    .captions = std::move(clip->captions)};
  if (clip->audio) sequence.audio = *project_path(folder, *clip->audio);

  std::unordered_map<std::string, std::uint32_t> index;
  for (const ClipFrame& frame : clip->frames) {
    auto path = project_path(folder, frame.sprite);
    if (!path) {
      diagnostics.errors.push_back({ErrorCode::invalid, folder, "", path.error().message});
      return std::nullopt;
    }
    const auto [entry, is_new] = index.emplace(std::move(*path), sequence.files.size());
    if (is_new) sequence.files.push_back(entry->first);
    sequence.file_of.push_back(entry->second);
  }
  const bool sized = clip->width > 0 && clip->height > 0;
  if (!sized && !measure_first_frame(files, sequence, diagnostics)) return std::nullopt;
  return sequence;
}

std::optional<Sequence> open_image(const FileSource& files, const std::string& path,
                                   Diagnostics& diagnostics) {
  Sequence sequence{.path = path, .files = {path}, .file_of = {0}, .starts = {Time(0), Time(1)}};
  if (!measure_first_frame(files, sequence, diagnostics)) return std::nullopt;
  return sequence;
}

ClipPosition locate(const Sequence& sequence, Loop loop, Time clock) {
  const std::size_t count = sequence.file_of.size();
  const Time length = sequence.length();
  if (loop == Loop::none) {
    ClipPosition position = locate_within(sequence, std::clamp(clock, Time(), length - Time(1)));
    const Time beyond = clock - position.time;
    position.to_previous = position.frame == 0 ? Time::max() : position.to_previous + beyond;
    position.to_next = position.frame == count - 1 ? Time::max() : position.to_next - beyond;
    position.time = clock;
    return position;
  }
  if (loop == Loop::repeat || count <= 2) return locate_within(sequence, wrap(clock, length));

  const Time last_start = sequence.starts[count - 1];
  const Time phase = wrap(clock, length + last_start - sequence.starts[1]);
  if (phase < length) return locate_within(sequence, phase);
  ClipPosition position = locate_within(sequence, last_start - Time(1) - (phase - length));
  std::swap(position.to_previous, position.to_next);
  return position;
}

}  // namespace flipbook::core
