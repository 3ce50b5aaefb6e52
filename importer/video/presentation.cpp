#include "importer/video/presentation.hpp"

#include <algorithm>

#include "importer/pixels/colour_converter.hpp"
#include "importer/video/colour.hpp"
#include "importer/video/deinterlace.hpp"
#include "importer/video/streams.hpp"
#include "importer/video/unpack.hpp"

namespace flipbook::core::importer {
namespace {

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
  settle_tags(*parameters_, frame);
  if (aperture_) aperture_->crop(frame);
}

std::unique_ptr<Renderer> make_video_renderer(const Presentation& presentation,
                                              PictureFetcher fetch, const Framing& framing) {
  return std::make_unique<VideoRenderer>(presentation, std::move(fetch), framing);
}

}  // namespace flipbook::core::importer
