#include "player/gl/texture_cache.hpp"

#include <algorithm>
#include <array>

namespace flipbook::core {
namespace {

// Storage rests this many draws before it is reused, so that an upload never waits for the GPU to
// finish reading it, and a few players can take turns with one renderer.
constexpr std::uint64_t draws_before_reuse = 4;
constexpr std::uint64_t draws_before_release = 240;

// Bounds the shader's loop. Only a frame shrunk over a hundredfold has pixels left unread.
constexpr int max_reads_a_side = 64;

Size in_blocks(Size size, Size block) {
  return {(size.width + block.width - 1) / block.width,
          (size.height + block.height - 1) / block.height};
}

// Colours are weighed by their alpha, so that hidden ones stay hidden.
Image average_blocks(const Image& image, Size block) {
  const auto [width, height] = image.size();
  Image result(in_blocks(image.size(), block));
  std::uint8_t* out = result.row(0);
  for (int top = 0; top < height; top += block.height) {
    for (int left = 0; left < width; left += block.width) {
      std::array<std::uint32_t, 4> sum{};
      std::uint32_t count = 0;
      for (int y = top; y < std::min(top + block.height, height); ++y) {
        for (int x = left; x < std::min(left + block.width, width); ++x, ++count) {
          const std::uint8_t* pixel = image.row(y) + 4 * x;
          for (int c = 0; c < 3; ++c) sum[c] += pixel[c] * pixel[3];
          sum[3] += pixel[3];
        }
      }
      for (int c = 0; c < 4; ++c) {
        const std::uint32_t weight = std::max(c < 3 ? sum[3] : count, 1U);
        *out++ = static_cast<std::uint8_t>((sum[c] + weight / 2) / weight);
      }
    }
  }
  return result;
}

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

Size TextureCache::block_of(const Frame& frame, Size asked) const {
  const auto widen = [&](int block, int side) {
    while (side > block * device_.gl.max_texture_side) block *= 2;
    return block;
  };
  const Size size = frame.image.size();
  return {widen(asked.width, size.width), widen(asked.height, size.height)};
}

Result<Surface*> TextureCache::reduced(const Frame& frame, Size asked) {
  const Surface& source = original(frame);
  const Size done = block_of(frame);
  const Size block = in_blocks(block_of(frame, asked), done);  // of the source's texels
  const Size size = in_blocks(source.size(), block);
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
  device_.bind({.texture = source.texture()}, **program);
  const Patch patch{.area = as_vec2(size)};
  device_.draw(**program, canvas_on(found->surface, size), patch, patch.whole());
  found->filled = true;
  return &found->surface;
}

TextureCache::Entry& TextureCache::entry_for(const Frame& frame) {
  if (const auto found = entries_.find(frame.id); found != entries_.end()) return found->second;

  const Size block = block_of(frame);
  const Size size = in_blocks(frame.image.size(), block);
  const auto spare = std::ranges::find_if(entries_, [&](const auto& other) {
    return other.second.original.size() == size &&
           draw_ - other.second.last_draw >= draws_before_reuse;
  });
  Entry entry;
  if (spare == entries_.end()) {
    entry.original = allocate(size, Surface::Depth::bits8);
  } else {
    entry = std::move(entries_.extract(spare).mapped());
  }
  entry.last_draw = draw_;
  if (fits(frame)) {
    entry.original.upload(frame.image);
  } else {
    entry.original.upload(average_blocks(frame.image, block));
  }
  ++device_.gl.counters.uploads;
  for (Reduction& reduction : entry.reductions) reduction.filled = false;
  return entries_.emplace(frame.id, std::move(entry)).first->second;
}

Surface TextureCache::allocate(Size size, Surface::Depth depth) {
  while (bytes() + Surface::bytes(device_.gl, size, depth) > frame_texture_budget) {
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
