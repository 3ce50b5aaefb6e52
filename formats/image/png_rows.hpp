// The inner loops of the fast PNG decoder.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace flipbook::core {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

using PngPalette = std::array<std::array<std::uint8_t, 4>, 256>;

// In place. `channels` is 1, 3 or 4. False when PNG has no such filter.
bool unfilter_row(PngFilter filter, int channels, const std::uint8_t* above, std::uint8_t* row,
                  std::size_t width);

void expand_rgb_row(const std::uint8_t* rgb, std::uint8_t* rgba, std::size_t width);
void expand_palette_row(const std::uint8_t* indices, const PngPalette& palette, std::uint8_t* rgba,
                        std::size_t width);

bool all_opaque(const std::uint8_t* rgba, std::size_t pixels);

}  // namespace flipbook::core
