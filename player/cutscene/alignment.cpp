#include "player/cutscene/alignment.hpp"

#include <algorithm>
#include <unordered_map>

#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

using IndexPair = std::pair<std::uint32_t, std::uint32_t>;  // old, new

struct Occurrences {
  std::vector<std::uint32_t> before, after;
};

// The nth of a key with the nth, in the old order. Keys that are as many as they were are the surer
// landmarks, so the others count only where there is none of those.
std::vector<IndexPair> landmarks(Alignment::Keys before, Alignment::Keys after,
                                 Alignment::Gap gap) {
  std::unordered_map<std::uint32_t, Occurrences> by_key;
  for (std::uint32_t i = gap.old_first; i < gap.old_end; ++i) by_key[before[i]].before.push_back(i);
  for (std::uint32_t i = gap.new_first; i < gap.new_end; ++i) by_key[after[i]].after.push_back(i);
  std::vector<IndexPair> sure, unsure;
  for (const auto& [key, at] : by_key) {
    for (std::size_t n = 0; n < std::min(at.before.size(), at.after.size()); ++n)
      (at.before.size() == at.after.size() ? sure : unsure).emplace_back(at.before[n], at.after[n]);
  }
  if (sure.empty()) sure = std::move(unsure);
  heap_sort(sure);
  return sure;
}

// The most of them that are in the new order too, last first.
std::vector<IndexPair> longest_chain(const std::vector<IndexPair>& pairs) {
  constexpr std::size_t none = SIZE_MAX;
  std::vector<std::size_t> ends;  // of the best chain of each length
  std::vector<std::size_t> previous;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto slot = std::ranges::lower_bound(ends, pairs[i].second, {},
                                               [&](std::size_t end) { return pairs[end].second; });
    previous.push_back(slot == ends.begin() ? none : slot[-1]);
    (slot == ends.end() ? ends.emplace_back() : *slot) = i;
  }
  std::vector<IndexPair> chain;
  for (std::size_t i = ends.empty() ? none : ends.back(); i != none; i = previous[i])
    chain.push_back(pairs[i]);
  return chain;
}

}  // namespace

void Alignment::pair(std::uint32_t old_index, std::uint32_t new_index, bool in_order) {
  to_new_[old_index] = new_index;
  to_old_[new_index] = old_index;
  in_order_[new_index] = in_order;
}

void Alignment::pair_in_order(Keys before, Keys after) {
  std::vector<Gap> gaps{
      {0, static_cast<std::uint32_t>(before.size()), 0, static_cast<std::uint32_t>(after.size())}};
  while (!gaps.empty()) {
    Gap gap = gaps.back();
    gaps.pop_back();
    const auto is_open = [&] { return gap.old_first < gap.old_end && gap.new_first < gap.new_end; };
    while (is_open() && before[gap.old_first] == after[gap.new_first])
      pair(gap.old_first++, gap.new_first++, true);
    while (is_open() && before[gap.old_end - 1] == after[gap.new_end - 1])
      pair(--gap.old_end, --gap.new_end, true);
    if (!is_open()) continue;
    const std::vector<IndexPair> chain = longest_chain(landmarks(before, after, gap));
    for (const auto& [old_index, new_index] : chain) {
      pair(old_index, new_index, true);
      gaps.push_back({old_index + 1, gap.old_end, new_index + 1, gap.new_end});
      gap.old_end = old_index;
      gap.new_end = new_index;
    }
    if (!chain.empty()) gaps.push_back(gap);
  }
}

void Alignment::pair_moved(Keys before, Keys after) {
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> left;  // last first
  for (auto i = static_cast<std::uint32_t>(before.size()); i-- > 0;) {
    if (!to_new_[i]) left[before[i]].push_back(i);
  }
  for (std::uint32_t i = 0; i < after.size(); ++i) {
    const auto found = left.find(after[i]);
    if (to_old_[i] || found == left.end() || found->second.empty()) continue;
    pair(found->second.back(), i, false);
    found->second.pop_back();
  }
}

void Alignment::pivot_on(std::uint32_t old_index) {
  const std::uint32_t new_index = *to_new_[old_index];
  for (std::uint32_t i = 0; i < to_old_.size(); ++i) {
    if (to_old_[i] && (*to_old_[i] < old_index) != (i < new_index)) in_order_[i] = false;
  }
  in_order_[new_index] = true;
}

std::optional<std::uint32_t> Alignment::new_of(std::size_t old_index) const {
  return old_index < to_new_.size() ? to_new_[old_index] : std::nullopt;
}

Alignment::Gap Alignment::gap_around(std::uint32_t old_index) const {
  const auto is_fixed = [&](std::uint32_t i) { return to_new_[i] && in_order_[*to_new_[i]]; };
  Gap gap{old_index, old_index + 1, 0, static_cast<std::uint32_t>(to_old_.size())};
  while (gap.old_first > 0 && !is_fixed(gap.old_first - 1)) --gap.old_first;
  while (gap.old_end < to_new_.size() && !is_fixed(gap.old_end)) ++gap.old_end;
  if (gap.old_first > 0) gap.new_first = *to_new_[gap.old_first - 1] + 1;
  if (gap.old_end < to_new_.size()) gap.new_end = *to_new_[gap.old_end];
  return gap;
}

}  // namespace flipbook::core
