#include "importer/video/presentation.hpp"

#include <algorithm>

#include "importer/pixels/colour_converter.hpp"
#include "importer/video/deinterlace.hpp"
#include "importer/video/streams.hpp"
#include "importer/video/unpack.hpp"

namespace flipbook::core::importer {
namespace {

// Its own, or the likeliest for its size.
AVColorSpace matrix_of(const AVFrame& frame) {
  switch (frame.colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_YCGCO:
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
    case AVCOL_SPC_ICTCP:
      return frame.colorspace;
    default:
      if (frame.color_primaries == AVCOL_PRI_BT2020) return AVCOL_SPC_BT2020_NCL;
      const bool high_definition = frame.height > 576 || frame.width >= 1280;
      return high_definition ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
  }
}

zimg_pixel_range_e range_of(const AVFrame& frame, zimg_color_family_e family) {
  const std::string_view name = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
  const bool full = family == ZIMG_COLOR_RGB || name.starts_with("yuvj") ||
                    frame.color_range == AVCOL_RANGE_JPEG ||
                    (family == ZIMG_COLOR_GREY && frame.color_range != AVCOL_RANGE_MPEG);
  return full ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
}

// FFmpeg and zimg both number matrices, transfers and primaries as ITU-T H.273 does.
void describe_colours(const AVFrame& settled, zimg_image_format& format) {
  if (format.color_family != ZIMG_COLOR_RGB) {
    format.matrix_coefficients = static_cast<zimg_matrix_coefficients_e>(settled.colorspace);
  }
  format.pixel_range = range_of(settled, format.color_family);
  if (settled.chroma_location != AVCHROMA_LOC_UNSPECIFIED) {
    format.chroma_location = static_cast<zimg_chroma_location_e>(settled.chroma_location - 1);
  }
  set_colour_space(format, {settled.color_primaries, settled.color_trc});
}

class VideoRenderer final : public Renderer {
 public:
  VideoRenderer(const Presentation& presentation, PictureFetcher fetch, const Framing& framing)
      : presentation_(presentation),
        fetch_(std::move(fetch)),
        premultiplied_(framing.colours.premultiplied.value_or(false)),
        colours_(framing.colours.dither),
        framer_(framing) {}

  Status fetch(std::size_t picture) override { return fetch_(picture, window_); }

  Status render(Planes& frame) override {
    PictureWindow window = std::move(window_);
    const Size shown = presentation_.shown_size(*window.current);
    if (is_interlaced(*window.current)) {
      if (Status woven = assign(window.current, deinterlace(window)); !woven) return woven;
    }
    presentation_.apply_container(*window.current);
    auto picture = unpack(*window.current, unpacked_);
    if (!picture) return picture.error();
    describe_colours(*window.current, picture->format);
    if (premultiplied_ && picture->format.alpha != ZIMG_ALPHA_NONE) {
      picture->format.alpha = ZIMG_ALPHA_PREMULTIPLIED;
    }
    const Size size = framer_.only_scales(shown)
                          ? presentation_.orientation().apply(framer_.output())
                          : picture->size();
    if (Status converted = colours_.convert(*picture, size, frame); !converted) return converted;
    return framer_.frame(frame, presentation_.orientation(), shown);
  }

 private:
  const Presentation& presentation_;
  PictureFetcher fetch_;
  bool premultiplied_;
  PictureWindow window_;
  Planes unpacked_;
  ColourConverter colours_;
  Framer framer_;
};

}  // namespace

Presentation::Presentation(AVStream& stream, AVFrame& first, std::optional<Aperture> aperture)
    : orientation_(orientation_of(stream, first)), aperture_(aperture) {
  avcodec_parameters_copy(parameters_.get(), stream.codecpar);
  const AVRational own = first.sample_aspect_ratio;
  const auto cropped = aperture_ ? aperture_->pixel_aspect(own) : std::nullopt;
  const AVRational aspect =
      cropped.value_or(av_guess_sample_aspect_ratio(nullptr, &stream, &first));
  if (av_cmp_q(aspect, own) != 0) container_aspect_ = aspect;
}

Size Presentation::shown_size(const AVFrame& frame) const {
  const AVRational aspect =
      container_aspect_.num > 0 ? container_aspect_ : frame.sample_aspect_ratio;
  const bool stated = aspect.num > 0 && aspect.den > 0;
  const Size kept = aperture_ ? aperture_->size_of(frame) : Size{frame.width, frame.height};
  const std::int64_t width = stated ? av_rescale(kept.width, aspect.num, aspect.den) : kept.width;
  return orientation_.apply(
      {static_cast<int>(std::clamp<std::int64_t>(width, 1, INT32_MAX)), kept.height});
}

void Presentation::apply_container(AVFrame& frame) const {
  // These have no tags, whatever their decoders say, and are BT.601 at any size.
  if (parameters_->codec_id == AV_CODEC_ID_VP8 || parameters_->codec_id == AV_CODEC_ID_THEORA) {
    const bool stated = parameters_->color_space != AVCOL_SPC_UNSPECIFIED;
    frame.colorspace = stated ? parameters_->color_space : AVCOL_SPC_BT470BG;
    frame.color_range = parameters_->color_range;
  }
  frame.colorspace = matrix_of(frame);
  if (aperture_) aperture_->crop(frame);
}

std::unique_ptr<Renderer> Presentation::make_renderer(PictureFetcher fetch,
                                                      const Framing& framing) const {
  return std::make_unique<VideoRenderer>(*this, std::move(fetch), framing);
}

}  // namespace flipbook::core::importer
