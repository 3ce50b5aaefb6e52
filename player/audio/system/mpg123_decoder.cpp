#include <cstring>
#include <memory>

#include <mpg123.h>

#include "player/audio/mpeg_decoder.hpp"

namespace flipbook::core {
namespace {

class Mpg123Decoder final : public MpegDecoder {
 public:
  bool start(const MpegFrame& first) {
    mpg123_handle* mp3 = handle_.get();
    const int body_bytes = first.bytes - 4 - first.header.padding();
    return mp3 &&
           mpg123_param(
               mp3, MPG123_FLAGS,
               MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME,
               0) == MPG123_OK &&
           mpg123_param(mp3, MPG123_INDEX_SIZE, 0, 0) == MPG123_OK &&
           mpg123_param(mp3, MPG123_FREEFORMAT_SIZE, body_bytes, 0) == MPG123_OK &&
           mpg123_open_feed(mp3) == MPG123_OK;
  }

  bool decode(const MpegFrame& frame, std::string_view bytes, Samples& samples) override {
    const auto* coded = reinterpret_cast<const unsigned char*>(bytes.data());
    if (mpg123_feed(handle_.get(), coded, bytes.size()) != MPG123_OK) return false;
    unsigned char* decoded = nullptr;
    std::size_t size = 0;
    int status = MPG123_NEW_FORMAT;
    while (status == MPG123_NEW_FORMAT)
      status = mpg123_decode_frame(handle_.get(), nullptr, &decoded, &size);
    if (status != MPG123_OK ||
        size != sizeof(float) * frame.header.samples() * frame.header.channels())
      return false;
    std::memcpy(samples.data(), decoded, size);
    return true;
  }

 private:
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                   mpg123_delete};
};

}  // namespace

Result<std::unique_ptr<MpegDecoder>> MpegDecoder::open(const MpegFrame& first) {
  auto decoder = std::make_unique<Mpg123Decoder>();
  if (!decoder->start(first)) return unsupported_error("mpg123 could not be started");
  return {std::move(decoder)};
}

}  // namespace flipbook::core
