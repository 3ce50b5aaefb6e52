#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "player/gl/gl.hpp"

namespace flipbook::core {

// Surfaces that are needed for a part of one draw.
class SurfacePool {
 public:
  using Loan = std::shared_ptr<Surface>;  // it goes back when this is dropped

  explicit SurfacePool(Gl& gl) : gl_(gl) {}

  // At least that large, with anything on it. Its size depends on `least` alone: were that left
  // over from earlier draws, so would rounding be.
  Loan borrow(Size least, Surface::Depth depth);

  void begin();  // starts a draw, and frees what is no longer in use
  std::uint64_t bytes() const;

 private:
  struct Entry {
    Loan surface;
    int idle_draws = 0;

    bool is_free() const { return surface.use_count() == 1; }
  };

  Gl& gl_;
  std::vector<Entry> entries_;
};

}  // namespace flipbook::core
