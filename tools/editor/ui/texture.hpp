// Pictures for Dear ImGui to show.
#pragma once

#include <bit>

#include "player/gl/gl.hpp"
#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor {

// It must live to the end of any frame that has drawn it.
class Texture {
 public:
  Texture() = default;
  Texture(Gl& gl, Size size);
  Texture(Gl& gl, const Image& image);

  explicit operator bool() const { return surface.texture() != 0; }
  ImTextureID id() const { return std::bit_cast<ImTextureID>(std::uintptr_t{surface.texture()}); }
  ImVec2 size() const;

  // As large as fits, over a chequerboard. Returns where.
  ImRect draw_fitted(const ImRect& room) const;

  Surface surface;
};

inline constexpr Color light_square{0x40, 0x44, 0x4c}, dark_square{0x30, 0x33, 0x3a};

// No larger than `most`. Each pixel is the mean of those that it covers or, with `exact`, one of
// them.
Image shrunk(const Image& image, Size most, bool exact = false);

}  // namespace flipbook::core::editor
