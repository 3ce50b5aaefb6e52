// A sound's rate and length from its headers alone, so that a scene keeps its timing and its tokens
// where no sound is decoded.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/base/time.hpp"
#include "player/audio/mpeg_index.hpp"
#include "player/audio/sample_layout.hpp"

namespace flipbook::core {

struct SoundLength {
  std::int64_t rate = 0;  // 0 when the file does not say
  std::int64_t frames = 0;
};

// At most 2^40, so that no product with a rate overflows.
inline std::int64_t number_at(FileCursor& file, std::int64_t at, int count, bool big = false) {
  std::string bytes = file.bytes_at(at, count);
  if (big) std::ranges::reverse(bytes);
  return static_cast<std::int64_t>(std::min(little_endian(bytes), std::uint64_t{1} << 40));
}

// Links that were joined play in turn. One that was cut from a broadcast starts at any position, so
// a page counts for no more than its packets could hold.
inline SoundLength ogg_length(FileCursor& file) {
  std::vector<SoundLength> links;
  std::int64_t serial = -1, position = 0, longest_packet = 0;
  for (std::int64_t at = 0; file.bytes_at(at, 4) == "OggS";) {
    const std::string sizes = file.bytes_at(at + 27, number_at(file, at + 26, 1));
    const std::int64_t body = at + 27 + std::ssize(sizes);
    const std::string head = number_at(file, at + 5, 1) & 2 ? file.bytes_at(body, 8) : "";
    if (const bool opus = head == "OpusHead"; opus || head.starts_with("\1vorbis")) {
      links.push_back(opus ? SoundLength{48'000, -number_at(file, body + 10, 2)}
                           : SoundLength{number_at(file, body + 12, 3)});
      longest_packet = opus ? 5760 : (1 << (number_at(file, body + 28, 1) >> 4)) / 2;
      serial = number_at(file, at + 14, 4);
      position = 0;
    }
    const auto packets = std::ranges::count_if(sizes, [](char size) { return size != '\xff'; });
    if (number_at(file, at + 14, 4) == serial && packets > 0) {
      const std::int64_t last = std::exchange(position, number_at(file, at + 6, 8));
      links.back().frames += std::clamp<std::int64_t>(position - last, 0, packets * longest_packet);
    }
    at = body;
    for (const unsigned char size : sizes) at += size;
  }
  SoundLength all;
  for (const SoundLength& link : links) all.rate = std::max(all.rate, link.rate);
  for (const auto& [rate, frames] : links) {
    if (rate == 0) return {};
    all.frames += mul_div_floor(frames, all.rate, rate);
  }
  return all;
}

inline SoundLength mpeg_length(FileCursor& file, std::int64_t begin, std::int64_t end) {
  const auto index = index_mpeg(file, begin, end);
  return index ? SoundLength{index->first.header.rate(), index->frames()} : SoundLength();
}

inline SoundLength chunked_length(FileCursor& file) {
  const auto layout = read_sample_layout(file);
  if (!layout || layout->coding == Coding::unsupported) return {};
  if (layout->coding == Coding::mpeg)
    return mpeg_length(file, layout->data.body, layout->data.end());
  return {layout->rate, layout->frames};
}

inline SoundLength stated_length(FileCursor& file) {
  drop_id3_tags(file);
  const std::string form = file.bytes_at(0, 4);
  SoundLength length;
  if (form == "fLaC") {
    length = {number_at(file, 18, 3, true) >> 4, number_at(file, 22, 4, true)};
  } else if (form == "OggS") {
    length = ogg_length(file);
  } else if (is_chunked(form)) {
    length = chunked_length(file);
  } else if (has_mpeg_frames(file)) {
    length = mpeg_length(file, 0, file.size());
  }
  // A FLAC that was written to a pipe states 0.
  return length.frames < (form == "fLaC" ? 1 : 0) ? SoundLength() : length;
}

}  // namespace flipbook::core
