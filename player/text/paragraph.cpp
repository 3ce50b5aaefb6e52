#include "player/text/paragraph.hpp"

#include <algorithm>

#include <fribidi.h>
#include <hb.h>
#include <linebreak.h>

namespace flipbook::core {
namespace {

using CodePoints = std::vector<std::uint32_t>;

CodePoints decode_utf8(std::string_view utf8) {
  hb_buffer_t* buffer = hb_buffer_create();
  hb_buffer_add_utf8(buffer, utf8.data(), static_cast<int>(utf8.size()), 0, -1);
  unsigned count = 0;
  const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer, &count);
  CodePoints text(count);
  for (unsigned i = 0; i < count; ++i) text[i] = infos[i].codepoint;
  hb_buffer_destroy(buffer);
  return text;
}

bool ends_line(std::uint32_t c) {
  return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

bool is_dropped(std::uint32_t c) {
  return (c < ' ' && c != '\t') || (c >= 0x7f && c < 0xa0);
}

CodePoints find_scripts(const CodePoints& text) {
  hb_unicode_funcs_t* unicode = hb_unicode_funcs_get_default();
  CodePoints scripts;
  hb_script_t current = HB_SCRIPT_COMMON;
  for (const std::uint32_t c : text) {
    const hb_script_t own = hb_unicode_script(unicode, c);
    if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
      if (current == HB_SCRIPT_COMMON) std::ranges::fill(scripts, own);
      current = own;
    }
    scripts.push_back(current);
  }
  return scripts;
}

std::vector<signed char> find_levels(const CodePoints& text) {
  const auto length = static_cast<FriBidiStrIndex>(text.size());
  std::vector<FriBidiLevel> levels(text.size(), 0);
  std::vector<FriBidiCharType> types(text.size());
  fribidi_get_bidi_types(text.data(), length, types.data());
  const auto leftward = [](FriBidiCharType type) {
    return FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type) || FRIBIDI_IS_ISOLATE(type);
  };
  if (std::ranges::none_of(types, leftward)) return levels;

  std::vector<FriBidiBracketType> brackets(text.size());
  fribidi_get_bracket_types(text.data(), length, types.data(), brackets.data());
  FriBidiParType direction = FRIBIDI_PAR_ON;  // that of the first letter
  // In pieces far longer than any real paragraph, because FriBidi's time grows with the square of
  // the number of isolates.
  constexpr FriBidiStrIndex piece = 8192;
  for (FriBidiStrIndex at = 0; at < length; at += piece) {
    if (!fribidi_get_par_embedding_levels_ex(
            &types[at], &brackets[at], std::min(piece, length - at), &direction, &levels[at])) {
      std::ranges::fill(levels, 0);
    }
  }
  return levels;
}

std::vector<bool> find_breaks(CodePoints text, const std::string& language) {
  [[maybe_unused]] static const bool tables_built = (init_linebreak(), true);
  // libunibreak 1.1 aborts on U+FFFF and on the halves of a flag. An ideograph breaks as a flag
  // does, and the halves stay together because lines end only between clusters.
  std::ranges::replace_if(
      text, [](std::uint32_t c) { return c == 0xffff || (c >= 0x1f1e6 && c <= 0x1f1ff); }, 0x4e00U);
  std::vector<char> kinds(text.size());
  set_linebreaks_utf32(text.data(), text.size(), language.c_str(), kinds.data());
  std::vector<bool> allowed(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) allowed[i] = kinds[i] == LINEBREAK_ALLOWBREAK;
  return allowed;
}

}  // namespace

std::vector<Paragraph> split_paragraphs(std::string_view utf8, const std::string& language) {
  std::vector<Paragraph> paragraphs(1);
  std::uint32_t previous = 0;
  for (const std::uint32_t c : decode_utf8(utf8)) {
    if (ends_line(c)) {
      if (c != '\n' || previous != '\r') paragraphs.emplace_back();
    } else if (!is_dropped(c)) {
      paragraphs.back().text.push_back(c);
    }
    previous = c;
  }
  if (paragraphs.back().text.empty()) paragraphs.pop_back();

  for (Paragraph& paragraph : paragraphs) {
    if (paragraph.text.empty()) continue;
    paragraph.scripts = find_scripts(paragraph.text);
    paragraph.levels = find_levels(paragraph.text);
    paragraph.break_after = find_breaks(paragraph.text, language);
  }
  return paragraphs;
}

}  // namespace flipbook::core
