// A GL context and a framebuffer for tools that draw with no window and no GPU.
#pragma once

#include <memory>

#include "formats/image/image.hpp"
#include "player/gl/renderer.hpp"
#include "system/gl/headless_context.hpp"

namespace flipbook::core {

// Its context is current on the thread that made it. Destroy its renderers first.
class Offscreen {
 public:
  enum class Precision {
    exact,   // 16 bits if the driver can, so that translucent pixels read back as they were drawn
    window,  // 8 bits, which costs what drawing in a game does
  };

  static Result<std::unique_ptr<Offscreen>> create(Size size,
                                                   Precision precision = Precision::exact,
                                                   GlApi api = GlApi::any);
  ~Offscreen();

  static GlLoader loader();
  RenderTarget target() const;  // the whole framebuffer

  Status resize(Size size);  // the pixels are cleared, and target() changes
  void clear();              // to transparent
  void finish();             // waits until all drawing is done
  void read(Image& into);    // straight alpha, top row first

 private:
  struct Parts;
  explicit Offscreen(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace flipbook::core
