// Where a picture lies on the stage.
#pragma once

#include "formats/base/geometry.hpp"

namespace flipbook::core {

struct Affine {
  Vec2 x{1, 0};  // where a step along each axis leads
  Vec2 y{0, 1};
  Vec2 origin;

  bool operator==(const Affine&) const = default;

  Vec2 along(Vec2 step) const { return x * step.x + y * step.y; }
  Vec2 operator()(Vec2 point) const { return origin + along(point); }
  // Applies `inner` first.
  Affine operator*(const Affine& inner) const {
    return {along(inner.x), along(inner.y), (*this)(inner.origin)};
  }
};

struct Placement {
  Vec2 position;          // where the anchor sits
  Vec2 anchor{0.5, 0.5};  // 0 to 1 across the picture; it turns and scales about this point
  double scale = 1;       // negative turns it half round
  double rotation = 0;    // degrees clockwise
  double alpha = 1;       // 0 to 1; without that of its groups
  Vec2 stretch{1, 1};     // multiplies `scale` along the picture's own axes; negative mirrors
  Affine frame;           // from where all that puts it, to the stage: its groups and the camera

  bool operator==(const Placement&) const = default;

  bool is_visible() const { return alpha > 0 && scale != 0 && stretch.x != 0 && stretch.y != 0; }
  // From the pixels of a picture of this `size` into the frame, and on to the stage.
  Affine to_frame(Vec2 size) const;
  Affine to_stage(Vec2 size) const { return frame * to_frame(size); }
};

}  // namespace flipbook::core
