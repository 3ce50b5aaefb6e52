#include "importer/video/subtitles.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/image/bytes.hpp"
#include "importer/footage/text_encoding.hpp"
#include "importer/video/closed_captions.hpp"
#include "importer/video/cue_files.hpp"
#include "importer/video/demuxer.hpp"
#include "importer/video/streams.hpp"
#include "player/platform/disk.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

using namespace std::string_view_literals;

constexpr const char* no_subtitles = "this holds no SRT, WebVTT or other text subtitles";
constexpr std::chrono::milliseconds shortest_reading{500};

// Without the marks and the padding that some programs put around it.
Result<std::string> decode_text(std::string_view bytes, const std::string& encoding) {
  auto text = to_utf8(bytes, marked_encoding(bytes).value_or(encoding));
  if (!text) return text;
  if (text->starts_with("\uFEFF")) text->erase(0, 3);
  text->resize(text->find_last_not_of("\0\x1A"sv) + 1);
  return text;
}

// The usual codecs hold text, which is read here as it is. FFmpeg's decoders would turn it into
// ASS, and lose the words that look like markup.
class SubtitleTrack {
 public:
  explicit SubtitleTrack(const AVStream& stream)
      : stream_(stream),
        codec_(subtitle_codec(stream)),
        ass_kind_(ass_kind(split_lines(header_of(*stream.codecpar)))) {}

  Status add(AVPacket& packet) {
    if (packet.pts == AV_NOPTS_VALUE) return {};
    const Time in = to_time(packet.pts, stream_.time_base);
    if (codec_ == AV_CODEC_ID_EIA_608) {
      closed_.add(in, {packet.data, packet.data + packet.size});
      return {};
    }
    auto text = words_of(packet);
    if (!text) {
      return Error{.place = "the subtitle at " + format_seconds(in),
                   .message = text.error().message};
    }
    const Time out = to_time(av_sat_add64(packet.pts, packet.duration), stream_.time_base);
    cues_.push_back({in, out, std::move(*text)});
    return {};
  }

  Result<std::vector<Caption>> finish() {
    if (codec_ != AV_CODEC_ID_EIA_608) {
      return tidy_captions(std::move(cues_), codec_ == AV_CODEC_ID_ASS);
    }
    auto captions = closed_.decode();
    if (!captions || captions->empty() || stream_.duration <= 0) return captions;
    // The last goes with its track, unless that stops as soon as it has sent it.
    const Time end =
        to_time(av_sat_add64(std::max<std::int64_t>(0, stream_.start_time), stream_.duration),
                stream_.time_base);
    Caption& last = captions->back();
    if (end > last.in + shortest_reading) last.out = std::min(last.out, end);
    return captions;
  }

 private:
  Result<std::string> words_of(AVPacket& packet) {
    const bool holds_text = codec_ == AV_CODEC_ID_MOV_TEXT || codec_ == AV_CODEC_ID_SUBRIP ||
                            codec_ == AV_CODEC_ID_TEXT || codec_ == AV_CODEC_ID_WEBVTT ||
                            codec_ == AV_CODEC_ID_ASS;
    if (!holds_text) return decode(packet);
    std::string_view bytes = as_letters(ByteView(packet.data, packet.size));
    if (codec_ == AV_CODEC_ID_MOV_TEXT) {  // a length, the text, and then its styles
      bytes = bytes.size() < 2 ? "" : bytes.substr(2, big_endian_16(packet.data));
    }
    const auto text = decode_text(bytes, "UTF-8");
    if (!text) return text.error();
    if (codec_ == AV_CODEC_ID_MOV_TEXT) return tidy_lines(*text);
    if (codec_ == AV_CODEC_ID_ASS) return plain_ass_event(*text, ass_kind_);
    return plain_cue(*text, codec_ == AV_CODEC_ID_WEBVTT);
  }

