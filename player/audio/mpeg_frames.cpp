#include "player/audio/mpeg_frames.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace flipbook::core {
namespace {

constexpr int mpeg_header_bytes = 4, largest_mpeg_frame = 3460, id3v1_bytes = 128;
constexpr std::uint32_t stream_bits = 0xfffe'0c00;  // sync, version, layer and rate

// Of the tag at `offset`, or 0.
std::int64_t tag_bytes_at(FileCursor& file, std::int64_t offset) {
  const std::string head = file.bytes_at(offset, 32);
  if (head.starts_with("TAG")) return id3v1_bytes;
  if (head.starts_with("APETAGEX\xd0\x07") && head.size() == 32)
    return 32 + static_cast<std::int64_t>(little_endian(head.substr(12, 4)));
  return id3v2_bytes(head);
}

}  // namespace

bool MpegHeader::is_valid() const {
  return word >> 21 == 0x7ff && layer() != 4 && (word >> 12 & 15) != 15 && (word >> 10 & 3) != 3;
}

int MpegHeader::rate() const {
  constexpr std::array rates{44'100, 48'000, 32'000, 0};
  constexpr std::array divisors{4, 4, 2, 1};  // by version: 2.5, none, 2 and 1
  return rates[word >> 10 & 3] / divisors[word >> 19 & 3];
}

int MpegHeader::side_info_bytes() const {
  if (channels() == 1) return is_mpeg_1() ? 17 : 9;
  return is_mpeg_1() ? 32 : 17;
}

int MpegHeader::frame_bytes() const {
  static constexpr std::array<std::array<short, 16>, 5> kilobits{{
      {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},  // MPEG-1, by layer
      {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
      {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
      {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},  // later, in Layer I
      {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},       // and in the others
  }};
  const int row = is_mpeg_1() ? layer() - 1 : layer() == 1 ? 3 : 4;
  const int slot_bytes = layer() == 1 ? 4 : 1;
  const int slots = samples() / 8 / slot_bytes * 1000 * kilobits[row][word >> 12 & 15] / rate();
  return (slots + padding()) * slot_bytes;
}

bool MpegHeader::is_like(MpegHeader other) const {
  return other.is_valid() && ((word ^ other.word) & stream_bits) == 0 &&
         channels() == other.channels();
}

MpegHeader MpegFrames::header_at(FileCursor& file, std::int64_t offset) const {
  if (offset + mpeg_header_bytes > end_) return {};
  return {static_cast<std::uint32_t>(big_endian(file.bytes_at(offset, mpeg_header_bytes)))};
}

// 0 when it is no frame. In free format, all are as large as the way to the second header.
int MpegFrames::size_of(FileCursor& file, const MpegFrame& frame, int& guesses_left) {
  constexpr std::uint32_t steady_bits = stream_bits | 0xf0c0;  // and bit rate and channel mode
  const MpegHeader header = frame.header;
  if (!header.is_valid()) return 0;
  if (header.is_free_format() && free_format_bytes_ == 0 && guesses_left-- > 0) {
    for (int bytes = 5; bytes <= largest_mpeg_frame && free_format_bytes_ == 0; ++bytes) {
      if (((header_at(file, frame.offset + bytes).word ^ header.word) & steady_bits) == 0)
        free_format_bytes_ = bytes - header.padding();
    }
  }
  const int bytes =
      header.is_free_format() ? free_format_bytes_ + header.padding() : header.frame_bytes();
  const int least = header.layer() == 3 ? header.side_info_bytes() + 2 * header.has_checksum() : 1;
  return bytes >= mpeg_header_bytes + least ? bytes : 0;
}

std::optional<MpegFrame> MpegFrames::next(FileCursor& file, std::int64_t reach) {
  constexpr std::int64_t first_reach = 65'535;
  if (!has_begun_) reach = std::max(reach, first_reach);
  int guesses_left = 5;
  std::int64_t junk = 0;
  for (std::int64_t at = position_; at < end_ && junk <= reach && !file.failure();) {
    MpegFrame frame{header_at(file, at), at};
    frame.bytes = size_of(file, frame, guesses_left);
    if (frame.bytes > 0 && (has_begun_ || frame.header.is_like(header_at(file, frame.end())))) {
      if (frame.end() > end_) break;
      frame.follows_gap = has_begun_ && at != position_ &&
                          (at != position_ + id3v1_bytes || file.bytes_at(position_, 3) != "TAG");
      has_begun_ = true;
      position_ = frame.end();
      return frame;
    }
    if (!has_begun_) free_format_bytes_ = 0;
    if (has_begun_ && frame.header.is_valid()) junk = 1;
    const std::int64_t tag = junk == 0 ? tag_bytes_at(file, at) : 0;
    at += std::max<std::int64_t>(tag, 1);
    if (tag == 0) ++junk;
  }
  return std::nullopt;
}

bool has_mpeg_frames(FileCursor& file) {
  constexpr int frames_to_try = 200;
  constexpr int convincing_run = 12;
  constexpr int convincing_run_at_an_end = 3;
  const std::int64_t id3v1 = file.size() - id3v1_bytes;
  const std::int64_t last_byte =
      id3v1 > 0 && file.bytes_at(id3v1, 3) == "TAG" ? id3v1 : file.size();
  MpegFrames frames(0, file.size());
  std::int64_t run = 0, run_start = 0, run_end = 0;
  for (int tried = 0; tried < frames_to_try; ++tried) {
    const auto frame = frames.next(file);
    if (!frame) break;
    if (frame->offset != run_end) {
      run = 0;
      run_start = frame->offset;
    }
    // A steady tone in plain samples passes for Layer I, or for frames that state no size.
    if (frame->header.layer() == 1 || (frame->header.is_free_format() && run_start > 0)) continue;
    ++run;
    run_end = frame->end();
    const bool from_start = run_start == 0, to_end = run_end == last_byte;
    if ((from_start && to_end) ||
        run >= (from_start || to_end ? convincing_run_at_an_end : convincing_run))
      return true;
  }
  return false;
}

}  // namespace flipbook::core
