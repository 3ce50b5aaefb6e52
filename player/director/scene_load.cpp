#include "player/director/scene_load.hpp"

#include "formats/base/paths.hpp"

namespace flipbook::core {

std::string Target::id() const {
  if (is_text()) return path;
  if (kind == Kind::clip) return std::string(path.empty() ? "clip" : file_name(path));
  return std::string(file_stem(path));
}

}  // namespace flipbook::core
