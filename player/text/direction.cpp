#include "player/text/direction.hpp"

#include <algorithm>
#include <span>
#include <string>

#include <fribidi.h>
#include <hb.h>

#include "formats/base/names.hpp"
#include "player/text/paragraph.hpp"

namespace flipbook::core {
namespace {

// Those whose usual script runs right to left, with the other codes that systems and videos give.
constexpr std::string_view leftward_languages[]{
    "acm", "aeb", "afb", "aii", "ajp", "apc", "ar",  "arb", "arc", "arq", "ars",
    "ary", "arz", "azb", "bal", "ckb", "div", "dv",  "fa",  "glk", "he",  "iw",
    "ji",  "ks",  "lrc", "mzn", "nqo", "pes", "pnb", "prs", "ps",  "pus", "rhg",
    "sd",  "sdh", "skr", "snd", "syr", "ug",  "uig", "ur",  "yi",  "yid"};

bool is_direction_mark(std::uint32_t c) {
  return c == 0x200e || c == 0x200f || c == 0x61c;
}

// FRIBIDI_PAR_ON leaves it to the first letter.
FriBidiParType base_direction(std::span<const std::uint32_t> text,
                              std::span<const FriBidiCharType> types, std::string_view language) {
  int leftward_words = 0;
  int rightward_words = 0;
  FriBidiCharType word = FRIBIDI_TYPE_WS;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (types[i] == FRIBIDI_TYPE_WS) word = types[i];
    if (!FRIBIDI_IS_LETTER(types[i]) || types[i] == word) continue;
    if (leftward_words + rightward_words == 0 && is_direction_mark(text[i])) return FRIBIDI_PAR_ON;
    word = types[i];
    ++(FRIBIDI_IS_RTL(word) ? leftward_words : rightward_words);
  }
  // A line left in English keeps its full stop at the right, in any language.
  if (leftward_words == 0) return FRIBIDI_PAR_LTR;
  if (is_leftward_language(language)) return FRIBIDI_PAR_RTL;
  // A project that names no language counts as English, and may yet be written in Hebrew.
  return rightward_words > leftward_words ? FRIBIDI_PAR_LTR : FRIBIDI_PAR_ON;
}

}  // namespace

bool is_leftward_language(std::string_view language) {
  const auto next_subtag = [&language] {
    const std::string_view subtag = language.substr(0, language.find_first_of("-_.@"));
    language.remove_prefix(std::min(language.size(), subtag.size() + 1));
    return to_lower(subtag);
  };
  const std::string name = next_subtag();
  const std::string script = next_subtag();
  if (script.size() == 4 && std::ranges::all_of(script, [](char c) { return c >= 'a'; })) {
    return hb_script_get_horizontal_direction(hb_script_from_string(script.c_str(), -1)) ==
           HB_DIRECTION_RTL;
  }
  return std::ranges::count(leftward_languages, name) > 0;
}

void find_embedding(Paragraph& paragraph, std::string_view language) {
  const std::vector<std::uint32_t>& text = paragraph.text;
  const auto length = static_cast<FriBidiStrIndex>(text.size());
  paragraph.levels.assign(text.size(), 0);
  std::vector<FriBidiCharType> types(text.size());
  fribidi_get_bidi_types(text.data(), length, types.data());
  const auto leftward = [](FriBidiCharType type) {
    return FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type) || FRIBIDI_IS_ISOLATE(type);
  };
  if (std::ranges::none_of(types, leftward)) return;

  std::vector<FriBidiBracketType> brackets(text.size());
  fribidi_get_bracket_types(text.data(), length, types.data(), brackets.data());
  FriBidiParType direction = base_direction(text, types, language);
  // In pieces far longer than any real paragraph, because FriBidi's time grows with the square of
  // the number of isolates.
  constexpr FriBidiStrIndex piece = 8192;
  for (FriBidiStrIndex at = 0; at < length; at += piece) {
    if (!fribidi_get_par_embedding_levels_ex(&types[at], &brackets[at],
                                             std::min(piece, length - at), &direction,
                                             &paragraph.levels[at])) {
      std::ranges::fill(paragraph.levels, 0);
    }
  }
  paragraph.leftward = FRIBIDI_IS_RTL(direction) != 0;
}

}  // namespace flipbook::core
