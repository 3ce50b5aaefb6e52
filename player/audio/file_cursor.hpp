#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

// A file as the codecs expect one, with a position. Their many small reads become few large ones.
class FileCursor {
 public:
  // `files` must outlive the cursor.
  FileCursor(const FileSource& files, std::string path, std::int64_t size)
      : files_(&files), path_(std::move(path)), size_(size) {}

  std::int64_t read(void* into, std::int64_t count);   // fewer at the end, or on a failure
  std::int64_t seek(std::int64_t offset, int whence);  // as lseek
  std::int64_t position() const { return position_; }
  std::int64_t size() const { return size_; }

  // Fewer at the end. The position stays.
  std::string bytes_at(std::int64_t offset, std::int64_t count);

  // From now on the file seems to start `count` bytes later.
  void drop_prefix(std::int64_t count);

  const std::string& path() const { return path_; }
  const std::optional<Error>& failure() const { return failure_; }

 private:
  const FileSource* files_;
  std::string path_;
  std::int64_t size_;
  std::int64_t prefix_ = 0;
  std::int64_t position_ = 0;
  Bytes window_;
  std::int64_t window_start_ = 0;
  std::optional<Error> failure_;
};

// Taggers put ID3 in front of any format, and some pad it with more zeros than it declares.
void drop_id3_tags(FileCursor& file);

// Of the ID3 tag of version 2 that begins so, or 0.
std::int64_t id3v2_bytes(std::string_view head);

// What may follow the sound in any format.
bool tag_starts_at(FileCursor& file, std::int64_t offset);
bool only_zeros_from(FileCursor& file, std::int64_t offset);

// Of up to eight bytes.
inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << 8 * i;
  return number;
}

inline std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

}  // namespace flipbook::core
