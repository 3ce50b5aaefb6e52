#include "player/text/direction.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include <hb.h>
// A bundle has no ICU data file, and links only ubidi_* and u_charDirection, which need none.
#include <unicode/ubidi.h>
#include <unicode/uchar.h>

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

bool is_leftward_letter(UCharDirection type) {
  return type == U_RIGHT_TO_LEFT || type == U_RIGHT_TO_LEFT_ARABIC;
}

bool is_isolate(UCharDirection type) {
  return type == U_LEFT_TO_RIGHT_ISOLATE || type == U_RIGHT_TO_LEFT_ISOLATE ||
         type == U_FIRST_STRONG_ISOLATE || type == U_POP_DIRECTIONAL_ISOLATE;
}

bool may_reorder(UCharDirection type) {
  return is_leftward_letter(type) || is_isolate(type) || type == U_ARABIC_NUMBER ||
         type == U_RIGHT_TO_LEFT_EMBEDDING || type == U_RIGHT_TO_LEFT_OVERRIDE;
}

// Joiners, soft hyphens and the like, to which the algorithm gives no level (rule X9).
bool is_passed_over(UCharDirection type) {
  return type == U_BOUNDARY_NEUTRAL || type == U_POP_DIRECTIONAL_FORMAT ||
         type == U_LEFT_TO_RIGHT_EMBEDDING || type == U_LEFT_TO_RIGHT_OVERRIDE ||
         type == U_RIGHT_TO_LEFT_EMBEDDING || type == U_RIGHT_TO_LEFT_OVERRIDE;
}

// UBIDI_DEFAULT_LTR leaves it to the first letter.
UBiDiLevel base_level(std::span<const std::uint32_t> text, std::span<const UCharDirection> types,
                      std::string_view language) {
  int leftward_words = 0;
  int rightward_words = 0;
  UCharDirection word = U_WHITE_SPACE_NEUTRAL;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (types[i] == U_WHITE_SPACE_NEUTRAL) word = types[i];
    const bool is_letter = types[i] == U_LEFT_TO_RIGHT || is_leftward_letter(types[i]);
    if (!is_letter || types[i] == word) continue;
    if (leftward_words + rightward_words == 0 && is_direction_mark(text[i]))
      return UBIDI_DEFAULT_LTR;
    word = types[i];
    ++(is_leftward_letter(word) ? leftward_words : rightward_words);
  }
  // A line left in English keeps its full stop at the right, in any language.
  if (leftward_words == 0) return UBIDI_LTR;
  if (is_leftward_language(language)) return UBIDI_RTL;
  // A project that names no language counts as English, and may yet be written in Hebrew.
  return rightward_words > leftward_words ? UBiDiLevel{UBIDI_LTR} : UBiDiLevel{UBIDI_DEFAULT_LTR};
}

// Fills `levels`, and gives the base level, which is no longer left to the first letter.
UBiDiLevel resolve_levels(std::span<const std::uint32_t> text, UBiDiLevel base,
                          std::span<signed char> levels) {
  std::u16string units;
  for (const std::uint32_t c : text) {
    if (c > 0xffff) units.push_back(U16_LEAD(c));
    units.push_back(c > 0xffff ? U16_TRAIL(c) : static_cast<char16_t>(c));
  }
  const std::unique_ptr<UBiDi, void (*)(UBiDi*)> bidi(ubidi_open(), ubidi_close);
  UErrorCode status = U_ZERO_ERROR;
  ubidi_setPara(bidi.get(), units.data(), static_cast<std::int32_t>(units.size()), base, nullptr,
                &status);
  const UBiDiLevel* unit_levels = ubidi_getLevels(bidi.get(), &status);
  if (U_FAILURE(status)) throw std::bad_alloc();  // the only way in which valid text fails
  for (std::size_t i = 0, end = 0; i < text.size(); ++i) {
    end += U16_LENGTH(text[i]);
    levels[i] = static_cast<signed char>(unit_levels[end - 1]);
  }
  return ubidi_getParaLevel(bidi.get());
}

// ICU puts what it passes over with the next character, but a joiner is shaped with the last one.
// Among the spaces before a tab or the end, it keeps the base level (rule L1).
void attach_joiners(std::span<const UCharDirection> types, UBiDiLevel base,
                    std::span<signed char> levels) {
  const auto is_blank = [](UCharDirection type) {
    return type == U_WHITE_SPACE_NEUTRAL || is_isolate(type) || is_passed_over(type);
  };
  for (std::size_t first = 0; first < types.size();) {
    std::size_t end = first;
    while (end < types.size() && is_blank(types[end])) ++end;
    const bool trails = end == types.size() || types[end] == U_SEGMENT_SEPARATOR;
    for (std::size_t i = first; i < end && !trails; ++i) {
      if (is_passed_over(types[i]))
        levels[i] = i > 0 ? levels[i - 1] : static_cast<signed char>(base);
    }
    first = end + 1;
  }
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
  const std::span<const std::uint32_t> text = paragraph.text;
  paragraph.levels.assign(text.size(), 0);
  std::vector<UCharDirection> types(text.size());
  std::ranges::transform(text, types.begin(),
                         [](std::uint32_t c) { return u_charDirection(static_cast<UChar32>(c)); });
  if (std::ranges::none_of(types, may_reorder)) return;

  UBiDiLevel base = base_level(text, types, language);
  // In pieces far longer than any real paragraph, because ICU's time grows with the square of the
  // number of open brackets.
  constexpr std::size_t piece = 8192;
  for (std::size_t at = 0; at < text.size(); at += piece) {
    base = resolve_levels(text.subspan(at, std::min(piece, text.size() - at)), base,
                          std::span(paragraph.levels).subspan(at));
  }
  attach_joiners(types, base, paragraph.levels);
  paragraph.leftward = base == UBIDI_RTL;
}

}  // namespace flipbook::core
