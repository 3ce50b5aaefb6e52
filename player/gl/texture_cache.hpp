#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "player/gl/device.hpp"

namespace flipbook::core {

// Frames on the GPU, by id. A new frame takes over the storage of one that is no longer shown.
class TextureCache {
 public:
  explicit TextureCache(Device& device) : device_(device) {}

  // Starts a draw: keeps the picture's frames, and frees those that have long been out of sight.
  void begin(const Picture& picture);

  // The frame as it is, with straight alpha. One that does not fit the GPU is shrunk until it does.
  Surface& original(const Frame& frame) { return entry_for(frame).original; }
  // Premultiplied, with each block of pixels averaged into one. The size is rounded up.
  Result<Surface*> reduced(const Frame& frame, Size asked);

  // The frame's pixels to a texel: those `asked` for, or more if it would not fit the GPU.
  Size block_of(const Frame& frame, Size asked = {1, 1}) const;
  bool fits(const Frame& frame) const { return block_of(frame) == Size{1, 1}; }

  std::uint64_t bytes() const;

 private:
  struct Reduction {
    Size block;
    Surface surface;
    bool filled = false;
  };
  struct Entry {
    Surface original;
    std::vector<Reduction> reductions;
    std::uint64_t last_draw = 0;
  };

  Entry& entry_for(const Frame& frame);
  Surface allocate(Size size, Surface::Depth depth);

  Device& device_;
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::uint64_t draw_ = 0;
};

}  // namespace flipbook::core
