#pragma once

#include "system/filesystem.hpp"
#include "tools/offscreen/offscreen.hpp"
#include "tools/render/run.hpp"

namespace flipbook::core {

// The game's renderer on a framebuffer that needs no display.
class OffscreenCanvas {
 public:
  static Result<OffscreenCanvas> create(
      Offscreen::Precision precision = Offscreen::Precision::exact);

  // On a cleared framebuffer of `size`, for which the picture was composed. It waits for the GPU.
  Status draw(const Picture& picture, Size size);
  Status compile(const Preset& preset) { return renderer_->compile(preset); }
  void prepare_effects(Engine& engine);  // as a game's draw does
  void read(Image& into) { screen_->read(into); }

  // The run's picture as it stands. A frame that cannot be decoded is among the run's errors.
  Status capture(Run& run, Size size, Image& into);

  bool reduced_flashing = false;

 private:
  std::unique_ptr<Offscreen> screen_;
  std::unique_ptr<GlRenderer> renderer_;
};

Status save_png(const fs::path& path, const Image& image);

}  // namespace flipbook::core
