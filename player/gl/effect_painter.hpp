#pragma once

#include <array>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "player/gl/device.hpp"

namespace flipbook::core {

// One run of a preset over a sprite, or over the whole stage.
struct EffectJob {
  Effect effect;
  std::span<const Uniform> params;  // the picture's
  bool calm = false;
  Patch patch;
  Sampling input;  // premultiplied
  Uniform tint{1, 1, 1, 1};
  Uniform backdrop{};  // shows where the result is not opaque
  std::optional<Blend> blend;
  bool on_sprite = false;
  bool has_edges = false;  // there is nothing outside the area; without them, its border repeats
};

class EffectPainter {
 public:
  explicit EffectPainter(Device& device) : device_(device) {}

  // Compiles once for each distinct source, and remembers a failure too.
  Status compile(const Preset& preset);
  // The part of that which does not wait for the driver. False when it has been done before.
  bool start_compiling(const Preset& preset);
  bool is_compiling(const Preset& preset) const;  // after that
  // The preset must have compiled.
  Status paint(const EffectJob& job, const Canvas& canvas);

  void begin();  // starts a draw, and frees what is no longer in use
  std::uint64_t bytes() const;

 private:
  struct Programs {
    Program effect;
    std::optional<Program> gather;  // feeds the blur
  };

  // The part of the area that is blurred, and how many texels hold it.
  struct BlurGrid {
    Extent region;
    Size size;
    double sigma = 0;  // in texels
  };

  struct BlurSurfaces {
    std::array<Surface, 2> pair;  // the result is in the first
    int idle_draws = 0;
  };

  BlurGrid plan_blur(const EffectJob& job, double radius, const Extent& shown) const;
  std::array<Surface, 2>& surfaces_for(Size grid);
  Result<const Surface*> blur(const EffectJob& job, Program& gather, const BlurGrid& grid);
  void use(Program& program, const EffectJob& job) const;

  Device& device_;
  std::unordered_map<std::uint64_t, Programs> programs_;
  std::vector<BlurSurfaces> blur_surfaces_;
};

}  // namespace flipbook::core
