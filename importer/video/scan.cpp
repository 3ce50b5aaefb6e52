#include "importer/video/scan.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "formats/base/limits.hpp"
#include "importer/video/ending.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
}

namespace flipbook::core::importer {
namespace {

constexpr std::chrono::milliseconds tolerated_shortfall{500};
// Sound that starts no earlier than this is padding, which was not there when subtitles were timed.
constexpr std::chrono::milliseconds longest_encoder_delay{100};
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

// FFmpeg copies a stream into AVI on a clock of half frames, so every other one is left out.
bool counts_half_frames(const Cadence& cadence, const AVStream& stream) {
  const auto ticks = [&](Time time) {
    return av_rescale_q(time.count(), {1, flicks_per_second}, stream.time_base);
  };
  return stream.codecpar->codec_id != AV_CODEC_ID_THEORA && ticks(cadence.median) == 2 &&
         std::all_of(cadence.starts.begin(), cadence.starts.end() - 1,
                     [&](Time start) { return ticks(start) % 2 == 0; });
}

// The stream's last packet that holds a picture.
struct LastPicture {
  Time end{};
  std::int64_t byte = -1;  // of the file
  int size = 0;
};

void find_holds(const Demuxer& demuxer, const AVStream& stream, LastPicture last, Scan& scan) {
  const std::string_view name = demuxer.format_name();
  Time stated = last.end;
  if (name == "avi") {
    scan.fixed_interval = to_time(1, stream.time_base);
    stated = to_time(stream.nb_frames, stream.time_base);
  } else if (stream.codecpar->codec_id != AV_CODEC_ID_THEORA) {
    return;
  } else if (name == "ogg") {
    scan.fixed_interval = to_time(1, stream.time_base);
    stated += to_time(demuxer.last_repeats(stream.index), stream.time_base);
  } else {
    if (stream.r_frame_rate.num > 0)
      scan.fixed_interval = to_time(1, av_inv_q(stream.r_frame_rate));
    const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0);
    if (std::int64_t length = 0; tag != nullptr && av_parse_time(&length, tag->value, 1) >= 0) {
      stated = to_time(length, {1, AV_TIME_BASE});
    } else if (name.starts_with("matroska") && scan.fixed_interval) {
      const std::int64_t repeats = count_empty_blocks(*demuxer.format().pb, last.byte, last.size);
      stated += to_time(repeats, av_inv_q(stream.r_frame_rate));
    }
  }
  if (stated > last.end && stated < max_scene_duration) scan.last_held = stated - last.end;
}

// `end` is that of the latest packet in any stream.
void judge_length(const Demuxer& demuxer, AVStream& stream, Time end, Scan& scan) {
  AVFormatContext& format = demuxer.format();
  const std::string_view name = demuxer.format_name();
  Time stated{};
  if (name == "avi") {
    stated = to_time(stream.nb_frames, stream.time_base);
  } else if (format.duration > 0 &&
             format.duration_estimation_method == AVFMT_DURATION_FROM_STREAM) {
    stated = to_time(format.duration, {1, AV_TIME_BASE});
  }
  // An MP4's index tells for certain, and its header may be nonsense when it is in fragments.
  const bool falls_short =
      !name.starts_with("mov") && end + scan.last_held + tolerated_shortfall < stated;
  scan.cut_short = scan.cut_short || falls_short || demuxer.broke_off() ||
                   index_passes_end(format, stream) || lacks_its_ending(format);
  if (scan.cut_short && stated > end) scan.promised = stated;
  if (scan.cut_short && name != "ogg") scan.last_held = {};  // only the header spoke for it
}

Result<Scan> scan_once(Demuxer& demuxer, int stream, const Observer& observer) {
  const AVCodecID codec = demuxer.stream(stream).codecpar->codec_id;
  AVIOContext* file = demuxer.format().pb;
  Scan scan;
  ScarFinder scars(demuxer, stream);
  std::map<int, std::int64_t> first_bytes;  // of the other streams of pictures
  std::int64_t own_packets = 0;
  std::int64_t latest = INT64_MIN;
  Time end{};
  LastPicture last;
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
      const Time over = to_time(av_sat_add64(stamp, packet->duration), time_base);
      end = std::max(end, over);
      if (packet->stream_index == stream) last.end = std::max(last.end, over);
    }
    scars.add(*packet, end);
    if (packet->stream_index != stream) {
      if (demuxer.stream(packet->stream_index).codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
        first_bytes.try_emplace(packet->stream_index, packet->pos);
      }
      continue;
    }
    last = {last.end, std::max(last.byte, packet->pos), packet->size};
    const std::int64_t number = own_packets++;
    const bool is_header = codec == AV_CODEC_ID_THEORA && !is_shown(*packet, codec);
    all_stamped = all_stamped && (is_header || packet->pts != AV_NOPTS_VALUE);
    scan.closed_captions.add_from_picture(*packet, demuxer.stream(stream));
    // Such a packet changes the decoder's state for good, so it must not be passed over.
    for (const auto kind : {AV_PKT_DATA_NEW_EXTRADATA, AV_PKT_DATA_PALETTE}) {
      if (number > 0 && av_packet_get_side_data(packet, kind, nullptr)) self_contained = false;
    }
    if (is_header) self_contained = false;
    if (!is_shown(*packet, codec)) continue;
    scan.stamps.push_back(stamp);
    if (stamp <= latest) continue;
    latest = stamp;
    scan.last_duration = packet->duration;
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) scan.entries.push_back({stamp, number});
  }
  scan.cut_short = ends_inside_a_cell(demuxer.format());
  if (scan.cut_short && scan.stamps.size() > 2) scan.stamps.pop_back();  // half a picture
  scan.cut_short = scan.cut_short || scars.misses_last_pictures();
  scan.scars = scars.finish();
  const auto starts_later = [&](const auto& entry) { return entry.second > last.byte; };
  scan.has_unread_parts =
      demuxer.refused_link() ||
      (demuxer.may_be_joined() && std::ranges::any_of(first_bytes, starts_later));
  if (!all_stamped) scan.stamps.clear();
  if (!all_stamped || !self_contained) scan.entries.clear();
  std::ranges::sort(scan.stamps);
  scan.stamps.erase(std::unique(scan.stamps.begin(), scan.stamps.end()), scan.stamps.end());
  find_holds(demuxer, demuxer.stream(stream), last, scan);
  judge_length(demuxer, demuxer.stream(stream), end, scan);
  return scan;
}

}  // namespace

