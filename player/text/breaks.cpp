// The pages of dialogue reach traces, so breaks must not depend on the system's libunibreak. They
// are those of its version 1.1, which follows Unicode 6.2, and a later one is held to them.
#include "player/text/breaks.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

#include <hb.h>
#include <linebreak.h>
#ifdef UNIBREAK_VERSION  // which 1.1 lacks
extern "C" {
#include <linebreakdef.h>
}
#endif

#include "player/text/paragraph.hpp"

namespace flipbook::core {
namespace {

// Characters that stand in for others of their class.
constexpr std::uint32_t plain_letter = 'a';
constexpr std::uint32_t plain_ideograph = 0x4e00;

std::vector<bool> ask_library(const std::vector<std::uint32_t>& text, const std::string& language) {
  [[maybe_unused]] static const bool tables_built = (init_linebreak(), true);
  std::vector<char> kinds(text.size());
  set_linebreaks_utf32(text.data(), text.size(), language.c_str(), kinds.data());
  std::vector<bool> allowed(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) allowed[i] = kinds[i] == LINEBREAK_ALLOWBREAK;
  return allowed;
}

#ifdef UNIBREAK_VERSION

constexpr std::uint32_t word_joiner = 0x2060;
constexpr std::uint32_t plain_mark = 0x301;
constexpr std::uint32_t plain_symbol = 0xa7;  // an ideograph in East Asia, and else a letter

struct Reclassed {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t stand_in;
};

// What Unicode has given another class, up to version 15. It was a letter if it had none.
constexpr Reclassed reclassed[]{{0x61c, 0x61c, '!'},
                                {0x7fe, 0x7ff, plain_letter},
                                {0xa76, 0xa76, plain_mark},
                                {0xc77, 0xc77, plain_letter},
                                {0xc84, 0xc84, plain_letter},
                                {0xde6, 0xdef, plain_mark},
                                {0x1b7d, 0x1b7e, plain_letter},
                                {0x1cf2, 0x1cf3, plain_mark},
                                {0x1dcd, 0x1dfc, plain_mark},
                                {0x2057, 0x2057, plain_letter},
                                {0x2066, 0x2069, plain_letter},
                                {0x20bb, 0x20cf, plain_letter},
                                {0x218a, 0x218b, plain_symbol},
                                {0x22ef, 0x230b, plain_letter},
                                {0x275f, 0x2760, plain_letter},
                                {0x2764, 0x2764, plain_letter},
                                {0x2e3c, 0x2e7f, plain_letter},
                                {0x3000, 0x3000, plain_ideograph},
                                {0x3035, 0x3035, plain_ideograph},
                                {0xa8fc, 0xa8fc, plain_letter},
                                {0xa9f0, 0xa9f9, plain_letter},
                                {0xfd3e, 0xfd3e, '('},
                                {0xfd3f, 0xfd3f, '}'},
                                {0xff66, 0xff66, plain_letter},
                                {0xff71, 0xff9d, plain_letter},
                                {0x10af0, 0x10af6, plain_letter},
                                {0x10d30, 0x10ead, plain_letter},
                                {0x11175, 0x11175, plain_letter},
                                {0x111db, 0x1166c, plain_letter},
                                {0x11730, 0x11fff, plain_letter},
                                {0x12474, 0x12474, plain_letter},
                                {0x13430, 0x16e98, plain_letter},
                                {0x16fe0, 0x18d08, plain_letter},
                                {0x1b002, 0x1bc9f, plain_letter},
                                {0x1da87, 0x1ecb0, plain_letter},
                                {0x1f0e0, 0x1f0ff, plain_letter},
                                {0x1f10d, 0x1f10f, plain_symbol},
                                {0x1f16d, 0x1f16f, plain_letter},
                                {0x1f19b, 0x1f1e5, plain_letter},
                                {0x1f39c, 0x1f39d, plain_ideograph},
                                {0x1f4fd, 0x1f4ff, plain_letter},
                                {0x1f54a, 0x1f54f, plain_letter},
                                {0x1f5d4, 0x1f67f, plain_ideograph},
                                {0x1f6c6, 0x1fffd, plain_letter}};

std::uint32_t with_old_class(std::uint32_t c, const std::string& language) {
  if (c == U'’' && language == "de") return '"';
  const auto* range = std::ranges::lower_bound(reclassed, c, {}, &Reclassed::last);
  return range != std::end(reclassed) && range->first <= c ? range->stand_in : c;
}

LineBreakClass break_class(std::uint32_t c, const std::string& language) {
  if (c == ' ') return LBP_SP;  // which the context would make a joiner
  LineBreakContext context{};
  lb_init_break_context(&context, c, language.c_str());
  return context.lbcCur;
}

bool is_among(LineBreakClass kind, std::initializer_list<LineBreakClass> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

std::vector<bool> find_old_breaks(std::vector<std::uint32_t> text, const std::string& language) {
  if (text[0] == ' ') text[0] = word_joiner;
  std::vector<LineBreakClass> classes(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    text[i] = with_old_class(text[i], language);
    classes[i] = break_class(text[i], language);
    if (classes[i] == LBP_ZWJ) classes[i] = LBP_CM;
    if (classes[i] == LBP_CM && i > 0 && classes[i - 1] == LBP_OP) classes[i] = LBP_OP;
    // Each of these has rules of its own now.
    if (is_among(classes[i], {LBP_HL, LBP_CM})) text[i] = plain_letter;
    if (is_among(classes[i], {LBP_EB, LBP_EM})) text[i] = plain_ideograph;
    if (classes[i] == LBP_OP) text[i] = '(';
    if (classes[i] == LBP_CB) text[i] = '|';
  }
  std::vector<bool> allowed = ask_library(text, language);
  for (std::size_t i = 1; i < text.size(); ++i) {
    const LineBreakClass before = classes[i - 1];
    const LineBreakClass after = classes[i];
    if (after == LBP_CM && !is_among(before, {LBP_SP, LBP_ZW})) allowed[i - 1] = false;
    // Rules LB24 and LB22 have since kept a sign with a word, and an ellipsis with anything.
    const bool is_sign_after_word =
        is_among(after, {LBP_PR, LBP_PO}) && is_among(before, {LBP_AL, LBP_HL, LBP_CM});
    const bool is_ellipsis_after_punctuation =
        after == LBP_IN && is_among(before, {LBP_CL, LBP_CP, LBP_NS, LBP_EX, LBP_SY, LBP_IS, LBP_PR,
                                             LBP_PO, LBP_HY, LBP_BA, LBP_B2, LBP_CB});
    if (is_sign_after_word || is_ellipsis_after_punctuation || after == LBP_CB)
      allowed[i - 1] = true;
  }
  return allowed;
}

#else
constexpr auto find_old_breaks = ask_library;
#endif

}  // namespace

std::vector<bool> find_breaks(const Paragraph& paragraph, std::string_view language) {
  hb_unicode_funcs_t* unicode = hb_unicode_funcs_get_default();
  const auto is_hangul = [&](std::uint32_t c) {
    return hb_unicode_script(unicode, c) == HB_SCRIPT_HANGUL;
  };
  // All that 1.1 reads. Later versions would also heed a "-strict" at the end.
  const std::string code(language.substr(0, 2));
  // Unicode lets Korean break at any syllable, but it is written in words, ideographs and all.
  const bool korean =
      std::ranges::any_of(paragraph.text, is_hangul) && code != "ja" && code != "zh";
  std::vector<std::uint32_t> text = paragraph.text;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::uint32_t c = text[i];
    if (is_hangul(c) || (korean && hb_unicode_script(unicode, c) == HB_SCRIPT_HAN)) {
      text[i] = plain_letter;
      // A particle stays with the closing bracket before it.
      if (i > 0 && hb_unicode_general_category(unicode, text[i - 1]) ==
                       HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION)
        text[i - 1] = ')';
    } else if (c == 0xffff || paragraph.presentations[i] == Presentation::emoji ||
               (c >= 0x1f1e6 && c <= 0x1f1ff)) {
      // libunibreak 1.1 is older than most emoji, and aborts on U+FFFF and the halves of a flag.
      // The parts of one stay together because lines end only between clusters.
      text[i] = plain_ideograph;
    }
  }
  return find_old_breaks(text, korean ? "" : code);
}

}  // namespace flipbook::core
