#include "importer/video/subtitles.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "cli/units/units.hpp"
#include "formats/disk.hpp"
#include "formats/limits.hpp"
#include "formats/names.hpp"
#include "importer/footage/observer.hpp"
#include "importer/video/cue_text.hpp"
#include "importer/video/demuxer.hpp"
#include "importer/video/streams.hpp"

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

constexpr const char* no_subtitles = "this holds no SRT, WebVTT or other text subtitles";
constexpr int fields_before_text = 8;  // of an ASS event, as FFmpeg's decoders write it

std::string language_of(const AVStream& stream) {
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "language", nullptr, 0);
  if (tag == nullptr || equal_ignoring_case(tag->value, "und")) return "";
  const std::string key = fmt::format(" {}:", to_lower(tag->value));
  const std::size_t at = language_codes.find(key);
  return at == std::string_view::npos ? tag->value
                                      : std::string(language_codes.substr(at + key.size(), 2));
}

std::string tidy_lines(std::string_view text) {
  std::string tidy;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty()) {
      tidy += tidy.empty() ? "" : "\n";
      tidy += line;
    }
    text.remove_prefix(end);
  }
  return tidy;
}

// In a file that was ASS to begin with, all braces are markup; elsewhere only those of FFmpeg's.
std::string plain_text(std::string_view event, bool native) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"\\N", "\n"}, {"\\h", "\u00A0"}, {"\\{", "{"}, {"\\}", "}"}, {"\\\u2060", "\\"}, {"{}", ""}};
  for (int field = 0; field < fields_before_text; ++field) event.remove_prefix(event.find(',') + 1);
  const std::size_t unclosed = event.size() - (event.rfind('}') + 1);
  std::string text;
  while (!event.empty()) {
    const auto* escape = std::ranges::find_if(
        escapes, [&](const auto& known) { return event.starts_with(known.first); });
    if (escape != std::end(escapes)) {
      text += escape->second;
      event.remove_prefix(escape->first.size());
    } else if (event.starts_with(native ? "{" : "{\\") && event.size() > unclosed) {
      event.remove_prefix(event.find('}') + 1);
    } else if (native && event.starts_with("\\n")) {
      text += ' ';
      event.remove_prefix(2);
    } else {
      text += event.front();
      event.remove_prefix(1);
    }
  }
  return tidy_lines(text);
}

struct SubtitleTrack {
  Status add(AVPacket& packet) {
    if (packet.pts == AV_NOPTS_VALUE) return {};
    const Time in = to_time(packet.pts, decoder->pkt_timebase);
    AVSubtitle subtitle;
    int decoded = 0;
    if (avcodec_decode_subtitle2(decoder.get(), &subtitle, &decoded, &packet) < 0) {
      return Error{.place = "the subtitle at " + format_seconds(in),
                   .message = "its text is not UTF-8; save the subtitles as UTF-8"};
    }
    if (decoded == 0) return {};
    const Time out = in + to_time(packet.duration, decoder->pkt_timebase);
    for (const AVSubtitleRect* part : std::span(subtitle.rects, subtitle.num_rects)) {
      if (part->ass == nullptr) continue;
      std::string text = plain_text(part->ass, decoder->codec_id == AV_CODEC_ID_ASS);
      if (!text.empty() && out > in) captions.push_back({in, out, std::move(text)});
    }
    avsubtitle_free(&subtitle);
    return {};
  }

  CodecPtr decoder;
  std::vector<Caption> captions;
};

Result<Named<std::vector<Caption>>> read_tracks(Demuxer& demuxer) {
  std::vector<AVStream*> streams = text_subtitle_streams(demuxer);
  std::map<int, SubtitleTrack> tracks;
  for (const AVStream* stream : streams) {
    auto decoder = open_decoder(*stream, nullptr, 1);
    if (!decoder) return decoder.error();
    tracks[stream->index].decoder = std::move(*decoder);
  }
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
    std::vector<Caption>& captions = tracks[stream->index].captions;
    std::ranges::stable_sort(captions, {}, &Caption::in);
    result.emplace_back(language_of(*stream), std::move(captions));
  }
  return result;
}

Result<Demuxer> open_subtitle_file(const std::filesystem::path& file) {
  Bytes bytes;
  // A larger file is a video that carries subtitles.
  const Status read = read_file(DiskSource({}), file.string(), max_json_bytes, bytes);
  if (!read && read.error().code != ErrorCode::limit) return read.error();
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (text.find('\0') == std::string_view::npos) {
    const auto cues = tidy_cues(text, equal_ignoring_case(file.extension().string(), ".vtt"));
    if (!cues) return cues.error();
    if (*cues) return Demuxer::open_text((*cues)->text, (*cues)->format);
  }
  auto demuxer = Demuxer::open(file);
  const bool utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (demuxer && (!utf16 || std::string_view(demuxer->format().iformat->name) != "webvtt")) {
    return demuxer;
  }
  return Error{.message = utf16 ? "this is UTF-16; save the subtitles as UTF-8" : no_subtitles};
}

}  // namespace

Result<Named<std::vector<Caption>>> read_subtitle_streams(const std::filesystem::path& file) {
  auto demuxer = Demuxer::open(file);
  if (!demuxer) return demuxer.error();
  return read_tracks(*demuxer);
}

Result<std::vector<Caption>> read_subtitle_file(const std::filesystem::path& file) {
  auto demuxer = open_subtitle_file(file);
  if (!demuxer) return in_file(file.string(), demuxer.error());
  auto tracks = read_tracks(*demuxer);
  if (!tracks) return in_file(file.string(), tracks.error());
  if (tracks->empty() || tracks->front().second.empty()) {
    return Error{.file = file.string(), .message = no_subtitles};
  }
  return std::move(tracks->front().second);
}

}  // namespace flipbook::core::importer
