// What a scene looks like at one time: plain data, with no pixels and no GL.
//
// Positions are stage pixels, with the origin top left and y down. Pointers and views refer to the
// scene that was evaluated, which must outlive the list.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/time.hpp"
#include "formats/preset/preset.hpp"
#include "formats/scene.hpp"
#include "formats/text_style.hpp"

namespace flipbook::core {

struct Placement {
  Vec2 position;          // where the anchor sits
  Vec2 anchor{0.5, 0.5};  // 0 to 1 across the picture; it turns and scales about this point
  double scale = 1;       // negative turns it half round
  double rotation = 0;    // degrees clockwise
  double alpha = 1;       // 0 to 1

  bool operator==(const Placement&) const = default;
};

struct Effect {
  const Preset* preset = nullptr;  // null for none
  std::uint32_t first_param = 0;   // in DrawList::params, one for each of the preset's
  Time time{};                     // since the track's `in`; it runs on through a hold
  double opacity = 1;              // 0 is the input, 1 the result

  bool operator==(const Effect&) const = default;
};

struct SpriteItem {
  std::uint32_t sequence = 0;  // which of the scene's clips and images
  std::uint32_t frame = 0;
  Vec2 size;  // at scale 1
  Placement placement;
  bool flip_x = false;  // mirrors the picture within its rectangle
  bool flip_y = false;
  Filter filter = Filter::linear;
  Blend blend = Blend::normal;
  Effect effect;
  std::size_t track = 0;  // its place in the file

  bool operator==(const SpriteItem&) const = default;
};

// The SpriteItem::track of a picture that is a cutscene's own, and not its scene's.
inline constexpr std::size_t script_track = SIZE_MAX;

struct TextItem {
  std::string_view text;      // UTF-8, never markup
  std::string_view language;  // BCP 47, for shaping and line breaking
  const TextStyle* style = nullptr;
  Placement placement;
  std::size_t revealed = std::string_view::npos;  // bytes; the rest takes its room, but is not seen

  bool operator==(const TextItem&) const = default;
};

struct RectItem {
  Vec2 size;
  Placement placement;
  Color color;

  bool operator==(const RectItem&) const = default;
};

// An upright rectangle with round corners, a rim and a soft shadow.
struct PanelItem {
  Vec2 corner;  // top left
  Vec2 size;
  double radius = 0;
  Color fill;
  double rim_width = 0;
  Color rim = transparent;
  double shadow = 0;  // how far it reaches
  double alpha = 1;

  bool operator==(const PanelItem&) const = default;
};

// An Effect on its own filters all that was painted before it, the background included.
using DrawItem = std::variant<SpriteItem, TextItem, RectItem, PanelItem, Effect>;

struct DrawList {
  Size stage;  // empty when there is nothing to show
  Color background = transparent;
  bool pixel_art = false;       // fit the stage by whole multiples, and snap corners to its pixels
  std::vector<DrawItem> items;  // bottom first
  std::vector<Uniform> params;
};

}  // namespace flipbook::core
