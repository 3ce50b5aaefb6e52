#include "player/text/emoji.hpp"

#include <algorithm>

#include <hb.h>

namespace flipbook::core {
namespace {

constexpr std::uint32_t joiner = 0x200d;
constexpr std::uint32_t text_selector = 0xfe0e;
constexpr std::uint32_t emoji_selector = 0xfe0f;

struct CodeRange {
  std::uint32_t first;
  std::uint32_t last;

  bool holds(std::uint32_t c) const { return first <= c && c <= last; }
};

constexpr CodeRange flag_letters{0x1f1e6, 0x1f1ff};
constexpr CodeRange skin_tones{0x1f3fb, 0x1f3ff};
constexpr CodeRange flag_tags{0xe0020, 0xe007f};

// The Emoji_Presentation property, which HarfBuzz does not give. The last block, to
// which new emoji are added, is taken whole.
constexpr CodeRange emoji_by_default[]{
    {0x231a, 0x231b},   {0x23e9, 0x23ec},   {0x23f0, 0x23f0},   {0x23f3, 0x23f3},
    {0x25fd, 0x25fe},   {0x2614, 0x2615},   {0x2648, 0x2653},   {0x267f, 0x267f},
    {0x2693, 0x2693},   {0x26a1, 0x26a1},   {0x26aa, 0x26ab},   {0x26bd, 0x26be},
    {0x26c4, 0x26c5},   {0x26ce, 0x26ce},   {0x26d4, 0x26d4},   {0x26ea, 0x26ea},
    {0x26f2, 0x26f3},   {0x26f5, 0x26f5},   {0x26fa, 0x26fa},   {0x26fd, 0x26fd},
    {0x2705, 0x2705},   {0x270a, 0x270b},   {0x2728, 0x2728},   {0x274c, 0x274c},
    {0x274e, 0x274e},   {0x2753, 0x2755},   {0x2757, 0x2757},   {0x2795, 0x2797},
    {0x27b0, 0x27b0},   {0x27bf, 0x27bf},   {0x2b1b, 0x2b1c},   {0x2b50, 0x2b50},
    {0x2b55, 0x2b55},   {0x1f004, 0x1f004}, {0x1f0cf, 0x1f0cf}, {0x1f18e, 0x1f18e},
    {0x1f191, 0x1f19a}, {0x1f1e6, 0x1f1ff}, {0x1f201, 0x1f201}, {0x1f21a, 0x1f21a},
    {0x1f22f, 0x1f22f}, {0x1f232, 0x1f236}, {0x1f238, 0x1f23a}, {0x1f250, 0x1f251},
    {0x1f300, 0x1f320}, {0x1f32d, 0x1f335}, {0x1f337, 0x1f37c}, {0x1f37e, 0x1f393},
    {0x1f3a0, 0x1f3ca}, {0x1f3cf, 0x1f3d3}, {0x1f3e0, 0x1f3f0}, {0x1f3f4, 0x1f3f4},
    {0x1f3f8, 0x1f43e}, {0x1f440, 0x1f440}, {0x1f442, 0x1f4fc}, {0x1f4ff, 0x1f53d},
    {0x1f54b, 0x1f54e}, {0x1f550, 0x1f567}, {0x1f57a, 0x1f57a}, {0x1f595, 0x1f596},
    {0x1f5a4, 0x1f5a4}, {0x1f5fb, 0x1f64f}, {0x1f680, 0x1f6c5}, {0x1f6cc, 0x1f6cc},
    {0x1f6d0, 0x1f6d2}, {0x1f6d5, 0x1f6d7}, {0x1f6dc, 0x1f6df}, {0x1f6eb, 0x1f6ec},
    {0x1f6f4, 0x1f6fc}, {0x1f7e0, 0x1f7eb}, {0x1f7f0, 0x1f7f0}, {0x1f90c, 0x1f93a},
    {0x1f93c, 0x1f945}, {0x1f947, 0x1f9ff}, {0x1fa70, 0x1faff}};

bool is_emoji_by_default(std::uint32_t c) {
  const auto* range = std::ranges::lower_bound(emoji_by_default, c, {}, &CodeRange::last);
  return range != std::end(emoji_by_default) && range->holds(c);
}

// In the blocks that emoji come from.
bool is_pictograph(std::uint32_t c) {
  return CodeRange{0x2190, 0x2bff}.holds(c) || CodeRange{0x1f000, 0x1faff}.holds(c);
}

bool is_combining(std::uint32_t c) {
  const auto category = hb_unicode_general_category(hb_unicode_funcs_get_default(), c);
  return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

}  // namespace

CharacterSequence first_sequence(std::span<const std::uint32_t> text) {
  bool emoji = is_emoji_by_default(text[0]);
  std::size_t length = 1;
  if (text.size() > 1 && flag_letters.holds(text[0]) && flag_letters.holds(text[1])) length = 2;
  for (; length < text.size(); ++length) {
    const std::uint32_t c = text[length];
    const bool adds_picture =
        is_pictograph(text[0]) &&
        (skin_tones.holds(c) || (text[length - 1] == joiner && is_pictograph(c)));
    if (!adds_picture && c != joiner && !flag_tags.holds(c) && !is_combining(c)) break;
    emoji |= adds_picture || c == emoji_selector || c == keycap;
  }
  if (length > 1 && text[1] == text_selector) return {length, Presentation::text};
  return {length, emoji ? Presentation::emoji : Presentation::plain};
}

}  // namespace flipbook::core
