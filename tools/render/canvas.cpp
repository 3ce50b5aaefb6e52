#include "tools/render/canvas.hpp"

#include "formats/write/png_write.hpp"
#include "formats/write/save.hpp"

namespace flipbook::core {

Result<OffscreenCanvas> OffscreenCanvas::create(Offscreen::Precision precision) {
  OffscreenCanvas canvas;
  Status made = assign(canvas.screen_, Offscreen::create({1, 1}, precision));
  if (made) made = assign(canvas.renderer_, GlRenderer::create(Offscreen::loader()));
  if (!made) return made.error();
  return canvas;
}

Status OffscreenCanvas::draw(const Picture& picture, Size size) {
  if (screen_->target().size == size) {
    screen_->clear();
  } else if (Status resized = screen_->resize(size); !resized) {
    return resized;
  }
  RenderTarget target = screen_->target();
  target.reduced_flashing = reduced_flashing;
  Status drawn = renderer_->draw(picture, target);
  screen_->finish();
  return drawn;
}

void OffscreenCanvas::prepare_effects(Engine& engine) {
  engine.prepare_effects(*renderer_, screen_->target());
}

Status OffscreenCanvas::capture(Run& run, Size size, Image& into) {
  Status drawn = draw(run.engine().picture(size), size);
  if (drawn) read(into);
  return drawn;
}

Status save_png(const fs::path& path, const Image& image) {
  const auto png = encode_png(image);
  return png ? save_file(path, *png) : png.error();
}

}  // namespace flipbook::core
