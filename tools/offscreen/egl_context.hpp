#pragma once

#include <memory>

#include "formats/base/error.hpp"

namespace flipbook::core {

// An OpenGL 3.3 core context that needs no display, no window and no GPU.
class EglContext {
 public:
  // Makes it current on this thread.
  static Result<std::unique_ptr<EglContext>> create();
  EglContext(void* display, void* context) : display_(display), context_(context) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext();

  bool make_current() const;
  static void* find_function(const char* name);

 private:
  void* display_;
  void* context_;
};

}  // namespace flipbook::core
