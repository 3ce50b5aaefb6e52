// The standard sorts add 4 KB to the player for each type that they are given. These add little.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace flipbook::core {

// Has `swap` put `count` things in order. `less` is asked only before the first swap.
void sort_places(std::size_t count, const std::function<bool(std::size_t, std::size_t)>& less,
                 const std::function<void(std::size_t, std::size_t)>& swap);

// Equals keep their order.
template <class T, class Key>
void stable_sort_by(std::vector<T>& items, const Key& key) {
  if (std::ranges::is_sorted(items, {}, key)) return;
  sort_places(
      items.size(),
      [&](std::size_t a, std::size_t b) {
        return std::invoke(key, items[a]) < std::invoke(key, items[b]);
      },
      [&](std::size_t a, std::size_t b) { std::swap(items[a], items[b]); });
}

// As std::ranges::sort, and like it allocates nothing.
void heap_sort(auto& items, const auto&... order) {
  std::ranges::make_heap(items, order...);
  std::ranges::sort_heap(items, order...);
}

}  // namespace flipbook::core
