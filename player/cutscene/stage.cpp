#include "player/cutscene/stage.hpp"

#include <cmath>

namespace flipbook::core {

bool is_set(const Flags& flags, std::string_view name) {
  const auto found = flags.find(name);
  return found != flags.end() &&
         std::visit([]<class T>(const T& value) { return value != T(); }, found->second);
}

Vec3 blend_points(Vec3 from, Vec3 to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.z, to.z, share)};
}

}  // namespace flipbook::core
