#include "formats/base/color.hpp"

#include <charconv>

#include <fmt/core.h>

namespace flipbook::core {

std::optional<Color> parse_color(std::string_view text) {
  if (!text.starts_with('#')) return std::nullopt;
  std::uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
  const auto digit = [&](int shift) {
    return static_cast<std::uint8_t>((bits >> shift & 15) * 17);
  };
  switch (text.size() - 1) {
    case 3:
      return Color{digit(8), digit(4), digit(0), 255};
    case 6:
      return Color{byte(16), byte(8), byte(0), 255};
    case 8:
      return Color{byte(24), byte(16), byte(8), byte(0)};
    default:
      return std::nullopt;
  }
}

std::string format_color(Color color) {
  const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
  return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

}  // namespace flipbook::core
