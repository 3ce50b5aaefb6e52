// What a scene looks like at one time: plain data, with no pixels and no GL.
//
// Positions are stage pixels, with the origin top left and y down. Pointers and views refer to the
// scene that was evaluated, which must outlive the list.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/time.hpp"
#include "formats/preset/preset.hpp"
#include "formats/scene.hpp"
#include "formats/text_style.hpp"
#include "player/timeline/placement.hpp"
#include "player/timeline/wording.hpp"

namespace flipbook::core {

struct Effect {
  const Preset* preset = nullptr;  // null for none
  std::uint32_t first_param = 0;   // in DrawList::params, one for each of the preset's
  Time time{};                     // since the track's `in`; it runs on through a hold
  double opacity = 1;              // 0 is the input, 1 the result
  double scale = 1;                // stage pixels to one of its own, which are its scene's

  bool operator==(const Effect&) const = default;
};

// A transition under way.
struct Passage {
  Transition::Type type = Transition::Type::fade;
  Transition::Direction direction = Transition::Direction::right;
  double shown = 1;  // above 0, and 1 when it is over; an ease may overshoot that

  bool operator==(const Passage&) const = default;

  // What it does to alpha. A zoom's scale is in the placement already.
  double fade() const {
    const bool fades = type == Transition::Type::fade || type == Transition::Type::zoom;
    return fades ? std::min(shown, 1.0) : 1;
  }
};

// What is done to a picture, in this order.
struct Look {
  std::uint32_t first_effect = 0;  // in DrawList::effects
  std::uint32_t effect_count = 0;
  Crop crop;
  Passage coming, going;
  Color tint = white;
  Blend blend = Blend::normal;

  bool operator==(const Look&) const = default;
};

struct SpriteItem {
  std::uint32_t sequence = 0;  // which of the scene's clips and images
  std::uint32_t frame = 0;
  Vec2 size;  // at scale 1
  Placement placement;
  bool flip_x = false;  // mirrors the picture within its rectangle
  bool flip_y = false;
  Filter filter = Filter::linear;
  Look look;
  std::size_t viewer = 0;  // in Timeline::viewers

  bool operator==(const SpriteItem&) const = default;
};

// The SpriteItem::viewer of a picture that is a cutscene's own, and not its scene's.
inline constexpr std::size_t script_viewer = SIZE_MAX;

// What its groups and the camera are doing to a text just now. Only one at rest snaps to pixels.
struct Carried {
  bool across = false;  // the stage
  bool down = false;
  bool reshaped = false;  // scaled or turned

  bool operator==(const Carried&) const = default;

  Carried operator|(Carried other) const {
    return {across || other.across, down || other.down, reshaped || other.reshaped};
  }
};

struct TextItem {
  std::string_view text;      // UTF-8, never markup
  std::string_view language;  // BCP 47, for shaping and line breaking
  const TextStyle* style = nullptr;
  Placement placement;
  std::size_t revealed = std::string_view::npos;  // bytes; the rest takes its room, but is not seen
  double reveal = 1;                              // the same, as a share of its letters
  Look look;
  TextRuns runs;
  std::size_t viewer = 0;  // of its icons, as a sprite's
  Carried carried;
  std::size_t concealed = 0;  // bytes at its start that take their room, but are not seen

  bool operator==(const TextItem&) const = default;
};

struct RectItem {
  Vec2 size;
  Placement placement;
  Color color;
  const Gradient* gradient = nullptr;  // which `color` multiplies
  double radius = 0;
  Look look;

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

// Opens a group or a nested scene: the items up to its GroupEnd make one picture. Their placements
// already lead to the stage.
struct GroupItem {
  Vec2 size;  // of its frame, which crops and effects refer to
  Placement placement;
  Look look;
  bool is_stage = false;  // a nested scene's, outside of which nothing shows

  bool operator==(const GroupItem&) const = default;
};

// The rest of the group's items are its mask. With none, nothing of it shows.
struct MaskStart {
  bool operator==(const MaskStart&) const = default;
};

struct GroupEnd {
  bool operator==(const GroupEnd&) const = default;
};

// An Effect on its own filters all that was painted before it in its group; outside of any, the
// background included.
using DrawItem =
    std::variant<SpriteItem, TextItem, RectItem, PanelItem, Effect, GroupItem, MaskStart, GroupEnd>;

struct DrawList {
  Size stage;  // empty when there is nothing to show
  Color background = transparent;
  bool pixel_art = false;       // fit the stage by whole multiples, and snap corners to its pixels
  std::vector<DrawItem> items;  // bottom first
  std::vector<Effect> effects;  // of their looks
  std::vector<Uniform> params;
  std::list<FilledText> texts;  // that items point into, and after those, spare ones
};

}  // namespace flipbook::core
