#include "player/gl/surface_pool.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

constexpr int max_idle_draws = 4;

// Past this, those that are free make room for a new one.
constexpr std::uint64_t pool_budget = 256 * mebibyte;

}  // namespace

SurfacePool::Loan SurfacePool::borrow(Size least, Surface::Depth depth) {
  const auto round_up = [](int side) { return (side + 63) / 64 * 64; };
  const Size size{round_up(least.width), round_up(least.height)};
  for (Entry& entry : entries_) {
    if (!entry.is_free() || entry.surface->size() != size || entry.surface->depth() != depth)
      continue;
    entry.idle_draws = 0;
    return entry.surface;
  }
  while (bytes() + Surface::bytes(gl_, size, depth) > pool_budget) {
    const auto spare = std::ranges::find_if(entries_, &Entry::is_free);
    if (spare == entries_.end()) break;
    entries_.erase(spare);
  }
  entries_.push_back({std::make_shared<Surface>(gl_, size, depth)});
  return entries_.back().surface;
}

void SurfacePool::begin() {
  for (Entry& entry : entries_) ++entry.idle_draws;
  std::erase_if(entries_, [](const Entry& entry) { return entry.idle_draws > max_idle_draws; });
}

std::uint64_t SurfacePool::bytes() const {
  std::uint64_t total = 0;
  for (const Entry& entry : entries_) total += entry.surface->bytes();
  return total;
}

}  // namespace flipbook::core
