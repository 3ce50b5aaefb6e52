#include "tools/editor/ui/texture.hpp"

#include <algorithm>
#include <array>

namespace flipbook::core::editor {

Texture::Texture(Gl& gl, Size size) : surface(gl, size, Surface::Depth::bits8) {
  gl.BindTexture(GL_TEXTURE_2D, surface.texture());
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Texture::Texture(Gl& gl, const Image& image) : Texture(gl, image.size()) {
  surface.upload(image);
  ui::context().new_pictures = true;
}

ImVec2 Texture::size() const {
  return {static_cast<float>(surface.size().width), static_cast<float>(surface.size().height)};
}

ImRect Texture::draw_fitted(const ImRect& room) const {
  const ImVec2 shown =
      ImFloor(size() * std::min(room.GetWidth() / size().x, room.GetHeight() / size().y));
  const ImVec2 corner = ImFloor(room.GetCenter() - shown / 2);
  const ImRect box(corner, corner + shown);
  const float side = ui::px(8);
  for (int row = 0; side * static_cast<float>(row) < shown.y; ++row) {
    for (int column = 0; side * static_cast<float>(column) < shown.x; ++column) {
      const ImVec2 at = corner + ImVec2(static_cast<float>(column), static_cast<float>(row)) * side;
      const Color tone = (row + column) % 2 == 0 ? light_square : dark_square;
      ui::fill({at, ImMin(at + ImVec2(side, side), box.Max)},
               IM_COL32(tone.r, tone.g, tone.b, 255));
    }
  }
  ImGui::GetWindowDrawList()->AddImage(id(), box.Min, box.Max);
  return box;
}

Image shrunk(const Image& image, Size most, bool exact) {
  const Size from = image.size();
  const double factor =
      std::min({1.0, 1.0 * most.width / from.width, 1.0 * most.height / from.height});
  Image small(scaled(from, factor));
  const auto covered = [&](int index, int whole, int parts) {
    const int first = index * whole / parts;
    return std::pair(first, exact ? first + 1 : (index + 1) * whole / parts);
  };
  for (int y = 0; y < small.size().height; ++y) {
    const auto [top, bottom] = covered(y, from.height, small.size().height);
    for (int x = 0; x < small.size().width; ++x) {
      const auto [left, right] = covered(x, from.width, small.size().width);
      std::array<std::uint64_t, 4> sum{};  // colour is weighted by alpha
      for (int row = top; row < bottom; ++row) {
        for (const std::uint8_t* at = image.row(row) + 4 * left; at < image.row(row) + 4 * right;
             at += 4)
          sum = {sum[0] + at[0] * at[3], sum[1] + at[1] * at[3], sum[2] + at[2] * at[3],
                 sum[3] + at[3]};
      }
      std::uint8_t* pixel = small.row(y) + 4 * x;
      for (int i = 0; i < 3; ++i)
        pixel[i] = static_cast<std::uint8_t>(sum[i] / std::max<std::uint64_t>(sum[3], 1));
      pixel[3] = static_cast<std::uint8_t>(sum[3] / ((bottom - top) * (right - left)));
    }
  }
  return small;
}

}  // namespace flipbook::core::editor