Result<Scan> scan_packets(const fs::path& file, Demuxer& demuxer, int stream,
                          const Observer& observer) {
  auto scan = scan_once(demuxer, stream, observer);
  if (!scan) return scan;
  Joins joins = demuxer.may_be_joined() ? demuxer.find_joins(stream) : scan->scars.shifts;
  if (joins.empty()) return scan;
  auto mended = Demuxer::open(file, joins);
  if (!mended) return mended.error();
  if (stream >= std::ssize(mended->streams())) return changed_while_read();
  scan = scan_once(*mended, stream, observer);
  if (scan) scan->joins = std::move(joins);
  return scan;
}

Cadence cadence_of_scan(const Scan& scan, std::vector<Time> starts, const AVStream& stream) {
  std::vector<FrameRate> claims;
  for (const AVRational claim : {stream.r_frame_rate, stream.avg_frame_rate}) {
    if (const auto rate = make_rate(claim.num, claim.den)) claims.push_back(*rate);
  }
  const Time last = to_time(scan.last_duration, stream.time_base) + scan.last_held;
  Cadence cadence = measure_cadence(std::move(starts), last, to_time(1, stream.time_base), claims);
  if (!scan.fixed_interval || counts_half_frames(cadence, stream)) return cadence;
  return with_held_pictures(std::move(cadence), last, *scan.fixed_interval, claims);
}

Time lead_of(const AVFormatContext& format, Time first_picture) {
  if (format.start_time == AV_NOPTS_VALUE) return {};
  const Time lead = first_picture - to_time(format.start_time, {1, AV_TIME_BASE});
  return lead > longest_encoder_delay ? lead : Time();
}

}  // namespace flipbook::core::importer
