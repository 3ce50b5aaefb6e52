#include "formats/image/apng.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"

namespace flipbook::core {
namespace {

// A delay of 0 asks for "as fast as possible", which is 15 frames a second to FFmpeg too.
double seconds_of(const PngFrame& frame) {
  if (frame.delay_numerator == 0) return 1.0 / 15;
  return frame.delay_numerator / (frame.delay_denominator ? frame.delay_denominator : 100.0);
}

// It is the ends that are rounded, so that a long animation does not drift.
std::vector<Time> durations_of(const std::vector<PngFrame>& frames) {
  std::vector<Time> durations;
  std::chrono::duration<double> end{};
  Time start{};
  for (const PngFrame& frame : frames) {
    end += std::chrono::duration<double>(seconds_of(frame));
    durations.push_back(std::chrono::round<Time>(end) - start);
    start += durations.back();
  }
  return durations;
}

}  // namespace

Result<ApngDecoder> ApngDecoder::open(ByteView file, const std::string& path) {
  if (format_by_signature(file) != ImageFormat::png) {
    return Error{.file = path, .message = "the file is not a PNG"};
  }
  Result<PngFile> chunks = read_png_chunks(file);
  if (!chunks) return of_file(path, chunks.error());
  ApngDecoder decoder;
  decoder.path_ = path;
  PngFile& png = decoder.png_ = std::move(*chunks);
  if (Status checked = check_png_frame(png, png.still); !checked) {
    return of_file(path, checked.error());
  }
  if (png.frames.empty()) png.frames.push_back(png.still);

  // Only its pixels tell whether the frame at which a file breaks off is whole.
  if (!png.ended || png.frames.size() < png.claimed_frames) {
    Raster last;
    if (Status whole = decode_png_frame(png, png.frames.back(), decoder.fast_, last); !whole) {
      if (png.frames.size() == 1) return of_file(path, whole.error());
      png.frames.pop_back();
    }
  }
  if (png.frames.size() < png.claimed_frames) {
    png.flaws = {fmt::format("the file is {}: only {} of its {} frames can be read",
                             png.ended ? "damaged" : "cut short", png.frames.size(),
                             png.claimed_frames)};
  }
  if (png.frames.size() > static_cast<std::size_t>(max_clip_frames)) {
    return Error{ErrorCode::limit, path, "", "the animation is over the limit of 1,000,000 frames"};
  }
  decoder.colours_ = png_colours(png, png.flaws);
  decoder.durations_ = durations_of(png.frames);
  return decoder;
}

Status ApngDecoder::compose(std::size_t index, Raster& into) {
  if (index >= png_.frames.size()) {
    return Error{ErrorCode::usage, path_, "", fmt::format("there is no frame {}", index)};
  }
  if (Status drawn = canvas_.draw_up_to(png_, index, fast_); !drawn) {
    return of_file(path_, drawn.error());
  }
  into = canvas_.picture();
  describe_png_raster(png_, colours_, into);
  return {};
}

}  // namespace flipbook::core
