#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "player/gl/device.hpp"
#include "player/gl/surface_pool.hpp"

namespace flipbook::core {

// What a preset finds outside its area.
enum class Edges {
  repeated,  // the border
  cut,       // the same, and its result is cut to the area
  faded,     // nothing
  open,      // more of the input
};

inline bool spills(const Preset& preset) {
  return preset.blur_param || preset.spill_param;
}

// One run of a preset over a sprite, a group or the whole stage.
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
  Edges edges = Edges::repeated;
  std::optional<Extent> part;                 // to paint, instead of the area and its spill
  Extent readable{{-1e9, -1e9}, {1e9, 1e9}};  // past this, the input's border repeats
};

class EffectPainter {
 public:
  EffectPainter(Device& device, SurfacePool& pool) : device_(device), pool_(pool) {}

  // Compiles once for each distinct source, and remembers a failure too.
  Status compile(const Preset& preset);
  // The part of that which does not wait for the driver. False when it has been done before.
  bool start_compiling(const Preset& preset);
  bool is_compiling(const Preset& preset) const;  // after that
  // The preset must have compiled.
  Status paint(EffectJob job, const Canvas& canvas);

  void begin();  // starts a draw, and frees what is no longer in use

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

  BlurGrid plan_blur(const EffectJob& job, double radius, const Extent& shown) const;
  Result<SurfacePool::Loan> blur(const EffectJob& job, Program& gather, const BlurGrid& grid);
  void use(Program& program, const EffectJob& job) const;

  Device& device_;
  SurfacePool& pool_;
  std::unordered_map<std::uint64_t, Programs> programs_;
};

}  // namespace flipbook::core
