// From a video's decoded pictures to frames: its tags, crop, pixel shape and orientation.
#pragma once

#include "importer/footage/footage.hpp"
#include "importer/video/aperture.hpp"
#include "importer/video/picture_reader.hpp"

namespace flipbook::core::importer {

using PictureFetcher = std::function<Status(std::size_t picture, PictureWindow& into)>;

// How a stream's pictures are meant to be shown.
class Presentation {
 public:
  Presentation(AVStream& stream, AVFrame& first, std::optional<Aperture> aperture);

  Size shown_size(const AVFrame& frame) const;  // upright, in square pixels
  Orientation orientation() const { return orientation_; }
  void apply_container(AVFrame& frame) const;  // its tags and its crop
  // This must outlive it.
  std::unique_ptr<Renderer> make_renderer(PictureFetcher fetch, const Framing& framing) const;

 private:
  Orientation orientation_;
  std::optional<Aperture> aperture_;
  AvOwner<AVCodecParameters, avcodec_parameters_free> parameters_{avcodec_parameters_alloc()};
  AVRational container_aspect_{0, 1};  // of a pixel, where it overrides the pictures' own
};

}  // namespace flipbook::core::importer
