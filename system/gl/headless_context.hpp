// An OpenGL 3.3 core context with no window to be seen, and no framebuffer to draw to.
#pragma once

#include <memory>

#include "formats/base/error.hpp"

namespace flipbook::core {

class HeadlessContext {
 public:
  // A new one, which is current on this thread. Destroy it there too.
  static Result<std::unique_ptr<HeadlessContext>> enter();
  virtual ~HeadlessContext() = default;

  static void* find_function(const char* name);  // while one is current
};

}  // namespace flipbook::core
