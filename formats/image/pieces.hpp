// Decoding that can pause, for a thread that also has a game or a page to keep moving.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "formats/base/error.hpp"

namespace flipbook::core {

// Each call works for a few milliseconds, and the last gives the result. All that the work was
// given by reference must last until then.
using Pieces = std::function<std::optional<Status>()>;

inline Status finish(const Pieces& work) {
  while (true) {
    if (std::optional<Status> result = work()) return std::move(*result);
  }
}

inline Pieces ended(Status result) {
  return [result = std::move(result)] { return result; };
}

// Once `first` has succeeded, goes on with the work that `begin_next` gives.
inline Pieces then(Pieces first, std::function<Pieces()> begin_next) {
  return [work = std::move(first), next = std::move(begin_next)]() mutable {
    if (work) {
      std::optional<Status> result = work();
      if (!next || !result || !*result) return result;
      work = nullptr;
    } else {
      work = std::exchange(next, nullptr)();
    }
    return std::optional<Status>();
  };
}

inline int rows_a_piece(int width) {
  return std::max(1, (1 << 16) / width);
}

// Calls `work` with each band's first row, and the row after its last, until it fails.
inline Pieces in_bands(int width, int rows, std::function<Status(int, int)> work) {
  return [=, work = std::move(work), y = 0]() mutable -> std::optional<Status> {
    const int first = std::exchange(y, std::min(rows, y + rows_a_piece(width)));
    Status result = work(first, y);
    if (result && y < rows) return std::nullopt;
    return result;
  };
}

}  // namespace flipbook::core
