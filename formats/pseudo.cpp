#include "formats/pseudo.hpp"

#include <algorithm>
#include <utility>

#include "formats/base/language.hpp"

namespace flipbook::core {
namespace {

// All are in Windows-1252, which nearly every Latin font covers, and take two bytes. Vowels first.
constexpr std::string_view bare_letters = "aeiouyAEIOUYcnszCDNSZ";
constexpr std::string_view accented_letters = "áéîöüýÅÉÎÖÜÝçñšžÇÐÑŠŽ";
constexpr std::size_t vowel_count = 12;

// Whether it can be written twice, as a mark, a digit or a part of an emoji cannot.
bool is_repeatable(char32_t c) {
  constexpr std::pair<std::uint16_t, std::uint16_t> letters[]{
      {'A', 'Z'},       {'a', 'z'},       {0xc0, 0x2af},    {0x386, 0x481},   {0x48a, 0x587},
      {0x5d0, 0x5ea},   {0x621, 0x64a},   {0x671, 0x6d3},   {0x1000, 0x102a}, {0x10a0, 0x135a},
      {0x1780, 0x17b3}, {0x1e00, 0x1fbc}, {0x3041, 0x3096}, {0x30a1, 0x30fa}, {0x3400, 0xd7a3}};
  // The scripts of India, Thai and Lao each have a block of 128, with the letters near its start.
  if (c >= 0x900 && c < 0xf00) return c % 128 >= 5 && c % 128 <= (c < 0xe00 ? 0x39 : 0x30);
  return std::ranges::any_of(letters,
                             [c](auto span) { return c >= span.first && c <= span.second; });
}

// Of UTF-8.
std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && (text[size] & 0xc0) == 0x80) ++size;
  return text.substr(0, size);
}

bool starts_repeatable(std::string_view text) {
  const std::string_view bytes = first_character(text);
  if (bytes.empty() || bytes.size() > 3) return false;
  char32_t code = static_cast<unsigned char>(bytes[0]) & (bytes.size() == 3 ? 0x0f : 0x7f);
  if (bytes.size() == 2) code &= 0x1f;
  for (const char byte : bytes.substr(1)) code = code << 6 | (byte & 0x3f);
  return is_repeatable(code);
}

}  // namespace

bool is_pseudo(std::string_view language) {
  return is_same_language(language, pseudo_language);
}

// Each word grows by its own letters, so that it keeps its script, its font and where it wraps.
std::string pseudo_piece(std::string_view words) {
  std::string out;
  int owed = 0;  // thirds of a character
  while (!words.empty()) {
    const bool is_letter = starts_repeatable(words);
    std::string_view character = first_character(words);
    words.remove_prefix(character.size());
    const std::size_t bare = bare_letters.find(character[0]);
    const bool stretches = bare < vowel_count || character.size() > 1;
    if (bare < bare_letters.size()) character = accented_letters.substr(2 * bare, 2);
    out += character;
    ++owed;
    if (is_letter && (stretches || !starts_repeatable(words))) {
      for (; owed > 0; owed -= 3) out += character;
    } else if (character[0] != '\n' && character[0] != '\r' && (words.empty() || words[0] == ' ')) {
      for (; owed >= 3; owed -= 3) out += '~';
    }
  }
  return out;
}

std::string pseudo_text(std::string_view text) {
  return text.empty() ? "" : '[' + pseudo_piece(text) + ']';
}

}  // namespace flipbook::core
