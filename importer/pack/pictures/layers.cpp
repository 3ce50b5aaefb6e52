#include "importer/pack/pictures/layers.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <tuple>

namespace flipbook::core::importer {
namespace {

std::vector<std::vector<PlacedCode>> sort_into_sheets(std::vector<PlacedCode> codes) {
  std::ranges::sort(codes, {},
                    [](const PlacedCode& one) { return std::tie(one.code->recipe, one.tile); });
  std::vector<std::vector<PlacedCode>> sheets;
  for (const PlacedCode& placed : codes) {
    if (sheets.empty() || sheets.back().size() == packed::most_sheet_tiles ||
        sheets.back().back().code->recipe != placed.code->recipe) {
      sheets.emplace_back();
    }
    sheets.back().push_back(placed);
  }
  return sheets;
}

}  // namespace

// Each layer costs its pictures a read and some headers. So tiles that come and go together get one
// only if they are many. The others are cut in time, and stored again for each piece, until they
// join enough others or fill a round span, such as 8 to 16. A picture lies in nine of those.
std::vector<LayerPlan> plan_layers(const std::vector<Stay>& stays, std::uint32_t origin,
                                   const TileGrid& grid) {
  const std::size_t many = std::max(grid.count / 64, 24U);
  using Span = std::pair<std::uint32_t, std::uint32_t>;  // its length, and its start from `origin`
  std::map<Span, std::vector<PlacedCode>, std::greater<>> longest_first;
  for (const Stay& stay : stays)
    longest_first[{stay.end - stay.first, stay.first - origin}].push_back(
        {stay.tile, stay.code.get()});

  std::vector<LayerPlan> layers;
  while (!longest_first.empty()) {
    auto group = longest_first.extract(longest_first.begin());
    const auto [length, first] = group.key();
    std::vector<PlacedCode>& codes = group.mapped();
    if (codes.size() >= many || (std::has_single_bit(length) && first % length == 0)) {
      layers.push_back(
          {origin + first, origin + first + length, sort_into_sheets(std::move(codes))});
      continue;
    }
    const std::uint32_t last = first + length - 1;
    const std::uint32_t roundest = last & ~(std::bit_floor(first ^ last) - 1);
    for (const Span& piece : {Span(roundest - first, first), Span(last + 1 - roundest, roundest)})
      std::ranges::copy(codes, std::back_inserter(longest_first[piece]));
  }
  std::ranges::stable_sort(layers, {}, &LayerPlan::first);
  return layers;
}

}  // namespace flipbook::core::importer
