#include "player/gl/texture_cache.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

// Storage rests this many draws before it is reused, so that an upload never waits for the GPU to
// finish reading it, and a few players can take turns with one renderer.
constexpr std::uint64_t draws_before_reuse = 4;
constexpr std::uint64_t draws_before_release = 240;

// Bounds the shader's loop. Only a frame shrunk over a hundredfold has pixels left unread.
constexpr int max_reads_a_side = 64;

}  // namespace

void TextureCache::begin(const Picture& picture) {
  ++draw_;
  for (const Layer& layer : picture.layers) {
    const Quad* quad = std::get_if<Quad>(&layer);
    if (!quad || !quad->frame) continue;
    const auto found = entries_.find(quad->frame->id);
    if (found != entries_.end()) found->second.last_draw = draw_;
  }
  std::erase_if(entries_, [&](const auto& entry) {
    return draw_ - entry.second.last_draw > draws_before_release;
  });
}

Result<Surface*> TextureCache::original(const Frame& frame) {
  const Size size = frame.image.size();
  if (std::max(size.width, size.height) > device_.gl.max_texture_side) {
    return limit_error(fmt::format("a frame of {}x{} is over this GPU's limit of {} pixels a side",
                                   size.width, size.height, device_.gl.max_texture_side));
  }
  return &entry_for(frame).original;
}

Result<Surface*> TextureCache::reduced(const Frame& frame, Size block) {
  const Result<Surface*> source = original(frame);
  if (!source) return source.error();
  const Size size{(frame.image.size().width + block.width - 1) / block.width,
                  (frame.image.size().height + block.height - 1) / block.height};
  const auto depth = frame.image.opaque ? Surface::Depth::bits8 : Surface::Depth::bits16;

  std::vector<Reduction>& reductions = entry_for(frame).reductions;
  auto found = std::ranges::find_if(reductions, [&](const Reduction& reduction) {
    return reduction.block == block && reduction.surface.depth() == depth;
  });
  if (found == reductions.end()) found = reductions.insert(found, {block, allocate(size, depth)});
  if (found->filled) return &found->surface;

  const Result<Program*> program = device_.use("reduce.glsl");
  if (!program) return program.error();
  const Size step{std::max(block.width / max_reads_a_side, 1),
                  std::max(block.height / max_reads_a_side, 1)};
  (*program)->set("fb_block", as_vec2(block), as_vec2(step));
  device_.bind({.texture = (*source)->texture()}, **program);
  const Patch patch{.area = as_vec2(size)};
  device_.draw(**program, canvas_on(found->surface, size), patch, patch.whole());
  found->filled = true;
  return &found->surface;
}

TextureCache::Entry& TextureCache::entry_for(const Frame& frame) {
  if (const auto found = entries_.find(frame.id); found != entries_.end()) return found->second;

  const auto spare = std::ranges::find_if(entries_, [&](const auto& other) {
    return other.second.original.size() == frame.image.size() &&
           draw_ - other.second.last_draw >= draws_before_reuse;
  });
  Entry entry;
  if (spare == entries_.end()) {
    entry.original = allocate(frame.image.size(), Surface::Depth::bits8);
  } else {
    entry = std::move(entries_.extract(spare).mapped());
  }
  entry.last_draw = draw_;
  entry.original.upload(frame.image);
  ++device_.gl.counters.uploads;
  for (Reduction& reduction : entry.reductions) reduction.filled = false;
  return entries_.emplace(frame.id, std::move(entry)).first->second;
}

Surface TextureCache::allocate(Size size, Surface::Depth depth) {
  while (bytes() + Surface::bytes(size, depth) > frame_texture_budget) {
    const auto oldest = std::ranges::min_element(
        entries_, {}, [](const auto& entry) { return entry.second.last_draw; });
    if (oldest == entries_.end() || oldest->second.last_draw == draw_) break;
    entries_.erase(oldest);
  }
  ++device_.gl.counters.allocations;
  return {device_.gl, size, depth};
}

std::uint64_t TextureCache::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [id, entry] : entries_) {
    total += entry.original.bytes();
    for (const Reduction& reduction : entry.reductions) total += reduction.surface.bytes();
  }
  return total;
}

}  // namespace flipbook::core
