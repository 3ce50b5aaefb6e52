#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flipbook::core {

// Stored sRGB values with straight alpha.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  bool operator==(const Color&) const = default;
};

inline constexpr Color black{0, 0, 0, 255};
inline constexpr Color white{255, 255, 255, 255};
inline constexpr Color transparent{0, 0, 0, 0};

std::optional<Color> parse_color(std::string_view text);  // #rgb, #rrggbb or #rrggbbaa
std::string format_color(Color color);

}  // namespace flipbook::core
