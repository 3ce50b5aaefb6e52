#include "player/audio/file_cursor.hpp"

#include <algorithm>
#include <array>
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
      for (const auto& [offset, byte] : amendments_) {
        const std::int64_t at = offset - prefix_ - window_start_;
        if (at >= 0 && at < std::ssize(window_)) window_[at] = byte;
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

void FileCursor::amend(std::int64_t offset, std::uint8_t byte) {
  amendments_.emplace_back(prefix_ + offset, byte);
  window_.clear();
}

void drop_id3_tags(FileCursor& file) {
  std::array<unsigned char, 10> header{};
  while (file.read(header.data(), std::ssize(header)) == std::ssize(header) && header[0] == 'I' &&
         header[1] == 'D' && header[2] == '3') {
    std::int64_t size = 0;
    for (const unsigned char seven_bits : std::span(header).last(4)) size = size << 7 | seven_bits;
    const bool has_footer = (header[5] & 0x10) != 0;
    file.drop_prefix(size + std::ssize(header) * (has_footer ? 2 : 1));
    for (char byte = 0; file.read(&byte, 1) == 1 && byte == 0;) file.drop_prefix(1);
    file.seek(0, SEEK_SET);
  }
  file.seek(0, SEEK_SET);
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << 8 * i;
  return number;
}

}  // namespace flipbook::core
