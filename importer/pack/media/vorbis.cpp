#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <vorbis/vorbisenc.h>

#include "importer/pack/media/ogg_writer.hpp"
#include "importer/pack/media/sound_writers.hpp"

namespace flipbook::core::importer {
namespace {

class VorbisEncoder {
 public:
  explicit VorbisEncoder(Spool& out) : ogg_(serial, out) {
    vorbis_info_init(&info_);
    vorbis_comment_init(&comment_);
  }
  VorbisEncoder(const VorbisEncoder&) = delete;
  VorbisEncoder& operator=(const VorbisEncoder&) = delete;
  ~VorbisEncoder() {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&dsp_);
    vorbis_comment_clear(&comment_);
    vorbis_info_clear(&info_);
  }

  bool begin(const Hearing& heard, int channels, float effort) {
    // The library is tuned for no faster rate, but the format can state any.
    constexpr int fastest_tuning = 192'000;
    const int tuning = std::min(heard.rate, fastest_tuning);
    if (vorbis_encode_init_vbr(&info_, channels, tuning, effort) != 0 ||
        vorbis_analysis_init(&dsp_, &info_) != 0 || vorbis_block_init(&dsp_, &block_) != 0)
      return false;
    for (const std::string& tag : loop_tags(heard.loop)) vorbis_comment_add(&comment_, tag.c_str());
    ogg_packet format{}, comments{}, codebooks{};
    info_.rate = heard.rate;
    if (vorbis_analysis_headerout(&dsp_, &comment_, &format, &comments, &codebooks) != 0)
      return false;
    info_.rate = tuning;
    for (ogg_packet* header : {&format, &comments, &codebooks}) ogg_.put(*header);
    ogg_.end_page();
    return true;
  }

  // No samples end the sound.
  void encode(std::span<const float> stereo) {
    const int frames = static_cast<int>(stereo.size() / 2);
    float** planes = vorbis_analysis_buffer(&dsp_, frames);
    for (int channel = 0; channel < info_.channels; ++channel) {
      for (int frame = 0; frame < frames; ++frame)
        planes[channel][frame] = stereo[2 * frame + channel];
    }
    vorbis_analysis_wrote(&dsp_, frames);
    while (vorbis_analysis_blockout(&dsp_, &block_) == 1) {
      vorbis_analysis(&block_, nullptr);
      vorbis_bitrate_addblock(&block_);
      for (ogg_packet packet{}; vorbis_bitrate_flushpacket(&dsp_, &packet) == 1;) put(packet);
    }
  }

 private:
  static constexpr int serial = 1;

  // Where one page is both the first and the last, decoders disagree on which end it trims.
  void put(ogg_packet& packet) {
    ogg_.put(packet);
    if (packet.granulepos > 0 && !std::exchange(has_begun_, true)) ogg_.end_page();
  }

  OggWriter ogg_;
  bool has_begun_ = false;
  vorbis_info info_{};
  vorbis_comment comment_{};
  vorbis_dsp_state dsp_{};
  vorbis_block block_{};
};

}  // namespace

Status write_vorbis(const SoundFile& sound, const Hearing& heard, int channels, float effort,
                    Spool& out) {
  VorbisEncoder encoder(out);
  if (!encoder.begin(heard, channels, effort)) {
    return of_file(sound.path,
                   unsupported_error(fmt::format("libvorbis cannot code {} Hz", heard.rate)));
  }
  Status played = play_through(sound, heard, [&](auto stereo) { encoder.encode(stereo); });
  encoder.encode({});
  return played;
}

}  // namespace flipbook::core::importer
