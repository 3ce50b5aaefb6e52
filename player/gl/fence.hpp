#pragma once

#include "player/gl/gl.hpp"

namespace flipbook::core {

// Tells, without waiting, whether the driver has got through the commands up to a point.
class Fence {
 public:
  explicit Fence(const Gl& gl) : gl_(gl) {}
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence() { remove(); }

  void place() {
    remove();
    sync_ = gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl_.Flush();
  }

  bool is_passed() const {
    GLint status = GL_SIGNALED;
    if (sync_) gl_.GetSynciv(sync_, GL_SYNC_STATUS, 1, nullptr, &status);
    return status != GL_UNSIGNALED;
  }

 private:
  void remove() const {
    if (sync_ && !gl_.lost) gl_.DeleteSync(sync_);
  }

  const Gl& gl_;
  GLsync sync_ = nullptr;
};

}  // namespace flipbook::core
