#include "player/gl/renderer.hpp"

#include "player/gl/compositor.hpp"
#include "player/gl/state_guard.hpp"

namespace flipbook::core {
namespace {

Error abandoned_error() {
  return usage_error("the renderer's GL context was lost; make a new renderer");
}

}  // namespace

struct GlRenderer::Parts {
  Gl gl;
  std::optional<Compositor> compositor;  // none once abandoned
};

Result<std::unique_ptr<GlRenderer>> GlRenderer::create(const GlLoader& loader) {
  auto parts = std::make_unique<Parts>();
  if (const Status loaded = parts->gl.load(loader); !loaded) return loaded.error();
  const StateGuard guard(parts->gl);
  parts->compositor.emplace(parts->gl).warm_up();
  return std::unique_ptr<GlRenderer>(new GlRenderer(std::move(parts)));
}

GlRenderer::GlRenderer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
GlRenderer::~GlRenderer() = default;

Status GlRenderer::draw(const Picture& picture, const RenderTarget& target) {
  if (!parts_->compositor) return abandoned_error();
  if (target.size.empty()) return {};  // a minimised window
  if (target.framebuffer != 0 && !parts_->gl.IsFramebuffer(target.framebuffer)) {
    return usage_error("the target is not a framebuffer of this GL context");
  }
  const StateGuard guard(parts_->gl, target.framebuffer);
  if (guard.target_encodes_srgb()) return parts_->compositor->draw_as_linear(picture, target);
  return parts_->compositor->draw(picture, target);
}

Status GlRenderer::compile(const Preset& preset) {
  if (!parts_->compositor) return abandoned_error();
  return parts_->compositor->compile(preset);
}

bool GlRenderer::prepare(const EffectUse& use, const RenderTarget& target) {
  if (!parts_->compositor || parts_->compositor->is_prepared(use)) return false;
  if (target.framebuffer != 0 && !parts_->gl.IsFramebuffer(target.framebuffer)) return false;
  if (is_webgl && parts_->compositor->is_compiling(*use.preset)) return true;
  const StateGuard guard(parts_->gl, target.framebuffer);
  parts_->compositor->prepare(use, target.framebuffer);
  return true;
}

void GlRenderer::abandon() {
  parts_->gl.lost = true;
  parts_->compositor.reset();
}

GlCounters GlRenderer::counters() const {
  GlCounters counters = parts_->gl.counters;
  if (parts_->compositor) counters.texture_bytes = parts_->compositor->texture_bytes();
  return counters;
}

}  // namespace flipbook::core
