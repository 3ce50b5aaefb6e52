#include "importer/video/ending.hpp"

#include <algorithm>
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

}  // namespace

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
