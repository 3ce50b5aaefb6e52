// A draw list joined to its pixels: quads and effects, which any graphics API can draw.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "player/clips/frame.hpp"
#include "player/timeline/draw_list.hpp"

namespace flipbook::core {

// Where the stage lands in a target, in the target's pixels from its top left. Around it are bars.
struct StageFit {
  int x = 0;
  int y = 0;
  Size size;
};

// The largest centred fit; with `pixel_art`, by a whole multiple when the stage fits at all.
StageFit fit_stage(Size stage, Size target, bool pixel_art);

// A parallelogram of pixels.
struct Quad {
  const Frame* frame = nullptr;  // null draws plain `color`
  // Stage pixels: where the top left, top right, bottom right and bottom left of `source` land.
  // A flip swaps corners, so they may run either way round; `source` is never reversed.
  std::array<Vec2, 4> corners;
  // The part of the frame that is shown: left, top, right, bottom, in its pixels. Text tiles leave
  // out a border, which only feeds the filter.
  std::array<double, 4> source{};
  Color color = white;  // multiplies the pixels
  double alpha = 1;
  Filter filter = Filter::linear;
  Blend blend = Blend::normal;
  bool smooth_edges = true;  // false for tiles, which must meet without a seam
  Effect effect;
};

// The layers that follow it, painted as one picture: on a transparent surface, then through its
// effects in order, then cut by its mask, and last laid on what is under it as a quad is.
struct Group {
  std::uint32_t layer_count = 0;  // those of the groups within it included
  std::uint32_t mask_count = 0;   // the layers after those, whose alpha cuts it; 0 for no mask
  // As a quad's: the area that its effects, and the effects among its layers, take for the picture.
  // Its layers are in stage pixels like any other, and are not cut to this.
  std::array<Vec2, 4> corners;
  std::span<const Effect> effects;
  Color color = white;
  double alpha = 1;
  Blend blend = Blend::normal;
  bool is_stage = false;  // a nested scene's: effects within it repeat the border of its area
};

// An Effect filters all that was painted before it in its group, or else on the stage.
using Layer = std::variant<Quad, Effect, Group>;

// Whether a picture may hold a Group. A flat one comes as near as quads can.
enum class Grouping { exact, flat };

// How a scene is going to draw an effect, for a renderer to get ready.
struct EffectUse {
  std::shared_ptr<const Preset> preset;
  std::optional<Blend> blend;  // none when it replaces what is there
  bool in_group = false;       // it is drawn on a group's surface, and not on the target
};

// Valid until the next call to the composer that made it, or the next update of the player.
struct Picture {
  Size stage;  // empty when there is nothing to show
  StageFit fit;
  Color background = transparent;   // of the stage; the bars are black, with its alpha
  std::vector<Layer> layers;        // bottom first, clipped to the stage
  std::span<const Uniform> params;  // see Effect::first_param
};

}  // namespace flipbook::core
