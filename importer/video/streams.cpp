#include "importer/video/streams.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

// Containers use ISO 639-2, where strings files and --lang use two letters.
constexpr std::string_view language_codes =
    " afr:af alb:sq ara:ar arm:hy baq:eu bel:be ben:bn bul:bg cat:ca ces:cs chi:zh cym:cy cze:cs"
    " dan:da deu:de dut:nl ell:el eng:en est:et eus:eu fas:fa fin:fi fra:fr fre:fr geo:ka ger:de"
    " gle:ga glg:gl gre:el heb:he hin:hi hrv:hr hun:hu hye:hy ice:is ind:id isl:is ita:it jpn:ja"
    " kat:ka kaz:kk kor:ko lav:lv lit:lt mac:mk may:ms mkd:mk msa:ms nld:nl nno:nn nob:nb nor:no"
    " per:fa pol:pl por:pt ron:ro rum:ro rus:ru slk:sk slo:sk slv:sl spa:es sqi:sq srp:sr swa:sw"
    " swe:sv tam:ta tel:te tgl:tl tha:th tur:tr ukr:uk urd:ur vie:vi wel:cy zho:zh";

// FFmpeg offers cover art, chapter thumbnails and even plain text files as video.
bool is_moving_picture(const AVStream* stream) {
  const AVCodecID codec = stream->codecpar->codec_id;
  const bool text = codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT ||
                    codec == AV_CODEC_ID_XBIN || codec == AV_CODEC_ID_IDF;
  return !text && (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

Result<AVStream*> choose_stream(const std::vector<AVStream*>& streams, std::optional<int> number,
                                const std::string& kind) {
  if (number && (*number < 0 || *number >= std::ssize(streams))) {
    const std::string has =
        streams.empty() ? "none" : format_count(std::ssize(streams), kind) + ", counted from 0";
    return usage_error(fmt::format("there is no {} {}: the file has {}", kind, *number, has));
  }
  if (number) return streams[*number];
  const auto preferred = std::ranges::find_if(streams, [](const AVStream* stream) {
    return (stream->disposition & AV_DISPOSITION_DEFAULT) != 0;
  });
  return preferred != streams.end() ? *preferred : streams.empty() ? nullptr : streams.front();
}

// The least comes first. A forced track holds only a few lines, even when it is the default.
auto caption_rank(const AVStream* stream) {
  const auto is = [&](int kinds) { return (stream->disposition & kinds) != 0; };
  const bool aside = is(AV_DISPOSITION_COMMENT | AV_DISPOSITION_DESCRIPTIONS);
  return std::tuple(aside && !is(AV_DISPOSITION_DEFAULT), is(AV_DISPOSITION_FORCED),
                    stream->codecpar->codec_id == AV_CODEC_ID_EIA_608, !is(AV_DISPOSITION_DEFAULT),
                    aside, is(AV_DISPOSITION_HEARING_IMPAIRED));
}

}  // namespace

std::vector<AVStream*> streams_of(const Demuxer& demuxer, AVMediaType type) {
  std::vector<AVStream*> found;
  for (AVStream* stream : demuxer.streams()) {
    if (stream->codecpar->codec_type == type) found.push_back(stream);
  }
  return found;
}

Result<AVStream*> choose_video_stream(const Demuxer& demuxer, std::optional<int> number) {
  std::vector<AVStream*> streams = streams_of(demuxer, AVMEDIA_TYPE_VIDEO);
  const bool has_art = std::erase_if(streams, std::not_fn(is_moving_picture)) > 0;
  if (!streams.empty()) return choose_stream(streams, number, "video stream");
  if (streams_of(demuxer, AVMEDIA_TYPE_AUDIO).empty()) {
    return Error{.message = text_subtitle_streams(demuxer).empty()
                                ? "this is not a video"
                                : "this is not a video; give subtitles with --subtitles FILE"};
  }
  return Error{.message = has_art ? "this is a sound file with cover art, not a video"
                                  : "this is a sound file, not a video"};
}

Result<AVStream*> choose_audio_stream(const Demuxer& demuxer, std::optional<int> number) {
  return choose_stream(streams_of(demuxer, AVMEDIA_TYPE_AUDIO), number, "audio stream");
}

std::vector<AVStream*> text_subtitle_streams(const Demuxer& demuxer) {
  std::vector<AVStream*> streams = streams_of(demuxer, AVMEDIA_TYPE_SUBTITLE);
  std::erase_if(streams, [](const AVStream* stream) {
    const AVCodecDescriptor* codec = avcodec_descriptor_get(subtitle_codec(*stream));
    return codec == nullptr || (codec->props & AV_CODEC_PROP_TEXT_SUB) == 0 ||
           (stream->disposition & AV_DISPOSITION_METADATA) != 0;
  });
  std::ranges::stable_sort(streams, {}, caption_rank);
  return streams;
}

std::optional<std::string> unread_subtitle_codec(const Demuxer& demuxer) {
  for (const AVStream* stream : demuxer.streams()) {
    if (stream->codecpar->codec_tag == MKTAG('s', 't', 'p', 'p')) return "ttml";
    const AVCodecDescriptor* codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    if (codec != nullptr && (codec->props & AV_CODEC_PROP_BITMAP_SUB) != 0) return codec->name;
  }
  return std::nullopt;
}

AVCodecID subtitle_codec(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  const bool webvtt = codec.codec_id == AV_CODEC_ID_NONE && header_of(codec).starts_with("WEBVTT");
  return webvtt ? AV_CODEC_ID_WEBVTT : codec.codec_id;
}

std::string language_of(const AVStream& stream) {
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "language", nullptr, 0);
  if (tag == nullptr || equal_ignoring_case(tag->value, "und")) return "";
  const std::string key = fmt::format(" {}:", to_lower(tag->value));
  const std::size_t at = language_codes.find(key);
  return at == std::string_view::npos ? tag->value
                                      : std::string(language_codes.substr(at + key.size(), 2));
}

