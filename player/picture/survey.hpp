#pragma once

#include <functional>

#include "player/picture/region.hpp"
#include "player/picture/text_tiles.hpp"

namespace flipbook::core {

// What an item's transitions come to, which depends on what it holds and on its siblings.
// Everything here is where it would be if no slide moved it.
struct Surveyed {
  const Placement* placement =
      nullptr;  // this and the next are null unless it is a track's picture
  const Look* look = nullptr;
  const Frame* frame = nullptr;  // a sprite's
  std::size_t end = 0;           // the item after it and all that it holds
  Passage coming, going;         // as they are to be drawn
  // The rest are known only while it, or a group that holds it, comes or goes.
  Region area;  // its own rectangle
  Box extent;   // in `area`'s coordinates, all that it paints
  Box seen;     // the part of that on the stage that holds it
  Box unwiped = open_box;
  Vec2 slide;  // stage pixels

  double alpha() const { return placement->alpha * coming.fade() * going.fade(); }
};

// The sides of `area` that `crop` leaves; one that it does not move is open.
Box uncropped(const Box& area, const Crop& crop);

// Looks over a draw list before it is composed.
class Survey {
 public:
  using Measure = std::function<std::optional<TextBlock>(const TextItem&)>;

  void take(const DrawList& list, const TextTiles::FrameOf& frame_of, const Measure& measure,
            Vec2 zoom, Grouping grouping);
  const Surveyed& operator[](std::size_t item) const { return surveyed_[item]; }

 private:
  // Each takes the stage that holds the items, and moves `at` past them.
  Box add_siblings(std::size_t& at, const Region& stage, const Region* wanted_in);
  void add_item(std::size_t& at, const Region& stage, bool is_wanted);
  void add_held(std::size_t& at, Surveyed& group, bool is_stage, const Region& stage,
                bool is_wanted);

  void add_wipe_or_slide(Surveyed& track, const Passage& passage, bool is_going,
                         const Region& stage) const;
  void keep_crossfades_level(std::size_t first, std::size_t end, const Region& stage);
  double opacity_over(std::size_t at, Region under, double under_radius) const;

  const DrawList* list_ = nullptr;
  const TextTiles::FrameOf* frame_of_ = nullptr;
  const Measure* measure_ = nullptr;
  Vec2 zoom_;  // the target's pixels to one of the stage
  Grouping grouping_ = Grouping::exact;
  std::vector<Surveyed> surveyed_;
  std::vector<std::size_t> fading_;
};

}  // namespace flipbook::core
