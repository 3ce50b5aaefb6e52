// In place of player/gl/. No renderer can be made, so the rest is never called.
#include "player/gl/renderer.hpp"

namespace flipbook::core {

struct GlRenderer::Parts {};

Result<std::unique_ptr<GlRenderer>> GlRenderer::create(const GlLoader& /*loader*/) {
  return Error{ErrorCode::unsupported, "", "", "this player was built with FLIPBOOK_GL off"};
}

GlRenderer::~GlRenderer() = default;

Status GlRenderer::draw(const Picture& /*picture*/, const RenderTarget& /*target*/) {
  return {};
}

bool GlRenderer::prepare(const EffectUse& /*use*/, const RenderTarget& /*target*/) {
  return false;
}

void GlRenderer::abandon() {}

}  // namespace flipbook::core
