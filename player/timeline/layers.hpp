// The tracks of a scene that paint, resolved.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "formats/preset/preset.hpp"
#include "player/timeline/clocks.hpp"
#include "player/timeline/curve.hpp"
#include "player/timeline/wording.hpp"

namespace flipbook::core {

// Of a colour, from 0 to 255; of a crop's sides; or of a param's parts.
using Curves = std::array<Curve, 4>;

struct Motion {
  Curve x, y, scale, rot, alpha, anchor_u, anchor_v, scale_x, scale_y;
};

struct EffectLook {
  std::shared_ptr<const Preset> preset;
  std::vector<Uniform> params;                           // one for each of the preset's
  std::vector<std::pair<std::size_t, Curves>> animated;  // by index into `params`
  Curve opacity{1, {}};
};

struct Transitions {
  std::optional<Transition> in, out;
};

// What few tracks use, kept apart so that the others do not pay for it.
struct Finish {
  std::vector<EffectLook> effects;
  Curves crop;
  Curves tint;
  Transitions transitions;
};

// What all layers that have a picture share.
struct Visual {
  Window window;
  Motion motion;
  double parallax = 1;
  Blend blend = Blend::normal;
  std::shared_ptr<const Finish> finish;  // null for none
};

struct SpriteLayer : Visual {
  ClipClock clock;
  Vec2 size;
  bool flip_x = false;
  bool flip_y = false;
  Filter filter = Filter::linear;
  std::uint32_t viewer = 0;  // among those of its own scene
};

inline constexpr std::size_t tallest_stack = 8;  // of lines; more would fill the stage

// One text, a track's `lines`, or the captions of a clip.
struct TextLayer : Visual {
  struct Line {
    Wording words;
    Window window = all_time;
  };
  // The lines that show together, oldest first, until the next span starts.
  struct Span {
    Time start{};
    std::vector<std::uint32_t> lines;
  };

  TextStyle style;
  Curve reveal{1, {}};
  std::vector<Line> lines;  // in the file's order
  std::vector<Span> spans;
  std::optional<ClipClock>
      captioned;             // the clip whose time the lines keep, in place of the scene's
  std::uint32_t viewer = 0;  // of its first icon, among those of its own scene
};

struct RectLayer : Visual {
  Curve width, height, radius;
  Curves color;
  std::optional<Gradient> gradient;
};

struct FxLayer {
  Window window;
  EffectLook effect;
  Transitions transitions;
};

struct TimelineLayer;

struct GroupLayer : Visual {
  std::vector<TimelineLayer> layers;  // bottom first
  std::optional<std::vector<TimelineLayer>> mask;
};

struct SceneLayer : Visual {
  SceneClock clock;
  Vec2 size;
  std::uint32_t first_viewer = 0;  // where the nested scene's stand among those of its own scene
  FillValues values;
  std::uint32_t gate_shift = 0;  // likewise, what to add to the index of each of its gates
};

struct TimelineLayer {
  std::size_t track = 0;  // its place in the list that holds it in the file
  double z = 0;
  std::variant<SpriteLayer, TextLayer, FxLayer, RectLayer, GroupLayer, SceneLayer> content;
  std::uint32_t gate = 0;  // among those of its own scene

  const Visual* visual() const;  // null for an FX track
};

struct CameraMotion {
  Curve x, y, zoom, rot;
};

}  // namespace flipbook::core
