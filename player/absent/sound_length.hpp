// A sound's rate and length from its headers alone, so that a scene keeps its timing and its tokens
// where no sound is decoded.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "formats/base/time.hpp"
#include "player/audio/wav_header.hpp"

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

inline std::int64_t rate_of(std::int64_t mantissa, std::int64_t exponent) {
  return std::llround(std::min(std::ldexp(mantissa, static_cast<int>(exponent)), 1e9));
}

inline SoundLength chunked_length(FileCursor& file, const std::string& form) {
  const bool w64 = form == "riff", caf = form == "caff";
  const bool big = caf || form == "RIFX" || form == "FORM";
  const int name_bytes = w64 ? 16 : 4, size_bytes = w64 || caf ? 8 : 4, unit = w64 ? 8 : 2 - caf;
  std::int64_t rate = 0, block_bytes = 0, block_frames = 1, data_bytes = file.size();
  for (std::int64_t at = w64 ? 40 : caf ? 8 : 12; at < file.size();) {
    const std::string name = file.bytes_at(at, 4);
    const std::int64_t body = at + name_bytes + size_bytes;
    const std::int64_t stated = number_at(file, at + name_bytes, size_bytes, big) - (w64 ? 24 : 0);
    const std::int64_t size = std::max<std::int64_t>(0, std::min(stated, file.size() - body));
    const auto field = [&](int from, int bytes) {
      return number_at(file, body + from, bytes, big);
    };
    if (name == "COMM") return {rate_of(field(10, 4), field(8, 2) - 16383 - 31), field(2, 4)};
    if (name == "pakt") return {rate, field(8, 8)};
    if (name == "ds64") data_bytes = field(8, 8);
    if (name == "desc") {
      rate = rate_of((field(0, 4) & 0xfffff) | 0x100000, (field(0, 2) >> 4) - 1023 - 20);
      block_bytes = field(20, 4) == 1 ? field(16, 4) : 0;
    } else if (name == "fmt ") {
      constexpr std::array compressed{0x2, 0x11, 0x31};  // two kinds of ADPCM, and GSM
      rate = field(4, 4);
      block_bytes = field(12, 2);
      if (std::ranges::count(compressed, field(0, 2)) > 0) block_frames = field(18, 2);
    } else if (name == "data" && block_bytes > 0) {
      return {rate, std::min(size - (caf ? 4 : 0), data_bytes) / block_bytes * block_frames};
    }
    at = body + (size + unit - 1) / unit * unit;
  }
  return {};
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

// Layer II or III. An encoder's first frame may hold no sound, and say how much silence it added.
inline SoundLength mpeg_length(FileCursor& file) {
  constexpr std::array<std::array<int, 16>, 3> kilobits{
      {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
       {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
       {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}}};
  constexpr std::array rates{44'100, 48'000, 32'000, 0};
  const std::string start = file.bytes_at(0, 40);
  const std::size_t tag = std::min(start.find("Xing"), start.find("Info"));
  const std::int64_t added =
      tag < start.size() ? number_at(file, static_cast<std::int64_t>(tag) + 141, 3, true) : 0;
  SoundLength length{0, -(added >> 12) - (added & 0xfff)};
  for (std::int64_t at = 0, header = number_at(file, 0, 3, true); header >> 13 == 0x7ff;) {
    const std::int64_t version = header >> 11 & 3,
                       layer = header >> 9 & 3;  // 3 is MPEG-1; 1 is III
    const int samples = version == 3 || layer == 2 ? 1152 : 576;
    const int rate = rates[header >> 2 & 3] >> std::min<std::int64_t>(3 - version, 2);
    const int bits = 1000 * kilobits[version == 3 ? layer % 3 : 0][header >> 4 & 15];
    if (rate == 0 || bits == 0 || layer % 3 == 0) break;
    length = {rate, length.frames + (at == 0 && tag < start.size() ? 0 : samples)};
    at += samples / 8 * bits / rate + (header >> 1 & 1);
    header = number_at(file, at, 3, true);
  }
  return length;
}

inline SoundLength stated_length(FileCursor& file) {
  drop_id3_tags(file);
  finish_wav_header(file);
  const std::string form = file.bytes_at(0, 4);
  SoundLength length;
  if (form == "fLaC") {
    length = {number_at(file, 18, 3, true) >> 4, number_at(file, 22, 4, true)};
  } else if (is_chunked(form)) {
    length = chunked_length(file, form);
  } else {
    length = form == "OggS" ? ogg_length(file) : mpeg_length(file);
  }
  // A FLAC that was written to a pipe states 0.
  return length.frames < (form == "fLaC" ? 1 : 0) ? SoundLength() : length;
}

}  // namespace flipbook::core
