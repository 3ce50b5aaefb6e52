#include <algorithm>

#include <webp/demux.h>

#include "formats/image/bytes.hpp"
#include "importer/stills/formats.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::chrono::milliseconds untimed_frame{100};  // as browsers show one

class WebpFile final : public PictureFile {
 public:
  Status open(const fs::path& file) {
    Status read = read_file(DiskSource({}), file.string(), max_image_file_bytes, bytes_);
    if (!read) return read;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes_.data(), bytes_.size(), &features) != VP8_STATUS_OK) return damage();
    if (Status sized = assign(canvas_, checked_size(features.width, features.height)); !sized)
      return sized;

    const WebPData data{bytes_.data(), bytes_.size()};
    demuxer_.reset(WebPDemux(&data));
    if (!demuxer_) return damage();
    orientation_ = Orientation::of_exif(chunk("EXIF"));
    upright = orientation_.apply(canvas_);
    frames = WebPDemuxGetI(demuxer_.get(), WEBP_FF_FRAME_COUNT);
    WebPIterator frame;
    bool more = features.has_animation != 0 && WebPDemuxGetFrame(demuxer_.get(), 1, &frame) != 0;
    for (; more; more = WebPDemuxNextFrame(&frame) != 0) {
      durations.emplace_back(frame.duration > 0 ? std::chrono::milliseconds(frame.duration)
                                                : untimed_frame);
    }
    return frames > 0 ? Status() : damage();
  }

 private:
  Status decode(std::size_t frame, Decoding& decoding) override {
    if (!decoder_ || frame + 1 < decoded_) {
      const WebPData data{bytes_.data(), bytes_.size()};
      decoder_.reset(WebPAnimDecoderNew(&data, nullptr));  // to straight RGBA; stills too
      decoded_ = 0;
      if (!decoder_) return damage();
    }
    for (int end_ms = 0; decoded_ <= frame; ++decoded_) {
      if (WebPAnimDecoderGetNext(decoder_.get(), &pixels_, &end_ms) == 0) return damage();
    }
    const ByteView profile = chunk("ICCP");
    Raster& into = decoding.raster;
    into.size = canvas_;
    into.alpha = AlphaKind::straight;
    into.profile.assign(profile.begin(), profile.end());
    into.orientation = orientation_;
    into.allocate();
    std::copy_n(pixels_, into.samples.size(), into.samples.begin());
    return {};
  }

  ByteView chunk(const char* name) const {
    WebPChunkIterator found;
    if (WebPDemuxGetChunk(demuxer_.get(), name, 1, &found) == 0) return {};
    return {found.chunk.bytes, found.chunk.size};
  }

  Error damage() const {
    const std::uint64_t stated = std::uint64_t{8} + little_endian_at(bytes_, 4, 4);
    return damaged("WebP",
                   stated > bytes_.size() ? "the file is cut short" : "its data is invalid");
  }

  Bytes bytes_;
  std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer_{nullptr, WebPDemuxDelete};
  std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder_{nullptr,
                                                                        WebPAnimDecoderDelete};
  Size canvas_;
  Orientation orientation_;
  std::size_t decoded_ = 0;         // frames
  std::uint8_t* pixels_ = nullptr;  // of the last of them; the decoder's
};

}  // namespace

OpenedPicture open_webp(const fs::path& file) {
  return open_as<WebpFile>(file);
}

}  // namespace flipbook::core::importer
