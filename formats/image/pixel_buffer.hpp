// Memory for a picture's worth of bytes.
#pragma once

#include <cstdint>
#include <memory>

namespace flipbook::core {

// Where the system has huge pages it asks for them: first touching a 1080p frame in small ones
// takes 2,000 page faults.
class PixelBuffer {
 public:
  // Keeps the memory when it is large enough; else the contents are unset.
  void reserve(std::size_t bytes);

  std::uint8_t* data() { return bytes_.get(); }
  const std::uint8_t* data() const { return bytes_.get(); }

 private:
  struct Release {
    std::size_t capacity;
    void operator()(std::uint8_t* bytes) const;
  };

  std::unique_ptr<std::uint8_t, Release> bytes_{nullptr, {}};
};

}  // namespace flipbook::core
