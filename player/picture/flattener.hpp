#pragma once

#include "player/picture/layers.hpp"
#include "player/picture/region.hpp"

namespace flipbook::core {

// Takes the groups out of a picture, for a game that draws nothing but quads.
class Flattener {
 public:
  void flatten(Picture& picture);

 private:
  void add(std::span<const Layer> layers, bool is_held);
  void add_group(const Group& group, std::span<const Layer> held);
  void hand_down(const Effect& effect, std::size_t first, bool to_tiles);

  // Each adds to `flat_` what `mask_` leaves of `masked_`.
  bool cut_exactly();
  void cut_into_strips();
  void sample_mask();
  void add_strips(const Quad& quad);

  Box stage_;
  double pixel_ = 1;  // of the target, in the stage's
  std::vector<Layer> flat_;
  std::vector<Quad> masked_, mask_;
  // The mask's alpha, in square cells that cover `sampled_`.
  Box sampled_;
  double cell_ = 1;
  Size cells_;
  std::vector<float> alphas_;
  std::vector<std::uint8_t> levels_, levels_above_;  // along one strip
};

}  // namespace flipbook::core
