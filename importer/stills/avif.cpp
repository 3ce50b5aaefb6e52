#include <algorithm>
#include <cstring>
#include <new>

#include <avif/avif.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/image/profiles.hpp"
#include "importer/stills/formats.hpp"
#include "importer/stills/library_file.hpp"

namespace flipbook::core::importer {
namespace {

// First turned by quarters against the clock, then mirrored.
Orientation orientation_of(const avifImage& image) {
  const int turns = (image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle : 0;
  Orientation orientation{
      .transpose = turns % 2 == 1, .flip_x = turns >= 2, .flip_y = turns == 1 || turns == 2};
  if ((image.transformFlags & AVIF_TRANSFORM_IMIR) != 0) {
    const auto [left_and_right] = image.imir;  // libavif has renamed this field twice
    bool& flip = left_and_right != 0 ? orientation.flip_x : orientation.flip_y;
    flip = !flip;
  }
  return orientation;
}

Region aperture_of(const avifImage& image) {
  avifCropRect rect{0, 0, image.width, image.height};
  avifCropRect stated;
  avifDiagnostics unheard;
  // Asked as for 4:4:4, since it is cut from RGB, where an edge may be anywhere.
  if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
      avifCropRectConvertCleanApertureBox(&stated, &image.clap, image.width, image.height,
                                          AVIF_PIXEL_FORMAT_YUV444, &unheard) != 0) {
    rect = stated;
  }
  return {static_cast<int>(rect.x),
          static_cast<int>(rect.y),
          {static_cast<int>(rect.width), static_cast<int>(rect.height)}};
}

void keep_only(Region kept, Raster& raster) {
  if (kept.size == raster.size) return;
  const std::size_t pixel_bytes = std::size_t{1} * raster.channels() * raster.sample_bytes;
  const std::size_t kept_bytes = pixel_bytes * kept.size.width;
  for (int y = 0; y < kept.size.height; ++y) {
    std::memmove(&raster.samples[kept_bytes * y], raster.row(kept.y + y) + pixel_bytes * kept.x,
                 kept_bytes);
  }
  raster.size = kept.size;
  raster.allocate();
}

struct AvifSource : LibraryFile {
  static avifResult read(avifIO* io, std::uint32_t flags, std::uint64_t offset, std::size_t wanted,
                         avifROData* out) try {
    AvifSource& self = *static_cast<AvifSource*>(io->data);
    if (flags != 0 || offset > self.size) return AVIF_RESULT_IO_ERROR;
    self.piece.resize(std::min<std::uint64_t>(wanted, self.size - offset));
    *out = {self.piece.data(), self.content->read(offset, self.piece)};
    return AVIF_RESULT_OK;
  } catch (const std::bad_alloc&) {
    return AVIF_RESULT_OUT_OF_MEMORY;
  }

  avifIO callbacks{.read = read, .data = this};
  Bytes piece;  // that was read last
};

class AvifFile final : public PictureFile {
 public:
  Status open(const fs::path& file) {
    decoder_->strictFlags = AVIF_STRICT_DISABLED;  // as in browsers, for what older tools wrote
    decoder_->ignoreExif = decoder_->ignoreXMP = AVIF_TRUE;
    decoder_->imageCountLimit = max_clip_frames;
    if (Status opened = source_.open(file); !opened) return opened;
    source_.callbacks.sizeHint = source_.size;
    avifDecoderSetIO(decoder_.get(), &source_.callbacks);
    avifResult result = avifDecoderParse(decoder_.get());
    // Some files leave their colour space to the first frame.
    if (result == AVIF_RESULT_OK) result = avifDecoderNthImage(decoder_.get(), 0);
    if (result != AVIF_RESULT_OK) return failure(result);

    const avifImage& image = *decoder_->image;
    if (const auto size = checked_size(image.width, image.height); !size) return size.error();
    const Orientation orientation = orientation_of(image);
    upright = orientation.apply(aperture_of(image).size);
    const auto [across, down] = image.pasp;
    if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0 && across > 0 && down > 0) {
      pixel_aspect = orientation.transpose ? 1.0 * down / across : 1.0 * across / down;
    }
    frames = decoder_->imageCount;
    if (frames <= 1) return {};
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      avifImageTiming timing;
      result = avifDecoderNthImageTiming(decoder_.get(), frame, &timing);
      if (result != AVIF_RESULT_OK) return failure(result);
      const std::chrono::duration<double> seconds(timing.duration);
      if (seconds > max_scene_duration) return damaged("AVIF", "a frame lasts for days");
      durations.push_back(std::max(std::chrono::round<Time>(seconds), Time(1)));
    }
    return {};
  }