  Result<std::string> decode(AVPacket& packet) {
    const Status opened = decoder_ ? Status() : assign(decoder_, open_decoder(stream_, nullptr, 1));
    if (!opened) return opened.error();
    AVSubtitle subtitle;
    int decoded = 0;
    const int status = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, &packet);
    if (status < 0) return Error{.message = "cannot decode it: " + av_error_text(status)};
    std::string text;
    for (const AVSubtitleRect* part : std::span(subtitle.rects, subtitle.num_rects)) {
      if (part->ass != nullptr) text += plain_ass_event(part->ass, AssKind::decoded) + '\n';
    }
    avsubtitle_free(&subtitle);
    return tidy_lines(text);
  }

  const AVStream& stream_;
  AVCodecID codec_;
  AssKind ass_kind_;
  CodecPtr decoder_;
  ClosedCaptions closed_;
  std::vector<Caption> cues_;
};

Result<Named<std::vector<Caption>>> read_tracks(Demuxer& demuxer) {
  const std::vector<AVStream*> streams = text_subtitle_streams(demuxer);
  std::map<int, SubtitleTrack> tracks;
  for (const AVStream* stream : streams) tracks.try_emplace(stream->index, *stream);
  for (AVStream* stream : demuxer.streams()) {
    if (!tracks.contains(stream->index)) stream->discard = AVDISCARD_ALL;
  }
  while (AVPacket* packet = tracks.empty() ? nullptr : demuxer.read()) {
    const auto track = tracks.find(packet->stream_index);
    if (track == tracks.end()) continue;
    if (Status added = track->second.add(*packet); !added) return added.error();
  }
  Named<std::vector<Caption>> result;
  for (const AVStream* stream : streams) {
    auto captions = tracks.at(stream->index).finish();
    if (!captions) return captions.error();
    result.emplace_back(language_of(*stream), std::move(*captions));
  }
  return result;
}

Result<std::vector<Caption>> read_best_track(Result<Demuxer> demuxer) {
  if (!demuxer) return Error{.message = no_subtitles};
  auto tracks = read_tracks(*demuxer);
  if (!tracks) return tracks.error();
  if (tracks->empty() || tracks->front().second.empty()) return Error{.message = no_subtitles};
  return std::move(tracks->front().second);
}

Result<std::string> decode_file(std::string_view bytes,
                                const std::optional<std::string>& encoding) {
  auto text = decode_text(bytes, encoding.value_or("UTF-8"));
  if (marked_encoding(bytes) || encoding) return text;
  // UTF-16 without its mark passes for UTF-8 that is full of zeros.
  const std::string_view unpadded = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
  const bool wide = std::ranges::count(unpadded, '\0') > std::ssize(unpadded) / 8;
  if (text && !wide) return text;
  return Error{.place = text ? "" : text.error().place,
               .message = fmt::format("this text is not UTF-8; save it so, or name its encoding, "
                                      "as in --subtitle-encoding {}",
                                      wide ? "utf-16le" : "windows-1252")};
}

}  // namespace

Result<Named<std::vector<Caption>>> read_subtitle_streams(const fs::path& file) {
  auto demuxer = Demuxer::open(file);
  if (!demuxer) return demuxer.error();
  return read_tracks(*demuxer);
}

Result<std::vector<Caption>> read_subtitle_file(const fs::path& file,
                                                const std::optional<std::string>& encoding) {
  Bytes content;
  const Status read = read_file(DiskSource({}), file.string(), max_json_bytes, content);
  if (!read && read.error().code != ErrorCode::limit) return read.error();
  const std::string_view bytes = as_letters(content);
  // A file that is large or binary is a video that carries subtitles.
  if (!read || (!marked_encoding(bytes) && bytes.find('\0') < bytes.find_last_not_of('\0'))) {
    auto video = Demuxer::open(file);
    const bool filmed = video && !streams_of(*video, AVMEDIA_TYPE_VIDEO).empty();
    auto captions = read_best_track(std::move(video));
    if (captions || filmed || !read) return captions;
  }
  const auto text = decode_file(bytes, encoding);
  if (!text) return text.error();
  auto cues = read_cue_file(*text, equal_ignoring_case(file.extension().string(), ".vtt"));
  if (!cues) return cues.error();
  if (*cues) return std::move(**cues);
  std::string plain_lines;
  for (const std::string_view line : split_lines(*text)) plain_lines.append(line) += '\n';
  return read_best_track(Demuxer::open_text(plain_lines));
}

}  // namespace flipbook::core::importer
