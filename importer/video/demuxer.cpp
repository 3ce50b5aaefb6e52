#include "importer/video/demuxer.hpp"

#include <algorithm>

#include "importer/video/playlist.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

Error unopenable(const fs::path& file, int status) {
  if (status == AVERROR(EACCES)) {
    return {.code = ErrorCode::io, .message = "cannot read it: " + av_error_text(status)};
  }
  const Bytes mp4_signature{'f', 't', 'y', 'p'};
  if (Bytes head(4); DiskSource({}).read(file.string(), 4, head) && head == mp4_signature) {
    return {.message =
                "this MP4 has no readable index, as when a recording or a download is cut "
                "short, so no picture can be found in it"};
  }
  return {.message = "this is not a video, or is too damaged to read"};
}

bool is_theora(const AVStream* stream) {
  return stream->codecpar->codec_id == AV_CODEC_ID_THEORA;
}

}  // namespace

// One that only has a buffer is open_text's.
void Demuxer::close_input(AVIOContext** input) {
  if ((*input)->read_packet != nullptr) return void(avio_closep(input));
  av_free((*input)->buffer);
  avio_context_free(input);
}

// We open the input ourselves, so that the demuxer need be allowed no way to open anything.
int Demuxer::open_input(const std::string& name) {
  AVFormatContext* format = avformat_alloc_context();
  format->pb = input_.get();
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "none", 0);
  av_dict_set(&options, "pattern_type", "none", 0);  // a % in a name is just that
  const int status = avformat_open_input(&format, name.c_str(), nullptr, &options);
  av_dict_free(&options);
  format_.reset(format);
  return status;
}

Result<Demuxer> Demuxer::open(const fs::path& file, Joins joins) {
  if (is_playlist(file)) {
    return Error{.message =
                     "this is a playlist, which only names other files; import one of those, or "
                     "join them first, as with: ffmpeg [-f concat] -i PLAYLIST -c copy joined.mkv"};
  }
  Demuxer demuxer;
  demuxer.joins_ = std::move(joins);
  const std::string url = "file:" + file.string();
  AVIOContext* input = nullptr;
  int status = avio_open(&input, url.c_str(), AVIO_FLAG_READ);
  demuxer.input_.reset(input);
  if (status >= 0) status = demuxer.open_input(url);
  if (status < 0) return unopenable(file, status);
  AVFormatContext& format = demuxer.format();
  // The parser would swallow the empty packets that repeat a picture.
  if (demuxer.is_ogg() && std::ranges::any_of(demuxer.streams(), is_theora)) {
    format.flags |= AVFMT_FLAG_NOPARSE;
  }
  status = avformat_find_stream_info(&format, nullptr);
  if (status < 0) return unopenable(file, status);
  return demuxer;
}

Result<Demuxer> Demuxer::open_text(std::string_view text) {
  const int size = static_cast<int>(text.size());
  auto* copy = static_cast<std::uint8_t*>(av_memdup(text.data(), text.size()));
  Demuxer demuxer;
  if (copy)
    demuxer.input_.reset(avio_alloc_context(copy, size, 0, nullptr, nullptr, nullptr, nullptr));
  if (!demuxer.input_) av_free(copy);
  const int status = demuxer.input_ ? demuxer.open_input("") : AVERROR(ENOMEM);
  if (status < 0) return Error{.message = "cannot read it: " + av_error_text(status)};
  return demuxer;
}

void Demuxer::keep_only(int stream) {
  only_ = stream;
  for (AVStream* other : streams()) {
    if (other->index != stream) other->discard = AVDISCARD_ALL;
  }
}

AVPacket* Demuxer::read() {
  while (true) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(format_.get(), packet_.get());
    if (status < 0) {
      refused_link_ = is_ogg() && status == AVERROR_PATCHWELCOME;
      broke_off_ = broke_off_ || (status != AVERROR_EOF && !refused_link_);
      return nullptr;
    }
    const bool at_end = format_->pb != nullptr && avio_feof(format_->pb) != 0;
    if (at_end && (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      broke_off_ = true;
    } else if (only_ < 0 || packet_->stream_index == only_) {
      mend_clock(*packet_);
      std::int64_t& repeats = tallies_[packet_->stream_index].repeats;
      repeats = packet_->size > 0 ? 0 : repeats + 1;
      if (repeats == 0) return packet_.get();
    }
  }
}

std::int64_t Demuxer::last_repeats(int stream) const {
  const auto tally = tallies_.find(stream);
  return tally != tallies_.end() ? tally->second.repeats : 0;
}

void Demuxer::mend_clock(AVPacket& packet) {
  const AVStream& own = stream(packet.stream_index);
  const AVMediaType type = own.codecpar->codec_type;
  if (type != AVMEDIA_TYPE_VIDEO && type != AVMEDIA_TYPE_AUDIO) return;
  Tally& tally = tallies_[own.index];
  if (is_ogg() && is_theora(&own)) tally.theora.restamp(packet, own, *input_);
  const PacketPlace place{own.index, tally.packets++};
  const auto join = joins_.find(place);
  if (join != joins_.end()) tally.offset = join->second.offset;
  if (may_be_joined()) {
    finder_.add(own, packet, place.second, !is_ogg());
    crossed_join_ = join != joins_.end();
  }
  if (joins_.empty()) return;
  const auto mend = [&](std::int64_t& stamp, Time offset) {
    if (stamp == AV_NOPTS_VALUE) return;
    stamp =
        av_sat_add64(stamp, av_rescale_q(offset.count(), {1, flicks_per_second}, own.time_base));
  };
  mend(packet.dts, tally.offset);
  mend(packet.pts,
       offset_ahead(joins_, place, to_time(packet.pts, own.time_base)).value_or(tally.offset));
}

}  // namespace flipbook::core::importer
