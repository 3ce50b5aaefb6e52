#include "player/text/syllables.hpp"

#include <string_view>

#include <hb.h>

namespace flipbook::core {
namespace {

// More characters than this with no sign of a syllable's start are not real words.
constexpr std::size_t longest_unsplit = 40;

bool is_between(char32_t c, char32_t first, char32_t last) {
  return first <= c && c <= last;
}

bool is_one_of(char32_t c, std::u32string_view set) {
  return set.find(c) != std::u32string_view::npos;
}

// Lao is encoded in step with Thai, and follows the same rules.
char32_t lao_as_thai(char32_t c) {
  if (c == U'\u0ebb') return U'\u0e31';               // a vowel above, which needs a final
  if (c == U'\u0ebc') return U'\u0e48';               // like a tone mark, it rides on the onset
  if (c == U'\u0ebd') return U'า';                    // a vowel that follows
  if (c == U'\u0ecd') return U'ำ';                    // one that ends its syllable
  if (is_between(c, U'ໜ', U'ໝ')) return U'ห';         // ligatures that start with it
  return is_between(c, 0xe80, 0xeff) ? c - 0x80 : c;  // all others
}

// The characters around a place in a text: [0] follows it and [-1] comes before it.
struct Neighbours {
  std::span<const std::uint32_t> text;
  std::ptrdiff_t at;

  char32_t operator[](std::ptrdiff_t offset) const {
    const std::ptrdiff_t i = at + offset;
    return i >= 0 && i < std::ssize(text) ? lao_as_thai(text[i]) : 0;
  }
};

namespace thai {

constexpr char32_t silencer = U'\u0e4c';

bool is_consonant(char32_t c) {
  return is_between(c, U'ก', U'ฮ');
}
bool is_leading_vowel(char32_t c) {
  return is_between(c, U'เ', U'ไ');
}
bool is_tone(char32_t c) {
  return is_between(c, U'\u0e48', U'\u0e4b');
}
bool is_vowel(char32_t c) {
  return is_between(c, U'ะ', U'\u0e39') || c == U'\u0e47';
}

// Whether the consonant at [0] is part of a syllable's onset, rather than its final.
bool is_onset(const Neighbours& c) {
  if (is_one_of(c[0], U"หฉผฝฮ") || is_tone(c[1])) return true;
  if (!is_vowel(c[1])) return false;
  if (c[1] == U'ะ') return !is_one_of(c[0], U"ยวอ");  // which may be parts of a vowel
  // A final may carry a short vowel that is not spoken, as in ชาติ and เหตุ.
  return is_tone(c[2]) || !is_one_of(c[1], U"\u0e34\u0e38") || !is_one_of(c[0], U"ตมธดรทฒ");
}

bool starts_syllable(const Neighbours& c) {
  if (is_leading_vowel(c[-1])) return false;
  if (is_leading_vowel(c[0])) return true;
  if (!is_consonant(c[0])) return false;
  const bool silenced = c[1] == silencer || c[2] == silencer ||
                        (c[3] == silencer && is_consonant(c[1]) && !is_consonant(c[2]));
  if (silenced) return false;
  if (is_one_of(c[-1], U"ะำๆฯ")) return true;
  if (c[-1] == silencer) return is_onset(c) || !is_one_of(c[-2], U"รลหนว");  // not in ฟิล์ม
  if (!is_consonant(c[-1])) return is_onset(c);

  // After a consonant, which may be the last one's final or may lead this one.
  if (!is_onset(c) || is_leading_vowel(c[-2])) return false;
  const char32_t vowel = is_tone(c[-2]) ? c[-3] : c[-2];
  const bool needs_final = is_one_of(vowel, U"\u0e31\u0e36\u0e37");
  if (needs_final || is_one_of(c[-1], U"งนย")) return true;  // which seldom lead
  const bool is_usual_final = is_one_of(c[-1], U"กดบมว") && (is_vowel(vowel) || is_tone(c[-2]));
  return is_usual_final && !is_one_of(c[0], U"รลวห");
}

}  // namespace thai

namespace khmer {

constexpr char32_t stacker = U'\u17d2';  // puts the next consonant below

bool starts_syllable(const Neighbours& c) {
  if (c[-1] == stacker || !is_between(c[0], U'ក', U'ឳ')) return false;
  int next = 1;
  while (c[next] == stacker) next += 2;
  if (is_one_of(c[next], U"\u17c9\u17ca")) ++next;  // which changes the consonant's series
  if (c[next] == U'\u17cd' || c[next + 1] == U'\u17cd') return false;  // silenced
  if (c[0] >= U'ឣ' || is_one_of(c[-1], U"\u17c7\u17c8\u17cbៗ")) return true;
  // The upper of two consonants may be the last syllable's final, and so may one with a short
  // vowel that is not spoken, as in ជាតិ.
  if (c[1] == stacker && (c[2] != U'រ' || is_one_of(c[0], U"ងញណនម"))) return false;
  if (is_one_of(c[next], U"\u17b7\u17bb") && is_one_of(c[0], U"តមធ")) return false;
  return is_between(c[next], U'\u17b6', U'\u17c8') || c[next] == U'\u17d0';
}

}  // namespace khmer

namespace burmese {

// Every consonant starts one, unless it is marked as a final or is part of a stack.
bool starts_syllable(const Neighbours& c) {
  constexpr char32_t stacker = U'\u1039';
  constexpr char32_t final_mark = U'\u103a';
  const char32_t next = c[1] == U'\u1037' ? c[2] : c[1];  // a tone mark may come between
  return c[-1] != stacker && c[0] != U'ဿ' && next != stacker && next != final_mark;
}

}  // namespace burmese

bool is_caseless_letter(char32_t c) {
  return hb_unicode_general_category(hb_unicode_funcs_get_default(), c) ==
         HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER;
}

bool starts_syllable(const Neighbours& c) {
  if (!is_caseless_letter(c[0])) return false;
  if (c[0] < 0x1000) return thai::starts_syllable(c);
  return c[0] < 0x1780 ? burmese::starts_syllable(c) : khmer::starts_syllable(c);
}

}  // namespace

bool is_unspaced_script(std::uint32_t c) {
  return is_between(c, 0xe00, 0xeff) || is_between(c, 0x1000, 0x109f) ||
         is_between(c, 0x1780, 0x17ff);
}

std::vector<bool> find_splits(std::span<const std::uint32_t> text) {
  std::vector<bool> splits(text.size(), true);
  for (std::size_t i = 1, last = 0; i < text.size(); ++i) {
    const Neighbours around{text, static_cast<std::ptrdiff_t>(i)};
    if (is_unspaced_script(text[i - 1]) && is_unspaced_script(text[i]))
      splits[i - 1] = starts_syllable(around) || i - last > longest_unsplit;
    if (splits[i - 1]) last = i;
  }
  return splits;
}

}  // namespace flipbook::core