 private:
  Status decode(std::size_t frame, Decoding& decoding) override {
    avifResult result = avifDecoderNthImage(decoder_.get(), static_cast<std::uint32_t>(frame));
    if (result != AVIF_RESULT_OK) return failure(result);
    const avifImage& image = *decoder_->image;
    Raster& into = decoding.raster;
    if (Status fits = assign(into.size, checked_size(image.width, image.height)); !fits)
      return fits;
    const bool has_alpha = image.alphaPlane != nullptr;
    into.alpha = image.alphaPremultiplied != 0 ? AlphaKind::premultiplied : AlphaKind::straight;
    if (!has_alpha) into.alpha = AlphaKind::none;
    into.sample_bytes = image.depth > 8 ? 2 : 1;
    into.orientation = orientation_of(image);
    into.allocate();
    const CodePoints codes{image.colorPrimaries, image.transferCharacteristics};
    if (image.icc.size > 0) {
      into.profile.assign(image.icc.data, image.icc.data + image.icc.size);
    } else if (codes.is_hdr()) {
      into.hdr = codes;
    } else if (Status made = assign(into.profile, profile_of_code_points(codes)); !made) {
      return made;
    }

    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = 8 * into.sample_bytes;
    rgb.format = has_alpha ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.chromaUpsampling = AVIF_CHROMA_UPSAMPLING_BILINEAR;
    rgb.avoidLibYUV = AVIF_TRUE;  // which is off by a few levels
    rgb.alphaPremultiplied = image.alphaPremultiplied;
    rgb.pixels = into.row(0);
    rgb.rowBytes = static_cast<std::uint32_t>(into.row_bytes());
    if (result = avifImageYUVToRGB(&image, &rgb); result != AVIF_RESULT_OK) return failure(result);
    keep_only(aperture_of(image), into);
    return {};
  }

  Error failure(avifResult result) const {
    if (result == AVIF_RESULT_TRUNCATED_DATA) return damaged("AVIF", "the file is cut short");
    if (result == AVIF_RESULT_DECODE_COLOR_FAILED || result == AVIF_RESULT_DECODE_ALPHA_FAILED) {
      return damaged("AVIF", "its picture cannot be decoded");
    }
    const std::string_view detail = decoder_->diag.error;
    const std::string_view cause = detail.empty() ? avifResultToString(result) : detail;
    if (result != AVIF_RESULT_REFORMAT_FAILED && result != AVIF_RESULT_NO_CODEC_AVAILABLE) {
      return damaged("AVIF", cause);
    }
    return unsupported_error("libavif cannot read this kind of AVIF (" + to_lower(cause) + ")");
  }

  AvifSource source_;
  std::unique_ptr<avifDecoder, void (*)(avifDecoder*)> decoder_{avifDecoderCreate(),
                                                                avifDecoderDestroy};
};

}  // namespace

bool starts_as_avif(std::span<const std::uint8_t> head) {
  const avifROData data{head.data(), head.size()};
  return avifPeekCompatibleFileType(&data) != 0;
}

OpenedPicture open_avif(const fs::path& file) {
  return open_as<AvifFile>(file);
}

}  // namespace flipbook::core::importer
