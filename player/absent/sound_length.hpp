// A sound's rate and length from its headers alone, so that a scene keeps its timing and its tokens
// where no sound is decoded.
#pragma once

#include <array>

#include "formats/image/bytes.hpp"

namespace flipbook::core {

struct SoundLength {
  std::int64_t rate = 0;  // 0 when the file does not say
  std::int64_t frames = 0;
};

inline bool has_at(ByteView file, std::size_t at, std::string_view letters) {
  return as_letters(part_of(file, at)).starts_with(letters);
}

inline SoundLength wav_length(ByteView file) {
  std::int64_t rate = 0, bytes_a_second = 0;
  for (std::uint64_t at = 12, size = 0; at + 8 <= file.size(); at += 8 + size + size % 2) {
    size = little_endian_at(file, at + 4, 4);
    if (has_at(file, at, "fmt ")) {
      rate = little_endian_at(file, at + 12, 3);
      bytes_a_second = little_endian_at(file, at + 16, 4);
    } else if (has_at(file, at, "data") && bytes_a_second > 0) {
      // A recorder that was cut short has left 0.
      const ByteView samples = part_of(file, at + 8, size > 0 ? size : UINT64_MAX);
      return {rate, std::ssize(samples) * rate / bytes_a_second};
    }
  }
  return {};
}

inline SoundLength flac_length(ByteView file) {
  if (file.size() < 26 || big_endian_32(&file[22]) == 0) return {};
  return {big_endian_32(&file[18]) >> 12, big_endian_32(&file[22])};
}

inline SoundLength ogg_length(ByteView file) {
  const std::size_t head = 27 + little_endian_at(file, 26, 1);
  const std::int64_t end = little_endian_at(file, as_letters(file).rfind({"OggS\0", 5}) + 6, 4);
  if (has_at(file, head, "\1vorbis")) return {little_endian_at(file, head + 12, 3), end};
  if (!has_at(file, head, "OpusHead")) return {};
  return {48'000, end - little_endian_at(file, head + 10, 2)};
}

// Layer III. An encoder's first frame may hold no sound, and say how much silence it has added.
inline SoundLength mp3_length(ByteView file) {
  constexpr std::array<std::array<int, 16>, 2> kilobits{
      {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
       {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}}};
  constexpr std::array rates{44'100, 48'000, 32'000, 0};
  SoundLength length;
  for (std::size_t at = 0; at + 4 <= file.size() && big_endian_16(&file[at]) >> 5 == 0x7ff;) {
    const int version = file[at + 1] >> 3 & 3, samples = version == 3 ? 1152 : 576;
    const int rate = rates[file[at + 2] >> 2 & 3] >> std::min(3 - version, 2);
    const int bits_a_second = 1000 * kilobits[version / 3][file[at + 2] >> 4];
    if (rate == 0 || bits_a_second == 0 || (file[at + 1] & 6) != 2) break;
    const ByteView frame =
        part_of(file, at, samples / 8 * bits_a_second / rate + (file[at + 2] >> 1 & 1));
    const std::string_view start = as_letters(part_of(frame, 0, at == 0 ? 40 : 0));
    const std::size_t tag = std::min(start.find("Xing"), start.find("Info"));
    const std::uint32_t added =
        tag < 40 && tag + 144 <= frame.size() ? big_endian_32(&frame[tag + 140]) : 0;
    length = {rate,
              length.frames + (tag < 40 ? 0 : samples) - (added >> 12 & 0xfff) - (added & 0xfff)};
    at += frame.size();
  }
  return length;
}

inline SoundLength stated_length(ByteView file) {
  if (has_at(file, 0, "ID3") && file.size() > 10)
    file = part_of(file, 10 + (file[6] << 21 | file[7] << 14 | file[8] << 7 | file[9]));
  if (has_at(file, 0, "RIFF")) return wav_length(file);
  if (has_at(file, 0, "fLaC")) return flac_length(file);
  return has_at(file, 0, "OggS") ? ogg_length(file) : mp3_length(file);
}

}  // namespace flipbook::core
