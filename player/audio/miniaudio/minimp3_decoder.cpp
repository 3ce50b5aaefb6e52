#include <cstring>
#include <memory>

#include "player/audio/mpeg_decoder.hpp"

#define MA_DR_MP3_FLOAT_OUTPUT
#define MA_NO_DEVICE_IO
#define MA_NO_THREADING
#include "player/audio/miniaudio/private_copy.hpp"

namespace flipbook::core {
namespace {

class Minimp3Decoder final : public MpegDecoder {
 public:
  bool decode(const MpegFrame& frame, std::string_view bytes, Samples& samples) override {
    if (std::ssize(bytes) != frame.bytes) return false;
    // It then takes the frame as found, and does not look for one by rules of its own.
    std::memcpy(state_.header, bytes.data(), sizeof state_.header);
    state_.free_format_bytes = frame.bytes - frame.header.padding();
    ma_dr_mp3dec_frame_info info{};
    const int count =
        ma_dr_mp3dec_decode_frame(&state_, reinterpret_cast<const ma_uint8*>(bytes.data()),
                                  frame.bytes, samples.data(), &info);
    return count == frame.header.samples() && info.channels == frame.header.channels();
  }

 private:
  ma_dr_mp3dec state_{};
};

}  // namespace

Result<std::unique_ptr<MpegDecoder>> MpegDecoder::open(const MpegFrame& first) {
  // It copies a frame of Layer III to a buffer of this size, unchecked. Only free format has more.
  if (first.header.layer() == 3 && first.bytes > MA_DR_MP3_MAX_L3_FRAME_PAYLOAD_BYTES + 4) {
    return unsupported_error(
        "this MP3 is in free format at too high a bit rate; encode it at 320 kbit/s or less");
  }
  return {std::make_unique<Minimp3Decoder>()};
}

}  // namespace flipbook::core
