#pragma once

#include <functional>

#include "player/picture/crossfades.hpp"
#include "player/picture/text_tiles.hpp"

namespace flipbook::core {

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

  const DrawList* list_ = nullptr;
  const TextTiles::FrameOf* frame_of_ = nullptr;
  const Measure* measure_ = nullptr;
  Vec2 zoom_;  // the target's pixels to one of the stage
  Grouping grouping_ = Grouping::exact;
  std::vector<Surveyed> surveyed_;
  std::vector<Fading> fading_;
};

}  // namespace flipbook::core
