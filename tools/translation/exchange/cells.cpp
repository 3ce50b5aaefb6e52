#include "tools/translation/exchange/cells.hpp"

#include <algorithm>
#include <initializer_list>

#include "formats/base/names.hpp"
#include "tools/translation/exchange/decoding.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view cell_digits = "0123456789";

bool is_listed(std::string_view word, std::string_view list) {
  for (std::size_t end = 0; !list.empty(); list.remove_prefix(std::min(end + 1, list.size()))) {
    end = std::min(list.find(' '), list.size());
    if (equal_ignoring_case(word, list.substr(0, end))) return true;
  }
  return false;
}

bool is_ascii_letter(char sign) {
  return (sign >= 'a' && sign <= 'z') || (sign >= 'A' && sign <= 'Z');
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(cell_digits) == std::string_view::npos;
}

bool starts_a_formula(std::string_view text) {
  if (text.find_first_of("\t\r\n") == 0) return true;
  text = trim(text);
  return std::ranges::any_of(std::initializer_list{"=", "+", "-", "@", "＝", "＋", "－", "＠"},
                             [&](const char* sign) { return text.starts_with(sign); });
}

// Digits, with only the signs and words of numbers, dates and times among them.
bool reads_as_number(std::string_view text) {
  constexpr std::string_view words =
      "e t am pm € £ ¥ jan feb mar apr may jun jul aug sep sept oct nov dec january february "
      "march april june july august september october november december";
  constexpr std::string_view signs = "0123456789 .,:/+-%$()";
  if (text.find_first_of(cell_digits) == std::string_view::npos) return false;
  if (text.find("..") != std::string_view::npos) return false;
  // A short whole number is saved again as it was.
  if (is_all_digits(text) && text.size() < 10 && (text.size() == 1 || text[0] != '0')) return false;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(signs), text.size()));
    if (text.empty()) return true;
    const std::string_view word = text.substr(0, text.find_first_of(signs));
    if (!is_listed(word, words)) return false;
    text.remove_prefix(word.size());
  }
}

// A program knows these words in its own language, and saves them in capitals.
bool reads_as_truth(std::string_view text) {
  return is_listed(trim(text),
                   "true false wahr falsch vrai faux verdadero verdadeiro vero falso "
                   "waar onwaar prawda sant falskt sand falsk sann usann");
}

bool needs_guard(std::string_view text) {
  return starts_a_formula(text) || reads_as_number(text) || reads_as_truth(text) ||
         is_error_value(text);
}

std::size_t leading_apostrophes(std::string_view text) {
  return std::min(text.find_first_not_of('\''), text.size());
}

}  // namespace

std::string guard_cell(std::string_view text) {
  const std::size_t own = leading_apostrophes(text);
  return std::string(own + (needs_guard(text.substr(own)) ? 1 : 0), '\'').append(text);
}

std::string unguard_cell(std::string_view cell) {
  const std::size_t count = leading_apostrophes(cell);
  std::string_view rest = cell.substr(count);
  std::string text(needs_guard(rest) ? count / 2 : (count + 1) / 2, '\'');
  // A CR that was guarded is the text's own.
  if (count > 0 && rest.starts_with('\r') && !rest.starts_with("\r\n")) {
    text += '\r';
    rest.remove_prefix(1);
  }
  return text + with_line_feeds(rest);
}

bool is_error_value(std::string_view cell) {
  cell = trim(cell);
  if (const std::size_t colon = cell.find(':'); colon != std::string_view::npos) {
    const std::string_view code = cell.substr(colon + 1);
    return code.size() == 3 && code[0] >= '5' && code[0] <= '7' && is_all_digits(code) &&
           is_listed(trim(cell.substr(0, colon)), "err fehler fout błąd chyba ошибка Ошибка Błąd");
  }
  if (is_listed(cell, "#N/A #N/D #N/B #NV #Н/Д #DIV/0!")) return true;
  // The rest are a word in capitals, in the program's language.
  if (cell.size() < 5 || cell.size() > 32 || !cell.starts_with('#')) return false;
  return (cell.ends_with('?') || cell.ends_with('!')) &&
         std::ranges::all_of(cell.substr(1, cell.size() - 2), [](char sign) {
           return (sign >= 'A' && sign <= 'Z') || (sign & 0x80) != 0;
         });
}

bool has_lost_letters(std::string_view translation, std::string_view source) {
  const auto asked = std::ranges::count(source, '?');
  // Such as "???" for a stranger. Any more, and the source may have lost its letters too.
  if (asked <= 3 && std::ranges::count(translation, '?') == asked) return false;
  for (std::size_t start = translation.find('?'); start != std::string_view::npos;) {
    const std::size_t end = std::min(translation.find_first_not_of('?', start), translation.size());
    const bool is_in_word = end < translation.size() && is_ascii_letter(translation[end]);
    // "Was??" may be how "What?" is put.
    const bool may_ask = asked > 0 && start > 0 && translation[start - 1] != ' ';
    if (is_in_word || (end - start > 1 && !may_ask)) return true;
    start = translation.find('?', end);
  }
  return false;
}

}  // namespace flipbook::core
