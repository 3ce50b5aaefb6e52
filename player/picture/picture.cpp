#include "player/picture/picture.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {

StageFit fit_stage(Size stage, Size target, bool pixel_art) {
  if (stage.empty() || target.empty()) return {};
  double scale = std::min(static_cast<double>(target.width) / stage.width,
                          static_cast<double>(target.height) / stage.height);
  if (pixel_art && scale >= 1) scale = std::floor(scale);
  const Size size = scaled(stage, scale);
  return {(target.width - size.width) / 2, (target.height - size.height) / 2, size};
}

}  // namespace flipbook::core
