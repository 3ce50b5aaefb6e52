#include "formats/image/apng.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/png_canvas.hpp"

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

struct ApngDecoder::State {
  std::string path;
  PngFile png;
  PngColours colours;
  std::vector<Time> durations;
  FastPngDecoder fast;
  PngCanvas canvas;
};

Result<ApngDecoder> ApngDecoder::open(ByteView file, const std::string& path) {
  if (format_by_signature(file) != ImageFormat::png) {
    return Error{.file = path, .message = "the file is not a PNG"};
  }
  Result<PngFile> chunks = read_png_chunks(file);
  if (!chunks) return of_file(path, chunks.error());
  auto state = std::make_unique<State>();
  state->path = path;
  PngFile& png = state->png = std::move(*chunks);
  if (Status checked = check_png_frame(png, png.still); !checked) {
    return of_file(path, checked.error());
  }
  if (png.frames.empty()) png.frames.push_back(png.still);

  // Only its pixels tell whether the frame at which a file breaks off is whole.
  if (!png.ended || png.frames.size() < png.claimed_frames) {
    Raster last;
    if (Status whole = decode_png_frame(png, png.frames.back(), state->fast, last); !whole) {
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
  state->colours = png_colours(png, png.flaws);
  state->durations = durations_of(png.frames);
  return ApngDecoder(std::move(state));
}

ApngDecoder::ApngDecoder(std::unique_ptr<State> state) : state_(std::move(state)) {}
ApngDecoder::ApngDecoder(ApngDecoder&&) noexcept = default;
ApngDecoder& ApngDecoder::operator=(ApngDecoder&&) noexcept = default;
ApngDecoder::~ApngDecoder() = default;

Size ApngDecoder::size() const {
  return state_->png.orientation.apply(state_->png.header.size);
}

const std::vector<Time>& ApngDecoder::durations() const {
  return state_->durations;
}

const Flaws& ApngDecoder::flaws() const {
  return state_->png.flaws;
}

Status ApngDecoder::compose(std::size_t index, Raster& into) {
  State& state = *state_;
  if (index >= state.png.frames.size()) {
    return Error{ErrorCode::usage, state.path, "", fmt::format("there is no frame {}", index)};
  }
  if (Status drawn = state.canvas.draw_up_to(state.png, index, state.fast); !drawn) {
    return of_file(state.path, drawn.error());
  }
  into = state.canvas.picture();
  describe_png_raster(state.png, state.colours, into);
  return {};
}

}  // namespace flipbook::core
