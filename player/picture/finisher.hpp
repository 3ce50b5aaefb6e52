#pragma once

#include "player/picture/layers.hpp"
#include "player/picture/region.hpp"

namespace flipbook::core {

// Treats a picture's layers from `first` on as one picture. Wherever changing the quads comes to
// the same, it does that, and makes no Group.
class Finisher {
 public:
  explicit Finisher(Picture& picture) : picture_(picture), layers_(picture.layers) {}

  // Keeps the effects among them from what lies under them. This comes before all else.
  void enclose(std::size_t first, const Corners& area, bool is_stage);
  void filter(std::size_t first, std::span<const Effect> effects, const Corners& area);
  void clip(std::size_t first, Region region, bool is_stage = false);
  // Cuts those before `mask_first` by the alpha of the rest.
  void mask(std::size_t first, std::size_t mask_first);
  // The pieces of `one_track` are known not to hide one another.
  void coat(std::size_t first, const Coat& coat, bool one_track = false);

 private:
  Group* sole_group(std::size_t first, std::size_t end);
  Group& wrap(std::size_t first, std::size_t end, const Corners& area, bool is_stage = false);
  void attach_mask(std::size_t first, std::size_t mask_first, const Corners& area, bool is_stage);
  Corners reach_of(std::size_t at) const;  // holds all that the layer may paint
  bool may_overlap(std::size_t first);
  Region whole_stage() const { return {{}, box_of(picture_.stage)}; }

  Picture& picture_;
  std::vector<Layer>& layers_;
  std::vector<Corners> reaches_;
};

}  // namespace flipbook::core
