#include "tools/offscreen/offscreen.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "player/gl/gl.hpp"

namespace flipbook::core {
namespace {

constexpr int rows_a_read = 32;  // few enough to stay in the cache

// Returns whether every pixel is opaque.
bool unpremultiply_row(const std::uint16_t* from, std::uint8_t* to, int width) {
  constexpr std::uint32_t full = 0xffff;
  bool opaque = true;
  for (int x = 0; x < width; ++x, from += 4, to += 4) {
    const std::uint32_t alpha = from[3];
    for (int c = 0; c < 4; ++c) to[c] = static_cast<std::uint8_t>((from[c] + 128U) / 257);
    if (alpha == full) continue;
    opaque = opaque && to[3] == 0xff;
    for (int c = 0; c < 3; ++c) {
      const std::uint32_t straight = to[3] == 0 ? 0 : (from[c] * 255U + alpha / 2) / alpha;
      to[c] = static_cast<std::uint8_t>(std::min(straight, 255U));
    }
  }
  return opaque;
}

// ES reads a framebuffer only in the type that it holds.
void read_rows(const Gl& gl, Surface::Depth depth, int bottom, Size size, std::uint16_t* to) {
  if (gl.desktop || depth == Surface::Depth::bits16) {
    return gl.ReadPixels(0, bottom, size.width, size.height, GL_RGBA, GL_UNSIGNED_SHORT, to);
  }
  std::vector<std::uint8_t> bytes(std::size_t{4} * size.width * size.height);
  gl.ReadPixels(0, bottom, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  std::ranges::transform(bytes, to,
                         [](int byte) { return static_cast<std::uint16_t>(byte * 257); });
}

}  // namespace

struct Offscreen::Parts {
  std::unique_ptr<HeadlessContext> context;
  Surface::Depth depth;
  Gl gl;
  Surface surface;
};

Result<std::unique_ptr<Offscreen>> Offscreen::create(Size size, Precision precision, GlApi api) {
  const auto depth = precision == Precision::exact ? Surface::Depth::bits16 : Surface::Depth::bits8;
  auto context = HeadlessContext::enter(api);
  if (!context) return context.error();
  std::unique_ptr<Offscreen> offscreen(
      new Offscreen(std::make_unique<Parts>(std::move(*context), depth)));
  if (const Status loaded = offscreen->parts_->gl.load(loader()); !loaded) return loaded.error();
  // Floats would let added light go past white.
  if (offscreen->parts_->gl.deep_format != DeepFormat::fixed) {
    offscreen->parts_->depth = Surface::Depth::bits8;
  }
  if (const Status sized = offscreen->resize(size); !sized) return sized.error();
  return offscreen;
}

Offscreen::Offscreen(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// The context takes its objects with it, whether or not it is current.
Offscreen::~Offscreen() {
  parts_->gl.lost = true;
}

GlLoader Offscreen::loader() {
  return HeadlessContext::find_function;
}

RenderTarget Offscreen::target() const {
  return {.framebuffer = parts_->surface.framebuffer(), .size = parts_->surface.size()};
}

Status Offscreen::resize(Size size) {
  Gl& gl = parts_->gl;
  const auto too_large = [&](std::string_view why) {
    return limit_error(
        fmt::format("cannot draw a picture of {}x{}: {}", size.width, size.height, why));
  };
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > gl.max_texture_side) {
    return too_large(fmt::format("a side must be 1 to {} pixels", gl.max_texture_side));
  }
  Surface surface(gl, size, parts_->depth);
  gl.BindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer());
  if (gl.GetError() == GL_OUT_OF_MEMORY ||
      gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    return too_large("the GL driver has no room for it");
  }
  parts_->surface = std::move(surface);
  clear();
  return {};
}

void Offscreen::clear() {
  constexpr std::array<GLfloat, 4> nothing{};
  parts_->gl.BindFramebuffer(GL_FRAMEBUFFER, parts_->surface.framebuffer());
  parts_->gl.ClearBufferfv(GL_COLOR, 0, nothing.data());
}

void Offscreen::finish() {
  parts_->gl.Finish();
}

void Offscreen::read(Image& into) {
  const Gl& gl = parts_->gl;
  const auto [width, height] = parts_->surface.size();
  into.resize({width, height});
  into.opaque = true;
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, parts_->surface.framebuffer());
  std::vector<std::uint16_t> strip(std::size_t{4} * width * rows_a_read);
  for (int bottom = 0; bottom < height; bottom += rows_a_read) {
    const int rows = std::min(rows_a_read, height - bottom);
    read_rows(gl, parts_->depth, bottom, {width, rows}, strip.data());
    for (int row = 0; row < rows; ++row) {
      into.opaque &= unpremultiply_row(&strip[std::size_t{4} * width * row],
                                       into.row(height - 1 - bottom - row), width);
    }
  }
}

}  // namespace flipbook::core