bool has_side_alpha(const AVStream& stream) {
  const AVDictionaryEntry* mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
  const AVCodecID codec = stream.codecpar->codec_id;
  return mode != nullptr && std::string_view(mode->value) == "1" &&
         (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9 || codec == AV_CODEC_ID_AV1);
}

const AVCodec* side_alpha_decoder(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  if (codec == AV_CODEC_ID_AV1) return nullptr;
  return avcodec_find_decoder_by_name(codec == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
}

// Looks among the parameter sets in an hvcC box for a sequence of a second layer. Stereo video has
// one too, but keeps it in another box.
bool has_hevc_alpha_layer(const AVStream& stream) {
  constexpr std::size_t first_array = 23;
  constexpr int sequence_parameter_set = 33;
  const AVCodecParameters& codec = *stream.codecpar;
  const std::span<const std::uint8_t> box(codec.extradata, codec.extradata_size);
  if (codec.codec_id != AV_CODEC_ID_HEVC || box.empty() || box[0] != 1) return false;
  const auto number_at = [&](std::size_t at) { return box[at] << 8 | box[at + 1]; };
  for (std::size_t at = first_array; at + 3 <= box.size();) {
    int units = number_at(at + 1);
    for (at += 3; units > 0 && at + 4 <= box.size(); --units, at += 2 + number_at(at)) {
      const int header = number_at(at + 2);
      if ((header >> 9 & 63) == sequence_parameter_set && (header >> 3 & 63) > 0) return true;
    }
  }
  return false;
}

Orientation orientation_of(const AVStream& stream, const AVFrame& first) {
  const AVFrameSideData* own = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX);
  const std::int32_t* matrix =
      own != nullptr ? reinterpret_cast<const std::int32_t*>(own->data) : display_matrix(stream);
  if (matrix == nullptr) return {};
  // A stored (x, y) is shown at (ax + cy, bx + dy).
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {.transpose = true, .flip_x = c < 0, .flip_y = b < 0};
  return {.flip_x = a < 0, .flip_y = d < 0};
}

}  // namespace flipbook::core::importer
