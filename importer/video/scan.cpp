#include "importer/video/scan.hpp"

#include <algorithm>
#include <string_view>

#include "importer/video/ending.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace flipbook::core::importer {
namespace {

constexpr std::chrono::milliseconds tolerated_shortfall{500};
constexpr int packets_between_reports = 256;

bool is_shown(const AVPacket& packet, AVCodecID codec) {
  constexpr int vp8_show_frame = 0x10;  // clear on a picture that is only there to predict from
  if (codec == AV_CODEC_ID_VP8 && (packet.data[0] & vp8_show_frame) == 0) return false;
  return (packet.flags & AV_PKT_FLAG_DISCARD) == 0;  // set by edit lists
}

bool index_passes_end(AVFormatContext& format, AVStream& stream) {
  const int count = avformat_index_get_entries_count(&stream);
  if (count == 0 || format.pb == nullptr) return false;
  const AVIndexEntry* last = avformat_index_get_entry(&stream, count - 1);
  return last->pos + last->size > avio_size(format.pb);
}

// A transport stream has no header to fall short of, but it is made of cells of one size.
bool ends_inside_a_cell(AVFormatContext& format) {
  std::int64_t cell = 0;
  return av_opt_get_int(&format, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &cell) >= 0 && cell > 0 &&
         format.pb != nullptr && avio_size(format.pb) % cell != 0;
}

// `end` is that of the latest packet in any stream.
void judge_length(const Demuxer& demuxer, AVStream& stream, Time end, Scan& scan) {
  AVFormatContext& format = demuxer.format();
  const std::string_view name = format.iformat->name;
  Time stated{};
  if (name == "avi") {
    stated = to_time(stream.nb_frames, stream.time_base);
  } else if (format.duration > 0 &&
             format.duration_estimation_method == AVFMT_DURATION_FROM_STREAM) {
    stated = to_time(format.duration, {1, AV_TIME_BASE});
  }
  // An MP4's index tells for certain, and its header may be nonsense when it is in fragments.
  const bool falls_short = !name.starts_with("mov") && end + tolerated_shortfall < stated;
  scan.cut_short = scan.cut_short || falls_short || demuxer.broke_off() ||
                   index_passes_end(format, stream) || lacks_its_ending(format);
  if (scan.cut_short && stated > end) scan.promised = stated;
}

}  // namespace

Result<Scan> scan_packets(Demuxer& demuxer, int stream, const Observer& observer) {
  const AVCodecID codec = demuxer.stream(stream).codecpar->codec_id;
  AVIOContext* file = demuxer.format().pb;
  Scan scan;
  std::int64_t own_packets = 0;
  std::int64_t latest = INT64_MIN;
  Time end{};
  bool all_stamped = true;
  bool self_contained = true;
  for (std::int64_t count = 1; const AVPacket* packet = demuxer.read(); ++count) {
    if (count % packets_between_reports == 0) {
      if (observer.cancelled()) return cancellation();
      if (file != nullptr) observer.progress("reading", avio_tell(file), avio_size(file));
    }
    const std::int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (stamp != AV_NOPTS_VALUE) {
      const AVRational time_base = demuxer.stream(packet->stream_index).time_base;
      end = std::max(end, to_time(av_sat_add64(stamp, packet->duration), time_base));
    }
    if (packet->stream_index != stream) continue;
    const std::int64_t number = own_packets++;
    all_stamped = all_stamped && packet->pts != AV_NOPTS_VALUE;
    // Such a packet changes the decoder's state for good, so it must not be passed over.
    for (const auto kind : {AV_PKT_DATA_NEW_EXTRADATA, AV_PKT_DATA_PALETTE}) {
      if (number > 0 && av_packet_get_side_data(packet, kind, nullptr)) self_contained = false;
    }
    if (!is_shown(*packet, codec)) continue;
    scan.stamps.push_back(stamp);
    if (stamp <= latest) continue;
    latest = stamp;
    scan.last_duration = packet->duration;
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) scan.entries.push_back({stamp, number});
  }
  scan.cut_short = ends_inside_a_cell(demuxer.format());
  if (scan.cut_short && scan.stamps.size() > 2) scan.stamps.pop_back();  // half a picture
  if (!all_stamped) scan.stamps.clear();
  if (!all_stamped || !self_contained) scan.entries.clear();
  std::ranges::sort(scan.stamps);
  scan.stamps.erase(std::unique(scan.stamps.begin(), scan.stamps.end()), scan.stamps.end());
  judge_length(demuxer, demuxer.stream(stream), end, scan);
  return scan;
}

}  // namespace flipbook::core::importer
