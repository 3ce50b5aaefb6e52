#include "importer/video/closed_captions.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>
#include <string_view>

#include "formats/base/file_source.hpp"
#include "formats/base/limits.hpp"
#include "importer/video/cue_text.hpp"
#include "importer/video/demuxer.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace flipbook::core::importer {
namespace {

using namespace std::string_view_literals;

constexpr int caption_channels = 4;
constexpr int without_parity = 0x7F;
constexpr int second_channel = 0x08;  // in the first byte of a control code

// The second bytes of some control codes.
enum CaptionCommand {
  resume_loading = 0x20,
  roll_up_2 = 0x25,
  roll_up_4 = 0x27,
  resume_painting = 0x29,
  restart_text = 0x2A,
  resume_text = 0x2B,
};

// 0 when the pair is no command.
int command_of(int first, int second) {
  const bool command = (first & without_parity & ~second_channel & ~1) == 0x14;
  return command && (second & without_parity) < 0x30 ? second & without_parity : 0;
}

// In its usual mode, FFmpeg's decoder shows each rolling line early, and loses or mistimes the last
// caption. In this one it gives the screen whenever that changes.
Result<CodecPtr> open_screen_decoder() {
  const AVCodec* codec = avcodec_find_decoder(AV_CODEC_ID_EIA_608);
  if (codec == nullptr) return Error{.message = "this FFmpeg has no decoder for CEA-608"};
  CodecPtr decoder(avcodec_alloc_context3(codec));
  decoder->pkt_timebase = {1, flicks_per_second};
  av_opt_set_int(decoder->priv_data, "real_time", 1, 0);
  av_opt_set_int(decoder->priv_data, "real_time_latency_msec", 0, 0);
  const int status = avcodec_open2(decoder.get(), codec, nullptr);
  if (status < 0) return Error{.message = "cannot decode CEA-608: " + av_error_text(status)};
  return decoder;
}

// Nothing when the pair leaves the screen as it is.
Result<std::optional<std::string>> type_pair(AVCodecContext& decoder, std::uint8_t first,
                                             std::uint8_t second) {
  std::uint8_t triple[3 + AV_INPUT_BUFFER_PADDING_SIZE] = {0xFC, first, second};
  const PacketPtr packet(av_packet_alloc());
  packet->data = triple;
  packet->size = 3;
  packet->pts = 0;
  AVSubtitle subtitle;
  int decoded = 0;
  const int status = avcodec_decode_subtitle2(&decoder, &subtitle, &decoded, packet.get());
  if (status < 0) return Error{.message = "cannot decode CEA-608: " + av_error_text(status)};
  std::optional<std::string> screen;
  if (decoded != 0 && subtitle.num_rects > 0) {
    screen = plain_ass_event(subtitle.rects[subtitle.num_rects - 1]->ass, AssKind::decoded);
    // A change of style takes up a space, beside the one that was typed.
    const auto doubled = [](char a, char b) { return a == ' ' && b == ' '; };
    screen->erase(std::unique(screen->begin(), screen->end(), doubled), screen->end());
  }
  avsubtitle_free(&subtitle);
  return screen;
}

// A line that is `typed` letter by letter shows whole from its first.
void show_screen(std::vector<Caption>& captions, Time time, std::string screen, bool typed) {
  if (!captions.empty() && captions.back().out > time) {
    Caption& shown = captions.back();
    const bool grows = typed && !screen.empty() &&
                       std::ranges::count(screen, '\n') == std::ranges::count(shown.text, '\n');
    if (grows || screen == shown.text) {
      shown.text = std::move(screen);
      return;
    }
    shown.out = time;
    if (shown.out == shown.in) captions.pop_back();
  }
  if (!screen.empty()) captions.push_back({time, time + max_scene_duration, std::move(screen)});
}

}  // namespace

