// The part of its pictures that a container asks to have shown: QuickTime's clean aperture, and
// Matroska's pixel crop. It is read here, because FFmpeg does so only from 7.1 on.
#pragma once

#include <optional>

#include "importer/pixels/framer.hpp"
#include "importer/video/demuxer.hpp"

namespace flipbook::core::importer {

struct Aperture {
  Size stored;
  Region kept;  // of `stored`
  Size shape;   // that the container asks for, in any unit; 0x0 when it leaves that to the pixels

  // Of `frame` once it is cropped. One of another size than `stored` is left whole: its codec has
  // cropped it already, or the footage has changed size.
  Size size_of(const AVFrame& frame) const;
  void crop(AVFrame& frame) const;
  // Of a pixel, where `shape` decides it. `own` is what the pictures say.
  std::optional<AVRational> pixel_aspect(AVRational own) const;
};

// Nothing when the whole picture is shown.
std::optional<Aperture> read_aperture(const fs::path& file, const Demuxer& demuxer,
                                      const AVStream& stream);

}  // namespace flipbook::core::importer
