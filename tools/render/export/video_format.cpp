#include "formats/base/names.hpp"
#include "tools/render/export/video_writer.hpp"

namespace flipbook::core::importer {

std::optional<VideoFormat> video_format_for(std::string_view extension) {
  if (equal_ignoring_case(extension, ".mp4")) {
    return VideoFormat{
        .muxer = "mp4",
        .muxer_options = "movflags=+faststart",  // a browser can start before it has the whole file
        .picture_encoders = {{"libx264", "crf=16:preset=faster:profile=high"},
                             {"libopenh264", "b=12M"}},
        .sound_encoders = {{"aac", "b=192k"}},
        .even_sides = true};
  }
  if (equal_ignoring_case(extension, ".webm")) {
    return VideoFormat{
        .muxer = "webm",
        .picture_encoders = {{"libvpx-vp9", "crf=20:b=0:cpu-used=5:row-mt=1:auto-alt-ref=0"}},
        .sound_encoders = {{"libopus", "b=160k"}},
        .has_alpha = true};
  }
  if (equal_ignoring_case(extension, ".gif")) {
    // The encoder leaves out pixels whose index is unchanged, which is wrong when the palette has
    // changed. Browsers slow down a GIF whose frames last less than 20 ms.
    return VideoFormat{.muxer = "gif",
                       .picture_encoders = {{"gif", "gifflags=0"}},
                       .paletted = true,
                       .max_rate = 50};
  }
  return std::nullopt;
}

}  // namespace flipbook::core::importer