void ClosedCaptions::add(Time time, std::span<const std::uint8_t> triples) {
  if (time < -latest_stamp || time > latest_stamp) return;
  for (; triples.size() >= 3; triples = triples.subspan(3)) {
    const bool valid_608 = (triples[0] & 0b110) == 0b100;
    const bool padding = ((triples[1] | triples[2]) & without_parity) == 0;
    if (valid_608 && !padding) pairs_.push_back({time, triples[0] & 1, triples[1], triples[2]});
  }
}

void ClosedCaptions::add_from_picture(const AVPacket& coded, const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  const bool mpeg2 = codec == AV_CODEC_ID_MPEG2VIDEO;
  if (coded.pts == AV_NOPTS_VALUE || !(mpeg2 || codec == AV_CODEC_ID_H264 ||
                                       codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_AV1)) {
    return;
  }
  // User data, or a message that is registered to ATSC; then flags with a count, and a spare byte.
  const std::string_view mark = mpeg2 ? "\0\0\1\xB2GA94\3"sv : "\xB5\0\x31GA94\3"sv;
  constexpr int in_use = 0x40;
  constexpr int count_bits = 0x1F;
  std::span<const std::uint8_t> rest(coded.data, coded.size);
  const auto next_mark = [&] { return as_letters(rest).find(mark); };
  for (std::size_t at = next_mark(); at != std::string_view::npos; at = next_mark()) {
    rest = rest.subspan(at + mark.size());
    if (rest.size() < 2 || (rest[0] & in_use) == 0) continue;
    add(to_time(coded.pts, stream.time_base),
        rest.subspan(2, std::min<std::size_t>(3 * (rest[0] & count_bits), rest.size() - 2)));
  }
}

void ClosedCaptions::add_from_picture(const AVFrame& decoded, const AVStream& stream) {
  if (const AVFrameSideData* side = av_frame_get_side_data(&decoded, AV_FRAME_DATA_A53_CC)) {
    add(to_time(decoded.pts, stream.time_base), {side->data, side->size});
  }
}

// A field carries two channels, text pages and programme data by turns, which FFmpeg's decoder
// would run together. The pairs come out as if they were on the first channel.
std::vector<ClosedCaptions::Pair> ClosedCaptions::pairs_of(int channel) const {
  std::vector<Pair> field;
  std::ranges::copy_if(pairs_, std::back_inserter(field),
                       [&](const Pair& pair) { return pair.field == channel / 2; });
  std::ranges::stable_sort(field, {}, &Pair::time);
  std::vector<Pair> own;
  bool its_turn = channel % 2 == 0;
  bool in_text = false;
  for (Pair pair : field) {
    const int first = pair.first & without_parity;
    if (first > 0 && first < 0x20)
      its_turn = first >= 0x10 && (first >= 0x18) == (channel % 2 == 1);
    if (!its_turn) continue;
    if (first >= 0x18 && first < 0x20) pair.first ^= 0x80 | second_channel;
    const int command = command_of(pair.first, pair.second);
    if (command == restart_text || command == resume_text) in_text = true;
    if (command == resume_loading || command == resume_painting ||
        (command >= roll_up_2 && command <= roll_up_4)) {
      in_text = false;
    }
    if (!in_text) own.push_back(pair);
  }
  return own;
}

Result<std::vector<Caption>> ClosedCaptions::decode() const {
  std::vector<Caption> captions;
  for (int channel = 0; channel < caption_channels && captions.empty(); ++channel) {
    const std::vector<Pair> pairs = pairs_of(channel);
    if (pairs.empty()) continue;
    const auto decoder = open_screen_decoder();
    if (!decoder) return decoder.error();
    for (const Pair& pair : pairs) {
      auto screen = type_pair(**decoder, pair.first, pair.second);
      if (!screen) return screen.error();
      const bool typed = command_of(pair.first, pair.second) == 0;
      if (*screen) show_screen(captions, pair.time, std::move(**screen), typed);
    }
  }
  return captions;
}

}  // namespace flipbook::core::importer
