// Finds the frames of an MP3 or MP2 among tags and junk. What counts as a frame decides the length
// of a sound, which reaches traces and saved games, so no decoder has a say in it.
#pragma once

#include <cstdint>
#include <optional>

#include "player/audio/file_cursor.hpp"

namespace flipbook::core {

struct MpegHeader {
  std::uint32_t word = 0;

  bool is_valid() const;
  bool is_mpeg_1() const { return (word >> 19 & 3) == 3; }
  int layer() const { return 4 - static_cast<int>(word >> 17 & 3); }
  bool has_checksum() const { return (word >> 16 & 1) == 0; }
  bool is_free_format() const { return (word >> 12 & 15) == 0; }  // it states no bit rate
  int padding() const { return static_cast<int>(word >> 9 & 1); }
  int channels() const { return (word >> 6 & 3) == 3 ? 1 : 2; }
  int rate() const;
  int samples() const { return layer() == 1 ? 384 : layer() == 2 || is_mpeg_1() ? 1152 : 576; }
  int side_info_bytes() const;  // in Layer III
  int frame_bytes() const;      // unless it is in free format

  // Whether the two could be of one stream.
  bool is_like(MpegHeader other) const;
};

struct MpegFrame {
  MpegHeader header;
  std::int64_t offset = 0;
  int bytes = 0;
  bool follows_gap = false;  // of anything but a tag of ID3's first version

  std::int64_t end() const { return offset + bytes; }
};

// A copy goes on from the same place.
class MpegFrames {
 public:
  static constexpr std::int64_t usual_reach = 1023;

  // Of the bytes from `begin` to `end`.
  MpegFrames(std::int64_t begin, std::int64_t end) : position_(begin), end_(end) {}

  // Nothing at the end, or where more than `reach` bytes of junk come first.
  std::optional<MpegFrame> next(FileCursor& file, std::int64_t reach = usual_reach);
  std::int64_t position() const { return position_; }

 private:
  MpegHeader header_at(FileCursor& file, std::int64_t offset) const;
  int size_of(FileCursor& file, const MpegFrame& frame, int& guesses_left);

  std::int64_t position_;
  std::int64_t end_;
  int free_format_bytes_ = 0;  // without padding, once it is known
  bool has_begun_ = false;
};

// An MP3 has no signature, and any file holds what looks like a frame's header. But only real
// frames follow each other without a gap.
bool has_mpeg_frames(FileCursor& file);

}  // namespace flipbook::core
