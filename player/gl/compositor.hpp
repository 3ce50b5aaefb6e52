#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "player/gl/effect_painter.hpp"
#include "player/gl/fence.hpp"
#include "player/gl/quad_painter.hpp"

namespace flipbook::core {

// Orders the passes of a picture. Layers go straight to the target, except those under a
// full-screen effect, which go to a surface that the effect then reads.
class Compositor {
 public:
  explicit Compositor(Gl& gl) : device_(gl) {}

  // Drivers compile at the first draw. This draws a tiny clip, so that no scene has to wait.
  void warm_up();
  Status draw(const Picture& picture, const RenderTarget& target);
  // For a target that encodes as sRGB whatever it is given. The picture is so already.
  Status draw_as_linear(const Picture& picture, const RenderTarget& target);
  Status compile(const Preset& preset) { return effects_.compile(preset); }
  // Starts the preset compiling, and tells whether `prepare` would have to wait for it.
  bool is_compiling(const Preset& preset);
  void prepare(const EffectUse& use, GLuint framebuffer);
  bool is_prepared(const EffectUse& use) const {
    return prepared_.contains({use.preset->hash, use.blend});
  }
  std::uint64_t texture_bytes() const;

 private:
  // A layer that will show.
  struct Step {
    const Quad* quad = nullptr;      // null for a full-screen effect
    const Effect* effect = nullptr;  // null for a plain quad
    Patch patch;
  };

  void plan();
  const Effect* usable(const Effect& effect);
  void paint_bars(const RenderTarget& target, const Canvas& stage);
  void paint_stage(const Canvas& stage);
  const Surface* lone_frame();
  Canvas next_surface(bool opaque);
  void paint_quad(const Step& step, const Canvas& canvas);
  void note(const Status& status);

  Device device_;
  TextureCache textures_{device_};
  QuadPainter quads_{device_, textures_};
  EffectPainter effects_{device_};
  std::array<Surface, 2> surfaces_;  // the first is the one last painted
  Surface staging_;                  // of draw_as_linear
  std::set<std::pair<std::uint64_t, std::optional<Blend>>> prepared_;  // by the preset's hash
  int draws_without_effects_ = 0;
  Fence compiled_{device_.gl};  // after the last work that makes the driver compile
  int polls_ = 0;               // of that fence

  // Of the draw in progress.
  const Picture* picture_ = nullptr;
  bool calm_ = false;
  std::vector<Step> steps_;
  bool background_hidden_ = false;
  Status first_error_;
};

}  // namespace flipbook::core
