#include "formats/base/portable_names.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

bool is_device(std::string_view word) {
  const std::string name = to_lower(word);
  const auto is_among = [](std::string_view one, std::initializer_list<std::string_view> all) {
    return std::ranges::count(all, one) > 0;
  };
  if (!name.starts_with("com") && !name.starts_with("lpt"))
    return is_among(name, {"con", "prn", "aux", "nul", "conin$", "conout$"});
  return is_among(name.substr(3), {"1", "2", "3", "4", "5", "6", "7", "8", "9", "¹", "²", "³"});
}

// Capitals whose small letters lie `shift` code points on. With a shift of 1, the two alternate.
struct Capitals {
  int first, last, shift;
};

constexpr Capitals capitals[] = {
    {0xc0, 0xd6, 32},    {0xd8, 0xde, 32},    {0x100, 0x12e, 1},    {0x132, 0x136, 1},
    {0x139, 0x147, 1},   {0x14a, 0x176, 1},   {0x178, 0x178, -121}, {0x179, 0x17d, 1},
    {0x1a0, 0x1a4, 1},   {0x1af, 0x1af, 1},   {0x1cd, 0x1db, 1},    {0x1de, 0x1ee, 1},
    {0x1f8, 0x21e, 1},   {0x222, 0x232, 1},   {0x386, 0x386, 38},   {0x388, 0x38a, 37},
    {0x38c, 0x38c, 64},  {0x38e, 0x38f, 63},  {0x391, 0x3a1, 32},   {0x3a3, 0x3ab, 32},
    {0x400, 0x40f, 80},  {0x410, 0x42f, 32},  {0x460, 0x480, 1},    {0x48a, 0x4be, 1},
    {0x4c1, 0x4cd, 1},   {0x4d0, 0x522, 1},   {0x531, 0x556, 48},   {0x1e00, 0x1e94, 1},
    {0x1ea0, 0x1efe, 1}, {0xff21, 0xff3a, 32}};

int small_letter(int letter) {
  for (const auto& [first, last, shift] : capitals) {
    if (letter >= first && letter <= last && (shift != 1 || (letter - first) % 2 == 0))
      return letter + shift;
  }
  return letter;
}

}  // namespace

std::optional<std::string> windows_objection(std::string_view name) {
  for (const char letter : name) {
    if (static_cast<std::uint8_t>(letter) < ' ') return "it has a control character";
    if (std::string_view(R"(<>:"|?*\)").find(letter) != std::string_view::npos)
      return fmt::format("it has the character {}", letter);
  }
  if (name.ends_with('.')) return "it ends in a dot";
  if (name.ends_with(' ')) return "it ends in a space";
  std::string_view word = name.substr(0, name.find('.'));
  word = word.substr(0, word.find_last_not_of(' ') + 1);
  if (is_device(word)) return fmt::format("\"{}\" is the name of a device there", word);
  return std::nullopt;
}

// Both cases of each of those letters take as many bytes of UTF-8, so they are changed in place.
std::string fold_case(std::string_view name) {
  std::string text = to_lower(name);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t more = (text[i] & 0xe0) == 0xc0 ? 1 : (text[i] & 0xf0) == 0xe0 ? 2 : 0;
    if (more == 0 || i + more >= text.size()) continue;
    int letter = text[i] & 0x3f >> more;
    for (std::size_t k = 1; k <= more; ++k) letter = letter << 6 | (text[i + k] & 0x3f);
    int changes = letter ^ small_letter(letter);
    for (std::size_t k = i + more; changes != 0; --k, changes >>= 6)
      text[k] = static_cast<char>(text[k] ^ (changes & 0x3f));
  }
  return text;
}

}  // namespace flipbook::core
