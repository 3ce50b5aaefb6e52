// The frames of an animated PNG. outline_image tells whether a PNG is one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/image/raster.hpp"

namespace flipbook::core {

// One per thread.
class ApngDecoder {
 public:
  // `file` must outlive the decoder. A PNG with no animation has one frame. Errors name `path`.
  static Result<ApngDecoder> open(ByteView file, const std::string& path);

  ApngDecoder(ApngDecoder&&) noexcept;
  ApngDecoder& operator=(ApngDecoder&&) noexcept;
  ~ApngDecoder();

  Size size() const;                           // upright
  const std::vector<Time>& durations() const;  // one for each whole frame
  const Flaws& flaws() const;

  // The picture shown during a frame, at the file's depth. Cheapest in rising order.
  Status compose(std::size_t index, Raster& into);

 private:
  struct State;
  explicit ApngDecoder(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace flipbook::core
