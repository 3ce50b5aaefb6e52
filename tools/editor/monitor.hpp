// The engine's picture, drawn into a texture.
#pragma once

#include "player/engine/engine.hpp"
#include "tools/editor/ui/texture.hpp"

namespace flipbook::core::editor {

class Monitor {
 public:
  Monitor(Gl& gl, std::unique_ptr<GlRenderer> renderer) : gl_(gl), renderer_(std::move(renderer)) {}

  // Its first row is the bottom one. It is drawn again only when something has changed.
  const Texture& picture(Engine& engine, Size size);
  std::optional<Error> take_error() { return std::exchange(error_, {}); }

 private:
  struct Shown {
    std::shared_ptr<const Timeline> timeline;
    Time position{};
    Size size;

    bool operator==(const Shown&) const = default;
  };

  void paint_chequerboard(Size size);

  Gl& gl_;
  std::unique_ptr<GlRenderer> renderer_;
  Texture texture_, squares_;
  Shown shown_;
  std::vector<std::uint64_t> frames_;  // the ids of what it was drawn from
  bool is_whole_ = false;              // none of those stood in for a late one
  std::optional<Error> error_;
};

}  // namespace flipbook::core::editor
