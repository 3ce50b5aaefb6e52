// Finds which entries of a list are which in an edited version of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace flipbook::core {

class Alignment {
 public:
  using Keys = std::span<const std::uint32_t>;

  Alignment(std::size_t old_count, std::size_t new_count)
      : to_new_(old_count), to_old_(new_count), in_order_(new_count) {}

  // Pairs equal keys as a diff would, so that no two pairs cross.
  void pair_in_order(Keys before, Keys after);
  // Pairs the equal keys that are left, first with first. They have moved.
  void pair_moved(Keys before, Keys after);
  void pair(std::uint32_t old_index, std::uint32_t new_index, bool in_order);
  // From now on, a pair that crosses this one has moved.
  void pivot_on(std::uint32_t old_index);

  // Nothing for an entry that was deleted or added, or an index past the end.
  std::optional<std::uint32_t> new_of(std::size_t old_index) const;
  std::optional<std::uint32_t> old_of(std::size_t new_index) const { return to_old_[new_index]; }
  bool in_order(std::size_t new_index) const { return in_order_[new_index]; }

  // Entries from `old_first` up to `old_end` have become those from `new_first` up to `new_end`.
  struct Gap {
    std::uint32_t old_first = 0, old_end = 0, new_first = 0, new_end = 0;
  };
  Gap gap_around(std::uint32_t old_index) const;  // as far as the pairs in order on either side

 private:
  std::vector<std::optional<std::uint32_t>> to_new_, to_old_;
  std::vector<bool> in_order_;  // by new index
};

}  // namespace flipbook::core
