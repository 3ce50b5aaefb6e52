// libvorbis and libopus, a packet at a time.
#include <algorithm>
#include <string_view>
#include <utility>

#include <opus_multistream.h>
#include <vorbis/codec.h>

#include "player/audio/ogg_stream.hpp"

namespace flipbook::core {
namespace {

std::string_view text_of_bytes(const unsigned char* bytes, long count) {
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)};
}

class VorbisStream final : public OggStream {
 public:
  explicit VorbisStream(int serial) : OggStream(serial) {
    vorbis_info_init(&info_);
    vorbis_comment_init(&comment_);
  }
  ~VorbisStream() override {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&dsp_);
    vorbis_comment_clear(&comment_);
    vorbis_info_clear(&info_);
  }

  bool take_header(ogg_packet& packet) override {
    if (vorbis_synthesis_headerin(&info_, &comment_, &packet) != 0) return false;
    const std::string_view header = text_of_bytes(packet.packet, packet.bytes);
    if (header.starts_with("\3vorbis")) format_.comments = header.substr(7);
    if (!header.starts_with("\5vorbis")) return true;
    format_.rate = static_cast<int>(info_.rate);
    format_.channels = info_.channels;
    ready_ = vorbis_synthesis_init(&dsp_, &info_) == 0 && vorbis_block_init(&dsp_, &block_) == 0;
    return ready_;
  }

  // Blocks overlap by half, so a packet gives what lies between its middle and the last one's.
  std::int64_t count(ogg_packet& packet) override {
    const long size = vorbis_packet_blocksize(&info_, &packet);
    if (size <= 0) return 0;
    const long last = std::exchange(last_block_size_, size);
    return last == 0 ? 0 : (last + size) / 4;
  }

  bool decode(ogg_packet& packet, std::vector<float>& interleaved) override {
    interleaved.clear();
    if (vorbis_packet_blocksize(&info_, &packet) <= 0) return true;  // to be ignored, by the format
    packet.granulepos = -1;  // or the library would drop frames that `count` has counted
    if (vorbis_synthesis(&block_, &packet) != 0 || vorbis_synthesis_blockin(&dsp_, &block_) != 0)
      return false;
    float** planes = nullptr;
    const int frames = vorbis_synthesis_pcmout(&dsp_, &planes);
    for (int frame = 0; frame < frames; ++frame) {
      for (int channel = 0; channel < info_.channels; ++channel)
        interleaved.push_back(planes[channel][frame]);
    }
    return vorbis_synthesis_read(&dsp_, frames) == 0;
  }

  void restart_decoder() override { vorbis_synthesis_restart(&dsp_); }

 private:
  vorbis_info info_{};
  vorbis_comment comment_{};
  vorbis_dsp_state dsp_{};
  vorbis_block block_{};
  long last_block_size_ = 0;
};

class OpusStream final : public OggStream {
 public:
  using OggStream::OggStream;

  bool take_header(ogg_packet& packet) override {
    const std::string_view header = text_of_bytes(packet.packet, packet.bytes);
    if (!decoder_) return open(header);
    ready_ = header.starts_with("OpusTags");
    if (ready_) format_.comments = header.substr(8);
    return ready_;
  }

  std::int64_t count(ogg_packet& packet) override {
    if (packet.packet[0] >> 3 < first_music_mode) format_.warm_up = speech_warm_up;
    const auto bytes = static_cast<opus_int32>(packet.bytes);
    return std::max(0, opus_packet_get_nb_samples(packet.packet, bytes, opus_rate));
  }

  bool decode(ogg_packet& packet, std::vector<float>& interleaved) override {
    const int frames = static_cast<int>(count(packet));
    interleaved.resize(frames * format_.channels);
    return frames == 0 || opus_multistream_decode_float(decoder_.get(), packet.packet,
                                                        static_cast<opus_int32>(packet.bytes),
                                                        interleaved.data(), frames, 0) == frames;
  }

  void restart_decoder() override {
    opus_multistream_decoder_ctl(decoder_.get(), OPUS_RESET_STATE);
  }

 private:
  static constexpr int opus_rate = 48'000;
  // The usual 80 ms leave an error of some percent. Music is exact within a second, but the speech
  // coder, which low bit rates use, forgets slowly.
  static constexpr int music_warm_up = opus_rate;
  static constexpr int speech_warm_up = 30 * opus_rate;
  static constexpr int first_music_mode = 16;

  // The layout of `head` is in RFC 7845, section 5.1.
  bool open(std::string_view head) {
    if (head.size() < 19) return false;
    const auto number = [&](std::size_t at, std::size_t bytes) {
      return static_cast<int>(little_endian(head.substr(at, bytes)));
    };
    const int channels = number(9, 1);
    const bool has_map = number(18, 1) != 0;
    if (number(8, 1) > 15 || (has_map ? std::ssize(head) < 21 + channels : channels > 2))
      return false;
    const char* map = has_map ? head.data() + 21 : "\0\1";
    decoder_.reset(opus_multistream_decoder_create(
        opus_rate, channels, has_map ? number(19, 1) : 1, has_map ? number(20, 1) : channels - 1,
        reinterpret_cast<const unsigned char*>(map), nullptr));
    format_ = {opus_rate, channels, number(10, 2), music_warm_up};
    const opus_int32 gain = static_cast<std::int16_t>(number(16, 2));
    return decoder_ && opus_multistream_decoder_ctl(decoder_.get(), OPUS_SET_GAIN(gain)) == OPUS_OK;
  }

  std::unique_ptr<OpusMSDecoder, void (*)(OpusMSDecoder*)> decoder_{
      nullptr, opus_multistream_decoder_destroy};
};

}  // namespace

std::unique_ptr<OggStream> stream_opened_by(const ogg_page& page) {
  if (ogg_page_bos(&page) == 0) return nullptr;
  const std::string_view body = text_of_bytes(page.body, page.body_len);
  if (body.starts_with("\1vorbis")) return std::make_unique<VorbisStream>(ogg_page_serialno(&page));
  if (body.starts_with("OpusHead")) return std::make_unique<OpusStream>(ogg_page_serialno(&page));
  return nullptr;
}

}  // namespace flipbook::core
