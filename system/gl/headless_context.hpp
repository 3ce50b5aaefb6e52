// An OpenGL context with no window to be seen, and no framebuffer to draw to.
#pragma once

#include <memory>

#include "formats/base/error.hpp"

namespace flipbook::core {

enum class GlApi {
  any,  // OpenGL 3.3 core or, where there is none, OpenGL ES 3.0
  es,
};

class HeadlessContext {
 public:
  // A new one, which is current on this thread. Destroy it there too.
  static Result<std::unique_ptr<HeadlessContext>> enter(GlApi api = GlApi::any);
  virtual ~HeadlessContext() = default;

  static void* find_function(const char* name);  // while one is current
};

}  // namespace flipbook::core
