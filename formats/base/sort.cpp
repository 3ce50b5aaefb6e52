#include "formats/base/sort.hpp"

#include <numeric>
#include <utility>

namespace flipbook::core {

void sort_places(std::size_t count, const std::function<bool(std::size_t, std::size_t)>& less,
                 const std::function<void(std::size_t, std::size_t)>& swap) {
  std::vector<std::size_t> source(count);  // of what belongs at each place
  std::iota(source.begin(), source.end(), 0);
  std::ranges::stable_sort(source, std::cref(less));
  for (std::size_t start = 0; start < count; ++start) {
    // What stood at `start` is carried round its cycle.
    for (std::size_t at = start; source[at] != at;) {
      const std::size_t from = std::exchange(source[at], at);
      if (from == start) break;
      swap(at, from);
      at = from;
    }
  }
}

}  // namespace flipbook::core
