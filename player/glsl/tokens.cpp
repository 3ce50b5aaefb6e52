#include "player/glsl/tokens.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace flipbook::core::glsl {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Ends every line with \n alone. Lines that a backslash joins are made up for after their end.
std::string join_lines(std::string_view text) {
  std::string joined;
  std::size_t owed = 0;
  for (std::size_t i = text.starts_with("\xef\xbb\xbf") ? 3 : 0; i < text.size(); ++i) {
    if (text[i] != '\r' && text[i] != '\n') {
      joined += text[i];
      continue;
    }
    ++owed;
    if (i > 0 && text[i - 1] == '\\') {
      joined.pop_back();
    } else {
      joined.append(owed, '\n');
      owed = 0;
    }
    if (text.substr(i).starts_with("\r\n")) ++i;
  }
  return joined;
}

std::size_t space_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') ? 1 : 0;
}

Token::Kind kind_of(std::string_view text) {
  if (is_digit(text[text[0] == '.' && text.size() > 1 ? 1 : 0])) return Token::Kind::number;
  return is_in_word(text[0]) ? Token::Kind::word : Token::Kind::mark;
}

std::size_t token_length(std::string_view text, Token::Kind kind) {
  std::size_t length = 1;
  if (kind == Token::Kind::mark) {
    constexpr std::string_view long_marks =
        "<< >> <<= >>= <= >= == != && || ^^ ++ -- += -= *= /= %= &= |= ^= ##";
    while (length < text.size() && is_among(text.substr(0, length + 1), long_marks)) ++length;
    return length;
  }
  const bool is_decimal =
      kind == Token::Kind::number && !text.starts_with("0x") && !text.starts_with("0X");
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool signs_exponent = (c == '+' || c == '-') && (text[length - 1] | ' ') == 'e';
    if (!is_in_word(c) && !(is_decimal && (c == '.' || signs_exponent))) break;
  }
  return length;
}

Whole within_32_bits(std::int64_t number) {
  return number >= INT32_MIN && number <= UINT32_MAX ? Whole(number) : std::nullopt;
}

}  // namespace

Tokens tokenize(std::string_view text) {
  const std::string joined = join_lines(text);
  Tokens tokens;
  Token next{.line = 1, .starts_line = true};
  for (std::string_view rest = joined; !rest.empty();) {
    std::size_t length = space_length(rest);
    if (length > 0) {
      next.line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
      next.starts_line |= rest[0] == '\n';
      next.after_space = true;
    } else {
      next.kind = kind_of(rest);
      length = token_length(rest, next.kind);
      next.text = rest.substr(0, length);
      tokens.push_back(next);
      next.starts_line = next.after_space = false;
    }
    rest.remove_prefix(length);
  }
  return tokens;
}

Token complaint(int line, std::string_view directive) {
  return {join({"\n#line ", std::to_string(line), "\n", directive, "\n"}), line};
}

void Writer::go_to(int line) {
  if (line == line_ + 1) text_ += '\n';
  if (line != line_ + 1 && line != line_) text_ += join({"\n#line ", std::to_string(line), "\n"});
  line_ = line;
}

void Writer::add(std::string_view text) {
  text_ += text;
  text_ += ' ';
}

void Writer::add(const Token& token) {
  if (token.text.empty()) return;
  go_to(token.line);
  add(token.text);
}

std::string join(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const std::string_view part : parts) joined += part;
  return joined;
}

bool is_among(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != word.npos) return false;
  for (auto at = words.find(word); at != words.npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

int precedence(std::string_view mark) {
  static constexpr std::array levels{"||",    "^^",        "&&",    "|",   "^",    "&",
                                     "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  int level = static_cast<int>(levels.size());
  while (level > 0 && !is_among(mark, levels[level - 1])) --level;
  return level;
}

Whole whole_number(std::string_view literal) {
  const std::size_t point = literal.find('.');
  char* rest = nullptr;
  const std::string digits(literal);
  const std::int64_t number = std::strtoll(digits.c_str(), &rest, point == literal.npos ? 0 : 10);
  const bool is_whole = std::string_view(rest).find_first_not_of(".0fFuU") == literal.npos;
  return is_whole ? within_32_bits(number) : std::nullopt;
}

Whole fold(char sign, Whole operand) {
  if (!operand || sign == '+') return operand;
  return within_32_bits(sign == '-' ? -*operand : sign == '~' ? ~*operand : *operand == 0);
}

Whole fold(Whole left, std::string_view mark, Whole right) {
  if (mark == "&&" && left == 0) return 0;
  if (mark == "||" && left.value_or(0) != 0) return 1;
  if (!left || !right) return {};
  const std::int64_t a = *left;
  const std::int64_t b = *right;
  const bool doubled = mark.size() == 2 && mark[0] == mark[1];
  const bool or_equal = mark.ends_with('=') && a == b;
  const bool can_shift = b >= 0 && b < 32;
  switch (mark[0]) {
    case '+':
      return within_32_bits(a + b);
    case '-':
      return within_32_bits(a - b);
    case '*':
      return b == 0 || std::abs(a) <= UINT32_MAX / std::abs(b) ? within_32_bits(a * b) : Whole();
    case '/':
      return b != 0 ? within_32_bits(a / b) : Whole();
    case '%':
      return b != 0 ? a % b : Whole();
    case '<':
      if (doubled) return can_shift ? within_32_bits(a << b) : Whole();
      return a < b || or_equal;
    case '>':
      if (doubled) return can_shift ? a >> b : Whole();
      return a > b || or_equal;
    case '=':
      return a == b;
    case '!':
      return a != b;
    case '&':
      return doubled ? b != 0 : within_32_bits(a & b);
    case '|':
      return doubled ? b != 0 : within_32_bits(a | b);
    default:
      return doubled ? (a != 0) != (b != 0) : within_32_bits(a ^ b);
  }
}

}  // namespace flipbook::core::glsl
