#pragma once

#include <span>
#include <string_view>

#include "player/gl/plan.hpp"
#include "player/gl/quad_painter.hpp"
#include "player/gl/surface_pool.hpp"

namespace flipbook::core {

inline constexpr std::string_view masked = "#define MASKED\n";  // of group.glsl

// Paints quads, and groups by way of surfaces that are no larger than what shows of them.
//
// A group that begins to fade must not change how its layers blend with what is under it. So added
// light is kept as colour with no alpha, and screen and multiply fill a second surface with the
// share of each colour that shows through. Effects cannot filter that one: under them screen is
// kept as light, and multiply acts within the group alone.
class StepPainter {
 public:
  Device& device;
  QuadPainter& quads;
  EffectPainter& effects;
  SurfacePool& pool;
  const Picture& picture;
  bool calm;
  FirstError& errors;

  // The first of `steps`, which is a quad or a group.
  void paint(std::span<const Step> steps, const Canvas& stage);

 private:
  struct Sheet;

  void paint(std::span<const Step> steps, Sheet& sheet);
  void paint_all(std::span<const Step> steps, Sheet& sheet);
  void paint_quad(const Step& step, Sheet& sheet);
  void paint_group(std::span<const Step> steps, Sheet& under);
  void filter(const Step& step, Sheet& sheet);
  void lay(const Sheet& sheet, const Sheet& mask, const Group& group, const Extent& shown,
           Sheet& under);
  Extent region_for(const Footprint& print, const Extent& shown) const;
  const Canvas& open(Sheet& sheet);
};

}  // namespace flipbook::core
