#pragma once

#include <array>
#include <set>
#include <tuple>
#include <vector>

#include "player/gl/effect_painter.hpp"
#include "player/gl/fence.hpp"
#include "player/gl/plan.hpp"
#include "player/gl/quad_painter.hpp"
#include "player/gl/surface_pool.hpp"

namespace flipbook::core {

// Orders the passes of a picture. Layers go straight to the target, except those under a
// full-screen effect, which go to a surface that the effect then reads. Groups are the
// StepPainter's.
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
    return prepared_.contains({use.preset->hash, use.blend, use.in_group});
  }
  std::uint64_t texture_bytes() const;

 private:
  void paint_bars(const RenderTarget& target, const Canvas& stage);
  void paint_stage(const Canvas& stage);
  const Surface* lone_frame();
  Canvas next_surface(bool opaque);

  Device device_;
  TextureCache textures_{device_};
  QuadPainter quads_{device_, textures_};
  SurfacePool pool_{device_.gl};
  EffectPainter effects_{device_, pool_};
  std::array<Surface, 2> surfaces_;  // the first is the one last painted
  Surface staging_;                  // of draw_as_linear
  std::set<std::tuple<std::uint64_t, std::optional<Blend>, bool>> prepared_;  // see is_prepared
  int draws_without_effects_ = 0;
  Fence compiled_{device_.gl};  // after the last work that makes the driver compile
  int polls_ = 0;               // of that fence

  // Of the draw in progress.
  const Picture* picture_ = nullptr;
  bool calm_ = false;
  std::vector<Step> steps_;
  bool background_hidden_ = false;
  FirstError errors_;
};

}  // namespace flipbook::core
