#include "importer/video/scars.hpp"

#include <algorithm>
#include <array>

namespace flipbook::core::importer {
namespace {

// A parser holds pictures back, so a flag comes up to this many before the place that it marks.
constexpr int flag_lead = 3;

}  // namespace

void ScarFinder::add(const AVPacket& packet, Time end) {
  const bool is_picture = packet.stream_index == pictures_.index;
  const bool flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  if (flagged || skips_bytes(packet, end) || (is_picture && skips_index(packet))) {
    if (flagged && is_picture && name_ == "mpegts" && wounded_ == 0) {
      doubt_ = end;
    } else {
      scars_.times.push_back(end);
    }
    if (wounded_ == 0) scars_.wounds.emplace_back(decoded_, decoded_);
    wounded_ = flagged ? 1 + flag_lead : 1;
  }
  if (is_picture) follow_picture(packet);
  ++packets_[packet.stream_index];
  end_ = end;
}

void ScarFinder::follow_picture(const AVPacket& picture) {
  const std::int64_t shown = picture.pts != AV_NOPTS_VALUE ? picture.pts : picture.dts;
  const std::int64_t before =
      std::exchange(decoded_, picture.dts != AV_NOPTS_VALUE ? picture.dts : shown);
  if (wounded_ == 0) return;
  const bool pauses = av_sat_sub64(decoded_, before) / 2 >= picture.duration;
  if (doubt_ && (pauses || demuxer_.crossed_join()) && starts_recording(picture)) {
    scars_.wounds.pop_back();
    doubt_.reset();
    wounded_ = 0;
    return;
  }
  scars_.wounds.back().second = std::max(scars_.wounds.back().second, shown);
  if (--wounded_ == 0 && doubt_) scars_.times.push_back(*std::exchange(doubt_, std::nullopt));
}

// A transport stream numbers its cells, and one out of turn is flagged. But a new recording, which
// opens with a key frame, numbers them afresh.
bool ScarFinder::starts_recording(const AVPacket& picture) const {
  if ((picture.flags & AV_PKT_FLAG_KEY) == 0 || picture.pos < 0) return false;
  constexpr int sync_byte = 0x47;
  std::array<std::uint8_t, 8> bytes{};  // on Blu-ray, four come before the cell's header
  AVIOContext* file = demuxer_.format().pb;
  const std::int64_t position = avio_tell(file);
  if (avio_seek(file, picture.pos, SEEK_SET) >= 0) {
    avio_read(file, bytes.data(), bytes.size());
  }
  avio_seek(file, position, SEEK_SET);
  return (bytes[bytes[4] == sync_byte ? 7 : 3] & 15) <= 1;
}

// Only Ogg and Matroska have no padding.
bool ScarFinder::skips_bytes(const AVPacket& packet, Time end) {
  if (name_ != "ogg" && !name_.starts_with("matroska")) return false;
  bool skipped = false;
  if (packet.pos > start_) {
    constexpr double framing_per_repeat = 32;  // bytes, around a packet that is never seen
    double framing = 300;
    if (pictures_.codecpar->codec_id == AV_CODEC_ID_THEORA && pictures_.r_frame_rate.den > 0) {
      const double repeats = to_seconds(end - end_) * av_q2d(pictures_.r_frame_rate);
      framing = 2 * framing + repeats * framing_per_repeat;
    }
    skipped = start_ >= 0 && static_cast<double>(packet.pos - start_ - payload_) > framing;
    start_ = packet.pos;
    payload_ = 0;
  }
  payload_ += packet.size;
  for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
    payload_ += static_cast<std::int64_t>(side.size);
  }
  return skipped;
}

bool ScarFinder::skips_index(const AVPacket& picture) {
  if (name_ != "avi") return false;
  const std::int64_t chunk = picture.pos - 8;  // its header
  const int expected = entry_;
  const AVIndexEntry* entry = avformat_index_get_entry(&pictures_, entry_++);
  while (entry != nullptr && entry->pos < chunk) {
    entry = avformat_index_get_entry(&pictures_, entry_++);
  }
  if (entry == nullptr || entry->pos != chunk || entry_ == expected + 1) return false;
  if (picture.dts >= 0 && entry->timestamp > picture.dts) {
    const Time shift = to_time(entry->timestamp - picture.dts, pictures_.time_base);
    for (const auto& [stream, number] : packets_) scars_.shifts[{stream, number}] = {shift};
  }
  return true;
}

bool ScarFinder::misses_last_pictures() const {
  return name_ == "avi" && entry_ + 1 < avformat_index_get_entries_count(&pictures_);
}

Scars ScarFinder::finish() {
  if (doubt_) scars_.times.push_back(*doubt_);
  std::ranges::sort(scars_.times);
  return std::move(scars_);
}

}  // namespace flipbook::core::importer
