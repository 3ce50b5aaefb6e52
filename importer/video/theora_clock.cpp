#include "importer/video/theora_clock.hpp"

#include <algorithm>
#include <array>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace flipbook::core::importer {

void TheoraClock::restamp(AVPacket& packet, const AVStream& stream, AVIOContext& file) {
  constexpr int header = 0x80;  // as each link of a chain starts with; it has no time
  if (packet.size > 0 && (packet.data[0] & header) != 0) {
    packet.pts = packet.dts = AV_NOPTS_VALUE;
    packet.flags |= AV_PKT_FLAG_DISCARD;
  }
  if (packet.pts < 0) return;
  if (packet.pos != page_) read_page(packet, stream, file);
  if (packet.pts < end_ - skipped_) packet.dts = packet.pts += skipped_;
}

void TheoraClock::read_page(const AVPacket& first, const AVStream& stream, AVIOContext& file) {
  page_ = first.pos;
  skipped_ = 0;
  constexpr int fixed_part = 27;  // of a page's header, which a size for each segment follows
  constexpr int continued = 1;
  constexpr int identification_bytes = 2 + 42;  // with its length before it
  std::array<std::uint8_t, fixed_part + 255> page{};
  const std::int64_t position = avio_tell(&file);
  if (avio_seek(&file, page_, SEEK_SET) >= 0 && avio_read(&file, page.data(), fixed_part) > 0) {
    avio_read(&file, &page[fixed_part], page[fixed_part - 1]);
  }
  avio_seek(&file, position, SEEK_SET);

  const auto granule = static_cast<std::int64_t>(AV_RL64(&page[6]));
  if (!serial_) serial_ = AV_RL32(&page[14]);
  if (serial_ != AV_RL32(&page[14]) || (page[5] & continued) != 0 || granule <= 0 ||
      stream.codecpar->extradata_size < identification_bytes) {
    return;
  }
  // A granule holds the number of the last key frame, above a count of the frames since.
  const int shift = AV_RB16(stream.codecpar->extradata + identification_bytes - 2) >> 5 & 31;
  end_ = (granule >> shift) + (granule & ((std::int64_t{1} << shift) - 1));
  const auto* sizes = &page[fixed_part];
  const auto ends_packet = [](std::uint8_t size) { return size < 255; };
  const std::int64_t start = end_ - std::count_if(sizes, sizes + page[fixed_part - 1], ends_packet);
  skipped_ = std::max(start, first.pts) - first.pts;
}

}  // namespace flipbook::core::importer
