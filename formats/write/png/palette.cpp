#include "formats/write/png/palette.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace flipbook::core {
namespace {

constexpr std::size_t most_colours = 256;

// Numbers colours in the order in which they are first seen.
class ColourTable {
 public:
  ColourTable() { numbers_.fill(-1); }

  // -1 when the table is full.
  int number(Color colour) {
    std::size_t slot = (std::bit_cast<std::uint32_t>(colour) * 0x9E3779B1U) >> (32 - slot_bits);
    while (numbers_[slot] >= 0) {
      if (colours[numbers_[slot]] == colour) return numbers_[slot];
      slot = (slot + 1) % numbers_.size();
    }
    if (colours.size() == most_colours) return -1;
    numbers_[slot] = static_cast<std::int16_t>(colours.size());
    colours.push_back(colour);
    return numbers_[slot];
  }

  std::vector<Color> colours;

 private:
  static constexpr int slot_bits = 11;
  std::array<std::int16_t, 1 << slot_bits> numbers_;
};

bool number_row(const Planes& picture, int y, ColourTable& table, std::uint8_t* out) {
  const std::uint8_t* r = picture.row(0, y);
  const std::uint8_t* g = picture.row(1, y);
  const std::uint8_t* b = picture.row(2, y);
  const std::uint8_t* a = picture.has_alpha() ? picture.row(alpha_plane, y) : nullptr;
  Color last;
  int number = -1;
  for (int x = 0, width = picture.size().width; x < width; ++x) {
    const Color colour{r[x], g[x], b[x], a == nullptr ? std::uint8_t{255} : a[x]};
    if (number < 0 || colour != last) {
      number = table.number(last = colour);
      if (number < 0) return false;
    }
    out[x] = static_cast<std::uint8_t>(number);
  }
  return true;
}

}  // namespace

std::vector<Color> index_colours(const Planes& picture, AlignedBuffer& indices) {
  const std::size_t width = picture.size().width;
  const int height = picture.size().height;
  std::uint8_t* out = indices.reserve(width * height);
  ColourTable table;
  // From the middle, where a letterboxed film shows its colours at once.
  for (int i = 0; i < height; ++i) {
    const int y = (i + height / 2) % height;
    if (!number_row(picture, y, table, out + width * y)) return {};
  }

  std::vector<int> order(table.colours.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int number) {
    const Color colour = table.colours[number];
    return std::pair(colour.a, 3 * colour.r + 6 * colour.g + colour.b);
  });
  std::vector<Color> sorted;
  std::array<std::uint8_t, most_colours> place{};
  for (const int number : order) {
    place[number] = static_cast<std::uint8_t>(sorted.size());
    sorted.push_back(table.colours[number]);
  }
  std::transform(out, out + width * height, out,
                 [&](std::uint8_t number) { return place[number]; });
  return sorted;
}

}  // namespace flipbook::core
