#include "player/audio/file_cursor.hpp"

#include <algorithm>
#include <cstdio>

#include "formats/base/limits.hpp"

namespace flipbook::core {

std::int64_t FileCursor::read(void* into, std::int64_t count) {
  constexpr std::int64_t window_bytes = 64 * kibibyte;
  std::int64_t done = 0;
  while (done < count && position_ < size_ && !failure_) {
    if (position_ < window_start_ || position_ >= window_start_ + std::ssize(window_)) {
      window_start_ = position_;
      window_.resize(std::min(window_bytes, size_ - position_));
      if (const Status status = files_->read(path_, prefix_ + position_, window_); !status) {
        failure_ = status.error();
        break;
      }
    }
    const std::int64_t offset = position_ - window_start_;
    const std::int64_t part = std::min(count - done, std::ssize(window_) - offset);
    std::copy_n(window_.data() + offset, part, static_cast<std::uint8_t*>(into) + done);
    done += part;
    position_ += part;
  }
  return done;
}

std::int64_t FileCursor::seek(std::int64_t offset, int whence) {
  const std::int64_t from = whence == SEEK_CUR ? position_ : whence == SEEK_END ? size_ : 0;
  if (offset < -from || offset > INT64_MAX - from) return -1;
  return position_ = from + offset;
}

std::string FileCursor::bytes_at(std::int64_t offset, std::int64_t count) {
  const std::int64_t position = std::exchange(position_, offset);
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, count), '\0');
  bytes.resize(read(bytes.data(), std::ssize(bytes)));
  position_ = position;
  return bytes;
}

void FileCursor::drop_prefix(std::int64_t count) {
  count = std::min(count, size_);
  prefix_ += count;
  size_ -= count;
  window_start_ -= count;
  position_ = 0;
}

void drop_id3_tags(FileCursor& file) {
  while (const std::int64_t size = id3v2_bytes(file.bytes_at(0, 10))) {
    file.drop_prefix(size);
    for (char byte = 0; file.read(&byte, 1) == 1 && byte == 0;) file.drop_prefix(1);
  }
  file.seek(0, SEEK_SET);
}

std::int64_t id3v2_bytes(std::string_view head) {
  constexpr std::int64_t header_bytes = 10;
  if (std::ssize(head) < header_bytes || !head.starts_with("ID3")) return 0;
  std::int64_t size = 0;
  for (const unsigned char seven_bits : head.substr(6, 4)) size = size << 7 | seven_bits;
  const bool has_footer = (head[5] & 0x10) != 0;
  return size + header_bytes * (has_footer ? 2 : 1);
}

bool tag_starts_at(FileCursor& file, std::int64_t offset) {
  const std::string head = file.bytes_at(offset, 8);
  return head.starts_with("ID3") || head.starts_with("TAG") || head == "APETAGEX";
}

bool only_zeros_from(FileCursor& file, std::int64_t offset) {
  constexpr std::int64_t piece_bytes = 256;
  for (; offset < file.size() && !file.failure(); offset += piece_bytes) {
    if (file.bytes_at(offset, piece_bytes).find_first_not_of('\0') != std::string::npos)
      return false;
  }
  return true;
}

}  // namespace flipbook::core
