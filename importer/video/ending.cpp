#include "importer/video/ending.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace flipbook::core::importer {
namespace {

using namespace std::string_view_literals;

constexpr int excerpt_bytes = 65'536;  // more than an Ogg page

std::string excerpt_at(AVIOContext& file, std::int64_t offset) {
  if (avio_seek(&file, std::max<std::int64_t>(0, offset), SEEK_SET) < 0) return "";
  std::string bytes(excerpt_bytes, '\0');
  const int count = avio_read(&file, reinterpret_cast<unsigned char*>(bytes.data()), excerpt_bytes);
  bytes.resize(std::max(0, count));
  return bytes;
}

bool ends_as_ogg(std::string_view tail) {
  constexpr std::string_view page_start = "OggS\0"sv;
  constexpr int end_of_stream = 4;
  const std::size_t page = tail.rfind(page_start);
  return page != std::string_view::npos && page + page_start.size() < tail.size() &&
         (tail[page + page_start.size()] & end_of_stream) != 0;
}

// 0 when the header does not say.
std::uint64_t stated_asf_size(std::string_view head) {
  constexpr std::string_view file_properties = "\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11";
  constexpr std::size_t size_field = 40;
  const std::size_t object = head.find(file_properties);
  if (object == std::string_view::npos || object + size_field + 8 > head.size()) return 0;
  return AV_RL64(&head[object + size_field]);
}

// A large file is several RIFF chunks.
bool ends_as_avi(AVIOContext& file, std::int64_t size) {
  std::int64_t offset = 0;
  while (avio_seek(&file, offset, SEEK_SET) >= 0 && avio_rl32(&file) == MKTAG('R', 'I', 'F', 'F')) {
    offset += 8 + std::int64_t{avio_rl32(&file)};
    if (offset > size) return false;
  }
  return true;
}

// A number of EBML, without the bit that marks its length; negative where there is none.
std::int64_t read_ebml_varint(AVIOContext& file) {
  const auto first = static_cast<std::uint8_t>(avio_r8(&file));
  if (first == 0) return -1;
  std::int64_t number = first ^ std::bit_floor(first);
  for (int more = std::countl_zero(first); more > 0; --more) number = number << 8 | avio_r8(&file);
  return number;
}

}  // namespace

std::int64_t count_empty_blocks(AVIOContext& file, std::int64_t block, int size) {
  constexpr std::int64_t cluster = 0xF43B675;
  constexpr std::int64_t block_group = 0x20;
  constexpr std::int64_t grouped_block = 0x21;
  constexpr std::int64_t simple_block = 0x23;
  constexpr int time_and_flags = 3;  // bytes, after a block's track
  if (avio_seek(&file, block, SEEK_SET) < 0) return 0;
  const std::int64_t track = read_ebml_varint(file);
  std::int64_t count = 0;
  for (std::int64_t next = avio_tell(&file) + time_and_flags + size;
       avio_seek(&file, next, SEEK_SET) >= 0;) {
    const std::int64_t id = read_ebml_varint(file);
    const std::int64_t length = read_ebml_varint(file);
    if (id < 0 || length < 0) break;
    next = avio_tell(&file) + (id == cluster || id == block_group ? 0 : length);
    if ((id == simple_block || id == grouped_block) && read_ebml_varint(file) == track &&
        avio_tell(&file) + time_and_flags == next) {
      ++count;
    }
  }
  return count;
}

bool lacks_its_ending(AVFormatContext& format) {
  if (format.pb == nullptr) return false;
  const std::string_view name = format.iformat->name;
  const std::int64_t size = avio_size(format.pb);
  const auto tail = [&] { return excerpt_at(*format.pb, size - excerpt_bytes); };
  if (name == "gif") {
    const std::string bytes = tail();
    return !bytes.substr(0, bytes.find_last_not_of("\0\r\n"sv) + 1).ends_with(';');
  }
  if (name == "ogg") return !ends_as_ogg(tail());
  if (name == "avi") return !ends_as_avi(*format.pb, size);
  return name == "asf" &&
         stated_asf_size(excerpt_at(*format.pb, 0)) > static_cast<std::uint64_t>(size);
}

}  // namespace flipbook::core::importer
