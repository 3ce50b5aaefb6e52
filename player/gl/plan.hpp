// Which layers of a picture will show, and where. Bounds are in pixels of the stage's canvas.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "player/gl/effect_painter.hpp"

namespace flipbook::core {

// Drawing goes on after an error, and reports the first.
struct FirstError {
  Status status;

  void note(const Status& next) {
    if (status) status = next;
  }
};

struct Blends {
  bool adds = false;
  bool shades = false;  // by screen or multiply, each colour in its own way
};

// What some steps paint, taken together.
struct Footprint {
  Extent bounds;           // of the result
  Extent painted;          // of all that leads to it
  Vec2 reach;              // how far their effects spill, one after another
  bool reads_far = false;  // one of those is not local
  bool is_filtered = false;
  Blends blends;
};

// A quad, an effect over what was painted before it, or a group that needs a surface.
struct Step {
  const Quad* quad = nullptr;
  const Effect* effect = nullptr;  // may be the quad's
  const Group* group = nullptr;
  Patch patch;
  Footprint footprint;

  // Of an effect.
  Edges edges = Edges::repeated;
  bool on_sprite = false;
  Extent part;  // in a group: the points of its patch where it may leave something

  // Of a group: the steps that follow it. Its own effects are the last of its layers.
  std::size_t layer_count = 0;
  std::size_t mask_count = 0;

  bool is_filter() const { return effect && !quad; }
  std::size_t length() const { return 1 + layer_count + mask_count; }
};

// How a step blends with what is under it. A group's footprint tells that of its layers.
Blends outer_blends(const Step& step);

// Replaces `steps`. A group that is only its layers gives just those.
void plan_steps(const Picture& picture, const Gl& gl, EffectPainter& effects,
                std::vector<Step>& steps, FirstError& errors);

// The index of the last step that leaves nothing of those before it in `region`, if there is one.
std::optional<std::size_t> last_that_hides(std::span<const Step> steps, const Extent& region);

}  // namespace flipbook::core
