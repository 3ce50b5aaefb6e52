#include "tools/editor/monitor.hpp"

#include <cstring>

namespace flipbook::core::editor {

// A pixel for each square, stretched over the target.
void Monitor::paint_chequerboard(Size size) {
  const int side = static_cast<int>(ui::px(8));
  const Size squares{size.width / side + 1, size.height / side + 1};
  if (squares_.surface.size() != squares) {
    Image image(squares);
    for (int y = 0; y < squares.height; ++y) {
      for (int x = 0; x < squares.width; ++x)
        std::memcpy(image.row(y) + 4 * x, (x + y) % 2 == 0 ? &light_square : &dark_square, 4);
    }
    squares_ = Texture(gl_, image);
  }
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, squares_.surface.framebuffer());
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, texture_.surface.framebuffer());
  gl_.BlitFramebuffer(0, 0, squares.width, squares.height, 0, 0, squares.width * side,
                      squares.height * side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

const Texture& Monitor::picture(Engine& engine, Size size) {
  const Shown wanted{engine.shown_scene()->timeline, engine.director().shown()->position(), size};
  const bool is_same = std::exchange(shown_, wanted) == wanted;
  if (is_same && is_whole_) return texture_;
  is_whole_ = engine.has_current_frames();
  if (!is_whole_) ui::redraw_soon(0.01);

  const Picture& picture = engine.picture(size);
  std::vector<std::uint64_t> frames;
  for (const Layer& layer : picture.layers) {
    if (const auto* quad = std::get_if<Quad>(&layer); quad && quad->frame)
      frames.push_back(quad->frame->id);
  }
  if (std::exchange(frames_, frames) == frames && is_same) return texture_;

  if (texture_.surface.size() != size) texture_ = Texture(gl_, size);
  if (picture.background.a < 255) paint_chequerboard(size);
  const Status drawn =
      renderer_->draw(picture, {.framebuffer = texture_.surface.framebuffer(), .size = size});
  if (!drawn) error_ = drawn.error();
  gl_.BindFramebuffer(GL_FRAMEBUFFER, 0);
  ui::context().new_pictures = true;
  return texture_;
}

}  // namespace flipbook::core::editor
